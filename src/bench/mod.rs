//! Timing the engines, and other programs, on one file.

mod ceiling;
mod rows;
mod timing;
mod workload;

pub(crate) use rows::{Bench, Row, Table};
pub(crate) use workload::Workload;

use crate::{judge, pipeline, testset};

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
    fn scratch(error: std::io::Error) -> Self {
        judge::Error::Scratch(error).into()
    }
}
