//! `--save`: a failure as three files, and a page for each student.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::Settings;
use crate::cli::{OutputPath, streams};
use crate::judge::Test;
use crate::problem::Problem;
use crate::stress::{Outcome, SetOutcome, TestOutcome};

const NAMES: [&str; 3] = ["fail.in", "fail.ans", "fail.out"];

/// Returns where the input is, if there was a counterexample.
pub(super) fn counterexample(
    settings: &Settings<'_>,
    outcome: &Outcome,
    problem: &Problem,
    folder: &Path,
) -> Result<Option<PathBuf>> {
    let Some(failure) = &outcome.counterexample else { return Ok(None) };
    let (input, expected) = failure.shrunk.texts(problem);
    let [input_path, answer_path, output_path] = paths_in(settings, folder)?;
    input_path.write(input)?;
    answer_path.write(expected)?;
    output_path.write(&failure.shrunk.trial.output)?;
    Ok(Some(folder.join("fail.in")))
}

pub(super) fn first_failed_test(
    settings: &Settings<'_>,
    outcome: &SetOutcome<'_>,
    folder: &Path,
) -> Result<()> {
    let Some(TestOutcome { test, trial }) = outcome.first_failure() else { return Ok(()) };
    let [input_path, answer_path, output_path] = paths_in(settings, folder)?;
    input_path.create()?.finish(|sink| io::copy(&mut File::open(test.input())?, sink).map(drop))?;
    let mut answers = answer_path.create()?;
    test.write_answers(&mut answers.sink)?;
    answers.commit()?;
    output_path.write(&trial.output)
}

/// Removes the failure of an earlier grading, which the student may have mended.
pub(super) fn clear(settings: &Settings<'_>, folder: &Path) -> Result<()> {
    for (path, name) in paths_in(settings, folder)?.iter().zip(NAMES) {
        match fs::remove_file(folder.join(name)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(path.blame(error)),
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn page(settings: &Settings<'_>, page: &str, folder: &Path) -> Result<()> {
    let path = OutputPath::File(folder.join("report.html"));
    settings.refuse_overlap(std::slice::from_ref(&path))?;
    path.write(page)
}

fn paths_in(settings: &Settings<'_>, folder: &Path) -> Result<[OutputPath; 3]> {
    let paths = NAMES.map(|name| OutputPath::File(folder.join(name)));
    // A path such as `new/..` leads to its files only once the folder has been made.
    streams::create_folder(folder)?;
    settings.refuse_overlap(&paths)?;
    Ok(paths)
}
