//! What depends on the operating system. Where Unix and Windows differ much, each has a file.

mod chores;
pub(crate) mod cleanup;
pub(crate) mod cores;
pub(crate) mod files;
pub(crate) mod machine;
pub(crate) mod mapping;
#[cfg(feature = "cli")]
pub(crate) mod process;
#[cfg(feature = "cli")]
pub(crate) mod shell;
pub(crate) mod signals;
mod terminal;

pub(crate) use terminal::{escape, shown};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Ignores poisoning: the panic that caused it is passed on by whoever joins that thread.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
