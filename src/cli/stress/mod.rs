//! `knight stress`

mod class;
mod one;
mod save;
mod test_set;

use std::{ffi::OsString, path::PathBuf, time::Duration};

use anyhow::{Result, ensure};

use super::{
    Exit, console,
    flags::{
        FormatFlags, GroupFlags, PieceFlags, PoolFlags, SeedFlags, SideFlags, problem_to_write,
    },
    hints,
    streams::{self, OutputPath},
};
use crate::engine::{Engine, Solver};
use crate::judge::{NamedFiles, RunLimits};
use crate::pipeline::ReadOptions;
use crate::report::stress::Context;
use crate::stress::Plan;
use crate::testset::Limits;
use crate::units;

/// Find the smallest input that breaks a solution, or grade a whole class
#[derive(clap::Args)]
#[command(
    override_usage = "knight stress [OPTIONS] <SOURCE|DIR>...\n       knight stress [OPTIONS] -- <COMMAND>...",
    after_help = "\
The solution runs with your rights: this is not a sandbox.
Exit codes: 0 all accepted; 1 one is not; 2 the only solution could not be built or started.

Examples:
  knight stress solution.cpp
  knight stress -f rect --side 1..50 --unreachable -1 -- ./a.out
  knight stress -f marathon --budget 30s --save failure Main.java
  knight stress --tests data solution.py
  knight stress -f mine.toml homework/ --csv grades.csv"
)]
pub(super) struct Args {
    /// Sources in C, C++, Rust, Java, Python, JavaScript, Go, Pascal or Kotlin, or folders of them;
    /// CXX, CXXFLAGS and the like are honoured
    #[arg(
        value_name = "SOURCE|DIR",
        required_unless_present = "command",
        conflicts_with = "command"
    )]
    sources: Vec<PathBuf>,

    /// A program that reads standard input, and its arguments; no shell is involved
    #[arg(last = true)]
    command: Vec<OsString>,

    #[command(flatten)]
    side: SideFlags,
    #[command(flatten)]
    group: GroupFlags,
    #[command(flatten)]
    seed: SeedFlags,

    /// How long to search; shrinking takes its own time [default: 10s; 1.5s each in a class]
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    budget: Option<Duration>,

    /// The processor time that a legal file may take or, where the problem does not limit a file,
    /// one case [default: the problem's, or 2s]
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    time_limit: Option<Duration>,

    /// The resident memory that the solution may use [default: the problem's, or 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = units::memory)]
    memory_limit: Option<u64>,

    /// Build C and C++ with the address and undefined-behaviour sanitizers, and Rust with overflow checks
    #[arg(long, conflicts_with = "command")]
    sanitize: bool,

    /// The solution reads the file IN and writes the file OUT; - is the standard stream
    #[arg(long, value_name = "IN,OUT", allow_hyphen_values = true)]
    files: Option<NamedFiles>,

    /// Put N cases into each run, and count a time-out on them all [default: as many as suit]
    #[arg(long, value_name = "N", value_parser = units::amount_in::<1, 1_000_000>)]
    cases: Option<u64>,

    /// Write fail.in, fail.ans and fail.out to DIR; in a class, to a folder in it for each solution
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    /// Judge the .in files in DIR instead, and their .ans or .out if they have them
    #[arg(long, value_name = "DIR", conflicts_with_all = ["side", "seed", "budget", "cases"])]
    tests: Option<PathBuf>,

    /// Write the table of a class to FILE, for a spreadsheet
    #[arg(long, value_name = "FILE", conflicts_with = "command", value_parser = streams::named_file())]
    csv: Option<OutputPath>,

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

/// The flags, resolved.
struct Settings<'a> {
    args: &'a Args,
    reader: ReadOptions,
    solver: Solver,
    run_limits: RunLimits,
    files: NamedFiles,
}

impl Settings<'_> {
    fn context(&self) -> Context<'_> {
        Context { spelling: hints::flag, files: &self.files }
    }

    /// The limits within which cases are made.
    fn case_limits(&self) -> Result<Limits> {
        let limits = self.args.side.limits(problem_to_write(&self.reader.overrides)?)?;
        ensure!(
            limits.problem.input.framing != crate::problem::Framing::One
                || self.args.cases.is_none_or(|cases| cases == 1),
            "a file of `{}` holds exactly one case; drop --cases",
            limits.problem.name
        );
        Ok(limits)
    }

    /// Prints the seed, without which the search could not be repeated.
    fn plan(&self, default_budget: Duration, shrink_budget: Duration) -> Plan {
        let seed = self.args.seed.resolve();
        console::remark(format_args!("seed {seed}"));
        let budget = self.args.budget.unwrap_or(default_budget);
        Plan { seed, budget, shrink_budget, cases_per_run: self.args.cases }
    }
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let mut reader = ReadOptions::new(args.format.overrides()?);
    reader.access.max_memory = args.piece.max_memory;
    let solver = args.piece.solver(&mut reader.overrides, Engine::Auto)?;
    if args.group.name().is_some() {
        reader.overrides.problem = Some(args.group.narrow(&problem_to_write(&reader.overrides)?)?);
    }
    let problem = reader.overrides.problem.as_ref();
    let settings = Settings {
        args,
        solver,
        run_limits: RunLimits::of(problem, args.time_limit, args.memory_limit),
        files: args.files.clone().unwrap_or_default(),
        reader,
    };
    let is_class = args.sources.len() > 1
        || args.sources.iter().any(|path| path.is_dir())
        || args.csv.is_some();
    match &args.tests {
        _ if is_class => class::run(&settings),
        Some(folder) => one::on_tests(&settings, folder),
        None => one::search(&settings),
    }
}
