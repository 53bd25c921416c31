//! Whole files on the ordered pool.

mod answer;
mod batch;
mod case_file;
mod crew;
mod error;
mod pool;

pub(crate) use answer::Answerer;
pub use batch::{Batch, Coordinates, Summary};
pub(crate) use case_file::{CUT_SHORT, CaseChunk, CaseFile, Progress, ReadOptions, Silent};
pub(crate) use crew::Crew;
pub use error::Error;
pub(crate) use pool::{Pool, Ticket, Turn};
