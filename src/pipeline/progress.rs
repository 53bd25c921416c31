//! How a run tells its caller what is going on.

use crate::text::Note;

/// Called from any worker.
pub(crate) trait Progress: Sync {
    fn advance(&self, _amount: u64) {}
    fn note(&self, _note: &Note) {}
}

pub(crate) struct Silent;

impl Progress for Silent {}
