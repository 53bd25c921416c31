//! What `check` found, in one test or in a whole set.

use std::{
    fmt::{self, Display, Formatter},
    path::Path,
};

use serde::Serialize;

use super::{
    BAD, Coloured, GOOD,
    groups::Groups,
    mistakes::{self, MistakeEntry},
};
use crate::engine::Solver;
use crate::judge::Verdict;
use crate::os::shown;
use crate::testset::{Checked, Ruling, Slip};
use crate::units::{counted, grouped};

#[derive(Serialize)]
pub(crate) struct CheckReport {
    pub(crate) verdict: Ruling,
    /// The file that the other fields describe: the output, or the jury's answer if that is wrong.
    pub(super) file: String,
    format: String,
    cases: u64,
    wrong: u64,
    mistakes: Vec<MistakeEntry>,
    extra_output: Option<String>,
    slip: Option<Slip>,
    /// The first case with no answer, if all earlier answers are right.
    #[serde(skip)]
    end: Option<u64>,
    /// True if the cases after the first mistake were not compared.
    #[serde(skip)]
    is_cut_short: bool,
    #[serde(skip)]
    details: String,
    #[serde(skip)]
    first_fault: Option<String>,
    /// The file to which the failing cases were written.
    #[serde(skip)]
    pub(crate) saved_in: Option<String>,
}

impl CheckReport {
    /// If `solver` is given, the text lists the mistakes and shows a picture of the first.
    pub(crate) fn new(
        checked: &Checked,
        output: String,
        answer: String,
        solver: Option<&Solver>,
    ) -> Self {
        let verdict = checked.ruling();
        let (file, findings) = match verdict {
            Ruling::JuryFault => (answer, &checked.answer),
            Ruling::Accepted | Ruling::WrongAnswer => (output, &checked.output),
        };
        let problem = &checked.problem;
        Self {
            verdict,
            file,
            format: problem.name.clone(),
            cases: checked.cases,
            wrong: findings.wrong,
            mistakes: mistakes::entries(findings, problem),
            extra_output: findings.surplus.clone(),
            slip: findings.slip,
            end: findings.end(),
            is_cut_short: findings.is_cut_short,
            details: solver
                .map_or(String::new(), |solver| mistakes::list(findings, problem, solver)),
            first_fault: findings.first_fault().filter(|_| findings.slip.is_none()),
            saved_in: None,
        }
    }

    /// The text that follows the verdict.
    fn summary(&self) -> String {
        let cases = counted(self.cases, "case");
        let tally = match (self.slip, self.end, self.wrong) {
            (Some(slip), ..) => format!("{slip}; the rest are right"),
            (_, Some(end), _) => format!("the output ends after {} of {cases}", grouped(end - 1)),
            (.., 0) => format!("there is extra output after the answers to {cases}"),
            _ if self.is_cut_short => format!("at least 1 of {cases} differs"),
            (.., 1) => format!("1 of {cases} differs"),
            (.., wrong) => format!("{} of {cases} differ", grouped(wrong)),
        };
        match self.verdict {
            Ruling::Accepted => cases,
            Ruling::WrongAnswer => tally,
            Ruling::JuryFault => format!("{} is wrong: {tally}", shown(&self.file)),
        }
    }

    /// The summary and the first mistake.
    pub(crate) fn in_one_line(&self) -> String {
        let fault = self.first_fault.as_ref().map(|fault| format!("; {fault}"));
        self.summary() + &fault.unwrap_or_default()
    }
}

impl Display for CheckReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (style, verdict) = match self.verdict {
            Ruling::Accepted => (GOOD, "accepted"),
            Ruling::WrongAnswer => (BAD, "wrong answer"),
            Ruling::JuryFault => (BAD, "jury's fault"),
        };
        writeln!(f, "{style}{verdict}{style:#}: {}", self.summary())?;
        write!(f, "{}", self.details)?;
        match &self.saved_in {
            Some(file) => writeln!(f, "The failing cases are in {file}."),
            None => Ok(()),
        }
    }
}

/// The report of a check that stopped because a file was bad or missing.
#[derive(Serialize)]
pub(crate) struct UncheckedReport {
    pub(crate) verdict: Ruling,
    pub(crate) error: String,
}

impl Display for UncheckedReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "jury's fault: {}", self.error)
    }
}

#[derive(Serialize)]
pub(crate) struct TestCheck {
    pub(crate) input: String,
    /// True if there is no output to judge.
    pub(crate) missing: bool,
    #[serde(flatten)]
    pub(crate) finding: CheckResult,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum CheckResult {
    Checked(Box<CheckReport>),
    Unchecked(UncheckedReport),
}

impl TestCheck {
    fn verdict(&self) -> Verdict {
        let ruling = match &self.finding {
            CheckResult::Checked(report) => report.verdict,
            CheckResult::Unchecked(report) => report.verdict,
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
            CheckResult::Checked(report) if report.verdict == Ruling::JuryFault => {
                (&self.input, report.in_one_line())
            }
            CheckResult::Checked(report) => (&report.file, report.in_one_line()),
            CheckResult::Unchecked(report) if self.missing => (&self.input, report.error.clone()),
            // The cause has already been shown as an error.
            CheckResult::Unchecked(_) => (&self.input, "not checked".to_owned()),
        };
        writeln!(f, "{:4} {}: {details}", Coloured(self.verdict()), shown(file))
    }
}

#[derive(Serialize)]
pub(crate) struct SetCheck {
    /// FAIL if any test has FAIL. Otherwise WA if any test has WA.
    verdict: Verdict,
    passed: u64,
    missing: u64,
    groups: Groups,
    /// The tests are kept only for JSON.
    pub(crate) tests: Vec<TestCheck>,
    skipped: Vec<String>,
    #[serde(skip)]
    total: u64,
    #[serde(skip)]
    is_quiet: bool,
}

impl SetCheck {
    pub(crate) fn new(skipped: Vec<String>, is_quiet: bool) -> Self {
        let (verdict, groups, tests) = (Verdict::Accepted, Groups::default(), Vec::new());
        Self { verdict, passed: 0, missing: 0, groups, tests, skipped, total: 0, is_quiet }
    }

    pub(crate) fn count(&mut self, test: &TestCheck) {
        let verdict = test.verdict();
        self.verdict = self.verdict.max(verdict);
        self.total += 1;
        self.passed += u64::from(verdict == Verdict::Accepted);
        self.missing += u64::from(test.missing);
        self.groups.count(Path::new(&test.input), verdict);
    }
}

/// The text leaves out the tests, because each was shown when it finished.
impl Display for SetCheck {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.groups.write_text(self.is_quiet, f)?;

        let (passed, tests) = (grouped(self.passed), counted(self.total, "test"));
        write!(f, "{}: {passed} of {tests} passed", Coloured(self.verdict))?;
        if self.missing > 0 {
            write!(f, ", {} missing", grouped(self.missing))?;
        }
        writeln!(f)
    }
}
