//! Running a solution on cases of our own.

use crate::judge::{CaseTest, Error, Judge, RunLimits, Trial};
use crate::os::cleanup::Scratch;
use crate::testset::{Limits, Oracle, Solved};

/// A run, with the cases that it was given.
#[derive(Clone, Debug)]
pub(crate) struct CaseTrial {
    pub(crate) cases: Vec<Solved>,
    pub(crate) trial: Trial,
}

impl CaseTrial {
    /// The index of the first case with a wrong answer.
    pub(crate) fn first_wrong(&self) -> Option<usize> {
        self.trial.findings.mistakes.first().map(|mistake| mistake.number as usize - 1)
    }
}

pub(super) struct Runner<'a> {
    pub(super) judge: &'a Judge<'a>,
    pub(super) oracle: &'a Oracle<'a>,
    pub(super) scratch: Scratch,
}

impl<'a> Runner<'a> {
    pub(super) fn new(judge: &'a Judge<'a>, oracle: &'a Oracle<'a>) -> Result<Self, Error> {
        Ok(Self { judge, oracle, scratch: Scratch::new().map_err(Error::Scratch)? })
    }

    pub(super) fn limits(&self) -> &'a Limits {
        &self.oracle.limits
    }

    /// One run. Too few cases for a legal file are repeated.
    pub(super) fn try_cases(
        &self,
        cases: &[Solved],
        limits: RunLimits,
    ) -> Result<CaseTrial, Error> {
        let count = cases.len().max(self.limits().fewest_cases() as usize);
        let cases = Vec::from_iter(cases.iter().cycle().take(count).cloned());
        let trial = self.judge.try_once(&self.test(&cases)?, limits)?;
        Ok(CaseTrial { cases, trial })
    }

    pub(super) fn test<'c>(&'c self, cases: &'c [Solved]) -> Result<CaseTest<'c>, Error> {
        CaseTest::new(&self.limits().problem, cases, self.scratch.path())
    }
}
