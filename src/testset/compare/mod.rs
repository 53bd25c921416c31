//! An output against the right answers.

mod answer;
mod check;
mod difference;
mod findings;
mod matching;
mod output_reader;
mod pattern;
mod route;
mod slip;
mod spelt;
mod steps;

pub(crate) use check::{Checked, Failure, Role, Ruling, check};
pub(crate) use difference::Difference;
pub(crate) use findings::{Findings, Mistake};
pub(crate) use matching::Matching;
pub(crate) use output_reader::OutputReader;
pub(crate) use slip::Slip;
