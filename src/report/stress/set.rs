//! One solution, on a set of tests.

use std::{
    fmt::{self, Display, Formatter},
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::remarks::{Context, LimitsReport, write_sanitizer, write_warnings};
use crate::engine::Solver;
use crate::judge::{SanitizerReport, Verdict};
use crate::os::shown;
use crate::report::{groups::Groups, mistakes, style_of};
use crate::stress::{SetOutcome, TestOutcome};
use crate::text::write::CaseFileWriter;
use crate::units::{counted, mebibytes};

#[derive(Serialize)]
pub(crate) struct SetReport {
    pub(crate) verdict: Verdict,
    /// The formats of the tests, with commas between.
    format: String,
    /// Always `None`, as nothing is drawn.
    seed: Option<u64>,
    confined: bool,
    #[serde(flatten)]
    pub(super) limits: LimitsReport,
    cases_tried: u64,
    borderline: bool,
    tests: Vec<TestReport>,
    slowest_cpu_seconds: Option<f64>,
    /// `None` in a class, whose rows have the problem's groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<Groups>,
    #[serde(skip)]
    is_quiet: bool,
    skipped: Vec<String>,
    pub(super) warnings: Vec<String>,
    pub(super) hints: Vec<String>,
    pub(super) sanitizer: Option<SanitizerReport>,
    #[serde(flatten)]
    pub(super) mistake: Option<FirstMistake>,
    /// The first test that failed, and how.
    #[serde(skip)]
    pub(super) failure: Option<(String, String)>,
}

#[derive(Serialize)]
pub(super) struct FirstMistake {
    pub(super) input: String,
    pub(super) expected: String,
    pub(super) actual: String,
    /// Its place in its test, counted from 1.
    #[serde(skip)]
    pub(super) number: u64,
}

#[derive(Clone, Serialize)]
pub(crate) struct TestReport {
    file: String,
    verdict: Verdict,
    #[serde(flatten)]
    result: TestResult,
    #[serde(skip)]
    path: PathBuf,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
enum TestResult {
    Judged {
        cases: u64,
        seconds: f64,
        cpu_seconds: f64,
        peak_memory_bytes: u64,
        reason: Option<String>,
    },
    Unjudged {
        error: String,
    },
}

impl TestReport {
    pub(crate) fn judged(TestOutcome { test, trial }: &TestOutcome<'_>) -> Self {
        let reason = match trial.verdict {
            Verdict::Accepted => None,
            Verdict::WrongAnswer => trial.findings.first_fault(),
            _ => Some(trial.reason()),
        };
        let result = TestResult::Judged {
            cases: test.cases,
            seconds: trial.run.wall_time.as_secs_f64(),
            cpu_seconds: trial.run.cpu_time.as_secs_f64(),
            peak_memory_bytes: trial.run.peak_bytes,
            reason,
        };
        Self::new(&test.files.input, trial.verdict, result)
    }

    pub(crate) fn unjudged(input: &Path, error: String) -> Self {
        Self::new(input, Verdict::Unjudged, TestResult::Unjudged { error })
    }

    fn new(path: &Path, verdict: Verdict, result: TestResult) -> Self {
        Self { file: path.to_string_lossy().into_owned(), verdict, result, path: path.to_owned() }
    }
}

impl Display for TestReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let TestResult::Judged { seconds, cpu_seconds, peak_memory_bytes, reason, .. } =
            &self.result
        else {
            return Ok(());
        };
        let verdict = self.verdict;
        let style = style_of(verdict == Verdict::Accepted);
        let (memory, file) = (mebibytes(*peak_memory_bytes), shown(&self.path));
        write!(
            f,
            "{style}{verdict:3}{style:#} {cpu_seconds:7.3} s ({seconds:.3} by the clock) {memory:>10}  {file}"
        )?;
        match reason {
            Some(reason) => writeln!(f, ": {reason}"),
            None => writeln!(f),
        }
    }
}

impl SetReport {
    /// `bad_tests` are those that could not be used, and `skipped` the files that are no tests.
    pub(crate) fn new(
        outcome: &SetOutcome<'_>,
        bad_tests: &[TestReport],
        skipped: &[String],
        solver: &Solver,
        context: Context<'_>,
    ) -> Self {
        let mut formats =
            Vec::from_iter(outcome.tests.iter().map(|outcome| &outcome.test.problem.name[..]));
        formats.sort_unstable();
        formats.dedup();
        let mut tests = Vec::from_iter(outcome.tests.iter().map(TestReport::judged));
        tests.extend_from_slice(bad_tests);
        tests.sort_by_cached_key(|test| crate::testset::natural_key(&test.path));
        let failure = outcome.first_failure();
        let times = outcome.tests.iter().map(|outcome| outcome.trial.run.cpu_time);
        Self {
            verdict: outcome.verdict(!bad_tests.is_empty()),
            format: formats.join(", "),
            seed: None,
            confined: context.is_confined,
            limits: LimitsReport::new(outcome.limits),
            borderline: outcome.is_borderline,
            cases_tried: outcome.cases(),
            tests,
            slowest_cpu_seconds: times.max().map(|time| time.as_secs_f64()),
            groups: None,
            is_quiet: false,
            skipped: skipped.to_vec(),
            warnings: context.spell(&outcome.warnings),
            hints: context.spell(&outcome.hints),
            sanitizer: outcome.sanitizer.clone(),
            mistake: failure.and_then(FirstMistake::of),
            failure: failure.map(|TestOutcome { test, trial }| {
                (shown(&test.files.input), mistakes::of_trial(trial, &test.problem, solver))
            }),
        }
    }

    /// For a report that stands alone. `is_quiet` leaves only the faults and the tally in its text.
    pub(crate) fn with_groups(self, is_quiet: bool) -> Self {
        let groups = Groups::of(self.tests.iter().map(|test| (test.path.as_path(), test.verdict)));
        Self { groups: Some(groups), is_quiet, ..self }
    }
}

impl FirstMistake {
    fn of(TestOutcome { test, trial }: &TestOutcome<'_>) -> Option<Self> {
        let mistake = trial.findings.mistakes.first()?;
        Some(Self {
            input: CaseFileWriter::whole(&test.problem, std::slice::from_ref(&mistake.instance))
                .to_string(),
            expected: format!("{}\n", mistake.difference.expected),
            actual: mistake.difference.got.as_ref().map_or(String::new(), |got| format!("{got}\n")),
            number: mistake.number,
        })
    }
}

/// The text leaves out the tests, which are shown one by one as they are run.
impl Display for SetReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let verdict = self.verdict;
        let style = style_of(verdict == Verdict::Accepted);
        let passed = self.tests.iter().filter(|test| test.verdict == Verdict::Accepted).count();
        if !self.is_quiet {
            write_warnings(&self.warnings, f)?;
        }
        if let Some((file, details)) = self.failure.as_ref().filter(|(_, text)| !text.is_empty()) {
            write!(f, "In {file}:\n{details}")?;
        }
        write_sanitizer(self.sanitizer.as_ref(), f)?;
        if !(self.is_quiet && verdict == Verdict::Accepted) {
            self.limits.write(verdict, f)?;
        }
        self.hints.iter().try_for_each(|hint| writeln!(f, "{hint}"))?;
        self.groups.iter().try_for_each(|groups| groups.write_text(self.is_quiet, f))?;
        write!(
            f,
            "{style}{verdict}{style:#}: {passed} of {} passed",
            counted(self.tests.len() as u64, "test")
        )?;
        if !self.format.is_empty() {
            write!(f, ", format {}", self.format)?;
        }
        if let Some(seconds) = self.slowest_cpu_seconds {
            write!(f, "; the slowest took {seconds:.3} s")?;
        }
        match &self.failure {
            Some((file, _)) => writeln!(f, "; the first to fail is {file}"),
            None => writeln!(f),
        }
    }
}
