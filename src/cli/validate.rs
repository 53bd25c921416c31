//! `knight validate`

use std::fmt::Write;

use anyhow::Result;
use indicatif::HumanCount;
use serde_json::{Value, json};

use super::{
    Exit,
    console::{self, BAD, BOLD, GOOD, Progress, Unit},
    flags::{FormatFlags, ReadFlags, SideFlags},
    streams::In,
    units::counted,
};
use crate::pipeline::{Error, Reader};
use crate::problem::Format;
use crate::testset::{Limits, Strength, validate};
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
    files: Vec<In>,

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
    strength: Strength,
    files: u64,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let (reader, inputs) = (args.read.reader(&args.format)?, In::or_stdin(args.files.clone()));
    let (mut sets, mut files, mut exit) = (Vec::new(), Vec::new(), Exit::Success);
    for input in &inputs {
        let finding = examine(input, args, &reader, &mut sets).unwrap_or_else(Finding::Unread);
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
fn examine(file: &In, args: &Args, reader: &Reader, sets: &mut Vec<Set>) -> Result<Finding> {
    let rejected = |error| match error {
        Error::Input(fault) => Ok(Finding::Illegal(fault)),
        _ => Err(file.blame(error)),
    };
    let source = file.open(args.read.may_map()).map_err(|error| file.blame(error))?;
    let progress = Progress::new(file, Unit::Bytes, source.size(), args.read.pool.quiet);
    let input = match reader.open(source, &progress) {
        Ok(input) => input,
        Err(error) => return rejected(error),
    };
    let limits = args.side.limits(input.dialect().clone())?;
    let format = limits.dialect.format;
    let strength = match validate(input, &limits, args.strict) {
        Ok(strength) => strength,
        Err(error) => return rejected(error),
    };
    if format.is_single_case && strength.cases > 1 && !args.read.pool.quiet {
        console::note(file, "it has several cases, but this format's judge gives one a file");
    }
    let index =
        sets.iter().position(|set| set.limits.dialect.format == format).unwrap_or(sets.len());
    sets.extend((index == sets.len()).then(|| Set {
        limits,
        strength: Strength::default(),
        files: 0,
    }));
    sets[index].strength.merge(&strength);
    sets[index].files += 1;
    Ok(Finding::Legal(format, strength.cases))
}

impl Finding {
    fn text(&self, file: &In) -> String {
        match self {
            Self::Legal(format, cases) => {
                format!("{GOOD}valid{GOOD:#}: {file}: {}, {format}\n", counted(*cases, "case"))
            }
            Self::Illegal(fault) => format!("{BAD}invalid{BAD:#}: {file}: {fault}\n"),
            Self::Unread(_) => String::new(),
        }
    }

    fn json(&self, file: &In) -> Value {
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
        self.strength.sizes.map(|(min, max)| [min, max].map(|size| self.limits.as_side(size)))
    }

    /// The command that makes every kind of hard case.
    fn remedy(&self, args: &Args) -> String {
        let format = self.limits.dialect.format;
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
        let Self { limits, strength, files } = self;
        let (cases, files) = (counted(strength.cases, "case"), counted(*files, "valid file"));
        let mut text = format!("\n{BOLD}{cases} in {files}{BOLD:#}, {}", limits.dialect.format);
        if let Some([min, max]) = self.sides() {
            _ = write!(
                text,
                "; {} {min}..{max}",
                if limits.has_sides() { "sides" } else { "coordinates" }
            );
        }
        if let Some((min, max)) = strength.answers {
            _ = write!(text, "; answers {min}..{max}");
        }
        if strength.without_path > 0 {
            _ = write!(text, "; {} with no path", HumanCount(strength.without_path));
            if limits.dialect.unreachable.is_none() {
                text += ", for which the statement gives no answer";
            }
        }
        text += "\n";
        for (kind, count) in strength.present() {
            _ = writeln!(
                text,
                "  present  {} ({})",
                kind.names(limits.has_sides()).1,
                HumanCount(count)
            );
        }
        let missing = strength.missing(limits);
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
        let Self { limits, strength, files } = self;
        let present: serde_json::Map<_, _> = strength
            .present()
            .map(|(kind, count)| (kind.names(true).0.to_owned(), count.into()))
            .collect();
        let missing: Vec<_> =
            strength.missing(limits).iter().map(|kind| kind.names(true).0).collect();
        json!({
            "format": limits.dialect.format.name(),
            "files": files,
            "cases": strength.cases,
            "sides": self.sides(),
            "answers": strength.answers,
            "no_path": strength.without_path,
            "present": present,
            "command": (!missing.is_empty()).then(|| self.remedy(args)),
            "missing": missing,
        })
    }
}
