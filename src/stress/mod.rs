//! Grading a program on generated or existing tests, shrinking its failure, and saying what is
//! probably wrong.

mod diagnosis;
mod exam;
mod grade;
mod runner;
mod shrink;

pub(crate) use diagnosis::Diagnosis;
pub(crate) use exam::{Exam, Extra, GeneratedTests, GroupOfTests, Tests};
pub(crate) use grade::{
    Aim, Evidence, Failure, Grade, Graded, Stage, TestOutcome, Tried, Unwatched, Watcher, grade,
    grade_class,
};
pub(crate) use runner::CaseTrial;
