//! Running a solution on cases of our own.

use std::cell::Cell;

use crate::judge::{CaseTest, Error, Expected, Judge, Reference, RunLimits, Test, Trial};
use crate::os::cleanup::Scratch;
use crate::problem::Problem;
use crate::testset::{Core, Limits, Oracle, Solved};

/// A run, with the cases that it was given.
#[derive(Clone, Debug)]
pub(crate) struct CaseTrial {
    pub(crate) cases: Vec<Solved>,
    pub(crate) trial: Trial,
    /// What the reference printed, if there is one.
    pub(crate) expected: Option<Expected>,
}

impl CaseTrial {
    /// The input, and the right output.
    pub(crate) fn texts(&self, problem: &Problem) -> (String, Vec<u8>) {
        let (input, answers) = Solved::texts(&self.cases, problem);
        let expected = self.expected.as_ref().map_or(answers.as_bytes(), |expected| &expected.text);
        (input.to_string(), expected.to_vec())
    }

    /// The index of the first case with a wrong answer.
    pub(crate) fn first_wrong(&self) -> Option<usize> {
        self.trial.findings.mistakes.first().map(|mistake| mistake.number as usize - 1)
    }
}

pub(super) struct Runner<'a> {
    pub(super) judge: &'a Judge<'a>,
    pub(super) oracle: &'a Oracle<'a>,
    pub(super) reference: Option<&'a Reference>,
    /// How many it has made.
    pub(super) runs: Cell<u64>,
    scratch: Scratch,
}

impl<'a> Runner<'a> {
    pub(super) fn new(
        judge: &'a Judge<'a>,
        oracle: &'a Oracle<'a>,
        reference: Option<&'a Reference>,
    ) -> Result<Self, Error> {
        let scratch = Scratch::new().map_err(Error::Scratch)?;
        Ok(Self { judge, oracle, reference, runs: Cell::new(0), scratch })
    }

    pub(super) fn limits(&self) -> &'a Limits {
        &self.oracle.limits
    }

    /// One run.
    pub(super) fn try_cases(
        &self,
        cases: &[Solved],
        limits: RunLimits,
    ) -> Result<CaseTrial, Error> {
        let test = self.test(cases)?;
        self.runs.update(|runs| runs + 1);
        let (trial, expected) = (self.judge.try_once(&test, limits)?, test.expected);
        Ok(CaseTrial { cases: cases.to_vec(), trial, expected })
    }

    /// Fails if the reference does not stand by its output for a run.
    pub(super) fn confirm(&self, failure: &CaseTrial) -> Result<(), Error> {
        let Some((reference, expected)) = self.reference.zip(failure.expected.as_ref()) else {
            return Ok(());
        };
        reference.confirm(self.test(&failure.cases)?.input(), expected)
    }

    pub(super) fn test<'c>(&'c self, cases: &'c [Solved]) -> Result<CaseTest<'c>, Error> {
        CaseTest::new(&self.limits().problem, cases, self.reference, self.scratch.path())
    }
}

/// Too few cases for a legal file are filled up with the smallest case of the core.
pub(super) fn filled_up(cases: &[Solved], core: &Core, limits: &Limits) -> Vec<Solved> {
    let (mut cases, fewest) = (cases.to_vec(), limits.fewest_cases() as usize);
    let fillers = core.files.iter().flat_map(|file| &file.cases);
    if cases.len() < fewest
        && let Some(smallest) = fillers.min_by_key(|solved| solved.instance.area())
    {
        cases.resize(fewest, smallest.clone());
    }
    cases
}
