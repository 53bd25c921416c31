//! Running another program within bounds, and leaving nothing of it behind.

mod excerpt;
#[cfg(unix)]
mod unix;
#[cfg(unix)]
mod usage;

use std::{ffi::OsString, fs::File, path::Path, time::Duration};

#[cfg(unix)]
pub(crate) use unix::{run, signal_name};

/// A program, and what it starts with.
pub(crate) struct Launch<'a> {
    /// Not empty.
    pub(crate) command: &'a [OsString],
    /// `None` is our own.
    pub(crate) folder: Option<&'a Path>,
    /// Variables to set, unless the user has.
    pub(crate) environment: &'a [(&'a str, &'a str)],
    /// `None` is an empty input.
    pub(crate) input: Option<File>,
}

/// Each is for the program and its children together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub(crate) cpu_time: Duration,
    /// How long it may sleep or block. Waiting for a busy processor does not count.
    pub(crate) idle_time: Duration,
    /// Resident, with shared pages counted once.
    pub(crate) memory_bytes: u64,
    pub(crate) output_bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(i32),
    #[cfg_attr(not(unix), allow(dead_code))]
    Signalled(i32),
    OutOfTime,
    IdleTooLong,
    OutOfMemory,
    TooMuchOutput,
}

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) ending: Ending,
    pub(crate) cpu_time: Duration,
    pub(crate) idle_time: Duration,
    pub(crate) wall_time: Duration,
    pub(crate) peak_bytes: u64,
    /// The start and the end of what it wrote to standard error.
    pub(crate) errors: Vec<u8>,
}

impl Run {
    /// How long it would have taken on a machine with nothing else to do.
    pub(crate) fn own_time(&self) -> Duration {
        self.cpu_time + self.idle_time
    }
}

#[cfg(not(unix))]
pub(crate) fn run(_: Launch<'_>, _: &mut dyn std::io::Write, _: Bounds) -> std::io::Result<Run> {
    Err(std::io::Error::other("running other programs needs a Unix system; on Windows, use WSL"))
}

#[cfg(not(unix))]
pub(crate) fn signal_name(signal: i32) -> String {
    format!("signal {signal}")
}
