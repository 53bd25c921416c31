//! `knight bench`

use std::{ffi::OsString, fs::File, time::Duration};

use anyhow::{Context, Result};

use super::{
    Exit,
    console::{self, Meter, Unit},
    flags::{FormatFlags, ReadFlags, SideFlags, problem_to_write},
    streams::InputPath,
};
use crate::bench::{Bench, Error, Workload};
use crate::board::Piece;
use crate::engine::{Engine, Solver};
use crate::judge::{Judge, NamedFiles, Program, RunLimits};
use crate::pipeline::{Pipeline, ReadOptions};
use crate::problem::{Framing, Problem};
use crate::report::bench::BenchReport;
use crate::testset::{Oracle, Profile, Series};
use crate::units;

/// Measure throughput, and compare your own solution
#[derive(clap::Args)]
#[command(after_help = "\
Exit codes: 0 measured; 1 your solution failed its check; 2 bad usage or bad input.

Examples:
  knight bench
  knight bench -f rect -n 20M --json
  knight bench cases.in -- ./a.out")]
pub(super) struct Args {
    /// The cases to time [default: random ones]
    #[arg(conflicts_with_all = ["count", "side", "seed"])]
    file: Option<InputPath>,

    /// Your solution, which reads standard input; its answers are checked first
    #[arg(last = true)]
    command: Vec<OsString>,

    /// The number of random cases [default: 5M; fewer where each takes a search, a grid or a table]
    #[arg(short = 'n', long, value_name = "N",  value_parser = units::amount_in::<1, { u64::MAX }>)]
    count: Option<u64>,

    #[command(flatten)]
    side: SideFlags,

    /// The seed of the random cases
    #[arg(long, value_name = "N", default_value = "1", value_parser = units::amount)]
    seed: u64,

    /// About how long to measure
    #[arg(long, value_name = "TIME", default_value = "8s", value_parser = units::duration)]
    budget: Duration,

    /// How long your solution may take over FILE, before it gets a sample instead
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = units::duration)]
    time_limit: Duration,

    /// The resident memory that your solution may use
    #[arg(long, value_name = "SIZE", default_value = "4GiB", value_parser = units::memory)]
    memory_limit: u64,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    read: ReadFlags,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    const STEPS: f64 = 1000.0;
    let mut reader = args.read.reader(&args.format)?;
    let progress = Meter::new("bench", Unit::Share, Some(STEPS as u64), args.read.pool.quiet);
    let piece = reader.overrides.problem.as_ref().map_or(Piece::KNIGHT, Problem::piece);
    let pipeline = &args.read.pool.pipeline(Solver::new(Engine::Auto, piece)?);
    let workload = workload(args, &mut reader, pipeline)?;
    if reader.overrides.problem.is_none() {
        reader.overrides.problem = workload.problem.format.problem().cloned();
    }

    let reader = &reader;
    let program = (!args.command.is_empty()).then(|| Program::command(args.command.clone()));
    let limits = RunLimits::new(args.time_limit, args.memory_limit);
    let judge = program
        .as_ref()
        .map(|program| Judge::new(program, limits, NamedFiles::default()))
        .transpose()?;
    let on_progress =
        &|share: f64, name: &str| progress.show((share * STEPS) as u64, format!("timing {name}"));
    let may_map = args.read.may_map();
    let table = Bench {
        workload: &workload,
        reader,
        pipeline,
        may_map,
        time: args.budget,
        judge,
        on_progress,
    }
    .run()?;
    drop(progress);

    let input = args.file.as_ref().map_or("generated".to_owned(), InputPath::to_string);
    let report = BenchReport::new(table, &workload, input, reader.backend, pipeline.solver());
    console::show(&report, args.json)?;
    Ok(Exit::verdict(report.failure.is_none()))
}

fn workload(args: &Args, reader: &mut ReadOptions, pipeline: &Pipeline) -> Result<Workload> {
    let Some(file) = &args.file else {
        let problem =
            reader.overrides.problem.get_or_insert(problem_to_write(&Default::default())?);
        // One case is too little to time, so the engines get many, with nothing between them.
        reader.overrides.no_count |= problem.input.framing == Framing::One;
        let limits = args.side.limits(problem_to_write(&reader.overrides)?)?;
        let is_cheap = limits.problem.is_plain() && !pipeline.searches();
        let squares = (limits.axes[0].max as u128 * limits.axes[1].max as u128).max(100);
        let count = args.count.unwrap_or(if is_cheap {
            5_000_000
        } else {
            (200_000_000 / squares).max(1) as u64
        });
        let series = Series::new(&Oracle { limits, pipeline }, Profile::Random, args.seed)?;
        return Ok(Workload::generated(&series, count, reader)?);
    };
    let workload = match file {
        InputPath::Stdin => Workload::of_stream(std::io::stdin(), reader),
        InputPath::File(path) if path.is_file() || path.is_dir() => Workload::of_file(path, reader),
        InputPath::File(path) => File::open(path)
            .map_err(|error| Error::Input(crate::Error::Read(error)))
            .and_then(|stream| Workload::of_stream(stream, reader)),
    };
    workload.with_context(|| file.to_string())
}
