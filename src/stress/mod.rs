//! Searching for an input that a program fails, and shrinking it.

mod batch_sizer;
mod run;
mod shrink;
mod shrink_step;

pub(crate) use run::{Counterexample, StressRun, Tried};
