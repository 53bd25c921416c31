//! `knight stress` on many solutions.

use std::{
    collections::HashSet,
    ffi::OsString,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use anyhow::{Result, ensure};

use super::{
    Settings,
    one::doing,
    save,
    test_set::{self, LoadedTests},
};
use crate::cli::{Exit, Meter, OutputPath, Total, console, hints, set};
use crate::judge::{Unusable, Verdict};
use crate::os::shown;
use crate::problem::Problem;
use crate::report::stress::{
    ClassReport, GradeReport, Score, SearchReport, SetReport, SolutionReport, picture,
};
use crate::stress::{Class, Grade, Graded, Material, Plan};
use crate::testset::Limits;

/// For each solution.
const BUDGET: Duration = Duration::from_millis(1500);

/// What the class is graded on.
enum Exam<'a> {
    /// With the limits of each group, or else of the whole problem.
    Search(Vec<Limits>, Plan),
    /// With the indices of each group's tests.
    Tests(LoadedTests<'a>, Vec<Vec<usize>>),
}

pub(super) fn run(settings: &Settings<'_>) -> Result<Exit> {
    let args = settings.args;
    for path in &settings.sources.skipped {
        set::skip(path, "it is not a source");
    }
    settings.refuse_overlap(args.csv.as_slice())?;
    let csv = args.csv.as_ref().map(OutputPath::create).transpose()?;
    let (exam, format, seed) = if let Some(listing) = &settings.tests {
        let tests = test_set::load(settings, listing)?;
        let format = tests.usable.first().map(|test| test.problem.name.clone());
        let groups = tests_by_group(settings, &tests)?;
        (Exam::Tests(tests, groups), format.unwrap_or_default(), None)
    } else {
        let (groups, plan) = (settings.limits_by_group()?, settings.plan(BUDGET));
        let format = groups[0].problem.name.clone();
        (Exam::Search(groups, plan), format, Some(plan.seed))
    };
    let is_confined = settings.context().is_confined;
    let report = ClassReport::new(format, seed, grade(settings, &exam)?, is_confined);
    console::show(&report, args.json)?;
    if let Some(csv) = csv {
        csv.finish(|sink| report.sheet().write_csv(sink))?;
    }
    let has_bad_tests = matches!(&exam, Exam::Tests(tests, _) if !tests.bad.is_empty());
    Ok(if has_bad_tests { Exit::Error } else { report.worst_verdict().into() })
}

/// For each group, or else for the whole problem, the indices of the usable tests within its limits.
fn tests_by_group(settings: &Settings<'_>, tests: &LoadedTests<'_>) -> Result<Vec<Vec<usize>>> {
    if settings.groups.is_empty() {
        return Ok(vec![Vec::from_iter(0..tests.usable.len())]);
    }
    let mut groups = Vec::new();
    for group in &settings.groups {
        let mut members = Vec::new();
        for (index, test) in tests.usable.iter().enumerate() {
            if test_set::is_legal(settings, test, test.problem.of_group(group))? {
                members.push(index);
            }
        }
        ensure!(
            !(members.is_empty() && tests.bad.is_empty()),
            "no test is within the limits of the group `{}`, so nobody could earn its points\n\
             help: add one, or name another group with --group",
            group.name
        );
        groups.push(members);
    }
    Ok(groups)
}

fn grade(settings: &Settings<'_>, exam: &Exam<'_>) -> Result<Vec<SolutionReport>> {
    let sources = &settings.sources.found;
    let meter = Meter::new("stress", Total::Steps(sources.len() as u64)).at_once();
    let done = AtomicU64::new(0);
    let on_progress = &|source: &Path, stage: Option<_>| {
        done.fetch_add(stage.is_none().into(), Relaxed);
        let stage = stage.map_or("graded".to_owned(), doing);
        meter.show(done.load(Relaxed), format!("{}: {stage}", shown(source)));
    };
    let (material, reference) = match exam {
        Exam::Search(groups, plan) => (
            Material::Generated { groups, solver: settings.pipeline.solver(), plan: *plan },
            settings.build_reference(&groups[0].problem)?,
        ),
        Exam::Tests(tests, _) => {
            (Material::Tests(&tests.usable, settings.reader.overrides.problem.as_ref()), None)
        }
    };
    let class = Class {
        reference: reference.as_ref(),
        sources,
        material,
        limits: settings.chosen_limits,
        files: &settings.files,
        is_checked: settings.args.sanitize,
        jobs: settings.pipeline.worker_count(),
        on_progress,
    };
    let (mut solutions, mut taken) = (Vec::new(), HashSet::new());
    for graded in class.grade()? {
        let (student, source) = (graded.source.student.as_deref(), graded.source.path());
        let folder = cleared_folder(settings, student, source, &mut taken)?;
        solutions.push(report(settings, exam, graded, folder.as_deref())?);
    }
    for Unusable { student, path, reason } in &settings.sources.unusable {
        let grade = unbuilt(settings, Verdict::CompileError, reason.clone());
        let solution = SolutionReport::new(Some(student), path, grade, None, None);
        if let Some(folder) = cleared_folder(settings, Some(student), path, &mut taken)? {
            save::page(settings, &solution.page(None), &folder)?;
        }
        solutions.push(solution);
    }
    Ok(solutions)
}

/// Also saves the solution's failure and its page, if it has a folder.
fn report(
    settings: &Settings<'_>,
    exam: &Exam<'_>,
    Graded { source, grade, usage }: Graded<'_>,
    folder: Option<&Path>,
) -> Result<SolutionReport> {
    let context = settings.context();
    let is_drawn = folder.is_some() && settings.reference.is_none();
    let failed_case = grade.failed_case().filter(|_| is_drawn).cloned();
    let draw = |problem: &Problem| picture(failed_case.as_ref()?, problem, context.solver);
    let (grade, note, picture) = match (grade, exam) {
        (Grade::Unbuilt(error), _) => {
            (unbuilt(settings, error.verdict(), hints::message(&error.into())), None, None)
        }
        (Grade::Stressed(program, stressed), Exam::Search(groups, plan)) => {
            let (outcome, verdicts) = (&stressed.outcome, &stressed.verdicts);
            let failed = verdicts.iter().position(|&verdict| verdict != Verdict::Accepted);
            let limits = &groups[failed.unwrap_or(groups.len() - 1)];
            let saved = match folder {
                Some(folder) => save::counterexample(settings, outcome, &limits.problem, folder)?,
                None => None,
            };
            let report =
                SearchReport::new(outcome, &program, limits, plan.seed, saved.as_deref(), context);
            let score = Score::new(&settings.groups, verdicts);
            ((GradeReport::Search(report), score), program.note(), draw(&limits.problem))
        }
        (Grade::Tested(program, outcome), Exam::Tests(tests, groups)) => {
            if let Some(folder) = folder {
                save::first_failed_test(settings, &outcome, folder)?;
            }
            let unfailed = if tests.bad.is_empty() { Verdict::Accepted } else { Verdict::Unjudged };
            let verdicts = Vec::from_iter(groups.iter().map(|members| {
                let mut verdicts = members.iter().map(|&index| outcome.tests[index].trial.verdict);
                verdicts.find(|&verdict| verdict != Verdict::Accepted).unwrap_or(unfailed)
            }));
            let report = SetReport::new(&outcome, &tests.bad, &tests.skipped, context);
            let score = Score::new(&settings.groups, &verdicts);
            let picture = outcome.first_failure().and_then(|failure| draw(&failure.test.problem));
            ((GradeReport::Set(report), score), program.note(), picture)
        }
        _ => unreachable!("a solution is graded on the exam that was set"),
    };
    let solution =
        SolutionReport::new(source.student.as_deref(), source.path(), grade, usage, note);
    if let Some(folder) = folder {
        save::page(settings, &solution.page(picture.as_deref()), folder)?;
    }
    Ok(solution)
}

/// The grade of a solution that never ran, which is the same in every group.
fn unbuilt(settings: &Settings<'_>, verdict: Verdict, reason: String) -> (GradeReport, Score) {
    let verdicts = vec![verdict; settings.groups.len().max(1)];
    (GradeReport::Unbuilt { verdict, reason }, Score::new(&settings.groups, &verdicts))
}

/// A student's folder under `--save`, with no earlier failure in it.
fn cleared_folder(
    settings: &Settings<'_>,
    student: Option<&str>,
    source: &Path,
    taken: &mut HashSet<OsString>,
) -> Result<Option<PathBuf>> {
    let Some(saved) = &settings.args.save else { return Ok(None) };
    let name = student.map_or(source.into(), |name| PathBuf::from(name.replace(['/', '\\'], "-")));
    let folder = saved.join(unused_name(&name, taken));
    save::clear(settings, &folder)?;
    Ok(Some(folder))
}

/// The source's name, or where that is taken, its folder's name before it and a number if need be.
fn unused_name(source: &Path, taken: &mut HashSet<OsString>) -> OsString {
    let name = source.file_name().unwrap_or_default();
    let folder = source.parent().and_then(Path::file_name).unwrap_or_default();
    let longer: OsString = [folder, "-".as_ref(), name].into_iter().collect();
    let numbered =
        (2..).map(|number| [&longer[..], format!("-{number}").as_ref()].into_iter().collect());
    let mut names = [name.to_owned(), longer.clone()].into_iter().chain(numbered);
    names.find(|name| taken.insert(name.clone())).unwrap_or_default()
}
