//! A solution as a command that is ready to run. A source is built first.

mod build;
mod recipe;

use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use super::{JudgeError, Submission, language::Runtime, submission::Linkage};
use crate::os::process::{self, Bounds, Launch, ProcessRun, Sandbox};
use crate::os::shell;
use build::Build;
pub(crate) use build::{BuildOptions, PrecompiledHeader};
pub(super) use build::{defines_main, imports};

/// How much a sandboxed solution may write to its folder, in addition to its input and its output.
const SPARE_DISK_BYTES: u64 = 64 << 20;
const THREADS: u64 = 256;
/// The memory that AddressSanitizer keeps for freed blocks and for its own data.
const CHECKED_BYTES: u64 = 512 << 20;
/// How much slower and larger run-time checks may make a program.
const CHECKED_TIME_FACTOR: u32 = 5;
const CHECKED_MEMORY_FACTOR: u64 = 3;
/// A memory leak is not an error on a judge. A failed assertion should print its location.
const CHECKED_ENVIRONMENT: [(&str, &str); 2] =
    [("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1"), ("UBSAN_OPTIONS", "print_stacktrace=1")];

/// A solution that is ready to run.
#[derive(Debug, Default)]
pub(crate) struct Program {
    command: Vec<OsString>,
    /// `None` if the user gave a command instead of a source.
    build: Option<Build>,
    /// Notes for the user about how the program was built.
    notes: Vec<String>,
    /// True if our driver calls the solution. The shell commands below do not work then.
    pub(crate) is_function: bool,
    /// The shell commands with which the user can build the program, and the command that runs it.
    pub(crate) build_lines: Vec<String>,
    pub(crate) run_line: String,
    /// The same as `run_line`, but it works from any folder.
    pub(crate) absolute_run_line: String,
}

impl Program {
    /// `command` must not be empty.
    pub(crate) fn command(command: Vec<OsString>) -> Self {
        let run_line = shell::line(&command);
        Self { command, absolute_run_line: run_line.clone(), run_line, ..Self::default() }
    }

    pub(crate) fn build(
        submission: &Submission,
        options: BuildOptions<'_>,
    ) -> Result<Self, JudgeError> {
        let build = Build::of(submission, options)?;
        let mut notes = Vec::from_iter(build.why_whole(submission));
        if !build.recipe.fallback.is_empty() {
            let flags = build.recipe.fallback.join(" ");
            notes.push(format!("the source was built with {flags}, because it does not build with the default flags"));
        }

        let mut command = build.recipe.run_command(options.memory_bytes)?;
        if let Some(Runtime { tool, .. }) = &build.recipe.language.runtime {
            match build.toolchain {
                Some(toolchain) => toolchain.resolve(tool, &mut command),
                // The runtime is looked up now: the program starts in another folder, and a missing
                // runtime must not count as the solution's fault.
                None => command[0] = tool.find(&command[0])?.into(),
            }
        }
        let by_hand = build.recipe.by_hand();
        Ok(Self {
            command,
            notes,
            is_function: build.is_function(),
            build: Some(build),
            build_lines: by_hand.build_lines()?,
            run_line: shell::line(by_hand.run_command(options.memory_bytes)?),
            absolute_run_line: shell::line(
                by_hand.made_absolute()?.run_command(options.memory_bytes)?,
            ),
        })
    }

    pub(crate) fn source(&self) -> Option<&Path> {
        Some(self.build.as_ref()?.submission.path())
    }

    /// The name of the Java class that the program starts in, without its package.
    pub(crate) fn main_class(&self) -> Option<&str> {
        self.build.as_ref()?.recipe.classes.last()?.rsplit('.').next()
    }

    /// The helpers that were passed to the compiler.
    pub(super) fn linked_sources(&self) -> impl Iterator<Item = &PathBuf> {
        let files = self.build.iter().flat_map(|build| &build.recipe.files);
        files.filter(|file| file.link != Linkage::No).map(|file| &file.path)
    }

    pub(super) fn is_sandboxed(&self) -> bool {
        self.build.as_ref().is_some_and(|build| build.toolchain.is_some())
    }

    /// True if the program was built with run-time checks.
    pub(crate) fn is_checked(&self) -> bool {
        self.build.as_ref().is_some_and(|build| build.recipe.is_checked)
    }

    /// The program's submission, if its language can be built with run-time checks.
    pub(crate) fn checkable(&self) -> Option<&Submission> {
        let build = self.build.as_ref()?;
        (!build.recipe.language.checks.is_empty()).then_some(&build.submission)
    }

    pub(super) fn compiler_warnings(&self) -> &str {
        self.build.as_ref().map_or("", |build| &build.warnings)
    }

    pub(super) fn runtime(&self) -> Option<Runtime> {
        self.build.as_ref()?.recipe.language.runtime
    }

    pub(crate) fn note(&self) -> Option<String> {
        (!self.notes.is_empty()).then(|| self.notes.join("; "))
    }

    /// The processor time that the program really gets under `limit`. Run-time checks earn it more.
    pub(crate) fn time_allowed(&self, limit: Duration) -> Duration {
        if self.is_checked() { limit * CHECKED_TIME_FACTOR } else { limit }
    }

    /// Runs the program once. The limits are raised by the overhead of the runtime and of the
    /// run-time checks.
    pub(super) fn run(
        &self,
        input: Option<File>,
        folder: Option<&Path>,
        output: &mut dyn Write,
        mut bounds: Bounds,
    ) -> Result<ProcessRun, JudgeError> {
        let sandbox = folder.and_then(|folder| self.sandbox(folder, bounds));
        let mut launch =
            Launch { command: &self.command, folder, environment: &[], input, sandbox };
        bounds.cpu_time = self.time_allowed(bounds.cpu_time);
        if let Some(runtime) = self.runtime() {
            bounds.memory_bytes = bounds.memory_bytes.saturating_add(runtime.own_bytes);
        }
        if self.is_checked() {
            launch.environment = &CHECKED_ENVIRONMENT;
            bounds.memory_bytes = bounds
                .memory_bytes
                .saturating_mul(CHECKED_MEMORY_FACTOR)
                .saturating_add(CHECKED_BYTES);
        }
        let mut run = process::run(launch, output, bounds).map_err(|error| match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::FileTooLarge => JudgeError::Scratch(error),
            _ => JudgeError::Start(self.command[0].to_string_lossy().into_owned(), error),
        })?;
        if let (Some(build), Ok(errors)) = (&self.build, str::from_utf8(&run.errors)) {
            run.errors = build.recipe.in_users_names(errors).into_bytes();
        }
        Ok(run)
    }

    /// `None` unless the program is sandboxed.
    fn sandbox<'a>(&'a self, folder: &'a Path, bounds: Bounds) -> Option<Sandbox<'a>> {
        let build = self.build.as_ref()?;
        let toolchain = build.toolchain?;
        let given = fs::read_dir(folder).into_iter().flatten().flat_map(|entry| entry?.metadata());
        let given_bytes: u64 = given.map(|file| file.len()).sum();
        let disk_bytes = bounds.output_bytes.saturating_add(given_bytes + SPARE_DISK_BYTES);
        Some(toolchain.sandbox(folder, Some(&build.recipe.folder), disk_bytes, THREADS))
    }
}
