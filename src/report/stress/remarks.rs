//! What any report says besides its verdict: warnings, hints and the findings of run-time checks.

use std::fmt::{self, Formatter};

use serde::Serialize;

use crate::hint::{Hint, Spelling};
use crate::judge::{NamedFiles, RunLimits, SanitizerFinding, SanitizerReport, Verdict};
use crate::report::BOLD;
use crate::units::mebibytes;

/// What a report needs to know of how the command was given.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) spelling: Spelling,
    pub(crate) files: &'a NamedFiles,
    pub(crate) is_confined: bool,
}

impl Context<'_> {
    pub(super) fn spell(&self, hints: &[Hint]) -> Vec<String> {
        hints.iter().map(|hint| hint.spelt(self.spelling)).collect()
    }
}

/// The limits under which a solution was judged.
#[derive(Serialize)]
pub(super) struct LimitsReport {
    time_limit_seconds: f64,
    memory_limit_bytes: u64,
    #[serde(skip)]
    sentence: String,
}

impl LimitsReport {
    pub(super) fn new(limits: RunLimits) -> Self {
        let RunLimits { time, memory_bytes, extended_for, .. } = limits;
        let why = extended_for.map(|language| format!(", with the allowance for {language}"));
        let memory = mebibytes(memory_bytes).replace(".0", "");
        Self {
            time_limit_seconds: time.as_secs_f64(),
            memory_limit_bytes: memory_bytes,
            sentence: format!("Limits: {time:?} and {memory}{}.", why.unwrap_or_default()),
        }
    }

    /// `None` for a verdict that other limits would not change.
    pub(super) fn sentence(&self, verdict: Verdict) -> Option<&str> {
        let matters =
            matches!(verdict, Verdict::Accepted | Verdict::TimeLimit | Verdict::MemoryLimit);
        matters.then_some(&self.sentence)
    }

    pub(super) fn write(&self, verdict: Verdict, f: &mut Formatter) -> fmt::Result {
        self.sentence(verdict).map_or(Ok(()), |sentence| writeln!(f, "{sentence}"))
    }
}

pub(super) fn write_warnings(warnings: &[String], f: &mut Formatter) -> fmt::Result {
    warnings.iter().try_for_each(|warning| writeln!(f, "{BOLD}warning{BOLD:#}: {warning}"))
}

pub(super) fn write_sanitizer(report: Option<&SanitizerReport>, f: &mut Formatter) -> fmt::Result {
    let Some(report) = report else { return Ok(()) };
    match &report.finding {
        Some(SanitizerFinding { message, location, source_line }) => {
            writeln!(f, "{BOLD}With run-time checks:{BOLD:#}\n  {message}")?;
            if let Some((location, source_line)) = location.as_ref().zip(source_line.as_ref()) {
                writeln!(f, "  {location}: {source_line}")?;
            }
        }
        None => writeln!(f, "A build with run-time checks finds nothing more.")?,
    }
    if !report.compiler_warnings.is_empty() {
        writeln!(f, "{BOLD}The compiler's warnings:{BOLD:#}")?;
        report.compiler_warnings.lines().try_for_each(|line| writeln!(f, "  {line}"))?;
    }
    Ok(())
}
