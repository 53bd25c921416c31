//! One engine or program, timed on one file.

use std::fmt::{self, Formatter};

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::measurements::{or_dash, spread_text};
use crate::units::{counted, grouped, mebibytes};

#[derive(Serialize)]
pub(super) struct RowReport {
    /// An engine, `scan`, `knight`, or `command` for any program of the user's.
    pub(super) engine: &'static str,
    /// The same, but that a source goes by its path.
    pub(super) name: String,
    pub(super) jobs: usize,
    pub(super) cases_per_second: f64,
    pub(super) bytes_per_second: f64,
    pub(super) median_seconds: f64,
    pub(super) fastest_seconds: f64,
    pub(super) spread: Option<f64>,
    /// Of an engine, over one job.
    pub(super) speed_up: Option<f64>,
    /// Of a program: its time over that of the fastest.
    pub(super) relative: Option<f64>,
    pub(super) runs: usize,
    pub(super) cases: u64,
    pub(super) sampled: bool,
    pub(super) peak_memory_bytes: Option<u64>,
}

impl RowReport {
    pub(super) fn is_program(&self) -> bool {
        self.relative.is_some()
    }

    /// The time of an engine's sample is for other work than that of the rows around it.
    pub(super) fn comparable_seconds(&self) -> Option<f64> {
        Some(self.median_seconds).filter(|_| self.is_program() || !self.sampled)
    }

    pub(super) fn label(&self) -> String {
        match self.engine {
            "command" => self.name.clone(),
            _ => format!("{}, {}", self.name, counted(self.jobs as u64, "job")),
        }
    }

    pub(super) fn write_line(&self, name_width: usize, f: &mut Formatter) -> fmt::Result {
        let note = match self.peak_memory_bytes {
            Some(bytes) => format!("  peak {}", mebibytes(bytes)),
            None if self.sampled => format!("  sample of {}", counted(self.cases, "case")),
            None if self.engine == "scan" => "  ceiling".to_owned(),
            None => String::new(),
        };
        writeln!(
            f,
            "{}{}{:>5}{:>15}{:>10.*}{:>11}{:>8}{:>10}{note}",
            self.name,
            " ".repeat(name_width - self.name.width()),
            if self.engine == "command" { "-".to_owned() } else { self.jobs.to_string() },
            grouped(self.cases_per_second.round() as u64),
            if self.bytes_per_second < 1e7 { 3 } else { 0 },
            self.bytes_per_second / 1e6,
            or_dash(self.comparable_seconds().map(|seconds| format!("{:.1} ms", seconds * 1e3))),
            spread_text(self.spread),
            or_dash(self.speed_up.or(self.relative).map(|factor| format!("{factor:.2}x"))),
        )
    }
}
