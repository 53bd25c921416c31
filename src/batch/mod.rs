//! Whole files: where they come from, the ordered pool that works on them, and where results go.

mod answer;
mod crew;
mod decode;
mod encode;
mod error;
mod input;
mod pool;
mod sink;
mod solve;
mod source;

pub(crate) use answer::Answerer;
pub(crate) use crew::Crew;
pub(crate) use encode::Compression;
pub use error::Error;
pub(crate) use input::{CUT_SHORT, Input, Reader, Silent, Step, Watcher};
pub(crate) use pool::{Pool, Ticket, Turn};
pub(crate) use sink::Sink;
pub use solve::{Batch, Coordinates, Summary};
pub(crate) use source::Source;
