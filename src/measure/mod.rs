//! Timing the engines, and other programs, on one file.

mod rows;
mod timing;
mod workload;

pub(crate) use rows::{Bench, Row, Table};
pub(crate) use workload::Workload;

use crate::{batch, stress, testset};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Input(#[from] batch::Error),
    #[error("there are no cases to time; give a file that has some")]
    NoCases,
    #[error(transparent)]
    Generate(#[from] testset::Error),
    #[error(transparent)]
    Program(#[from] stress::Error),
}

impl Error {
    fn scratch(error: std::io::Error) -> Self {
        stress::Error::Scratch(error).into()
    }
}
