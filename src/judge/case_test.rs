//! A test made of cases in memory, whose answers are known.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Expected, JudgeError, Reference, Test};
use crate::io::Source;
use crate::problem::Problem;
use crate::testset::{Findings, OutputReader, Solved};

pub(crate) struct CaseTest<'a> {
    problem: &'a Problem,
    cases: &'a [Arc<Solved>],
    path: PathBuf,
    answer_bytes: u64,
    reference: Option<&'a Reference>,
    /// The output of the reference solution. If present, it replaces our own answers.
    pub(crate) expected: Option<Expected>,
}

impl<'a> CaseTest<'a> {
    /// Writes the input file into `folder`. It replaces the input of the previous test.
    pub(crate) fn new(
        problem: &'a Problem,
        cases: &'a [Arc<Solved>],
        reference: Option<&'a Reference>,
        folder: &Path,
    ) -> Result<Self, JudgeError> {
        let (input, answers) = Solved::texts(cases, problem);
        let path = folder.join("cases.in");
        // The old file is removed first, because some file systems flush a file that is
        // overwritten.
        _ = fs::remove_file(&path);
        fs::write(&path, input.as_bytes()).map_err(JudgeError::Scratch)?;
        let expected = reference.map(|reference| reference.answer_generated(&path)).transpose()?;
        let answer_bytes = expected.as_ref().map_or(answers.len(), |expected| expected.len());
        Ok(Self { problem, cases, path, answer_bytes: answer_bytes as u64, reference, expected })
    }
}

impl Test for CaseTest<'_> {
    fn input(&self) -> &Path {
        &self.path
    }

    fn answer_bytes(&self) -> u64 {
        self.answer_bytes
    }

    fn compare(&self, output: io::Result<Source<'_>>) -> Result<Findings, JudgeError> {
        let compare = || {
            let mut output = OutputReader::new(output, self.problem)?;
            if let Some((reference, expected)) = self.reference.zip(self.expected.as_ref()) {
                let case_at = |&number: &u64| (0, self.cases[number as usize - 1].instance.clone());
                let cases_at = &|numbers: &[u64]| numbers.iter().map(case_at).collect();
                let file = (self.problem, self.cases.len() as u64);
                return Ok(reference.compare(output, expected, file, cases_at)?.0);
            }
            let mut findings = Findings::default();
            for (number, solved) in (1..).zip(self.cases) {
                let Solved { instance, answer } = &**solved;
                findings.add(&mut output, self.problem, (number, instance, answer), || 0)?;
            }
            findings.surplus = output.surplus()?;
            Ok(findings)
        };
        compare().map_err(JudgeError::Scratch)
    }
}
