//! Text to cases, and cases and answers to text.
//!
//! [`Format`] describes each judge's format as data. Reading, writing, generating and checking all
//! follow from that description.

mod cause;
mod dialect;
mod fault;
pub(crate) mod read;
mod spec;
pub(crate) mod write;

pub(crate) use cause::{Cause, Note};
pub(crate) use dialect::{Conventions, Dialect, MAX_ARITY};
pub use fault::Fault;
pub(crate) use fault::escape;
pub use spec::Format;
pub(crate) use spec::{Framing, Geometry, Wording};
