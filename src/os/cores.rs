//! Getting work onto every core.

use std::{num::NonZeroUsize, thread};

pub(crate) fn count() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// The core of the calling thread, where the system tells.
pub(crate) fn current() -> usize {
    #[cfg(target_os = "linux")]
    return rustix::thread::sched_getcpu();
    #[cfg(not(target_os = "linux"))]
    0
}

/// Moves the calling thread to the core that is some `steps` after `core`, and leaves it free to move
/// again. Linux may keep a new thread on its parent's core for milliseconds, while another is idle.
#[cfg(target_os = "linux")]
pub(crate) fn move_past(core: usize, steps: usize) {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    let Ok(allowed) = sched_getaffinity(None) else { return };
    let in_turn = (core..CpuSet::MAX_CPU).chain(0..core).filter(|&core| allowed.is_set(core));
    let mut chosen = CpuSet::new();
    chosen.set(in_turn.cycle().nth(steps).unwrap_or(core));
    _ = sched_setaffinity(None, &chosen);
    _ = sched_setaffinity(None, &allowed);
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn move_past(_core: usize, _steps: usize) {}
