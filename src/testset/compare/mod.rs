//! Comparing an output with the right answers. The loop over the cases is in `comparison.rs`.

mod answer;
mod check;
mod comparison;
mod findings;
mod output_reader;
mod pattern;
mod reference;
mod route;

pub(crate) use check::{CheckFailure, Checked, FileRole, Ruling, check};
pub(crate) use findings::{Difference, Findings, Mistake, Slip};
pub(crate) use output_reader::{Matching, OutputReader};
pub(crate) use reference::{CasesAt, ReferenceOutput};
