//! The engines and the programs on one file. Each kind has a table of its own, because only a
//! program pays for starting up and for writing.

use std::{
    fmt::{self, Display, Formatter},
    io,
};

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::{
    baseline::{Baseline, Comparison},
    chart,
    measurements::{FailureReport, Measurements},
    row::RowReport,
};
use crate::bench::{EngineRow, Portion, Race, Times, Workload};
use crate::engine::Solver;
use crate::os::machine;
use crate::report::{
    BOLD,
    sheet::{Sheet, cell},
};
use crate::simd::Backend;
use crate::units::counted;

#[derive(Serialize)]
pub(crate) struct BenchReport {
    processor: String,
    /// Whether every program of the user's was.
    pub(crate) confined: bool,
    vector_path: &'static str,
    format: String,
    cases: u64,
    bytes: u64,
    rows: Vec<RowReport>,
    /// The engines that could not be timed, because the first board is too large to search.
    skipped: Vec<&'static str>,
    /// The first of `failures`.
    failure: Option<FailureReport>,
    failures: Vec<FailureReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<Comparison>,
    /// What the text calls the file that was timed.
    #[serde(skip)]
    input: String,
    /// What the programs were timed on, in words.
    #[serde(skip)]
    program_input: String,
}

impl BenchReport {
    pub(crate) fn new(workload: &Workload<'_>, input: String, backend: Backend) -> Self {
        Self {
            processor: machine::processor(),
            confined: false,
            vector_path: backend.name(),
            format: workload.problem.name.clone(),
            cases: workload.whole.cases,
            bytes: workload.whole.bytes,
            rows: Vec::new(),
            skipped: Vec::new(),
            failure: None,
            failures: Vec::new(),
            baseline: None,
            input,
            program_input: String::new(),
        }
    }

    pub(crate) fn add_engine(&mut self, name: &'static str, rows: &[EngineRow]) {
        if rows.is_empty() {
            self.skipped.push(name);
        }
        for row in rows {
            let timed = self.row(row.engine, row.jobs, &row.portion, &row.times);
            self.rows.push(RowReport { speed_up: Some(row.speed_up), ..timed });
        }
    }

    pub(crate) fn add_programs(
        &mut self,
        race: &Race<'_>,
        workload: &Workload<'_>,
        solver: &Solver,
    ) {
        let fastest = race.rows.iter().map(|row| row.times.median()).min().unwrap_or_default();
        for row in &race.rows {
            let jobs = row.entrant.our_jobs;
            let engine = if jobs.is_some() { "knight" } else { "command" };
            self.rows.push(RowReport {
                name: row.entrant.name.clone(),
                relative: Some(row.times.median().div_duration_f64(fastest)),
                peak_memory_bytes: Some(row.peak_bytes),
                ..self.row(engine, jobs.unwrap_or(1), &race.portion, &row.times)
            });
        }
        for failure in &race.failures {
            self.failures.push(FailureReport::new(failure, &workload.problem, solver));
        }
        self.failure = self.failures.first().cloned();

        let cases = counted(race.portion.cases, "case");
        let too_slow = Vec::from_iter(race.too_slow.iter().map(|entrant| entrant.name.as_str()));
        self.program_input = if !too_slow.is_empty() {
            let names = too_slow.join(" and ");
            format!("a sample of {cases}, because {names} exceeded the time limit on all")
        } else if race.portion.cases < self.cases {
            "the first case, because a file of this problem holds one".to_owned()
        } else if race.is_on_copy {
            format!("a plain copy of all {cases}")
        } else {
            format!("all {cases}")
        };
    }

    pub(crate) fn compare_with(&mut self, baseline: &Baseline, threshold: f64) {
        self.baseline = Some(baseline.compare(&self.rows, threshold));
    }

    /// Whether there is a baseline, with no row to set beside one of ours.
    pub(crate) fn has_nothing_to_compare(&self) -> bool {
        self.failures.is_empty() && self.baseline.as_ref().is_some_and(Comparison::is_empty)
    }

    fn row(
        &self,
        engine: &'static str,
        jobs: usize,
        portion: &Portion,
        times: &Times,
    ) -> RowReport {
        let seconds = times.median().as_secs_f64();
        RowReport {
            engine,
            name: engine.to_owned(),
            jobs,
            cases_per_second: portion.cases as f64 / seconds,
            bytes_per_second: portion.bytes as f64 / seconds,
            median_seconds: seconds,
            fastest_seconds: times.fastest().as_secs_f64(),
            spread: times.spread(),
            speed_up: None,
            relative: None,
            runs: times.runs(),
            cases: portion.cases,
            sampled: portion.cases < self.cases,
            peak_memory_bytes: None,
        }
    }

    fn title(&self) -> String {
        let cases = counted(self.cases, "case");
        format!("{}, {}, {cases}, {:.2} MB", self.input, self.format, self.bytes as f64 / 1e6)
    }
}

impl Display for BenchReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let width = self.rows.iter().map(|row| row.name.width()).fold(14, usize::max);
        let write_table = |first: &str, last: &str, is_programs: bool, f: &mut Formatter| {
            writeln!(
                f,
                "{BOLD}{first:width$}{:>5}{:>15}{:>10}{:>11}{:>8}{last:>10}{BOLD:#}",
                "jobs", "cases/s", "MB/s", "median", "spread"
            )?;
            let mut rows = self.rows.iter().filter(|row| row.is_program() == is_programs);
            rows.try_for_each(|row| row.write_line(width, f))
        };
        writeln!(f, "Processor: {}; vector path: {}", self.processor, self.vector_path)?;
        writeln!(f, "Input: {}", self.title())?;
        if !self.rows.iter().all(RowReport::is_program) {
            writeln!(f)?;
            write_table("engine", "speed-up", false, f)?;
            writeln!(f, "\nThe ceiling reads the same bytes, and only counts their lines.")?;
        }
        if !self.skipped.is_empty() {
            let engines = self.skipped.join(", ");
            writeln!(f, "Not timed, because the boards are too large to search: {engines}.")?;
        }
        if self.rows.iter().any(RowReport::is_program) {
            writeln!(f, "\nWhole processes, timed and checked on {}:\n", self.program_input)?;
            write_table("program", "relative", true, f)?;
        }
        if let Some(comparison) = &self.baseline {
            comparison.write_text(f)?;
        }
        self.failures.iter().try_for_each(|failure| failure.write_text(f))
    }
}

impl Measurements for BenchReport {
    fn sheet(&self) -> Sheet {
        let cells = |row: &RowReport| {
            vec![
                row.name.clone(),
                row.jobs.to_string(),
                row.cases.to_string(),
                cell(Some(row.cases_per_second), 0),
                cell(Some(row.bytes_per_second / 1e6), 3),
                cell(row.comparable_seconds(), 6),
                cell(row.spread, 3),
                cell(row.speed_up, 2),
                cell(row.relative, 2),
                cell(row.peak_memory_bytes.map(|bytes| bytes as f64), 0),
            ]
        };
        Sheet {
            header: [
                "name",
                "jobs",
                "cases",
                "cases/s",
                "MB/s",
                "median seconds",
                "spread",
                "speed-up",
                "relative",
                "peak bytes",
            ]
            .map(String::from)
            .into(),
            rows: self.rows.iter().map(cells).collect(),
        }
    }

    fn svg(&self) -> io::Result<String> {
        let bar = |row: &RowReport| chart::Bar {
            label: row.label(),
            rate: row.cases_per_second,
            is_program: row.is_program(),
        };
        chart::bars(&self.title(), &Vec::from_iter(self.rows.iter().map(bar)))
    }

    fn is_good(&self) -> bool {
        self.failures.is_empty() && !self.baseline.as_ref().is_some_and(Comparison::has_slow_down)
    }
}
