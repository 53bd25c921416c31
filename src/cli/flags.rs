//! Flags that mean the same in every subcommand, and the plain settings they resolve to.

use std::{
    hash::{BuildHasher, RandomState},
    num::NonZeroUsize,
};

use anyhow::{Result, anyhow, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::units;
use crate::board::{Map, Piece};
use crate::engine::{Engine, Solver};
use crate::pipeline::{Pipeline, ReadOptions};
use crate::problem::{Format, Overrides, Problem};
use crate::simd::{Backend, Vectors};
use crate::testset::Limits;

/// A parser that offers each choice by its name.
pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [T],
    describe: fn(T) -> PossibleValue,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().copied().map(describe)).try_map(move |name| {
        choices
            .iter()
            .copied()
            .find(|&choice| describe(choice).get_name() == name)
            .ok_or("no such choice")
    })
}

#[derive(clap::Args)]
#[command(next_help_heading = "Format")]
pub(super) struct FormatFlags {
    /// The judge's format [default: detected when reading, square when writing]
    #[arg(short, long, value_parser = one_of(&Format::ALL, |format| format.name.into()))]
    format: Option<Format>,

    /// The number of the first row and column [default: the format's]
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(i64).range(0..=1))]
    base: Option<i64>,

    /// Coordinates run 0..=L, so that a side of L has L+1 squares
    #[arg(long)]
    inclusive: bool,

    /// Bare cases, with no count line before them (or END after them)
    #[arg(long)]
    no_count: bool,

    /// The answer where there is no path [default: the format's, or -1]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = answer_text)]
    unreachable: Option<String>,
}

fn answer_text(text: &str) -> Result<String, &'static str> {
    let is_one_line =
        !text.trim().is_empty() && text.len() <= 100 && !text.contains(char::is_control);
    is_one_line.then(|| text.to_owned()).ok_or("expected one line of text, of 1 to 100 bytes")
}

impl FormatFlags {
    pub(super) fn overrides(&self) -> Result<Overrides> {
        ensure!(
            !(self.inclusive && self.base == Some(1)),
            "--base 1 (coordinates 1..=L) and --inclusive (0..=L) contradict each other; pass one of them"
        );
        let &Self { format, base, inclusive, no_count, .. } = self;
        Ok(Overrides {
            format,
            base,
            inclusive,
            no_count,
            unreachable: self.unreachable.clone(),
            map: None,
        })
    }

    /// The dialect in which to write cases.
    pub(super) fn problem(&self) -> Result<Problem> {
        let problem = self.overrides()?.problem(self.format.unwrap_or(Format::SQUARE));
        problem.map_err(|cause| anyhow!("{cause}; {}", cause.hint()))
    }

    /// These flags again, to put in a suggested command. `--format` is left to the caller.
    pub(super) fn words(&self) -> Vec<String> {
        let base = self.base.map(|base| format!("--base={base}"));
        let unreachable = self.unreachable.as_ref().map(|text| format!("--unreachable={text}"));
        let switches = [(self.inclusive, "--inclusive"), (self.no_count, "--no-count")];
        let switches =
            switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, name)| name.to_owned());
        base.into_iter().chain(switches).chain(unreachable).collect()
    }
}

#[derive(clap::Args)]
pub(super) struct SideFlags {
    /// The least and the greatest side; for trip and cses, size of a coordinate [default: the
    /// statement's]
    #[arg(long, value_name = "MIN..MAX", value_parser = units::side_range)]
    side: Option<(i64, i64)>,
}

impl SideFlags {
    pub(super) fn limits(&self, problem: Problem) -> Result<Limits> {
        Ok(Limits::new(problem, self.side)?)
    }

    /// The flag again, to put in a suggested command.
    pub(super) fn words(&self) -> Option<String> {
        self.side.map(|(min, max)| format!("--side={min}..{max}"))
    }
}

#[derive(clap::Args)]
pub(super) struct SeedFlags {
    /// The same seed gives the same cases [default: a new one, which is printed]
    #[arg(long, value_name = "N", value_parser = units::amount)]
    pub(super) seed: Option<u64>,
}

impl SeedFlags {
    /// A new seed is short enough to type.
    pub(super) fn resolve(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Piece")]
pub(super) struct PieceFlags {
    /// knight, horse (xiangqi), camel, zebra, or A,B for any leaper
    #[arg(long, default_value = "knight")]
    pub(super) piece: Piece,

    /// The most memory for all searches together
    #[arg(long, value_name = "SIZE", default_value = "1GiB", value_parser = units::amount)]
    pub(super) max_memory: u64,
}

impl PieceFlags {
    pub(super) fn solver(&self, engine: Engine) -> Result<Solver> {
        Ok(Solver::new(engine, self.piece)?.with_max_memory(self.max_memory))
    }

    pub(super) fn solver_on(&self, map: Map, engine: Engine) -> Result<Solver> {
        Ok(Solver::on_map(engine, self.piece, map)?.with_max_memory(self.max_memory))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub(super) struct PoolFlags {
    /// Worker threads [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = units::amount_in::<1, 1024>)]
    jobs: Option<u64>,

    /// No progress bar and no notes
    #[arg(short, long)]
    pub(super) quiet: bool,
}

impl PoolFlags {
    pub(super) fn jobs(&self) -> Option<NonZeroUsize> {
        self.jobs.and_then(|jobs| NonZeroUsize::new(jobs as usize))
    }

    pub(super) fn pipeline(&self, solver: Solver) -> Pipeline {
        Pipeline::new(self.jobs(), solver)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub(super) struct ReadFlags {
    #[command(flatten)]
    pub(super) pool: PoolFlags,

    /// Read files instead of mapping them into memory
    #[arg(long)]
    no_mmap: bool,

    /// The text that a worker takes at a time
    #[arg(long, value_name = "SIZE", hide_short_help = true, value_parser = units::amount_in::<1, { 1 << 30 }>)]
    chunk_size: Option<u64>,

    /// The widest vector instructions to use, if the processor has them
    #[arg(
        long,
        value_name = "SET",
        env = "KNIGHT_VECTORS",
        hide_short_help = true,
        default_value = "avx512"
    )]
    #[arg(value_parser = one_of(&Vectors::ALL, |vectors| vectors.name().into()))]
    vectors: Vectors,
}

impl ReadFlags {
    pub(super) fn may_map(&self) -> bool {
        !self.no_mmap
    }

    pub(super) fn reader(&self, format: &FormatFlags) -> Result<ReadOptions> {
        Ok(ReadOptions {
            overrides: format.overrides()?,

            backend: Backend::detect(self.vectors),
            chunk_bytes: self
                .chunk_size
                .map_or(ReadOptions::DEFAULT_CHUNK_BYTES, |bytes| bytes as usize),
        })
    }
}
