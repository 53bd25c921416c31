//! `knight bench`

mod entrants;
mod export;
mod sweep;
mod table;

use std::{ffi::OsString, fs::File, path::PathBuf, time::Duration};

use anyhow::{Context, Result};

use super::{
    Exit,
    console::{Meter, Unit},
    flags::{FormatFlags, ReadFlags, SideFlags, engines, problem_to_write},
    streams::{self, InputPath},
};
use crate::bench::{Error, SweptSize, Workload};
use crate::board::Piece;
use crate::engine::{Engine, Solver};
use crate::pipeline::{Pipeline, ReadOptions};
use crate::problem::{Framing, Problem};
use crate::testset::{Limits, Oracle, Profile, Series};
use crate::units;
use entrants::Lineup;
use export::ExportFlags;

/// Measure throughput, and compare solutions
#[derive(clap::Args)]
#[command(after_help = "\
Exit codes: 0 measured; 1 a solution failed its check, or slowed down; 2 bad usage or bad input.

Examples:
  knight bench
  knight bench cases.in -- ./a.out
  knight bench -n 10k --solution bfs.cpp --solution formula.cpp --svg chart.svg
  knight bench --sweep side --solution bfs.cpp
  knight bench -f rect --json > old.json; knight bench -f rect --baseline old.json")]
pub(super) struct Args {
    /// The cases to time [default: random ones]
    #[arg(conflicts_with_all = ["count", "side", "seed"])]
    file: Option<InputPath>,

    /// Your solution, which reads standard input; its answers are checked on every run
    #[arg(last = true)]
    command: Vec<OsString>,

    /// A source to build and compare; may be repeated
    #[arg(long = "solution", value_name = "SOURCE")]
    solutions: Vec<PathBuf>,

    /// The engines to time, with commas between them [default: all that can answer]
    #[arg(long = "engine", value_name = "ENGINE", value_delimiter = ',', value_parser = engines())]
    engines: Vec<Engine>,

    /// The number of random cases [default: 5M; fewer where each takes a search, a grid or a table]
    #[arg(short = 'n', long, value_name = "N",  value_parser = units::amount_in::<1, { u64::MAX }>)]
    count: Option<u64>,

    #[command(flatten)]
    side: SideFlags,

    /// The seed of the random cases
    #[arg(long, value_name = "N", default_value = "1", value_parser = units::amount)]
    seed: u64,

    /// Show how the time and memory of whole processes grow with this size
    #[arg(long, value_name = "SIZE")]
    sweep: Option<SweptSize>,

    /// About how long to measure
    #[arg(long, value_name = "TIME", default_value = "8s", value_parser = units::duration)]
    budget: Duration,

    /// The processor time that a solution may take over the input, before all get a sample instead
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = units::duration)]
    time_limit: Duration,

    /// The resident memory that a solution may use
    #[arg(long, value_name = "SIZE", default_value = "4GiB", value_parser = units::memory)]
    memory_limit: u64,

    /// An earlier --json of the same input; exit 1 if the solutions, or else the engines, are slower
    #[arg(long, value_name = "OLD.json", conflicts_with = "sweep")]
    baseline: Option<PathBuf>,

    /// How much slower than the baseline is allowed, beyond the noise
    #[arg(long, value_name = "PERCENT", default_value = "10%", requires = "baseline")]
    #[arg(value_parser = units::percentage)]
    threshold: f64,

    #[command(flatten)]
    export: ExportFlags,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    read: ReadFlags,
}

/// The flags, resolved.
struct Settings<'a> {
    args: &'a Args,
    reader: ReadOptions,
    pipeline: Pipeline,
    meter: Meter,
}

/// The length of the progress bar.
const STEPS: usize = 1000;

pub(super) fn run(args: &Args) -> Result<Exit> {
    let others = args.solutions.iter().chain(&args.baseline).cloned().map(InputPath::File);
    let inputs = Vec::from_iter(others.chain(args.file.clone()).chain(args.format.file()));
    streams::refuse_overlap(&inputs, args.export.paths())?;
    let exports = args.export.create()?;

    let mut reader = args.read.reader(&args.format, Solver::DEFAULT_MAX_MEMORY)?;
    if args.file.is_none() {
        let problem =
            reader.overrides.problem.get_or_insert(problem_to_write(&Default::default())?);
        // One case is too little to time, so the engines get many, with nothing between them.
        reader.overrides.no_count |= problem.input.framing == Framing::One;
    }
    let piece = reader.overrides.problem.as_ref().map_or(Piece::KNIGHT, Problem::piece);
    let settings = Settings {
        args,
        reader,
        pipeline: args.read.pool.pipeline(Solver::new(Engine::Auto, piece)?),
        meter: Meter::new("bench", Unit::Share, Some(STEPS as u64), args.read.pool.quiet),
    };
    match args.sweep {
        Some(size) => {
            let report = sweep::run(&settings, size)?;
            drop(settings);
            exports.finish(&report)
        }
        None => {
            let report = table::run(&settings)?;
            drop(settings);
            exports.finish(&report)
        }
    }
}

impl Settings<'_> {
    fn show_progress(&self, done: usize, parts: usize, doing: impl std::fmt::Display) {
        self.meter.show((STEPS * done / parts) as u64, doing.to_string());
    }

    fn limits(&self) -> Result<Limits> {
        self.args.side.limits(problem_to_write(&self.reader.overrides)?)
    }

    /// The user's file, or random cases.
    fn workload(&self) -> Result<Workload<'_>> {
        let Self { reader, pipeline, .. } = self;
        let Some(file) = &self.args.file else {
            let limits = self.limits()?;
            let is_cheap = limits.problem.is_plain() && !pipeline.searches();
            let count = if is_cheap { 5_000_000 } else { searchable_count(&limits) };
            return self.generated(limits, self.args.count.unwrap_or(count));
        };
        let workload = match file {
            InputPath::Stdin => Workload::of_stream(std::io::stdin(), reader, pipeline),
            InputPath::File(path) if path.is_file() || path.is_dir() => {
                Workload::of_file(path, reader, pipeline)
            }
            InputPath::File(path) => File::open(path)
                .map_err(|error| Error::Input(crate::Error::Read(error)))
                .and_then(|stream| Workload::of_stream(stream, reader, pipeline)),
        };
        workload.with_context(|| file.to_string())
    }

    fn generated(&self, limits: Limits, count: u64) -> Result<Workload<'_>> {
        let oracle = Oracle { limits, pipeline: &self.pipeline };
        let series = Series::new(&oracle, Profile::Random, self.args.seed)?;
        Ok(Workload::generated(&series, count, &self.reader, &self.pipeline)?)
    }
}

/// As many of the largest boards as a plain search crosses in about a second.
fn searchable_count(limits: &Limits) -> u64 {
    let squares = (limits.axes[0].max as u128 * limits.axes[1].max as u128).max(100);
    (200_000_000 / squares).max(1) as u64
}
