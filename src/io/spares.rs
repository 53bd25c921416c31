//! Buffers that are used again, because a new one costs a page fault for each of its pages.

use std::sync::Mutex;

use crate::os::lock;

#[derive(Debug, Default)]
pub(crate) struct Spares<T>(Mutex<Vec<T>>);

impl<T: Default> Spares<T> {
    /// The one that was put back last, with its old contents, or else a new one.
    pub(crate) fn take(&self) -> T {
        lock(&self.0).pop().unwrap_or_default()
    }

    pub(crate) fn put_back(&self, buffer: T) {
        lock(&self.0).push(buffer);
    }
}
