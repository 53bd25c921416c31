//! `knight check`

use std::io::Write;

use anyhow::{Result, bail, ensure};

use super::{
    Exit,
    console::{self, Meter, Unit},
    flags::{FormatFlags, PieceFlags, ReadFlags},
    hints,
    streams::{self, InputPath, OutputPath},
};
use crate::engine::{Engine, Solver};
use crate::pipeline::{Error, ReadOptions};
use crate::report::{
    Report,
    check::{CheckReport, UncheckedReport},
};
use crate::testset::{Checked, Failure, OutputReader, Role, Ruling, check};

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
        streams::refuse_overlap(
            inputs().chain(&args.format.file()).chain(&args.piece.map),
            files.report.iter().chain(&files.saved),
        )?;
        Ok(files)
    }

    /// Writes the verdict where the host looks for it, if it named such a file.
    fn leave_verdict(&self, report: &impl Report) -> Result<()> {
        let Some(file) = &self.report else { return Ok(()) };
        file.write_with(|sink| {
            let mut text = Vec::new();
            report.write_text(&mut text)?;
            sink.write_all(&anstream::adapter::strip_bytes(&text).into_vec())
        })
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
    let files = Files::new(args)?;
    let mut reader = args.read.reader(&args.format)?;
    let solver = args.piece.solver(&mut reader.overrides, Engine::Auto)?;
    let mut checked = match judge(&files, args, &reader, &solver) {
        Ok(checked) => checked,
        Err(failure) if failure.is_jury_fault() => {
            let error = files.blame(failure);
            console::error(&error);
            let report = UncheckedReport::new(hints::message(&error));
            files.leave_verdict(&report)?;
            if args.json {
                console::show(&report, true)?;
            }
            return Ok(Exit::JuryFault);
        }
        Err(failure) => return Err(files.blame(failure)),
    };

    let answer = files.answer.as_ref().map(InputPath::to_string).unwrap_or_default();
    let mut report = CheckReport::new(&checked, files.output.to_string(), answer, &solver);
    if let Some(saved) = &files.saved
        && report.verdict == Ruling::WrongAnswer
        && checked.output.wrong > 0
    {
        saved.write_with(|sink| checked.write_failing(sink, saved.compression()))?;
        report.saved_in = Some(saved.to_string());
    }
    files.leave_verdict(&report)?;
    console::show(&report, args.json)?;
    let exit = match report.verdict {
        Ruling::Accepted => Exit::Success,
        Ruling::WrongAnswer => Exit::Negative,
        Ruling::JuryFault => Exit::JuryFault,
    };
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
