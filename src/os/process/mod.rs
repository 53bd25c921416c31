//! Running another program within bounds, and leaving nothing of it behind. Unix only.

#[cfg(unix)]
mod memory;
#[cfg(unix)]
mod unix;

use std::time::Duration;

#[cfg(unix)]
pub(crate) use unix::{run, signal_name};

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(unix), allow(dead_code))]
pub(crate) struct Bounds {
    /// By the clock, so that a program which sleeps or waits is stopped too.
    pub(crate) time: Duration,
    /// Resident, for the program and its children together.
    pub(crate) memory_bytes: u64,
    pub(crate) output_bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(unix), allow(dead_code))]
pub(crate) enum Ending {
    Exited(i32),
    Signalled(i32),
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
}

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) ending: Ending,
    pub(crate) time: Duration,
    pub(crate) peak_bytes: u64,
    /// The end of what it wrote to standard error.
    pub(crate) errors: Vec<u8>,
}

#[cfg(not(unix))]
pub(crate) fn run(
    _command: &[std::ffi::OsString],
    _input: std::process::Stdio,
    _output: &mut dyn std::io::Write,
    _bounds: Bounds,
) -> std::io::Result<Run> {
    Err(std::io::Error::other("running other programs needs a Unix system; on Windows, use WSL"))
}

#[cfg(not(unix))]
pub(crate) fn signal_name(signal: i32) -> String {
    format!("signal {signal}")
}
