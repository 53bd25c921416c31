//! `knight check` on a folder of tests.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};

use super::{
    args::Args,
    files::{Files, exit},
};
use crate::cli::{Exit, console, hints, set, streams::InputPath};
use crate::pipeline::{Buffer, Progress};
use crate::report::check_set::{SetCheck, TestCheck};
use crate::testset::{find_outputs, find_tests};

struct Test {
    input: InputPath,
    output: Option<PathBuf>,
    /// The jury's, where that is not what is judged.
    answer: Option<PathBuf>,
}

impl AsRef<InputPath> for Test {
    fn as_ref(&self) -> &InputPath {
        &self.input
    }
}

struct Outcome {
    report: TestCheck,
    exit: Exit,
    error: Option<anyhow::Error>,
}

impl Buffer for Outcome {}

pub(super) fn run(args: &Args, folder: &Path) -> Result<Exit> {
    ensure!(args.answer.is_none(), "a folder holds its own answers; give DIR, or DIR OUTPUTS");
    ensure!(args.save.is_none(), "--save is for one test; name its input and its output");
    let is_quiet = args.read.pool.quiet;
    let mut skipped = Vec::new();
    let tests = find(args, folder, &mut skipped)?;
    let (reader, pipeline) = &args.settings()?;

    let work = |test: &Test, progress: &dyn Progress| {
        let name = test.input.name();
        let Some(output) = test.output.clone().map(InputPath::File) else {
            let kind = if args.output.is_some() { "output" } else { "answer" };
            let report = TestCheck::missing(name, kind);
            return Outcome { report, exit: Exit::Negative, error: None };
        };
        let answer = test.answer.clone().map(InputPath::File);
        let files = Files { input: test.input.clone(), output, answer, report: None, saved: None };
        match files.judge(args, reader, pipeline, progress) {
            Ok(checked) => {
                let report = files.report_of(&checked);
                Outcome {
                    exit: exit(report.verdict),
                    report: TestCheck::checked(name, report),
                    error: None,
                }
            }
            Err(failure) => {
                let exit = if failure.is_jury_fault() { Exit::JuryFault } else { Exit::Error };
                let error = files.blame(failure);
                Outcome {
                    report: TestCheck::failed(name, hints::message(&error)),
                    exit,
                    error: Some(error),
                }
            }
        }
    };
    let (mut reports, mut worst) = (Vec::new(), Exit::Success);
    set::for_each(pipeline, &tests, work, |_, Outcome { report, exit, error }| {
        error.inspect(console::error);
        if !args.json && (exit != Exit::Success || !is_quiet) {
            console::show(&report, false)?;
        }
        worst = worst.max(exit);
        reports.push(report);
        Ok(())
    })?;
    console::show(&SetCheck::new(reports, skipped, is_quiet), args.json)?;
    Ok(worst)
}

fn find(args: &Args, folder: &Path, skipped: &mut Vec<String>) -> Result<Vec<Test>> {
    let Some(tree) = &args.output else {
        let tests = set::tests_in(folder, skipped)?.into_iter();
        return Ok(Vec::from_iter(tests.map(|test| Test {
            input: InputPath::File(test.input),
            output: test.answer,
            answer: None,
        })));
    };
    let Some(tree) = tree.folder() else {
        tree.refuse_archive()?;
        bail!("{tree}: there is no such folder; a folder of tests needs a folder of outputs");
    };
    let tests = find_tests(folder)?;
    let outputs = find_outputs(folder, &tests.found, tree)?;
    // Either tree may lie in the other, and what one uses is then not skipped.
    let inputs = tests.found.iter().flat_map(|test| test.answer.iter().chain([&test.input]));
    let mut seen: HashSet<_> = inputs.chain(outputs.found.iter().flatten()).collect();
    let others = tests.skipped.iter().chain(&outputs.skipped).filter(|path| seen.insert(path));
    skipped.extend(others.map(|path| set::skip(path, "it belongs to no test")));
    let paired = tests.found.into_iter().zip(outputs.found);
    Ok(Vec::from_iter(paired.map(|(test, output)| Test {
        input: InputPath::File(test.input),
        output,
        answer: test.answer,
    })))
}
