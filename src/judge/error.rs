//! The errors that prevent a verdict.

use std::{io, path::PathBuf};

use super::{Language, Verdict};
use crate::hint::{Hint, Setting, hint};
use crate::os::{escape, shown};
use crate::{pipeline, testset};

const TEMPORARY_VARIABLE: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };

#[derive(Debug, thiserror::Error)]
pub(crate) enum JudgeError {
    #[error("{}: cannot read: {}", shown(.0), .1)]
    Read(PathBuf, io::Error),
    #[error("{}: this is not a source file in a supported language ({}); to run it as a command, put -- before it", shown(.0), Language::names())]
    UnknownLanguage(PathBuf),
    #[error("cannot run `{tool}`: {error}; install it, or set ${variable} to another program")]
    NoToolchain { tool: String, variable: &'static str, error: io::Error },
    #[error("{}: a solution could read this, because its compiler or interpreter needs access to {}; move it out of there, or pass --unconfined", shown(.0), shown(.1))]
    Exposed(PathBuf, PathBuf),
    #[error("${0} has an unclosed quote")]
    BadVariable(&'static str),
    #[error("{}: does not compile:\n{}", shown(.0), .1)]
    Compile(PathBuf, String),
    #[error("{}: {}", shown(.0), .1)]
    NoMain(PathBuf, String),
    #[error("{}: knight's driver, which calls the solution's function, failed, so there is no verdict:\n{}", shown(.0), .1)]
    Caller(PathBuf, String),
    #[error("{}: the reference failed: {}", shown(.0), .1)]
    Reference(PathBuf, String),
    #[error("cannot run `{}`: {}; {}", escape(.0.as_bytes()), .1, start_hint(.1))]
    Start(String, io::Error),
    #[error(
        "cannot use a temporary file: {0}; set {TEMPORARY_VARIABLE} to a folder with free space"
    )]
    Scratch(io::Error),
    #[error("{}: the solution's input or output file would overwrite this file; move it, or run knight in another folder", shown(.0))]
    FileInTheWay(PathBuf),
    #[error("{}: this folder has no source file in a supported language ({})", shown(.0), Language::names())]
    NoSources(PathBuf),
    #[error("{}: {}", shown(.0), .1)]
    BadTest(PathBuf, pipeline::Error),
    #[error("{}: {}", shown(.0), .1)]
    BadAnswer(PathBuf, String),
    #[error("{}: this differs from the reference's output: {}", shown(.0), .1)]
    NotReferenceAnswer(PathBuf, String),
    #[error(transparent)]
    Cases(#[from] testset::TestsetError),
}

impl From<pipeline::Error> for JudgeError {
    fn from(error: pipeline::Error) -> Self {
        Self::Cases(error.into())
    }
}

impl JudgeError {
    pub(crate) fn hint(&self) -> Option<Hint> {
        match self {
            Self::BadTest(_, error) => error.hint(),
            Self::BadAnswer(..) => Some(hint![
                "correct this answer file, or check ",
                Setting::Unreachable,
                " and ",
                Setting::Piece
            ]),
            Self::NotReferenceAnswer(..) => Some(hint![
                "correct the reference; if it is right, run `knight gen --suite` again, \
                 or correct an answer file of your own"
            ]),
            Self::Reference(..) => {
                Some(hint!["correct the reference, or narrow the problem's limits"])
            }
            Self::Cases(error) => error.hint(),
            _ => None,
        }
    }

    /// The verdict for a student's solution that could not be built or started. It is a compile
    /// error only if the solution's own source is the cause.
    pub(crate) fn verdict(&self) -> Verdict {
        match self {
            Self::Compile(..) | Self::NoMain(..) | Self::UnknownLanguage(_) => {
                Verdict::CompileError
            }
            _ => Verdict::Unjudged,
        }
    }

    /// True if the error affects only one solution, so that the rest of a class can still be
    /// judged.
    pub(crate) fn is_of_solution(&self) -> bool {
        self.verdict() == Verdict::CompileError
            || matches!(
                self,
                Self::Caller(..) | Self::NoToolchain { .. } | Self::Start(..) | Self::Read(..)
            )
    }

    /// True if the error affects only one test, so that the other tests can still be used.
    pub(crate) fn is_of_test(&self) -> bool {
        matches!(
            self,
            Self::BadTest(..) | Self::BadAnswer(..) | Self::NotReferenceAnswer(..) | Self::Read(..)
        )
    }
}

fn start_hint(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::PermissionDenied => "make it executable, or put its interpreter before it",
        _ => {
            "put ./ before a program in the current folder, and note that the command does not run in a shell"
        }
    }
}
