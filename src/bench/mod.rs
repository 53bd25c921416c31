//! Timing the engines, and other programs, on one file.

mod ceiling;
mod rows;
mod timing;
mod workload;

pub(crate) use rows::{Bench, Row, Table};
pub(crate) use workload::Workload;

use crate::hint::Hint;
use crate::judge;
use crate::pipeline;
use crate::testset;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Input(#[from] pipeline::Error),
    #[error("there are no cases to time; give a file that has some")]
    NoCases,
    #[error(transparent)]
    Generate(#[from] testset::Error),
    #[error(transparent)]
    Program(#[from] judge::Error),
}

impl Error {
    pub(crate) fn hint(&self) -> Option<Hint> {
        match self {
            Self::Input(error) => error.hint(),
            Self::NoCases => None,
            Self::Generate(error) => error.hint(),
            Self::Program(error) => error.hint(),
        }
    }

    fn scratch(error: std::io::Error) -> Self {
        judge::Error::Scratch(error).into()
    }
}
