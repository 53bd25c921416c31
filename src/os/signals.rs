//! Ending tidily on Ctrl-C, on a request to terminate, and when a mapped file is cut short.
//! Without Unix signals, nothing is cleaned up.

use std::{
    io,
    sync::atomic::{AtomicBool, Ordering},
};

static IS_ENDING: AtomicBool = AtomicBool::new(false);

/// Never returns if a signal is ending the process. Ctrl-C also ends whatever feeds a pipe, and
/// the early end of input that follows must not pass for a finished job.
pub(crate) fn halt_if_ending() {
    while IS_ENDING.load(Ordering::SeqCst) {
        std::thread::park();
    }
}

#[cfg(not(unix))]
pub(crate) fn install(_on_lost_page: fn() -> !) -> io::Result<()> {
    Ok(())
}

/// Starts a thread that runs the [`super::cleanup`] chores on a fatal signal. It then dies of that
/// signal or, if a page of a mapped file is gone, calls `on_lost_page`.
#[cfg(all(unix, feature = "cli"))]
pub(crate) fn install(on_lost_page: fn() -> !) -> io::Result<()> {
    use libc::{SIGBUS, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR2, SIGXFSZ};
    use signal_hook::{iterator::Signals, low_level};

    static HAS_LOST_PAGE: AtomicBool = AtomicBool::new(false);

    /// Returning would repeat the faulting read, so this thread hands over and sleeps for good.
    extern "C" fn on_bus_error(_: libc::c_int) {
        HAS_LOST_PAGE.store(true, Ordering::SeqCst);
        // SAFETY: `kill`, `getpid` and `pause` may be called from a signal handler.
        unsafe {
            libc::kill(libc::getpid(), SIGUSR2);
            loop {
                libc::pause();
            }
        }
    }

    // `nohup` and background jobs start with signals ignored, and they should stay so.
    let is_heeded = |&signal: &libc::c_int| {
        // SAFETY: with no new action this only reads the current one, into a zeroed C struct.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            action.sa_sigaction != libc::SIG_IGN
        }
    };
    let fatal: Vec<_> = [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter().filter(is_heeded).collect();
    let mut signals = Signals::new(fatal.iter().chain(&[SIGUSR2]))?;
    // SAFETY: the handlers only store to an atomic, do nothing, or are `on_bus_error`.
    unsafe {
        for signal in fatal {
            low_level::register(signal, || IS_ENDING.store(true, Ordering::SeqCst))?;
        }
        // Once handled, passing the file size limit is an ordinary write error.
        low_level::register(SIGXFSZ, || {})?;
        libc::signal(SIGBUS, on_bus_error as *const () as libc::sighandler_t);
    }
    std::thread::Builder::new().spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        super::cleanup::run();
        if HAS_LOST_PAGE.load(Ordering::SeqCst) {
            on_lost_page();
        }
        _ = low_level::emulate_default_handler(signal);
    })?;
    Ok(())
}
