//! The time in the steps that only one worker can do at a time, which bounds what more cores can give.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Instant,
};

/// The three steps have a lock each, so they can overlap one another.
#[derive(Debug, Default)]
pub(crate) struct SerialTimes {
    pub(crate) read: Stopwatch,
    pub(crate) join: Stopwatch,
    pub(crate) write: Stopwatch,
}

#[derive(Debug, Default)]
pub(crate) struct Stopwatch {
    nanoseconds: AtomicU64,
}

impl Stopwatch {
    pub(super) fn time<R>(&self, work: impl FnOnce() -> R) -> R {
        let started = Instant::now();
        let result = work();
        self.nanoseconds.fetch_add(started.elapsed().as_nanos() as u64, Relaxed);
        result
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.nanoseconds.load(Relaxed) as f64 / 1e9
    }
}
