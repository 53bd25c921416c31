//! `knight stress`

mod existing;
mod search;

use std::{ffi::OsString, path::PathBuf, time::Duration};

use anyhow::Result;

use super::{
    Exit,
    flags::{FormatFlags, PieceFlags, PoolFlags, SeedFlags, SideFlags},
};
use crate::judge::Program;
use crate::units;

/// Find the smallest input that breaks a solution
#[derive(clap::Args)]
#[command(
    override_usage = "knight stress [OPTIONS] <SOURCE>\n       knight stress [OPTIONS] -- <COMMAND>...",
    after_help = "\
The solution runs with your rights: this is not a sandbox.
Exit codes: 0 accepted; 1 a counterexample was found; 2 the solution could not be built or started.

Examples:
  knight stress solution.cpp
  knight stress -f rect --side 1..50 --unreachable -1 -- ./a.out
  knight stress -f marathon --budget 30s --save failure Main.java
  knight stress --tests data solution.py"
)]
pub(super) struct Args {
    /// A C, C++, Rust, Java or Python source; CXX, CXXFLAGS and the like are honoured
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    source: Option<PathBuf>,

    /// A program that reads standard input, and its arguments; no shell is involved
    #[arg(last = true)]
    command: Vec<OsString>,

    #[command(flatten)]
    side: SideFlags,
    #[command(flatten)]
    seed: SeedFlags,

    /// How long to search; shrinking takes its own time
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = units::duration)]
    budget: Duration,

    /// The time that one case may take alone, or one run under --cases or --tests
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = units::duration)]
    time_limit: Duration,

    /// The resident memory that the solution may use
    #[arg(long, value_name = "SIZE", default_value = "1GiB", value_parser = units::memory)]
    memory_limit: u64,

    /// Put N cases into each run, and count a time-out on them all [default: as many as suit]
    #[arg(long, value_name = "N", value_parser = units::amount_in::<1, 1_000_000>)]
    cases: Option<u64>,

    /// Write fail.in, fail.ans and fail.out to DIR
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    /// Judge the .in files in DIR instead, and their .ans or .out if they have them
    #[arg(long, value_name = "DIR", conflicts_with_all = ["side", "seed", "budget", "cases", "save"])]
    tests: Option<PathBuf>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    piece: PieceFlags,
    #[command(flatten)]
    pool: PoolFlags,
}

impl Args {
    fn program(&self) -> Result<Program> {
        Ok(self
            .source
            .as_deref()
            .map_or_else(|| Ok(Program::command(self.command.clone())), Program::build)?)
    }
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    match &args.tests {
        Some(folder) => existing::run(args, folder),
        None => search::run(args),
    }
}
