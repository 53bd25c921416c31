//! Commands for the user to paste: in POSIX `sh`, or on Windows in `cmd.exe`.

#[cfg(windows)]
mod cmd;
#[cfg(not(windows))]
mod posix;

use std::{ffi::OsStr, path::Path};

#[cfg(windows)]
pub(crate) use cmd::*;
#[cfg(not(windows))]
pub(crate) use posix::*;

/// One run of a program, to be spelt as a command.
pub(crate) struct Replay<'a> {
    pub(crate) input: ReplayInput<'a>,
    /// The command that starts it from the user's folder, and from any.
    pub(crate) run_line: &'a str,
    pub(crate) absolute_run_line: &'a str,
    /// The files that it reads and writes in place of its streams.
    pub(crate) input_file: Option<&'a str>,
    pub(crate) output_file: Option<&'a str>,
    /// Whether those go in a folder of their own, where they replace none of the user's.
    pub(crate) has_own_folder: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum ReplayInput<'a> {
    /// Whole lines.
    Text(&'a str),
    File(&'a Path),
}

/// Words as one command.
pub(crate) fn line(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    Vec::from_iter(words.into_iter().map(word)).join(" ")
}
