//! `knight validate`

use std::fmt::Write;

use anyhow::Result;
use indicatif::HumanCount;
use serde_json::{Value, json};

use super::{
    Exit,
    console::{self, BAD, BOLD, GOOD, Meter, Unit},
    flags::{FormatFlags, ReadFlags, SideFlags},
    streams::InputPath,
    units::counted,
};
use crate::engine::Solver;
use crate::pipeline::{Error, Pipeline, ReadOptions};
use crate::problem::Format;
use crate::testset::{Coverage, Limits, validate};
use crate::text::Fault;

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

enum Finding {
    Legal(Format, u64),
    Illegal(Fault),
    Unread(anyhow::Error),
}

/// The legal files of one format.
struct Set {
    limits: Limits,
    coverage: Coverage,
    files: u64,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let (reader, inputs) =
        (args.read.reader(&args.format)?, InputPath::or_stdin(args.files.clone()));
    let (mut sets, mut files, mut exit) = (Vec::new(), Vec::new(), Exit::Success);
    let pipeline = args.read.pool.pipeline(Solver::default());
    for input in &inputs {
        let finding =
            examine(input, args, &reader, &pipeline, &mut sets).unwrap_or_else(Finding::Unread);
        match &finding {
            Finding::Legal(..) => {}
            Finding::Illegal(_) if exit == Exit::Error => {}
            Finding::Illegal(_) => exit = Exit::Negative,
            Finding::Unread(error) => {
                console::error(error);
                exit = Exit::Error;
            }
        }
        if args.json {
            files.push(finding.json(input));
        } else {
            console::report(finding.text(input))?;
        }
    }
    if args.json {
        let sets: Vec<_> = sets.iter().map(|set| set.json(args)).collect();
        console::report_json(
            &json!({ "valid": exit == Exit::Success, "files": files, "strength": sets }),
        )?;
    } else {
        sets.iter().try_for_each(|set| console::report(set.text(args)))?;
    }
    Ok(exit.for_kattis(args.kattis))
}

/// Validates one file, and adds it to its set if it is legal.
fn examine(
    file: &InputPath,
    args: &Args,
    reader: &ReadOptions,
    pipeline: &Pipeline,
    sets: &mut Vec<Set>,
) -> Result<Finding> {
    let rejected = |error| match error {
        Error::Input(fault) => Ok(Finding::Illegal(fault)),
        _ => Err(file.blame(error)),
    };
    let source = file.open(args.read.may_map()).map_err(|error| file.blame(error))?;
    let progress = Meter::new(file, Unit::Bytes, source.size(), args.read.pool.quiet);
    let input = match reader.open(source, &progress) {
        Ok(input) => input,
        Err(error) => return rejected(error),
    };
    let limits = args.side.limits(input.problem().clone())?;
    let format = limits.problem.format;
    let coverage = match validate(&input, pipeline, &limits, args.strict) {
        Ok(coverage) => coverage,
        Err(error) => return rejected(error),
    };
    if format.is_single_case && coverage.cases > 1 && !args.read.pool.quiet {
        console::note(file, "it has several cases, but this format's judge gives one a file");
    }
    let index =
        sets.iter().position(|set| set.limits.problem.format == format).unwrap_or(sets.len());
    sets.extend((index == sets.len()).then(|| Set {
        limits,
        coverage: Coverage::default(),
        files: 0,
    }));
    sets[index].coverage.merge(&coverage);
    sets[index].files += 1;
    Ok(Finding::Legal(format, coverage.cases))
}

impl Finding {
    fn text(&self, file: &InputPath) -> String {
        match self {
            Self::Legal(format, cases) => {
                format!("{GOOD}valid{GOOD:#}: {file}: {}, {format}\n", counted(*cases, "case"))
            }
            Self::Illegal(fault) => format!("{BAD}invalid{BAD:#}: {file}: {fault}\n"),
            Self::Unread(_) => String::new(),
        }
    }

    fn json(&self, file: &InputPath) -> Value {
        let file = file.to_string();
        match self {
            Self::Legal(format, cases) => {
                json!({ "file": file, "valid": true, "format": format.name(), "cases": cases })
            }
            Self::Illegal(fault) => json!({
                "file": file, "valid": false, "line": fault.line(), "case": fault.case(), "error": fault.cause().to_string(),
            }),
            Self::Unread(error) => {
                json!({ "file": file, "valid": false, "error": format!("{error:#}") })
            }
        }
    }
}

impl Set {
    fn sides(&self) -> Option<[i64; 2]> {
        self.coverage.sizes.map(|(min, max)| [min, max].map(|size| self.limits.as_side(size)))
    }

    /// The command that makes every kind of hard case.
    fn remedy(&self, args: &Args) -> String {
        let format = self.limits.problem.format;
        let words = ["knight", "gen", "-f", format.name()].map(str::to_owned);
        let words = words.into_iter().chain(args.side.words()).chain(args.format.words());
        console::shell_line(words)
            + if format.is_single_case {
                " --suite tricky"
            } else {
                " --profile tricky -o tricky.in --answers tricky.ans"
            }
    }

    fn text(&self, args: &Args) -> String {
        let Self { limits, coverage, files } = self;
        let (cases, files) = (counted(coverage.cases, "case"), counted(*files, "valid file"));
        let mut text = format!("\n{BOLD}{cases} in {files}{BOLD:#}, {}", limits.problem.format);
        if let Some([min, max]) = self.sides() {
            _ = write!(
                text,
                "; {} {min}..{max}",
                if limits.has_sides() { "sides" } else { "coordinates" }
            );
        }
        if let Some((min, max)) = coverage.answers {
            _ = write!(text, "; answers {min}..{max}");
        }
        if coverage.without_path > 0 {
            _ = write!(text, "; {} with no path", HumanCount(coverage.without_path));
            if limits.problem.unreachable.is_none() {
                text += ", for which the statement gives no answer";
            }
        }
        text += "\n";
        for (kind, count) in coverage.present() {
            _ = writeln!(
                text,
                "  present  {} ({})",
                kind.names(limits.has_sides()).1,
                HumanCount(count)
            );
        }
        let missing = coverage.missing(limits);
        for kind in &missing {
            _ = writeln!(text, "  {BAD}missing{BAD:#}  {}", kind.names(limits.has_sides()).1);
        }
        if missing.is_empty() {
            text + "Every kind of hard case that the limits allow is tested.\n"
        } else {
            text + "The missing kinds are never tested. To add them:\n  "
                + &self.remedy(args)
                + "\n"
        }
    }

    fn json(&self, args: &Args) -> Value {
        let Self { limits, coverage, files } = self;
        let present: serde_json::Map<_, _> = coverage
            .present()
            .map(|(kind, count)| (kind.names(true).0.to_owned(), count.into()))
            .collect();
        let missing: Vec<_> =
            coverage.missing(limits).iter().map(|kind| kind.names(true).0).collect();
        json!({
            "format": limits.problem.format.name(),
            "files": files,
            "cases": coverage.cases,
            "sides": self.sides(),
            "answers": coverage.answers,
            "no_path": coverage.without_path,
            "present": present,
            "command": (!missing.is_empty()).then(|| self.remedy(args)),
            "missing": missing,
        })
    }
}
