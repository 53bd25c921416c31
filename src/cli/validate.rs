//! `knight validate`

use anyhow::Result;

use super::{
    Exit,
    console::{self, Meter, Unit},
    flags::{FormatFlags, ReadFlags, SideFlags},
    hints,
    streams::InputPath,
};
use crate::board::Piece;
use crate::engine::{Engine, Solver};
use crate::os::shell_line;
use crate::pipeline::{Error, Pipeline, ReadOptions};
use crate::problem::Problem;
use crate::report::validate::{FileReport, StrengthReport, ValidateReport};
use crate::testset::{EdgeCase, Limits, Oracle, TestSet, validate};

/// Say whether inputs are legal, and which hard cases they lack
#[derive(clap::Args)]
#[command(after_help = "\
Exit codes: 0 every file is legal; 1 one is not; 2 one cannot be read.

Examples:
  knight validate data/secret/*.in
  knight validate -f rect --side 1..500 --strict 1.in
  knight validate -f grasshopper --strict --kattis < 1.in")]
pub(super) struct Args {
    /// Case files, plain or compressed; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<InputPath>,

    #[command(flatten)]
    side: SideFlags,

    /// Also demand the exact bytes: single spaces, LF, a final newline, no leading zeros
    #[arg(long)]
    strict: bool,

    /// Exit 42 for legal and 43 for not, as an input validator in a problem package
    #[arg(long)]
    kattis: bool,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    read: ReadFlags,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let reader = args.read.reader(&args.format)?;
    let pipeline = args.read.pool.pipeline(Solver::new(
        Engine::Auto,
        reader.overrides.problem.as_ref().map_or(Piece::KNIGHT, Problem::piece),
    )?);
    let mut sets = Vec::new();
    let mut files = Vec::new();
    let mut is_all_read = true;
    for input in &InputPath::or_stdin(args.files.clone()) {
        let file = examine(input, args, &reader, &pipeline, &mut sets).unwrap_or_else(|error| {
            console::error(&error);
            is_all_read = false;
            FileReport::unread(input.to_string(), hints::message(&error))
        });
        if !args.json {
            console::show(&file, false)?;
        }
        files.push(file);
    }
    let mut strength = Vec::new();
    for set in sets {
        // Where the statement sets no limit, the kinds are those that `gen` would make.
        let limits = args.side.limits(set.limits.problem.clone())?;
        let mut missing =
            set.coverage.missing(&Oracle { limits: limits.clone(), pipeline: &pipeline })?;
        missing.retain(|&kind| kind != EdgeCase::Largest || limits.axes == set.limits.axes);
        let command = remedy(&set.limits.problem, args);
        strength.push(StrengthReport::new(set, missing, command));
    }
    let valid = files.iter().all(|file| file.valid);
    console::show(&ValidateReport { valid, files, strength }, args.json)?;
    Ok(if is_all_read { Exit::verdict(valid).for_kattis(args.kattis) } else { Exit::Error })
}

/// Validates one file, and adds it to its set if it is legal.
fn examine(
    file: &InputPath,
    args: &Args,
    reader: &ReadOptions,
    pipeline: &Pipeline,
    sets: &mut Vec<TestSet>,
) -> Result<FileReport> {
    let rejected = |error| match error {
        Error::Input(fault) => {
            Ok(FileReport::illegal(file.to_string(), &fault, hints::message(&fault.clone().into())))
        }
        _ => Err(file.blame(error)),
    };
    let source = file.open(args.read.may_map()).map_err(|error| file.blame(error))?;
    let progress = Meter::new(file, Unit::Bytes, source.size(), args.read.pool.quiet);
    let input = match reader.open(source, &progress) {
        Ok(input) => input,
        Err(error) => return rejected(error),
    };
    let limits = Limits::stated(input.problem().clone(), args.side.span())?;
    let coverage = match validate(&input, pipeline, &limits, args.strict) {
        Ok(coverage) => coverage,
        Err(error) => return rejected(error),
    };
    if limits.problem.is_single_case() && coverage.cases > 1 && !args.read.pool.quiet {
        console::note(file, "it has several cases, but this format's judge gives one a file");
    }
    let report = FileReport::legal(file.to_string(), limits.problem.name.clone(), coverage.cases);
    TestSet::add_file(sets, limits, coverage);
    Ok(report)
}

/// The command that makes every kind of hard case.
fn remedy(problem: &Problem, args: &Args) -> String {
    let words = ["knight", "gen", "-f", &problem.name].map(str::to_owned);
    let words = words.into_iter().chain(args.side.words()).chain(args.format.words());
    let is_limited = problem.is_single_case() || problem.format.problem().is_none();
    shell_line(words)
        + if is_limited {
            " --suite tricky"
        } else {
            " --profile tricky -o tricky.in --answers tricky.ans"
        }
}
