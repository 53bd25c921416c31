//! What a judge asks, as data.

mod description;
mod format;

pub(crate) use description::{Conventions, Dialect, MAX_ARITY};
pub use format::Format;
pub(crate) use format::{Framing, Geometry, Wording};
