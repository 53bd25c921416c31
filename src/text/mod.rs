//! Text to cases, and cases and answers to text.

mod fault;
mod fault_kind;
pub(crate) mod read;
pub(crate) mod write;

pub use fault::Fault;
pub(crate) use fault::escape;
pub(crate) use fault_kind::{FaultKind, Note};
