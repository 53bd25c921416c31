//! Building a program, running it under limits, and giving a verdict.

mod existing;
mod feed;
mod java;
mod program;
mod toolchain;
mod trial;

use std::{io, path::PathBuf};

pub(crate) use existing::{FileJudge, FileTrial, Test, tests_in};
pub(crate) use program::Program;
pub(crate) use trial::{Judge, Trial, Verdict};

use crate::hint::{Hint, Setting, hint};
use crate::testset;

/// Why there is no verdict.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{}: cannot read: {}", .0.display(), .1)]
    Read(PathBuf, io::Error),
    #[error(
        "{}: this is not a C, C++, Rust, Java or Python source; to run a program, put -- before it",
        .0.display()
    )]
    UnknownLanguage(PathBuf),
    #[error("cannot run `{tool}`: {error}; install it, or name another in ${variable}")]
    NoToolchain { tool: String, variable: &'static str, error: io::Error },
    #[error("${0} has an unclosed quote")]
    BadVariable(&'static str),
    #[error("{}: does not compile:\n{}", .0.display(), .1)]
    Compile(PathBuf, String),
    #[error("cannot run `{}`: {}; {}", .0, .1, way_to_start(.1))]
    Start(String, io::Error),
    #[error("cannot use a temporary file: {0}; set TMPDIR to a folder with room")]
    Scratch(io::Error),
    #[error("{}: holds no .in files", .0.display())]
    NoTests(PathBuf),
    #[error("{}: {}", .0.display(), .1)]
    BadTest(PathBuf, crate::pipeline::Error),
    #[error("{}: {}", .0.display(), .1)]
    BadAnswer(PathBuf, String),
    #[error(transparent)]
    Cases(#[from] testset::Error),
}

impl Error {
    pub(crate) fn hint(&self) -> Option<Hint> {
        match self {
            Self::BadTest(_, error) => error.hint(),
            Self::BadAnswer(..) => Some(hint![
                "correct this answer file, or check ",
                Setting::Unreachable,
                " and ",
                Setting::Piece
            ]),
            Self::NoTests(_) => Some(hint!["`knight gen` writes a set, with ", Setting::Suite]),
            Self::Cases(error) => error.hint(),
            _ => None,
        }
    }
}

fn way_to_start(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::PermissionDenied => "make it executable, or name its interpreter before it",
        _ => "a program in this folder needs ./ before its name, and no shell is involved",
    }
}
