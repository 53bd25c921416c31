//! `knight bench`

use std::{ffi::OsString, fmt::Write, fs::File, time::Duration};

use anyhow::{Context, Result};
use indicatif::{DecimalBytes, HumanCount};
use serde_json::{Value, json};

use super::{
    Exit,
    console::{self, BAD, BOLD, Meter, Unit},
    flags::{FormatFlags, ReadFlags, SideFlags},
    mistakes,
    streams::InputPath,
    units::{self, counted, mebibytes},
};
use crate::bench::{Bench, Error, Row, Table, Workload};
use crate::engine::Solver;
use crate::judge::{FileJudge, Program};
use crate::os::machine;
use crate::pipeline::{Pipeline, ReadOptions};
use crate::testset::{Oracle, Profile, Series};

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

    /// The number of random cases
    #[arg(short = 'n', long, value_name = "N", default_value = "5M", value_parser = units::amount_in::<1, { u64::MAX }>)]
    count: u64,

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
    let pipeline = &args.read.pool.pipeline(Solver::default());
    let workload = workload(args, &mut reader, pipeline)?;
    reader.overrides.format = Some(workload.problem.format);

    let reader = &reader;
    let program = (!args.command.is_empty()).then(|| Program::command(args.command.clone()));
    let (time_limit, memory_bytes) = (args.time_limit, args.memory_limit);
    let judge = program.as_ref().map(|program| FileJudge {
        program,
        reader,
        pipeline,
        time_limit,
        memory_bytes,
    });
    let on_progress =
        &|share: f64, name: &str| progress.show((share * STEPS) as u64, format!("timing {name}"));
    let may_map = args.read.may_map();
    let table = Bench {
        workload: &workload,
        reader,
        most_jobs: pipeline.worker_count(),
        may_map,
        time: args.budget,
        judge,
        on_progress,
    }
    .run()?;
    drop(progress);

    if args.json {
        console::report_json(&json(&table, &workload, reader))?;
    } else {
        console::report(text(&table, &workload, reader, args))?;
    }
    Ok(Exit::verdict(table.failure.is_none()))
}

fn workload(args: &Args, reader: &mut ReadOptions, pipeline: &Pipeline) -> Result<Workload> {
    let Some(file) = &args.file else {
        let limits = args.side.limits(args.format.problem()?)?;
        reader.overrides.format = Some(limits.problem.format);

        let series = Series::new(&Oracle { limits, pipeline }, Profile::Random, args.seed)?;
        return Ok(Workload::generated(&series, args.count, reader)?);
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

fn rates(Row { portion, times, .. }: &Row) -> (f64, f64) {
    let seconds = times.median().as_secs_f64();
    (portion.cases as f64 / seconds, portion.bytes as f64 / seconds)
}

fn text(table: &Table, workload: &Workload, reader: &ReadOptions, args: &Args) -> String {
    let (whole, name) =
        (&workload.whole, args.file.as_ref().map_or("generated".to_owned(), InputPath::to_string));
    let mut text = format!(
        "Processor: {}; vector path: {}\nInput: {name}, {}, {}, {}\n\n{BOLD}{:14}{:>5}{:>15}{:>10}{:>11}{:>8}{:>10}{BOLD:#}\n",
        machine::processor(),
        reader.backend.name(),
        workload.problem.format,
        counted(whole.cases, "case"),
        DecimalBytes(whole.bytes),
        "engine",
        "jobs",
        "cases/s",
        "MB/s",
        "median",
        "spread",
        "speed-up",
    );
    let or_dash = |value: Option<String>| value.unwrap_or_else(|| "-".to_owned());
    for row in &table.rows {
        let (case_rate, byte_rate) = rates(row);
        let notes = [
            (row.engine == "scan").then(|| "ceiling".to_owned()),
            (row.portion.cases < whole.cases)
                .then(|| format!("sample of {}", counted(row.portion.cases, "case"))),
            row.peak_bytes.map(|bytes| format!("peak {}", mebibytes(bytes))),
            row.is_on_copy.then(|| "on a plain copy".to_owned()),
        ];
        let line = format!(
            "{:14}{:>5}{:>15}{:>10.*}{:>8.1} ms{:>8}{:>10}  {}",
            row.engine,
            or_dash(row.jobs.map(|jobs| jobs.to_string())),
            HumanCount(case_rate.round() as u64).to_string(),
            if byte_rate < 1e7 { 3 } else { 0 },
            byte_rate / 1e6,
            row.times.median().as_secs_f64() * 1e3,
            or_dash(row.times.spread().map(|share| format!("±{:.0}%", 100.0 * share))),
            or_dash(row.speed_up.map(|factor| format!("{factor:.2}x"))),
            notes.into_iter().flatten().collect::<Vec<_>>().join(", "),
        );
        _ = writeln!(text, "{}", line.trim_end());
    }
    text += "\nThe ceiling reads the same bytes, and only counts their lines.\n";
    if !table.skipped.is_empty() {
        _ = writeln!(
            text,
            "Not timed, because the boards are too large to search: {}.",
            table.skipped.join(", ")
        );
    }
    if let Some(trial) = &table.failure {
        let (verdict, details) = (trial.verdict, mistakes::of_trial(trial, &Solver::default()));
        _ = write!(
            text,
            "\n{BAD}{verdict}{BAD:#}: your solution was not timed: {}\n{details}",
            verdict.explain(&trial.run)
        );
    }
    text
}

fn json(table: &Table, workload: &Workload, reader: &ReadOptions) -> Value {
    let row = |row: &Row| {
        let (case_rate, byte_rate) = rates(row);
        json!({
            "engine": row.engine,
            "jobs": row.jobs.unwrap_or(1),
            "cases_per_second": case_rate,
            "bytes_per_second": byte_rate,
            "median_seconds": row.times.median().as_secs_f64(),
            "spread": row.times.spread(),
            "speed_up": row.speed_up,
            "runs": row.times.runs(),
            "cases": row.portion.cases,
            "sampled": row.portion.cases < workload.whole.cases,
            "peak_memory_bytes": row.peak_bytes,
        })
    };
    let failure = table.failure.as_ref().map(|trial| {
        json!({ "verdict": trial.verdict.code(), "mistakes": mistakes::json(&trial.checked.output, &workload.problem) })
    });
    json!({
        "processor": machine::processor(),
        "vector_path": reader.backend.name(),
        "format": workload.problem.format.name(),
        "cases": workload.whole.cases,
        "bytes": workload.whole.bytes,
        "rows": table.rows.iter().map(row).collect::<Vec<_>>(),
        "skipped": table.skipped,
        "failure": failure,
    })
}
