//! What `check` found in a whole set.

use std::{
    fmt::{self, Display, Formatter},
    path::Path,
};

use serde::Serialize;

use super::{Coloured, check::CheckReport, groups::Groups};
use crate::judge::Verdict;
use crate::os::shown;
use crate::testset::Ruling;
use crate::units::{counted, grouped};

#[derive(Serialize)]
pub(crate) struct TestCheck {
    input: String,
    /// Whether there is no output to judge.
    missing: bool,
    #[serde(flatten)]
    finding: Finding,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Finding {
    Checked(Box<CheckReport>),
    Unchecked { verdict: Ruling, error: String },
}

impl TestCheck {
    pub(crate) fn checked(input: String, report: CheckReport) -> Self {
        Self { input, missing: false, finding: Finding::Checked(report.into()) }
    }

    /// `kind` is what the test lacks: an answer or an output.
    pub(crate) fn missing(input: String, kind: &str) -> Self {
        let (verdict, error) = (Ruling::WrongAnswer, format!("it has no {kind}"));
        Self { input, missing: true, finding: Finding::Unchecked { verdict, error } }
    }

    pub(crate) fn failed(input: String, error: String) -> Self {
        let finding = Finding::Unchecked { verdict: Ruling::JuryFault, error };
        Self { input, missing: false, finding }
    }

    pub(crate) fn verdict(&self) -> Verdict {
        let ruling = match &self.finding {
            Finding::Checked(report) => report.verdict,
            Finding::Unchecked { verdict, .. } => *verdict,
        };
        match ruling {
            Ruling::Accepted => Verdict::Accepted,
            Ruling::WrongAnswer => Verdict::WrongAnswer,
            Ruling::JuryFault => Verdict::Unjudged,
        }
    }
}

impl Display for TestCheck {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (file, details) = match &self.finding {
            Finding::Checked(report) if report.verdict == Ruling::JuryFault => {
                (&self.input, report.in_one_line())
            }
            Finding::Checked(report) => (&report.file, report.in_one_line()),
            Finding::Unchecked { error, .. } if self.missing => (&self.input, error.clone()),
            // The cause has been shown as an error.
            Finding::Unchecked { .. } => (&self.input, "not checked".to_owned()),
        };
        writeln!(f, "{:4} {}: {details}", Coloured(self.verdict()), shown(file))
    }
}

#[derive(Serialize)]
pub(crate) struct SetCheck {
    /// FAIL if any test is, and otherwise WA if any is.
    verdict: Verdict,
    passed: u64,
    missing: u64,
    groups: Groups,
    tests: Vec<TestCheck>,
    skipped: Vec<String>,
    #[serde(skip)]
    is_quiet: bool,
}

impl SetCheck {
    pub(crate) fn new(tests: Vec<TestCheck>, skipped: Vec<String>, is_quiet: bool) -> Self {
        let verdicts = || tests.iter().map(TestCheck::verdict);
        Self {
            verdict: verdicts().max().unwrap_or(Verdict::Accepted),
            passed: verdicts().filter(|&verdict| verdict == Verdict::Accepted).count() as u64,
            missing: tests.iter().filter(|test| test.missing).count() as u64,
            groups: Groups::of(tests.iter().map(|test| Path::new(&test.input)).zip(verdicts())),
            tests,
            skipped,
            is_quiet,
        }
    }
}

/// The text leaves out the tests, which are shown one by one.
impl Display for SetCheck {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.groups.write_text(self.is_quiet, f)?;

        let (passed, tests) = (grouped(self.passed), counted(self.tests.len() as u64, "test"));
        write!(f, "{}: {passed} of {tests} passed", Coloured(self.verdict))?;
        if self.missing > 0 {
            write!(f, ", {} missing", grouped(self.missing))?;
        }
        writeln!(f)
    }
}
