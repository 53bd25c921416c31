//! One solution, on cases of our own making.

use std::{
    fmt::{self, Display, Formatter},
    path::Path,
};

use serde::Serialize;

use super::remarks::{Context, LimitsReport, write_sanitizer, write_warnings};
use crate::engine::Solver;
use crate::hint::{Setting, hint};
use crate::judge::{NamedFiles, Program, SanitizerReport, Verdict};
use crate::os::shell::{self, Replay, ReplayInput};
use crate::report::{BAD, BOLD, GOOD, mistakes};
use crate::stress::{CaseTrial, Counterexample, Outcome, Tried};
use crate::testset::Limits;
use crate::units::{counted, grouped};

/// How much more of a solution's output than of the right one is reported.
const SPARE_OUTPUT_BYTES: usize = 64 << 10;
/// The most input that goes into a replay command.
const REPLAY_INPUT_BYTES: usize = 400;

#[derive(Serialize)]
pub(crate) struct SearchReport {
    pub(crate) verdict: Verdict,
    format: String,
    seed: u64,
    confined: bool,
    #[serde(flatten)]
    pub(super) limits: LimitsReport,
    cases_tried: u64,
    core_cases: u64,
    runs: u64,
    borderline: bool,
    seconds: f64,
    pub(super) warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    covered: Option<String>,
    #[serde(flatten)]
    pub(super) failure: Option<FailureReport>,
}

#[derive(Serialize)]
pub(super) struct FailureReport {
    pub(super) reason: String,
    /// A line for each case, if the problem has a function.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) call: Option<String>,
    pub(super) input: String,
    pub(super) expected: String,
    pub(super) actual: String,
    stderr: String,
    cpu_seconds: f64,
    wall_seconds: f64,
    deterministic: bool,
    pub(super) hints: Vec<String>,
    pub(super) sanitizer: Option<SanitizerReport>,
    replay: Option<String>,
    /// The output and standard error as they were, and a right route.
    #[serde(skip)]
    evidence: String,
}

impl SearchReport {
    /// `saved_input` is where the counterexample is kept, if it is.
    pub(crate) fn new(
        outcome: &Outcome,
        program: &Program,
        (limits, solver, seed): (&Limits, &Solver, u64),
        saved_input: Option<&Path>,
        context: Context<'_>,
    ) -> Self {
        let counterexample = outcome.counterexample.as_ref();
        let failure = counterexample.map(|counterexample| {
            let mut failure = FailureReport::new(counterexample, limits, solver, context);
            failure.replay = replay(program, &failure.input, saved_input, context.files);
            if saved_input.is_none() && failure.input.len() > REPLAY_INPUT_BYTES {
                let again = hint![
                    "To keep the whole input, run again with ",
                    Setting::Seed,
                    format!(" {seed} "),
                    Setting::Save,
                    " DIR."
                ];
                failure.hints.push(again.spelt(context.spelling));
            }
            failure
        });
        Self {
            verdict: outcome.verdict(),
            format: limits.problem.name.clone(),
            seed,
            confined: context.is_confined,
            limits: LimitsReport::new(outcome.limits),
            cases_tried: outcome.tried.cases,
            core_cases: outcome.tried.core_cases,
            borderline: counterexample
                .map_or(outcome.tried.is_borderline, |failure| failure.is_borderline),
            runs: outcome.tried.runs,
            seconds: outcome.time.as_secs_f64(),
            warnings: context.spell(&outcome.warnings),
            covered: failure.is_none().then(|| covered(&outcome.tried, limits)),
            failure,
        }
    }
}

impl FailureReport {
    fn new(
        counterexample: &Counterexample,
        limits: &Limits,
        solver: &Solver,
        context: Context<'_>,
    ) -> Self {
        let CaseTrial { cases, trial, expected: of_reference } = &counterexample.shrunk;
        let (input, expected) = counterexample.shrunk.texts(&limits.problem);
        let actual = &trial.output[..trial.output.len().min(expected.len() + SPARE_OUTPUT_BYTES)];
        let mut evidence = format!("{BOLD}Got:{BOLD:#}\n{}", mistakes::excerpt(&trial.output));
        let is_explained =
            counterexample.sanitizer.as_ref().is_some_and(|report| report.finding.is_some());
        if !trial.run.errors.is_empty() && !is_explained {
            evidence +=
                &format!("{BOLD}Standard error:{BOLD:#}\n{}", mistakes::errors(&trial.run.errors));
        }
        if let Some(mistake) =
            trial.findings.mistakes.first().filter(|mistake| mistake.difference.place.is_some())
        {
            evidence += &format!("In case {}, {}\n", mistake.number, mistake.difference);
        }
        if of_reference.is_none() {
            evidence += &mistakes::first_drawing(&trial.findings, &limits.problem, solver);
        }
        let call = limits.problem.call.as_ref().map(|call| {
            cases
                .iter()
                .map(|case| call.of_case(&limits.problem.input, &case.instance) + "\n")
                .collect()
        });
        Self {
            reason: trial.reason(),
            call,
            input,
            expected: String::from_utf8_lossy(&expected).into_owned(),
            actual: String::from_utf8_lossy(actual).into_owned(),
            stderr: String::from_utf8_lossy(&trial.run.errors).into_owned(),
            cpu_seconds: trial.run.cpu_time.as_secs_f64(),
            wall_seconds: trial.run.wall_time.as_secs_f64(),
            deterministic: counterexample.is_deterministic,
            hints: context.spell(&counterexample.hints),
            sanitizer: counterexample.sanitizer.clone(),
            replay: None,
            evidence,
        }
    }
}

impl Display for SearchReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self { verdict, format, seconds, .. } = self;
        let (cases, runs) = (counted(self.cases_tried, "case"), counted(self.runs, "run"));
        let effort = format!("{cases} in {runs}, {seconds:.1} s, format {format}");
        write_warnings(&self.warnings, f)?;
        let Some(failure) = &self.failure else {
            writeln!(f, "{GOOD}AC{GOOD:#}: no counterexample in {effort}")?;
            writeln!(f, "Covered: the core; {}.", self.covered.as_deref().unwrap_or_default())?;
            return self.limits.write(*verdict, f);
        };
        writeln!(f, "{BAD}{verdict}{BAD:#}: {}, after {effort}", failure.reason)?;
        let call = failure.call.iter().map(|call| ("Call", call));
        for (title, text) in
            call.chain([("Input", &failure.input), ("Expected", &failure.expected)])
        {
            write!(f, "{BOLD}{title}:{BOLD:#}\n{}", mistakes::excerpt(text.as_bytes()))?;
        }
        write!(f, "{}", failure.evidence)?;
        write_sanitizer(failure.sanitizer.as_ref(), f)?;
        self.limits.write(*verdict, f)?;
        failure.hints.iter().try_for_each(|hint| writeln!(f, "{hint}"))?;
        match &failure.replay {
            Some(command) => writeln!(f, "{BOLD}Replay:{BOLD:#}\n  {command}"),
            None => Ok(()),
        }
    }
}

fn covered(tried: &Tried, limits: &Limits) -> String {
    let noun = if limits.has_sides() { "sides" } else { "coordinates" };
    let largest = limits.as_side(tried.largest_size);
    let Some(complete) = tried.complete_size.filter(|_| tried.in_order > 0) else {
        return format!("{}, with {noun} up to {largest}", counted(tried.cases, "case"));
    };
    let every = match limits.as_side(complete) {
        side if limits.has_sides() => format!("every pair up to {side}x{side}"),
        size => format!("every square up to {size}"),
    };
    if complete == limits.max() {
        return format!("{every}, which is every possible case");
    }
    format!(
        "{every} and {} others, with {noun} up to {largest}",
        grouped(tried.cases - tried.in_order)
    )
}

/// A shell command that runs the solution on the input, if that is saved or short.
fn replay(
    program: &Program,
    input: &str,
    saved_input: Option<&Path>,
    files: &NamedFiles,
) -> Option<String> {
    let input = match saved_input {
        _ if program.is_function => return None,
        Some(path) => ReplayInput::File(path),
        None if input.len() > REPLAY_INPUT_BYTES => return None,
        None => ReplayInput::Text(input),
    };
    let run = shell::replay(&Replay {
        input,
        run_line: &program.run_line,
        absolute_run_line: &program.absolute_run_line,
        input_file: files.input.as_deref(),
        output_file: files.output.as_deref(),
        has_own_folder: program.source().is_some(),
    });
    Some([&program.build_lines[..], &[run]].concat().join(" && "))
}
