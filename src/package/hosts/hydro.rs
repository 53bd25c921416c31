//! A problem's folder as Hydro imports it.

use std::io;

use crate::os::shown;
use crate::package::{
    Package, PackageError, Solution, checker,
    cpp::Protocol,
    file_name,
    layout::{Layout, yaml_string},
    statement,
};

// The limits of a judge with the default settings.
const MAX_TESTS: usize = 100;
const MAX_TOTAL_MILLISECONDS: u128 = 60_000;
const MAX_MEBIBYTES: u64 = 512;
/// Hydro shares what the subtasks lack of this among those without points.
const FULL_SCORE: f64 = 100.0;

/// How a subtask is run.
struct HydroBatch {
    /// The numbers of the earlier subtasks that must be passed, so that their tests do not run again.
    needs: Vec<usize>,
    tests: Vec<usize>,
}

pub(super) fn lay_out(package: &Package, layout: &mut Layout<'_>) -> Result<(), PackageError> {
    let batches = Vec::from_iter((0..package.subtasks.len()).map(|index| batch(package, index)));
    refuse_wrong_points(package)?;
    refuse_excess(package, &batches)?;

    let (title, pid) = (yaml_string(&package.title), yaml_string(&problem_id(&package.name)));
    layout.write("problem.yaml", format!("title: {title}\npid: {pid}\n"))?;
    let statement = statement::in_markdown(package, layout)?;
    layout.write("problem_en.md", statement)?;

    let (time, memory) = (package.time().as_millis().max(1), package.mebibytes());
    let mut lines = vec![format!("type: default\ntime: {time}ms\nmemory: {memory}m")];
    if let Some(checker) = checker::source(package, Protocol::Testlib)? {
        layout.write("testdata/checker.cc", checker)?;
        lines.push("checker_type: testlib\nchecker: checker.cc".to_owned());
    }
    lines.push("subtasks:".to_owned());
    for (id, (subtask, batch)) in (1..).zip(package.subtasks.iter().zip(&batches)) {
        let (time, memory) = (subtask.milliseconds(), subtask.mebibytes());
        lines.push(format!("- id: {id}\n  score: {}\n  type: min", subtask.points));
        lines.push(format!("  time: {time}ms\n  memory: {memory}m"));
        lines.push(format!("  if: {:?}\n  cases:", batch.needs));
        for name in batch.tests.iter().map(|&test| package.flat_name(test)) {
            lines.push(format!("  - {{input: {name}.in, output: {name}.out}}"));
        }
    }
    layout.write_lines("testdata/config.yaml", &lines)?;

    for (index, test) in package.tests.iter().enumerate() {
        layout.add_test(&format!("testdata/{}", package.flat_name(index)), "out", test)?;
    }
    for (number, solution) in (1..).zip(&package.solutions) {
        add_solution(number, solution, layout)?;
    }
    Ok(())
}

/// Hydro drops an ID unless it is a letter followed by letters and digits.
fn problem_id(name: &str) -> String {
    let id = String::from_iter(name.chars().filter(char::is_ascii_alphanumeric));
    if id.starts_with(|first: char| first.is_ascii_alphabetic()) { id } else { format!("P{id}") }
}

fn batch(package: &Package, index: usize) -> HydroBatch {
    let subtask = &package.subtasks[index];
    let mut batch = HydroBatch { needs: Vec::new(), tests: subtask.tests.clone() };
    for (number, earlier) in (1..).zip(&package.subtasks[..index]) {
        let is_part = earlier.tests.iter().all(|test| subtask.tests.contains(test));
        let has_same_limits =
            (earlier.time(), earlier.mebibytes()) == (subtask.time(), subtask.mebibytes());
        let mut rest = batch.tests.clone();
        rest.retain(|test| !earlier.tests.contains(test));
        if is_part && has_same_limits && !rest.is_empty() {
            batch.needs.push(number);
            batch.tests = rest;
        }
    }
    batch
}

fn refuse_wrong_points(package: &Package) -> Result<(), PackageError> {
    super::require_whole_points(package, "Hydro")?;
    let has_free_group = package.subtasks.iter().any(|subtask| subtask.points == 0.0);
    if has_free_group && package.total_points() < FULL_SCORE {
        let cause = "Hydro would give a group of 0 points what the others lack of 100";
        return Err(PackageError::refused(cause, "make the groups' `points` add up to 100"));
    }
    Ok(())
}

fn refuse_excess(package: &Package, batches: &[HydroBatch]) -> Result<(), PackageError> {
    let (mut tests, mut milliseconds) = (0, 0);
    for (subtask, batch) in package.subtasks.iter().zip(batches) {
        tests += batch.tests.len();
        milliseconds += batch.tests.len() as u128 * subtask.milliseconds();
    }
    let most_tests = package.subtasks.iter().map(|subtask| subtask.limits.most_tests()).max();
    let most_tests = most_tests.unwrap_or_default();
    // The number of runs and their total time are about proportional to the limit `tests`.
    let fitting = (most_tests * MAX_TESTS / tests.max(1))
        .min((most_tests as u128 * MAX_TOTAL_MILLISECONDS / milliseconds.max(1)) as usize);
    let help = format!("in [limits], lower `tests` from {most_tests} to about {}", fitting.max(1));
    if tests > MAX_TESTS {
        let cause = format!("Hydro would run {tests} tests, and takes at most {MAX_TESTS}");
        Err(PackageError::refused(cause, help))
    } else if milliseconds > MAX_TOTAL_MILLISECONDS {
        let [total, most] = [milliseconds, MAX_TOTAL_MILLISECONDS].map(|time| time as f64 / 1e3);
        let cause = format!(
            "the time limits of the {tests} tests add up to {total}s, and Hydro takes at most {most}s"
        );
        Err(PackageError::refused(cause, help + ", or lower `time`"))
    } else if package.mebibytes() > MAX_MEBIBYTES {
        let cause = format!("Hydro gives a solution at most {MAX_MEBIBYTES}MiB");
        Err(PackageError::refused(cause, "lower `memory` in [limits]"))
    } else {
        Ok(())
    }
}

/// Hydro submits each file of `std`. It takes what follows the first dot for the language.
fn add_solution(number: usize, solution: &Solution, layout: &mut Layout<'_>) -> io::Result<()> {
    let source = &solution.source;
    if !solution.helpers.is_empty() {
        layout.note(format!("{} is left out: Hydro takes solutions of one file", shown(source)));
        return Ok(());
    } else if solution.main_class.as_ref().is_some_and(|class| class != "Main") {
        layout.note(format!("{} is left out: Hydro starts only the class `Main`", shown(source)));
        return Ok(());
    }
    let ending = source.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let language = if matches!(&*ending, "cpp" | "cxx" | "c++") { "cc" } else { &ending };
    let stem = file_name(&source.file_stem().unwrap_or_default().to_string_lossy());
    layout.copy(format!("std/{number}-{}.{language}", stem.replace('.', "_")), source)
}
