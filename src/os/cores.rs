//! Getting work onto every core.

use std::{num::NonZeroUsize, sync::Mutex, thread};

use super::lock;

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

/// Calls `work` with each part, on this thread and as many others as make `threads`. It is for one case
/// that is too large for its worker alone.
pub(crate) fn share<T: Send>(
    threads: usize,
    parts: impl Iterator<Item = T> + Send,
    work: impl Fn(T) + Sync,
) {
    let parts = Mutex::new(parts);
    let next = || lock(&parts).next();
    let keep_working = || std::iter::from_fn(next).for_each(&work);
    thread::scope(|scope| {
        for _ in 1..threads {
            // The parts of a thread that cannot be started go to the others.
            _ = thread::Builder::new().spawn_scoped(scope, keep_working);
        }
        keep_working();
    });
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    /// A solution that a worker starts would inherit a narrower set.
    #[test]
    fn a_thread_that_has_moved_may_still_use_every_core() {
        let allowed = || rustix::thread::sched_getaffinity(None).unwrap();
        let before = allowed();
        super::move_past(super::current(), 1);
        assert_eq!(allowed(), before);
    }
}
