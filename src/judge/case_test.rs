//! A test made of cases whose answers are known.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use super::{Error, Test};
use crate::io::Source;
use crate::problem::Problem;
use crate::testset::{Findings, OutputReader, Solved};
use crate::text::write::OutputBuffer;

pub(crate) struct CaseTest<'a> {
    problem: &'a Problem,
    cases: &'a [Solved],
    path: PathBuf,
    expected: OutputBuffer,
}

impl<'a> CaseTest<'a> {
    /// Writes the input into `folder`, in place of the last.
    pub(crate) fn new(
        problem: &'a Problem,
        cases: &'a [Solved],
        folder: &Path,
    ) -> Result<Self, Error> {
        let (input, expected) = Solved::texts(cases, problem);
        let path = folder.join("cases.in");
        // Rewriting a file in place makes some file systems flush it.
        _ = fs::remove_file(&path);
        fs::write(&path, input.as_bytes()).map_err(Error::Scratch)?;
        Ok(Self { problem, cases, path, expected })
    }
}

impl Test for CaseTest<'_> {
    fn input(&self) -> &Path {
        &self.path
    }

    fn answer_bytes(&self) -> u64 {
        self.expected.len() as u64
    }

    fn compare(&self, output: io::Result<Source<'_>>) -> Result<Findings, Error> {
        let compare = || {
            let mut output = OutputReader::new(output, self.problem)?;
            let mut findings = Findings::default();
            if self.problem.is_plain() {
                let describe =
                    |index: usize| Some((index as u64 + 1, 0, self.cases[index].full_case()));
                findings.add(&mut output, &self.expected, describe, drop)?;
            }
            for (number, full) in
                (1..).zip(self.cases.iter().filter_map(|solved| solved.full.as_deref()))
            {
                findings.add_full(&mut output, self.problem, (number, 0), full)?;
            }
            findings.surplus = output.surplus()?;
            Ok(findings)
        };
        compare().map_err(Error::Scratch)
    }
}
