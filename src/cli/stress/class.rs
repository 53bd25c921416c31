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
use crate::cli::{
    Exit, console, hints,
    meter::{Meter, Total},
    set,
    streams::OutputPath,
};
use crate::judge::{Unusable, Verdict};
use crate::os::shown;
use crate::pipeline::Pipeline;
use crate::report::stress::{
    ClassReport, GradeReport, Score, SearchReport, SetReport, SolutionReport, picture,
};
use crate::stress::{Class, Grade, Graded, Material};
use crate::testset::{Listing, TestFiles};

/// For each solution.
const BUDGET: Duration = Duration::from_millis(1500);

pub(super) fn run(settings: &Settings<'_>) -> Result<Exit> {
    let args = settings.args;

    for path in &settings.sources.skipped {
        set::skip(path, "it is not a source");
    }
    settings.refuse_overlap(args.csv.as_slice())?;
    let csv = args.csv.as_ref().map(OutputPath::create).transpose()?;

    let (report, has_bad_tests) = match &settings.tests {
        Some(listing) => on_tests(settings, listing)?,
        None => (search(settings)?, false),
    };
    console::show(&report, args.json)?;
    if let Some(csv) = csv {
        csv.finish(|sink| report.sheet().write_csv(sink))?;
    }
    let is_judged = !has_bad_tests && report.is_all_judged();
    Ok(if is_judged { Exit::verdict(report.is_all_accepted()) } else { Exit::Error })
}

fn search(settings: &Settings<'_>) -> Result<ClassReport> {
    let groups = &settings.limits_by_group()?;
    let solver = &settings.solver;
    let plan = settings.plan(BUDGET);
    let material = Material::Generated { groups, solver, plan };
    let solutions = grade(settings, material, |grade, folder| {
        let Grade::Stressed(program, stressed) = grade else { return Ok(None) };
        let (outcome, verdicts) = (&stressed.outcome, &stressed.verdicts);
        let failed = verdicts.iter().position(|&verdict| verdict != Verdict::Accepted);
        let limits = &groups[failed.unwrap_or(groups.len() - 1)];
        let saved = folder
            .map(|folder| save::counterexample(settings, outcome, &limits.problem, folder))
            .transpose()?;
        let search = (limits, solver, plan.seed);
        let report = SearchReport::new(
            outcome,
            program,
            search,
            saved.flatten().as_deref(),
            settings.context(),
        );
        Ok(Some((GradeReport::Search(report), Score::new(&settings.groups, verdicts))))
    })?;
    let format = groups[0].problem.name.clone();
    Ok(ClassReport::new(format, Some(plan.seed), solutions, settings.context()))
}

/// Also returns whether some tests could not be used.
fn on_tests(settings: &Settings<'_>, listing: &Listing<TestFiles>) -> Result<(ClassReport, bool)> {
    let pipeline = settings.args.pool.pipeline(settings.solver.clone());
    let tests = test_set::load(settings, listing, &pipeline)?;
    let groups = tests_by_group(settings, &tests, &pipeline)?;
    let has_bad_tests = !tests.bad.is_empty();
    let material = Material::Tests(&tests.usable, settings.reader.overrides.problem.as_ref());
    let solutions = grade(settings, material, |grade, folder| {
        let Grade::Tested(_, outcome) = grade else { return Ok(None) };
        if let Some(folder) = folder {
            save::first_failed_test(settings, outcome, folder)?;
        }
        let verdicts = Vec::from_iter(groups.iter().map(|members| {
            let mut verdicts = members.iter().map(|&index| outcome.tests[index].trial.verdict);
            let unfailed = if has_bad_tests { Verdict::Unjudged } else { Verdict::Accepted };
            verdicts.find(|&verdict| verdict != Verdict::Accepted).unwrap_or(unfailed)
        }));
        let report = SetReport::new(
            outcome,
            &tests.bad,
            &tests.skipped,
            &settings.solver,
            settings.context(),
        );
        Ok(Some((GradeReport::Set(report), Score::new(&settings.groups, &verdicts))))
    })?;
    let format = tests.usable.first().map(|test| test.problem.name.clone()).unwrap_or_default();
    Ok((ClassReport::new(format, None, solutions, settings.context()), has_bad_tests))
}

/// For each group, or else for the whole problem, the indices of the usable tests within its limits.
fn tests_by_group(
    settings: &Settings<'_>,
    tests: &LoadedTests<'_>,
    pipeline: &Pipeline,
) -> Result<Vec<Vec<usize>>> {
    if settings.groups.is_empty() {
        return Ok(vec![Vec::from_iter(0..tests.usable.len())]);
    }
    let mut groups = Vec::new();
    for group in &settings.groups {
        let mut members = Vec::new();
        for (index, test) in tests.usable.iter().enumerate() {
            if test_set::is_legal(settings, test, test.problem.of_group(group), pipeline)? {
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

/// `report` describes a solution that was built, and saves its failure in the folder if it gets one.
fn grade<'a>(
    settings: &'a Settings<'_>,
    material: Material<'a>,
    report: impl Fn(&Grade<'_>, Option<&Path>) -> Result<Option<(GradeReport, Score)>>,
) -> Result<Vec<SolutionReport>> {
    let args = settings.args;
    let sources = &settings.sources.found;
    let meter = Meter::new("stress", Total::Steps(sources.len() as u64)).at_once();
    let done = AtomicU64::new(0);
    let on_progress = &|source: &Path, stage: Option<_>| {
        let done = done.fetch_add(stage.is_none().into(), Relaxed) + u64::from(stage.is_none());
        meter
            .show(done, format!("{}: {}", shown(source), stage.map_or("graded".to_owned(), doing)));
    };
    let reference = match material {
        Material::Generated { groups, .. } => settings.build_reference(&groups[0].problem)?,
        Material::Tests(..) => None,
    };
    let class = Class {
        reference: reference.as_ref(),
        sources,
        material,
        limits: settings.chosen_limits,
        files: &settings.files,
        is_checked: args.sanitize,
        jobs: args.pool.pipeline(Default::default()).worker_count(),
        on_progress,
    };

    let unbuilt = |verdict, reason| {
        (GradeReport::Unbuilt { verdict, reason }, Score::unbuilt(&settings.groups, verdict))
    };
    let mut taken = HashSet::new();
    let mut cleared_folder = |student: Option<&str>, source: &Path| -> Result<Option<PathBuf>> {
        let Some(saved) = &args.save else { return Ok(None) };
        let name =
            student.map_or(source.into(), |name| PathBuf::from(name.replace(['/', '\\'], "-")));
        let folder = saved.join(unused_name(&name, &mut taken));
        save::clear(settings, &folder)?;
        Ok(Some(folder))
    };
    let mut solutions = Vec::new();
    for Graded { source, grade, usage } in class.grade()? {
        let (student, source) = (source.student.as_deref(), source.path());
        let folder = cleared_folder(student, source)?;
        let built = report(&grade, folder.as_deref())?;
        let problem = match (&grade, &class.material) {
            (Grade::Tested(_, set), _) => set.first_failure().map(|failure| &failure.test.problem),
            (_, Material::Generated { groups, .. }) => Some(&groups[0].problem),
            _ => None,
        };
        let drawn =
            grade.failed_case().zip(problem).filter(|_| folder.is_some() && reference.is_none());
        let picture = drawn.and_then(|(case, problem)| picture(case, problem, &settings.solver));
        let (Some(grade), note) = (match grade {
            Grade::Unbuilt(error) => {
                (Some(unbuilt(error.verdict(), hints::message(&error.into()))), None)
            }
            Grade::Stressed(program, _) | Grade::Tested(program, _) => (built, program.note()),
        }) else {
            continue;
        };
        let solution = SolutionReport::new(student, source, grade, usage, note);
        if let Some(folder) = folder {
            save::page(settings, &solution.page(picture.as_deref()), &folder)?;
        }
        solutions.push(solution);
    }
    for Unusable { student, path, reason } in &settings.sources.unusable {
        let grade = unbuilt(Verdict::CompileError, reason.clone());
        let solution = SolutionReport::new(Some(student), path, grade, None, None);
        if let Some(folder) = cleared_folder(Some(student), path)? {
            save::page(settings, &solution.page(None), &folder)?;
        }
        solutions.push(solution);
    }
    Ok(solutions)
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
