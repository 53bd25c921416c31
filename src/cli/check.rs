//! `knight check`

use anyhow::{Result, bail, ensure};
use indicatif::HumanCount;
use serde_json::json;

use super::{
    Exit,
    console::{self, BAD, GOOD, Meter, Unit},
    flags::{FormatFlags, PieceFlags, ReadFlags},
    mistakes,
    streams::{self, InputPath, OutputPath},
    units::counted,
};
use crate::engine::{Engine, Solver};
use crate::pipeline::{Error, ReadOptions};
use crate::testset::{Checked, Failure, OutputReader, Role, check};

/// Judge an output, and show the cases that are wrong
#[derive(clap::Args)]
#[command(
    override_usage = "knight check [OPTIONS] <INPUT> <OUTPUT> [ANSWER] [REPORT]\n       \
                      knight check [OPTIONS] --kattis <INPUT> <ANSWER> <FEEDBACK_DIR> < OUTPUT",
    after_help = "\
Exit codes, as testlib's: 0 accepted; 1 wrong answer; 2 bad usage; 3 a fault in INPUT or ANSWER.

Examples:
  ./solution < cases.in | knight check cases.in -
  knight check cases.in mine.out jury.ans --save failing.in
  oj test -c ./solution --judge-command 'knight check'"
)]
pub(super) struct Args {
    /// The cases
    input: InputPath,
    /// The output to judge; - is standard input
    output: InputPath,
    /// The jury's answers, which are checked too
    answer: Option<InputPath>,
    /// Write the verdict to this file too, as a testlib checker does
    #[arg(conflicts_with = "kattis", value_parser = streams::named_file())]
    report: Option<OutputPath>,

    /// Write the failing cases to FILE, as a legal input
    #[arg(long, value_name = "FILE", value_parser = streams::named_file())]
    save: Option<OutputPath>,

    /// Be a problem package's output validator: exit 42 or 43, and write judgemessage.txt
    #[arg(long, requires = "answer")]
    kattis: bool,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    piece: PieceFlags,
    #[command(flatten)]
    read: ReadFlags,
}

/// The files, whichever convention named them.
struct Files {
    input: InputPath,
    output: InputPath,
    answer: Option<InputPath>,
    report: Option<OutputPath>,
    saved: Option<OutputPath>,
}

impl Files {
    fn new(args: &Args) -> Result<Self> {
        let (input, second, third) = (args.input.clone(), args.output.clone(), args.answer.clone());
        let (output, answer, report) = match third {
            Some(InputPath::File(folder)) if args.kattis => (
                InputPath::Stdin,
                Some(second),
                Some(OutputPath::File(folder.join("judgemessage.txt"))),
            ),
            _ if args.kattis => {
                bail!("with --kattis the third argument is the folder for feedback")
            }
            _ => (second, third, args.report.clone()),
        };
        let files = Self { input, output, answer, report, saved: args.save.clone() };
        let inputs = || [&files.input, &files.output].into_iter().chain(&files.answer);
        ensure!(
            inputs().filter(|&file| *file == InputPath::Stdin).count() <= 1,
            "only one file can be standard input; name the others"
        );
        if let (Some(report), Some(saved)) = (&files.report, &files.saved) {
            ensure!(
                !report.is_same(saved),
                "{saved}: the verdict goes there too; give --save a file of its own"
            );
        }
        streams::refuse_overlap(inputs(), files.report.iter().chain(&files.saved))?;
        Ok(files)
    }

    fn blame(&self, Failure(role, error): Failure) -> anyhow::Error {
        match (role, &self.answer) {
            (Role::Output, _) => self.output.blame(error),
            (Role::Answer, Some(answer)) => answer.blame(error),
            (Role::Saved, _) => anyhow::Error::new(error).context("a temporary file for --save"),
            _ => self.input.blame(error),
        }
    }
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let (files, solver) = (Files::new(args)?, args.piece.solver(Engine::Auto)?);
    let (exit, text, json) = match judge(&files, args, &args.read.reader(&args.format)?, &solver) {
        Ok(checked) => conclude(checked, &files, &solver)?,
        Err(failure @ Failure(Role::Input | Role::Answer, Error::Input(_) | Error::Read(_))) => {
            let error = files.blame(failure);
            console::error(&error);
            let text = format!("jury's fault: {error:#}\n");
            if let Some(report) = &files.report {
                report.write(text)?;
            }
            if args.json {
                console::report_json(&json!({ "verdict": "FAIL", "error": format!("{error:#}") }))?;
            }
            return Ok(Exit::JuryFault);
        }
        Err(failure) => return Err(files.blame(failure)),
    };
    if let Some(report) = &files.report {
        report.write(anstream::adapter::strip_str(&text).to_string())?;
    }
    if args.json {
        console::report_json(&json)?
    } else {
        console::report(text)?
    }
    Ok(exit.for_kattis(args.kattis))
}

fn judge(
    files: &Files,
    args: &Args,
    reader: &ReadOptions,
    solver: &Solver,
) -> Result<Checked, Failure> {
    let may_map = args.read.may_map();
    let source = files.input.open(may_map)?;
    let progress = Meter::new(&files.input, Unit::Bytes, source.size(), args.read.pool.quiet);
    let input = reader.open(source, &progress)?;
    let open = |file: &InputPath, role| {
        OutputReader::new(file.open_too(may_map), input.problem())
            .map_err(|error| Failure(role, Error::Read(error)))
    };
    let answer = files.answer.as_ref().map(|file| open(file, Role::Answer)).transpose()?;
    let output = open(&files.output, Role::Output)?;
    check(&input, &args.read.pool.pipeline(solver.clone()), output, answer, files.saved.is_some())
}

/// Saves the failing cases, and returns the verdict as an exit code, as text and as JSON.
fn conclude(
    mut checked: Checked,
    files: &Files,
    solver: &Solver,
) -> Result<(Exit, String, serde_json::Value)> {
    let is_jury_right = checked.answer.is_right();
    let saved = files.saved.as_ref().filter(|_| is_jury_right && checked.output.wrong > 0);
    if let Some(saved) = saved {
        saved.write_with(|sink| checked.write_failing(sink, saved.compression()))?;
    }
    let (findings, problem) =
        (if is_jury_right { &checked.output } else { &checked.answer }, &checked.problem);
    let cases = counted(checked.cases, "case");
    let tally = match findings.wrong {
        0 => format!("more output than the {cases} should have"),
        wrong => {
            format!("{} of {cases} differ{}", HumanCount(wrong), if wrong == 1 { "s" } else { "" })
        }
    };
    let (exit, verdict, mut text) = match &files.answer {
        Some(answer) if !is_jury_right => (
            Exit::JuryFault,
            "FAIL",
            format!("{BAD}jury's fault{BAD:#}: {answer} is wrong: {tally}\n"),
        ),
        _ if findings.is_right() => {
            (Exit::Success, "AC", format!("{GOOD}accepted{GOOD:#}: {cases}\n"))
        }
        _ => (Exit::Negative, "WA", format!("{BAD}wrong answer{BAD:#}: {tally}\n")),
    };
    text += &mistakes::list(findings, problem);
    text += &mistakes::first_drawing(findings, problem, solver);
    text.extend(saved.map(|saved| format!("The failing cases are in {saved}.\n")));
    let json = json!({
        "verdict": verdict,
        "file": files.answer.as_ref().filter(|_| !is_jury_right).unwrap_or(&files.output).to_string(),
        "format": problem.format.name(),
        "cases": checked.cases,
        "wrong": findings.wrong,
        "mistakes": mistakes::json(findings, problem),
        "extra_output": findings.surplus,
    });
    Ok((exit, text, json))
}
