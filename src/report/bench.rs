//! The table of `bench`.

use std::io::{self, Write};

use serde::Serialize;

use super::{
    BAD, BOLD, Report,
    mistakes::{self, MistakeEntry},
};
use crate::bench::{Row, Table, Workload};
use crate::engine::Solver;
use crate::judge::Verdict;
use crate::os::machine;
use crate::simd::Backend;
use crate::units::{counted, grouped, mebibytes};

#[derive(Serialize)]
pub(crate) struct BenchReport {
    processor: String,
    vector_path: &'static str,
    format: String,
    cases: u64,
    bytes: u64,
    rows: Vec<RowReport>,
    skipped: Vec<&'static str>,
    pub(crate) failure: Option<FailureReport>,
    #[serde(skip)]
    input: String,
}

#[derive(Serialize)]
struct RowReport {
    engine: &'static str,
    jobs: usize,
    cases_per_second: f64,
    bytes_per_second: f64,
    median_seconds: f64,
    spread: Option<f64>,
    speed_up: Option<f64>,
    runs: usize,
    cases: u64,
    sampled: bool,
    peak_memory_bytes: Option<u64>,
    #[serde(skip)]
    is_on_copy: bool,
}

#[derive(Serialize)]
pub(crate) struct FailureReport {
    verdict: Verdict,
    mistakes: Vec<MistakeEntry>,
    #[serde(skip)]
    details: String,
}

impl BenchReport {
    /// `input` is what the text calls the file that was timed.
    pub(crate) fn new(
        table: Table,
        workload: &Workload,
        input: String,
        backend: Backend,
        solver: &Solver,
    ) -> Self {
        let failure = table.failure.map(|trial| FailureReport {
            verdict: trial.verdict,
            mistakes: mistakes::entries(&trial.findings, &workload.problem),
            details: format!(
                "{}\n{}",
                trial.reason(),
                mistakes::of_trial(&trial, &workload.problem, solver)
            ),
        });
        Self {
            processor: machine::processor(),
            vector_path: backend.name(),
            format: workload.problem.name.clone(),
            cases: workload.whole.cases,
            bytes: workload.whole.bytes,
            rows: table.rows.iter().map(|row| RowReport::new(row, workload)).collect(),
            skipped: table.skipped,
            failure,
            input,
        }
    }
}

impl RowReport {
    fn new(row: &Row, workload: &Workload) -> Self {
        let seconds = row.times.median().as_secs_f64();
        Self {
            engine: row.engine,
            jobs: row.jobs.unwrap_or(1),
            cases_per_second: row.portion.cases as f64 / seconds,
            bytes_per_second: row.portion.bytes as f64 / seconds,
            median_seconds: seconds,
            spread: row.times.spread(),
            speed_up: row.speed_up,
            runs: row.times.runs(),
            cases: row.portion.cases,
            sampled: row.portion.cases < workload.whole.cases,
            peak_memory_bytes: row.peak_bytes,
            is_on_copy: row.is_on_copy,
        }
    }

    fn line(&self) -> String {
        let mut notes = Vec::new();
        if self.engine == "scan" {
            notes.push("ceiling".to_owned());
        }
        if self.sampled {
            notes.push(format!("sample of {}", counted(self.cases, "case")));
        }
        if let Some(bytes) = self.peak_memory_bytes {
            notes.push(format!("peak {}", mebibytes(bytes)));
        }
        if self.is_on_copy {
            notes.push("on a plain copy".to_owned());
        }
        let or_dash = |value: Option<String>| value.unwrap_or_else(|| "-".to_owned());
        format!(
            "{:14}{:>5}{:>15}{:>10.*}{:>8.1} ms{:>8}{:>10}  {}",
            self.engine,
            or_dash(self.speed_up.map(|_| self.jobs.to_string())),
            grouped(self.cases_per_second.round() as u64),
            if self.bytes_per_second < 1e7 { 3 } else { 0 },
            self.bytes_per_second / 1e6,
            self.median_seconds * 1e3,
            or_dash(self.spread.map(|share| format!("±{:.0}%", 100.0 * share))),
            or_dash(self.speed_up.map(|factor| format!("{factor:.2}x"))),
            notes.join(", "),
        )
    }
}

impl Report for BenchReport {
    fn write_text(&self, to: &mut dyn Write) -> io::Result<()> {
        writeln!(to, "Processor: {}; vector path: {}", self.processor, self.vector_path)?;
        let (cases, megabytes) = (counted(self.cases, "case"), self.bytes as f64 / 1e6);
        writeln!(to, "Input: {}, {}, {cases}, {megabytes:.2} MB\n", self.input, self.format)?;
        writeln!(
            to,
            "{BOLD}{:14}{:>5}{:>15}{:>10}{:>11}{:>8}{:>10}{BOLD:#}",
            "engine", "jobs", "cases/s", "MB/s", "median", "spread", "speed-up"
        )?;
        for row in &self.rows {
            writeln!(to, "{}", row.line().trim_end())?;
        }
        writeln!(to, "\nThe ceiling reads the same bytes, and only counts their lines.")?;
        if !self.skipped.is_empty() {
            let engines = self.skipped.join(", ");
            writeln!(to, "Not timed, because the boards are too large to search: {engines}.")?;
        }
        if let Some(FailureReport { verdict, details, .. }) = &self.failure {
            write!(to, "\n{BAD}{verdict}{BAD:#}: your solution was not timed: {details}")?;
        }
        Ok(())
    }
}
