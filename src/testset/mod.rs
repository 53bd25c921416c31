//! Test sets: generating cases, validating inputs and checking outputs.

mod check;
mod coverage;
mod edge_case;
mod exact;
mod exhaustive;
mod generate;
mod limits;
mod output_reader;
mod profile;
mod rng;
mod series;
mod series_input;
mod suite;
mod tricky;
mod validate;

use std::io;

pub(crate) use check::{Checked, Failure, Findings, Mistake, Role, check};
pub(crate) use coverage::Coverage;
pub(crate) use edge_case::EdgeCase;
pub(crate) use exhaustive::Exhaustive;
pub(crate) use generate::{Generated, generate};
pub(crate) use limits::Limits;
pub(crate) use output_reader::OutputReader;
pub(crate) use profile::Profile;
pub(crate) use series::{Oracle, Series, Solved};
pub(crate) use suite::suite;
pub(crate) use validate::validate;

use crate::engine::Refusal;
use crate::pipeline;
use crate::problem::Format;

/// Why cases could not be made.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("the format `{0}` is always played on 8x8; drop --side")]
    FixedBoard(Format),
    #[error("--side starts at 0, but the format `{0}` has no side 0; start it at 1")]
    SideZero(Format),
    #[error("with --inclusive a side may be at most 10^18 - 1; lower --side")]
    SideTooLong,
    #[error(
        "the profile `{0}` finds no case with a path within these limits; widen --side, \
         choose another --profile, or pass --unreachable TEXT to allow cases with none"
    )]
    NoPath(Profile),
    #[error("no tricky case lies within these limits; widen --side")]
    NothingTricky,
    #[error(
        "`exhaustive` would make {0} cases, and the limit is 10^9; narrow --side, as in --side {1}"
    )]
    TooMany(String, String),
    #[error("`exhaustive` makes every case within --side, so it takes no count; drop -n")]
    CountedExhaustive,
    #[error("cannot answer `{case}`: {reason} (--side sets the size of the boards)")]
    Refused { case: String, reason: Refusal },

    #[error("cannot write: {1}")]
    Write(Generated, io::Error),
    #[error(transparent)]
    Batch(#[from] pipeline::Error),
}
