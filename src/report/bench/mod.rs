//! What `bench` measured: a table on one file, or a sweep over many.

mod baseline;
mod chart;
mod measurements;

mod sweep;
mod table;

pub(crate) use baseline::Baseline;
pub(crate) use measurements::Measurements;
pub(crate) use sweep::SweepReport;
pub(crate) use table::BenchReport;
