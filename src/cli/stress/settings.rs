//! The settings of `knight stress`, and the tests that they ask for.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, bail, ensure};

use super::{StressArgs, save, solutions};
use crate::board::Question;
use crate::cli::{
    InputPath, OutputPath, console, extra_tests,
    flags::{check_sample, name_problem, problem_to_write},
    hints, reference, set, streams,
};
use crate::engine::Engine;
use crate::judge::{
    self, BuildPolicy, ChosenLimits, Driver, FileTest, NamedFiles, Reference, Roster, Submission,
};
use crate::os::{
    files::{folder_of, real_file, real_folder},
    shown,
};
use crate::pipeline::{Buffer, Pipeline, ReadOptions};
use crate::problem::{Framing, Group, Overrides, Problem};
use crate::report::stress::{Context, TestReport};
use crate::stress::{Exam, Extra, GeneratedTests, GroupOfTests, Tests};
use crate::testset::{Limits, Listing, Oracle, Plan, TestFiles, find_tests};

/// The time budget for one solution, and for a class.
const BUDGET: Duration = Duration::from_secs(10);
const CLASS_BUDGET: Duration = Duration::from_millis(1500);
/// How many extra tests a class gets for each second of the time budget.
const FILES_PER_SECOND: f64 = 40.0;

pub(super) struct StressSettings<'a> {
    pub(super) args: &'a StressArgs,
    /// The students or sources to grade. It is empty for a command.
    pub(super) roster: Roster,
    pub(super) policy: BuildPolicy,
    pub(super) reference: Option<Submission>,
    pub(super) tests: Option<Listing<TestFiles>>,
    /// The groups on which a class is scored.
    pub(super) groups: Vec<Group>,
    /// The overrides with the whole problem, before `--group` narrowed it.
    whole: Overrides,
    pub(super) reader: ReadOptions,
    pub(super) pipeline: Pipeline,
    pub(super) chosen_limits: ChosenLimits,
    pub(super) files: NamedFiles,
}

impl<'a> StressSettings<'a> {
    pub(super) fn new(args: &'a StressArgs) -> Result<Self> {
        let (mut reader, solver) = args.problem.resolve(Engine::Auto)?;
        check_sample(&reader.overrides)?;

        if args.reference.is_some() {
            reader.overrides.keep_variants();
        }
        let whole = reader.overrides.clone();

        let mut groups = Vec::new();
        if args.group.name().is_some() {
            let problem = problem_to_write(&reader.overrides)?;
            groups.extend(args.group.find(&problem)?.cloned());
            reader.overrides.problem = Some(args.group.narrow(&problem)?);
        } else if let (Some(problem), None) = (&reader.overrides.problem, args.side.span()) {
            groups.clone_from(&problem.groups);
        }
        if !args.is_class() {
            groups.clear();
        }
        if args.tests.is_none() {
            name_problem(&mut reader.overrides);
        }
        let stated =
            whole.problem.as_ref().map(|problem| problem.files.clone()).unwrap_or_default();
        let references = Vec::from_iter(
            args.reference.iter().chain(stated.reference.iter().map(|file| &file.path)).cloned(),
        );
        let mut own_paths = Vec::from_iter(args.tests.iter().chain(&references).cloned());
        own_paths.extend(stated.extra_tests.iter().map(|folder| folder.path.clone()));
        if let Some(saved) = &args.save {
            own_paths.extend(save::own_folders(saved, &args.sources)?);
        }
        let problem = reader.overrides.problem.as_ref().map(|named| reader.overrides.assume(named));
        let driver = problem.and_then(|problem| Driver::of(&problem, args.side.span()));
        // Only a whole program opens files.
        let driver = if args.files.is_none() { driver } else { None };
        let roster = Roster::find(&args.sources, &own_paths)?;
        let tests = args.tests.as_deref().map(find_tests).transpose()?;
        let trust = args.trust.trust(args.reference.as_slice(), Vec::new(), false)?;
        let policy = BuildPolicy { trust, driver };
        let reference = match &args.reference {
            Some(path) => Some(Submission::loose(path, &HashSet::new(), &policy)),
            None => reference::source(whole.problem.as_ref(), &args.trust)?,
        };
        let secrets = files_of(tests.as_ref()).chain(&references).cloned().collect();
        let mut sources = Vec::from_iter(roster.sources().cloned());
        if args.runs_stated_solutions() {
            solutions::check_usage(args, &stated.solutions)?;
            sources.extend(stated.solutions.iter().map(|solution| solution.source.path.clone()));
        }
        let trust = args.trust.trust(&sources, secrets, args.is_class())?;
        let pipeline = args.pool.pipeline(solver);
        pipeline.prepare_for_files()?;
        Ok(Self {
            args,
            roster,
            policy: BuildPolicy { trust, ..policy },
            reference,
            tests,
            groups,
            whole,
            pipeline,
            chosen_limits: ChosenLimits { time: args.time_limit, memory_bytes: args.memory_limit },
            files: args.files.clone().unwrap_or_default(),
            reader,
        })
    }

    /// Refuses an output that would replace a file that this command reads, or be among a student's
    /// files.
    pub(super) fn refuse_overlap<'s>(
        &'s self,
        solutions: impl IntoIterator<Item = &'s Submission>,
        outputs: &[OutputPath],
    ) -> Result<()> {
        let sources = solutions.into_iter().chain(&self.reference).flat_map(Submission::paths);
        let files = sources.chain(self.roster.places()).chain(files_of(self.tests.as_ref()));
        let mut inputs = Vec::from_iter(files.cloned().map(InputPath::File));
        inputs.extend(self.args.problem.files_with(&self.whole));
        streams::refuse_overlap(&inputs, outputs)?;

        let places: HashMap<_, _> =
            self.roster.places().map(|place| (real_folder(place), place)).collect();
        for output in outputs {
            let real = real_file(output.path().unwrap_or(Path::new("")));
            if let Some(place) = real.ancestors().find_map(|folder| places.get(folder)) {
                bail!(
                    "{output}: this would be written in {}, which belongs to a student; choose another place",
                    shown(place)
                );
            }
        }
        Ok(())
    }

    /// The canonical paths of the folders that hold a test or an answer of `--tests`.
    pub(super) fn test_folders(&self) -> HashSet<PathBuf> {
        let folders: HashSet<_> =
            files_of(self.tests.as_ref()).map(|file| folder_of(file)).collect();
        folders.into_iter().chain(self.args.tests.as_deref()).map(real_folder).collect()
    }

    pub(super) fn context(&self) -> Context<'_> {
        Context {
            spelling: hints::flag,
            files: &self.files,
            solver: self.pipeline.solver(),
            is_confined: self.args.command.is_empty() && self.args.trust.confines(),
        }
    }

    /// The limits within which cases are generated.
    fn case_limits(&self) -> Result<Limits> {
        let limits = self.args.side.limits(problem_to_write(&self.reader.overrides)?)?;
        ensure!(
            limits.problem.input.framing != Framing::One
                || self.args.cases.is_none_or(|cases| cases == 1),
            "a file of `{}` holds exactly one case; drop --cases",
            limits.problem.name
        );
        Ok(limits)
    }

    /// The limits of each group or, if there are no groups, of the whole problem.
    fn limits_by_group(&self) -> Result<Vec<Limits>> {
        let whole = self.case_limits()?;
        if self.groups.is_empty() {
            return Ok(vec![whole]);
        }
        let problems = self.groups.iter().map(|group| whole.problem.of_group(group));
        problems.map(|problem| self.args.side.limits(problem)).collect()
    }

    pub(super) fn build_reference(&self) -> Result<Option<Reference>> {
        let Some(source) = &self.reference else { return Ok(None) };
        let problem = &problem_to_write(&self.reader.overrides)?;
        ensure!(
            problem.question != Question::Route,
            "`{}` asks for a route, and a right one may differ from the reference's\n\
             help: drop --reference, or the problem's `answer`",
            problem.name
        );
        // The problem file's reference uses the standard streams in every command.
        let files =
            if self.args.reference.is_some() { self.files.clone() } else { NamedFiles::default() };
        Ok(Some(Reference::build(source, Some(problem), self.chosen_limits, files)?))
    }

    /// Makes the exam. For generated tests it prints the seed, so that they can be repeated.
    pub(super) fn exam<'e>(
        &'e self,
        loaded: &'e LoadedTests<'e>,
        reference: Option<&'e Reference>,
    ) -> Result<Exam<'e>> {
        let Self { args, pipeline, files, .. } = self;
        let tests = if self.tests.is_some() {
            Tests::Existing {
                tests: &loaded.usable,
                groups: tests_by_group(self, loaded)?,
                has_bad_tests: !loaded.bad.is_empty(),
                runs_every_test: !args.is_class() || args.json && !args.runs_stated_solutions(),
            }
        } else {
            let groups = Vec::from_iter(
                self.limits_by_group()?.into_iter().map(|limits| Oracle { limits, pipeline }),
            );
            let own_tests = extra_tests::load(&self.whole, args.side.span(), pipeline, reference)?;
            let seed = args.seed.resolve();
            console::remark(format_args!("seed {seed}"));
            let extra = if args.is_class() {
                let files = args.budget.unwrap_or(CLASS_BUDGET).as_secs_f64() * FILES_PER_SECOND;
                Extra::Files((files / groups.len() as f64).ceil() as usize)
            } else {
                Extra::Time(args.budget.unwrap_or(BUDGET))
            };
            Tests::Generated(GeneratedTests::new(
                Plan::for_groups(groups, args.cases, own_tests)?,
                seed,
                extra,
                &self.reader,
            ))
        };
        Ok(Exam { tests, reference, limits: self.chosen_limits, files, pipeline })
    }
}

/// Every test and every answer of `--tests`.
fn files_of(tests: Option<&Listing<TestFiles>>) -> impl Iterator<Item = &PathBuf> {
    let tests = tests.into_iter().flat_map(|listing| &listing.found);
    tests.flat_map(|test| test.answer.iter().chain([&test.input]))
}

#[derive(Default)]
pub(super) struct LoadedTests<'a> {
    pub(super) usable: Vec<FileTest<'a>>,
    /// The tests that cannot be used. An error has been printed for each.
    pub(super) bad: Vec<TestReport>,
    pub(super) skipped: Vec<String>,
}

struct Opened<'a>(Result<FileTest<'a>, judge::JudgeError>);

impl Buffer for Opened<'_> {}

/// Loads the tests of `--tests`. Without that flag, the result is empty.
pub(super) fn load_tests<'a>(
    settings: &'a StressSettings<'_>,
    reference: Option<&Reference>,
) -> Result<LoadedTests<'a>> {
    let Some(listing) = &settings.tests else { return Ok(LoadedTests::default()) };
    let skipped = listing.skipped.iter().map(|path| set::skip(path, "it is not a test")).collect();
    let mut tests = LoadedTests { usable: Vec::new(), bad: Vec::new(), skipped };
    let has_group = settings.args.group.name().is_some();
    let (reader, pipeline, mut opened) = (&settings.reader, &settings.pipeline, Vec::new());
    pipeline.for_each_file(
        &listing.found,
        |files| Opened(FileTest::new(files.clone(), reader, pipeline, reference)),
        |_, Opened(test)| match test {
            Err(error) if !error.is_of_test() => Err(error),
            test => {
                opened.push(test);
                Ok(())
            }
        },
    )?;
    for (files, test) in listing.found.iter().zip(opened) {
        let input = &files.input;
        match test {
            Ok(test) if has_group && !is_legal(settings, &test, test.problem.clone())? => {
                tests.skipped.push(set::skip(input, "it is beyond the group's limits"));
            }
            Ok(test) => {
                if test.is_copied() {
                    console::note(
                        shown(input),
                        "scanf could not read this file, so the solution gets a plain copy",
                    );
                }
                tests.usable.push(test);
            }
            Err(error) => {
                let error = error.into();
                console::error(&error);
                tests.bad.push(TestReport::unjudged(input, hints::message(&error)));
            }
        }
    }
    ensure!(
        !(tests.usable.is_empty() && tests.bad.is_empty()),
        "no test is within the group's limits\nhelp: name another group, or drop --group"
    );
    Ok(tests)
}

/// For each group, or else for the whole problem, the usable tests within its limits.
fn tests_by_group(
    settings: &StressSettings<'_>,
    tests: &LoadedTests<'_>,
) -> Result<Vec<GroupOfTests>> {
    let named = settings.reader.overrides.problem.as_ref();
    if settings.groups.is_empty() {
        let tests = Vec::from_iter(0..tests.usable.len());
        return Ok(vec![GroupOfTests { problem: named.cloned(), tests }]);
    }
    let mut groups = Vec::new();
    for group in &settings.groups {
        let mut members = Vec::new();
        for (index, test) in tests.usable.iter().enumerate() {
            if is_legal(settings, test, test.problem.of_group(group))? {
                members.push(index);
            }
        }
        ensure!(
            !(members.is_empty() && tests.bad.is_empty()),
            "no test is within the limits of the group `{}`, so nobody could earn its points\n\
             help: add one, or name another group with --group",
            group.name
        );
        let problem = named.map(|problem| problem.of_group(group));
        groups.push(GroupOfTests { problem, tests: members });
    }
    Ok(groups)
}

/// True if a test is within this problem's limits.
fn is_legal(settings: &StressSettings<'_>, test: &FileTest<'_>, problem: Problem) -> Result<bool> {
    let file = InputPath::File(test.files.input.clone());
    set::keeps_limits(&file, &Limits::stated(problem, None)?, &settings.reader, &settings.pipeline)
}
