//! Text to cases, and cases and answers to text.

mod fault;
mod fault_kind;
mod note;
pub(crate) mod read;
pub(crate) mod write;

pub use fault::Fault;

pub(crate) use fault_kind::{FaultKind, OddLine};
pub(crate) use note::Note;
