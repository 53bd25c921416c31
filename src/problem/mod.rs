//! What a judge asks, as data.

mod description;
mod format;

pub(crate) use description::{MAX_ARITY, Overrides, Problem};
pub use format::Format;
pub(crate) use format::{Framing, Geometry, Wording};
