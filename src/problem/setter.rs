//! The setter's own files, which a problem file names, and the setter's rights to the problem.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use super::ProblemError;
use crate::os::shown;

#[derive(Clone, Debug, Default)]
pub(crate) struct SetterFiles {
    /// The reference solution. Its output is used in place of our own answers.
    pub(crate) reference: Option<StatedPath>,
    /// A folder of inputs to add to each suite.
    pub(crate) extra_tests: Option<StatedPath>,
    /// The statement's file, for a package.
    pub(crate) statement: Option<StatedPath>,
    pub(crate) solutions: Vec<StatedSolution>,
    /// The author and the licence are for a package.
    pub(crate) author: Option<String>,
    pub(crate) license: Option<&'static str>,
}

/// The value of a key that names a file or a folder.
#[derive(Clone, Debug)]
pub(crate) struct StatedPath {
    /// The path as the key gives it. [`SetterFiles::locate`] later adds the problem file's folder
    /// in front.
    pub(crate) path: PathBuf,
    /// An error that points at the key. The caller fills in the cause.
    pub(super) key: ProblemError,
}

/// One of `[[solutions]]`. It has a verdict, or points, or both.
#[derive(Clone, Debug)]
pub(crate) struct StatedSolution {
    pub(crate) source: StatedPath,
    pub(crate) verdict: Option<StatedVerdict>,
    pub(crate) points: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StatedVerdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
}

impl StatedVerdict {
    pub(super) const ALL: [Self; 6] = [
        Self::Accepted,
        Self::WrongAnswer,
        Self::RuntimeError,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
    ];

    /// The short name that problem files and `stress` use.
    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::RuntimeError => "RE",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
        }
    }
}

impl SetterFiles {
    /// Resolves each path from the folder of the problem file. Fails if a file or folder does not
    /// exist.
    pub(crate) fn locate(&mut self, folder: &Path) -> Result<(), ProblemError> {
        let sources = self.solutions.iter_mut().map(|solution| &mut solution.source);
        for file in self.reference.iter_mut().chain(&mut self.statement).chain(sources) {
            file.locate(folder, "file", Path::is_file)?;
        }
        if let Some(tests) = &mut self.extra_tests {
            tests.locate(folder, "folder", Path::is_dir)?;
        }
        Ok(())
    }

    /// Every path that is a file, and not a folder.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let sources = self.solutions.iter().map(|solution| &solution.source);
        self.reference.iter().chain(&self.statement).chain(sources).map(|file| &file.path)
    }
}

impl StatedPath {
    /// An error that gives the key and its line.
    pub(crate) fn wrong(&self, cause: impl Display, help: impl Display) -> ProblemError {
        self.key.with_cause(cause).with_help(help)
    }

    fn locate(
        &mut self,
        folder: &Path,
        kind: &str,
        is_of_kind: fn(&Path) -> bool,
    ) -> Result<(), ProblemError> {
        self.path = folder.join(&self.path);
        if is_of_kind(&self.path) {
            return Ok(());
        }
        let cause = format!("there is no {kind} {}", shown(&self.path));
        Err(self.wrong(cause, "write its path from the folder of the problem file"))
    }
}
