//! How a program is started.

use std::{
    env,
    ffi::OsString,
    fs::File,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// A program, and what it starts with.
#[derive(Default)]
pub(crate) struct Launch<'a> {
    /// Not empty.
    pub(crate) command: &'a [OsString],
    /// `None` is our own.
    pub(crate) folder: Option<&'a Path>,
    /// Variables to set, unless the user has.
    pub(crate) environment: &'a [(&'a str, &'a str)],
    /// `None` is an empty input.
    pub(crate) input: Option<File>,
    pub(crate) confinement: Option<Confinement<'a>>,
}

/// All that a confined program gets. The amounts are for it and its children together.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) struct Confinement<'a> {
    /// The only one in which it may write.
    pub(crate) folder: &'a Path,
    /// The other files and folders that it may read and run.
    pub(crate) readable: &'a [PathBuf],
    /// One more such folder, which we have filled for it.
    pub(crate) prepared: Option<&'a Path>,
    /// In place of ours.
    pub(crate) environment: &'a [(&'a str, OsString)],
    pub(crate) disk_bytes: u64,
    pub(crate) threads: u64,
}

impl Launch<'_> {
    /// Gives a command for the first word all the rest.
    pub(super) fn complete(self, command: &mut Command) {
        command.args(&self.command[1..]).stdin(self.input.map_or_else(Stdio::null, Stdio::from));
        if let Some(Confinement { folder, environment, .. }) = self.confinement {
            command.env_clear().envs(environment.iter().cloned());
            command.env("HOME", folder).env("TMPDIR", folder);
        }
        for (name, value) in self.environment {
            command.env(name, env::var_os(name).unwrap_or(value.into()));
        }
        if let Some(folder) = self.folder {
            command.current_dir(folder);
        }
    }
}
