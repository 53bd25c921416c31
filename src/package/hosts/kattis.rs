//! The legacy version of the Kattis problem package format, which DOMjudge reads too.

use std::{io, path::Path};

use uuid::Uuid;

use crate::judge::Verdict;
use crate::os::{files::folder_of, shown};
use crate::package::{
    Package, PackageError, Solution, Standing, checker,
    cpp::Protocol,
    file_name,
    layout::{Layout, yaml_string},
    one_line, statement, tex, validator,
};
use crate::problem::{Group, SetterFiles};
use crate::units::mebibytes;

const MAX_FILE_BYTES: u64 = 1000 << 20;
const USUAL_OUTPUT_MEBIBYTES: u64 = 8;
const SAMPLE: &str = "data/sample/1";

pub(super) fn lay_out(package: &Package, layout: &mut Layout<'_>) -> Result<(), PackageError> {
    refuse_large_file(package)?;
    let is_allowed = |character: char| character.is_ascii_lowercase() || character.is_ascii_digit();
    if !package.name.chars().all(is_allowed) {
        layout.note("rename the folder: Kattis takes only the characters a-z and 0-9 in its name");
    }

    let subtasks = Vec::from_iter(&package.subtasks);
    let validator = validator::source(package, &subtasks, Protocol::Kattis);
    layout.write("input_validators/validator/validator.cpp", validator)?;
    let checker = checker::source(package, Protocol::Kattis)?;
    if let Some(checker) = &checker {
        layout.write("output_validators/checker/checker.cpp", checker)?;
    }
    layout.write_lines("problem.yaml", &settings(package, checker.is_some())?)?;
    layout
        .write("domjudge-problem.ini", format!("timelimit={}\n", package.time().as_secs_f64()))?;
    let statement = statement::in_tex(package, layout)?;
    if let Some(character) = tex::rare_character(&statement) {
        layout.note(format!(
            "Kattis's fonts may lack some characters of the statement, such as {character:?}: look at its PDF"
        ));
    }
    layout.write("problem_statement/problem.en.tex", statement)?;
    add_tests(package, layout)?;
    if package.has_groups() {
        add_scoring(package, layout)?;
    }
    for solution in &package.solutions {
        add_solution(solution, layout)?;
    }
    if !layout.has("submissions/accepted") {
        layout.note("Kattis needs an accepted solution: add [[solutions]] with verdict = \"AC\"");
    }
    Ok(())
}

fn refuse_large_file(package: &Package) -> Result<(), PackageError> {
    for file in package.tests.iter().flat_map(|test| [&test.input, &test.answer]) {
        let bytes = file.metadata()?.len();
        if bytes > MAX_FILE_BYTES {
            let (size, most) = (mebibytes(bytes), mebibytes(MAX_FILE_BYTES));
            let cause = format!("a test has a file of {size}, and Kattis takes at most {most}");
            return Err(PackageError::refused(cause, "lower `cases` or `total_area` in [limits]"));
        }
    }
    Ok(())
}

fn settings(package: &Package, has_checker: bool) -> io::Result<Vec<String>> {
    // The identity must survive a change of the limits, and so follows from the names alone.
    let names = format!("knight:{}:{}", package.name, package.title);
    let mut lines = vec![
        format!("name: {}", yaml_string(&package.title)),
        format!("uuid: {}", Uuid::new_v5(&Uuid::NAMESPACE_URL, names.as_bytes())),
    ];
    let SetterFiles { author, license, .. } = &*package.problem().files;
    lines.extend(author.as_ref().map(|name| format!("author: {}", yaml_string(&one_line(name)))));
    lines.extend(license.map(|name| format!("license: {name}")));
    if package.has_groups() {
        lines.push("type: scoring\ngrading:\n  show_test_data_groups: true".to_owned());
    }
    if has_checker {
        lines.push("validation: custom".to_owned());
    }
    lines.push("validator_flags: case_sensitive".to_owned());
    lines.push(format!("limits:\n  memory: {}", package.mebibytes()));
    let output = (2 * package.answer_bytes()?).div_ceil(1 << 20);
    if output > USUAL_OUTPUT_MEBIBYTES {
        lines.push(format!("  output: {output}"));
    }
    Ok(lines)
}

/// The name of a group's folder. Groups run in the order of their names, so it begins with a number.
pub(crate) fn group_folder(groups: &[Group], index: usize) -> String {
    let digits = groups.len().to_string().len();
    format!("{:0digits$}-{}", index + 1, file_name(&groups[index].name))
}

fn subtask_folder(package: &Package, index: usize) -> String {
    if !package.has_groups() {
        return "data/secret".to_owned();
    }
    format!("data/secret/{}", group_folder(&package.problem().groups, index))
}

/// A test is in the folder of its own group. Any other group that it counts for has a link to it.
fn add_tests(package: &Package, layout: &Layout<'_>) -> io::Result<()> {
    let mut names = Vec::new();
    for test in &package.tests {
        let name = match test.subtask {
            Some(index) => format!("{}/{}", subtask_folder(package, index), file_name(&test.name)),
            None => SAMPLE.to_owned(),
        };
        layout.add_test(&name, "ans", test)?;
        names.push(name);
    }
    if !package.has_groups() {
        return Ok(());
    }
    for (index, subtask) in package.subtasks.iter().enumerate() {
        let folder = subtask_folder(package, index);
        for &test in &subtask.tests {
            if package.tests[test].subtask == Some(index) {
                continue;
            }
            for ending in ["in", "ans"] {
                let link = format!("{folder}/{}.{ending}", package.flat_name(test));
                layout.link(&link, &format!("{}.{ending}", names[test]))?;
            }
        }
    }
    Ok(())
}

/// A group gives all its points or none, and the sample gives none.
fn add_scoring(package: &Package, layout: &Layout<'_>) -> io::Result<()> {
    let mut total = 0.0;
    for (index, subtask) in package.subtasks.iter().enumerate() {
        let points = as_graded(subtask.points);
        total = as_graded(total + points);
        let flags = yaml_string(&format!("--group {}", subtask.name().unwrap_or_default()));
        layout.write_lines(
            &format!("{}/testdata.yaml", subtask_folder(package, index)),
            &[
                "on_reject: break",
                &format!("accept_score: {points}"),
                &format!("range: 0 {points}"),
                "grader_flags: min",
                &format!("input_validator_flags: {flags}"),
            ],
        )?;
    }
    let range = format!("range: 0 {total}");
    layout.write_lines(
        "data/testdata.yaml",
        &["on_reject: continue", &range, "grader_flags: ignore_sample"],
    )?;
    layout.write_lines(
        "data/secret/testdata.yaml",
        &["on_reject: continue", &range, "grader_flags: first_error accept_if_any_accepted"],
    )?;
    if package.sample().is_some() {
        layout.write_lines(
            "data/sample/testdata.yaml",
            &["on_reject: continue", "accept_score: 0", "range: 0 0", "grader_flags: first_error"],
        )?;
    }
    Ok(())
}

/// The grader keeps six decimals of a score.
fn as_graded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}

/// A solution gets a folder of its own if it has several files, if its name is taken, or if Java
/// needs another name for its file.
fn add_solution(solution: &Solution, layout: &mut Layout<'_>) -> io::Result<()> {
    let Solution { source, helpers, main_class, standing } = solution;
    let folder = match standing {
        Standing::Accepted => "accepted",
        Standing::Partial => "partially_accepted",
        Standing::Rejected(Verdict::WrongAnswer) => "wrong_answer",
        Standing::Rejected(Verdict::TimeLimit) => "time_limit_exceeded",
        Standing::Rejected(Verdict::RuntimeError | Verdict::MemoryLimit) => "run_time_error",
        Standing::Rejected(verdict) => {
            layout
                .note(format!("{} is left out: Kattis has no place for {verdict}", shown(source)));
            return Ok(());
        }
    };
    let stem = file_name(&source.file_stem().unwrap_or_default().to_string_lossy());
    let ending = source.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let first_choice = format!("submissions/{folder}/{stem}");
    let alone = format!("{first_choice}.{ending}");
    let is_named_right = main_class.as_ref().is_none_or(|class| *class == stem);
    if helpers.is_empty() && is_named_right && !layout.has(&alone) {
        return layout.copy(alone, source);
    }
    let (mut own, mut number) = (first_choice.clone(), 1);
    while layout.has(&own) {
        number += 1;
        own = format!("{first_choice}-{number}");
    }
    // Kattis starts the class that is named like its file, or the script that is named `main`.
    let stem = match (main_class, &*ending) {
        (Some(class), _) => class,
        (None, "py" | "js") => "main",
        (None, _) => &stem,
    };
    layout.copy(format!("{own}/{stem}.{ending}"), source)?;
    for helper in helpers {
        let name = helper.strip_prefix(folder_of(source)).unwrap_or(helper);
        layout.copy(Path::new(&own).join(name), helper)?;
    }
    Ok(())
}
