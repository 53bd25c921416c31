//! An input whose chunks need no joining.

use std::{iter::Peekable, sync::Mutex};

use super::job::{Buffer, Chunk, Input};
use crate::os::lock;

/// Each item of an iterator, which `scan` makes a chunk of on any worker.
pub(crate) struct Listed<I: Iterator, C> {
    items: Mutex<Peekable<I>>,
    scan: fn(I::Item) -> C,
}

impl<I: Iterator, C> Listed<I, C> {
    pub(crate) fn new(items: I, scan: fn(I::Item) -> C) -> Self {
        Self { items: Mutex::new(items.peekable()), scan }
    }
}

impl<I: Iterator<Item: Send> + Send, C: Chunk + Buffer> Input for Listed<I, C> {
    type Raw = I::Item;
    type Scanned = C;
    type Chunk = C;

    fn read(&self) -> Option<I::Item> {
        lock(&self.items).next()
    }

    fn has_ended(&self) -> bool {
        lock(&self.items).peek().is_none()
    }

    fn scan(&self, item: I::Item) -> C {
        (self.scan)(item)
    }

    fn join(&self, chunk: C) -> C {
        chunk
    }
}
