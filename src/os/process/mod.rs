//! Running another program within bounds, and leaving nothing of it behind.

mod excerpt;
#[cfg(windows)]
mod job;
#[cfg(unix)]
mod unix;
#[cfg(unix)]
mod usage;
#[cfg(windows)]
mod windows;

use std::{
    env,
    ffi::{OsStr, OsString},
    fs::File,
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

use excerpt::Excerpt;
#[cfg(unix)]
pub(crate) use unix::{run, signal_name};
#[cfg(windows)]
pub(crate) use windows::{run, signal_name};

/// How much may be written to standard error before the run counts as a flood.
const MAX_ERROR_BYTES: u64 = 256 << 20;
/// How often a running program is looked at.
const TICK: Duration = Duration::from_millis(2);
/// A longer gap between two looks means that we were stopped or kept waiting ourselves.
const LONGEST_TICK: Duration = Duration::from_millis(50);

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

impl Launch<'_> {
    /// `program` is the command's first word, or the file that it stands for.
    fn into_command(self, program: &OsStr) -> Command {
        let mut command = Command::new(program);
        command.args(&self.command[1..]).stdin(self.input.map_or_else(Stdio::null, Stdio::from));
        command
            .envs(self.environment.iter().copied().filter(|(name, _)| env::var_os(name).is_none()));
        if let Some(folder) = self.folder {
            command.current_dir(folder);
        }
        command
    }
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
    /// On Windows, by an exception with this code.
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

/// What a program has used so far.
#[derive(Clone, Copy, Default)]
struct Used {
    cpu_time: Duration,
    idle_time: Duration,
    peak_bytes: u64,
    output_bytes: u64,
    error_bytes: u64,
}

impl Used {
    fn exceeded(&self, bounds: Bounds) -> Option<Ending> {
        if self.peak_bytes > bounds.memory_bytes {
            Some(Ending::OutOfMemory)
        } else if self.output_bytes > bounds.output_bytes || self.error_bytes > MAX_ERROR_BYTES {
            Some(Ending::TooMuchOutput)
        } else if self.cpu_time > bounds.cpu_time {
            Some(Ending::OutOfTime)
        } else if self.idle_time > bounds.idle_time {
            Some(Ending::IdleTooLong)
        } else {
            None
        }
    }

    /// `ending` is how the program ended, which counts only if it kept within the bounds.
    fn into_run(self, bounds: Bounds, ending: Ending, wall_time: Duration, errors: Excerpt) -> Run {
        Run {
            ending: self.exceeded(bounds).unwrap_or(ending),
            cpu_time: self.cpu_time,
            idle_time: self.idle_time,
            wall_time,
            peak_bytes: self.peak_bytes,
            errors: errors.into_bytes(),
        }
    }
}
