//! Searching for an input that a program fails, shrinking it, and saying what is probably wrong.

mod batch_sizer;
mod borderline;
mod class;
mod diagnosis;
mod existing;
mod overload;
mod run;
mod runner;
mod shrink;
mod wording;

pub(crate) use class::{Class, Grade, Graded, Material, Usage};
pub(crate) use diagnosis::Counterexample;
pub(crate) use existing::{SetOutcome, TestOutcome, judge_set};
pub(crate) use run::{Outcome, Plan, Stage, StressRun, Tried};
pub(crate) use runner::CaseTrial;
