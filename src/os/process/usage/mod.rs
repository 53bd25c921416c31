//! What a running program uses, as each kind of Unix tells it.

#[cfg(not(target_os = "macos"))]
mod linux;
#[cfg(target_os = "macos")]
mod macos;

use std::time::Duration;

#[cfg(not(target_os = "macos"))]
pub(super) use linux::{most_inherited_bytes, of_group, peak_bytes};
#[cfg(target_os = "macos")]
pub(super) use macos::{most_inherited_bytes, of_group, peak_bytes};

/// All the members of a process group together, at one moment.
#[derive(Default)]
pub(crate) struct GroupUsage {
    /// With that of the children that they have waited for.
    pub(super) cpu_time: Duration,
    /// A page that several of them share counts once. It is 0 for a group of one.
    pub(super) resident_bytes: u64,
    /// Whether any thread is running, or waiting only for a processor.
    pub(super) is_runnable: bool,
}
