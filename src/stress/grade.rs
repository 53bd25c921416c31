//! Grading a program on an exam. Every command that grades uses this code.
//!
//! Threads take the exam's tests in order. A group stops at its first failure, but all earlier
//! tests are run to their end. So the same failure is reported for any number of threads.

use std::{
    collections::BTreeMap,
    sync::Mutex,
    time::{Duration, Instant},
};

use super::{
    diagnosis::{self, Diagnosis},
    exam::{Exam, ExamEntry, Extra, TestOrigin, Tests},
    runner::{CaseTrial, Runner},
    shrink::shrink,
};
use crate::board::Instance;
use crate::hint::{Hint, hint};
use crate::judge::{
    BuildOptions, FileTest, Judge, JudgeError, PrecompiledHeader, Program, RunLimits, Submission,
    Trial, Verdict,
};
use crate::os::lock;
use crate::pipeline::Buffer;
use crate::testset::{Plan, Recipe};
use crate::units::counted;

/// An AC on fewer cases than this gets a warning.
const FEW_CASES: u64 = 100;

pub(crate) struct Grade<'a> {
    /// One for each group.
    pub(crate) verdicts: Vec<Verdict>,
    /// The existing tests that were run.
    pub(crate) tests: Vec<TestOutcome<'a>>,
    pub(crate) tried: Tried,
    pub(crate) time: Duration,
    /// The limits of the group that failed first or, if none failed, of the last group.
    pub(crate) limits: RunLimits,
    /// Reasons not to rely on an AC.
    pub(crate) warnings: Vec<Hint>,
    /// The first failure in the order of the exam.
    pub(crate) failure: Option<Failure<'a>>,
    /// The name and the verdict of the first test that failed. Unlike `failure`, this is set for
    /// every [`Aim`].
    pub(crate) failed_test: Option<(String, Verdict)>,
}

/// The purpose of grading a program.
#[derive(Clone, Copy)]
pub(crate) enum Aim {
    /// Shrink and explain the first failure.
    Explain,
    /// Find only the verdicts and the times. The time limit is multiplied by `time_factor`.
    Measure { time_factor: u32 },
}

#[derive(Clone)]
pub(crate) struct TestOutcome<'a> {
    pub(crate) test: &'a FileTest<'a>,
    pub(crate) trial: Trial,
}

/// Totals over the tests that the program was run on.
#[derive(Debug, Default)]
pub(crate) struct Tried {
    pub(crate) cases: u64,
    pub(crate) runs: u64,
    pub(crate) required_cases: u64,
    /// How many cases came from the exhaustive list, and the size up to which every case has
    /// passed.
    pub(crate) listed_cases: u64,
    pub(crate) complete_size: Option<i64>,
    pub(crate) largest_size: i64,
    /// The processor time of the slowest test, however it ended.
    pub(crate) slowest: Duration,
    /// True if a run that passed used nearly all of the time limit.
    pub(crate) is_borderline: bool,
    /// The processor time of the slowest test, and the greatest memory. `None` if a test did not run to its end.
    pub(crate) usage: Option<(Duration, Option<u64>)>,
}

pub(crate) struct Failure<'a> {
    pub(crate) group: usize,
    pub(crate) evidence: Evidence<'a>,
    pub(crate) diagnosis: Diagnosis,
}

pub(crate) enum Evidence<'a> {
    /// The smallest generated cases on which the program fails in the same way.
    Shrunk(CaseTrial),
    Test(TestOutcome<'a>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Stage {
    Compiling,
    /// `share` is the fraction of the work that is done, and `cases` counts the cases tried so far.
    Testing {
        share: f64,
        cases: u64,
    },
    Shrinking,
    Graded,
}

/// Receives the progress of grading.
pub(crate) trait Watcher: Sync {
    fn at(&self, stage: Stage);
    /// Called for the existing tests, in their order.
    fn judged(&self, _: &TestOutcome<'_>) {}
}

pub(crate) struct Unwatched;

impl Watcher for Unwatched {
    fn at(&self, _: Stage) {}
}

impl Grade<'_> {
    pub(crate) fn verdict(&self) -> Verdict {
        match (&self.failure, &self.failed_test) {
            (Some(failure), _) => failure.trial().verdict,
            (None, Some((_, verdict))) => *verdict,
            (None, None) => self.verdicts.iter().copied().max().unwrap_or(Verdict::Accepted),
        }
    }
}

impl Failure<'_> {
    pub(crate) fn trial(&self) -> &Trial {
        match &self.evidence {
            Evidence::Shrunk(CaseTrial { trial, .. })
            | Evidence::Test(TestOutcome { trial, .. }) => trial,
        }
    }

    /// The case with the first wrong answer, or else the last of the shrunk ones.
    pub(crate) fn case(&self) -> Option<&Instance> {
        match (self.trial().findings.mistakes.first(), &self.evidence) {
            (Some(mistake), _) => Some(&mistake.instance),
            (None, Evidence::Shrunk(shrunk)) => shrunk.cases.last().map(|solved| &solved.instance),
            (None, Evidence::Test(_)) => None,
        }
    }
}

/// Grades a program, and runs up to `threads` of its tests at a time.
pub(crate) fn grade<'a>(
    program: &Program,
    exam: &Exam<'a>,
    aim: Aim,
    threads: usize,
    watcher: &dyn Watcher,
) -> Result<Grade<'a>, JudgeError> {
    let started = Instant::now();
    let state = GradingState {
        entries: exam.entries(),
        taken: 0,
        first_failures: vec![usize::MAX; exam.group_count()],
        extra_since: None,
        judged: BTreeMap::new(),
        cases: 0,
        next_to_show: 0,
        has_error: false,
    };
    let grading = Grading { program, exam, aim, watcher, state: Mutex::new(state) };
    let work = |&(): &()| Worked(grading.work());
    exam.pipeline.for_each_file(&vec![(); threads], work, |(), Worked(worked)| worked)?;
    let mut grade = grading.conclude()?;
    grade.time = started.elapsed();
    Ok(grade)
}

struct Worked(Result<(), JudgeError>);

impl Buffer for Worked {}

struct Grading<'e, 'a> {
    program: &'e Program,
    exam: &'e Exam<'a>,
    aim: Aim,
    watcher: &'e dyn Watcher,
    state: Mutex<GradingState<'e, 'a>>,
}

struct GradingState<'e, 'a> {
    entries: Box<dyn Iterator<Item = ExamEntry<'e, 'a>> + Send + 'e>,
    /// The position in the exam of the next test.
    taken: usize,
    /// For each group, the position of the earliest test that has failed so far.
    first_failures: Vec<usize>,
    /// When the first extra test began.
    extra_since: Option<Instant>,
    /// The results by position. The result is `None` for a test that was skipped or has no file.
    judged: BTreeMap<usize, Option<Result<Judged<'e, 'a>, JudgeError>>>,
    cases: u64,
    next_to_show: usize,
    has_error: bool,
}

struct Judged<'e, 'a> {
    entry: ExamEntry<'e, 'a>,
    trial: Trial,
    cases: u64,
    largest_size: i64,
    runs: u64,
    /// True if the file exceeded a limit, and was judged in parts.
    is_split: bool,
    /// The failing cases of a generated file, if judging it in halves has found them.
    failing: Option<CaseTrial>,
}

impl<'e, 'a> Grading<'e, 'a> {
    fn limits(&self, group: usize) -> RunLimits {
        let limits = self.exam.run_limits(self.program, group);
        match self.aim {
            Aim::Explain => limits,
            Aim::Measure { time_factor } => limits.with_time(limits.time * time_factor),
        }
    }

    /// The loop that each thread runs.
    fn work(&self) -> Result<(), JudgeError> {
        let mut judge = Judge::new(self.program, self.limits(0), self.exam.files.clone())?;
        while let Some((place, entry)) = self.take_test() {
            let groups = entry.groups.clone();
            judge.limits = self.limits(self.exam.group_of(&entry));
            let judged = self.judge(&judge, place, entry).transpose();
            self.record(place, &groups, judged);
        }
        Ok(())
    }

    /// Takes the next test whose result can still change the grade.
    fn take_test(&self) -> Option<(usize, ExamEntry<'e, 'a>)> {
        let mut state = lock(&self.state);
        loop {
            let is_settled = state.first_failures.iter().all(|&failed| failed < state.taken);
            if state.has_error || is_settled && !self.runs_every_test() {
                return None;
            }
            let (place, entry) = (state.taken, state.entries.next()?);
            if let Some(budget) = self.time_budget()
                && !entry.is_required
                && state.extra_since.get_or_insert_with(Instant::now).elapsed() >= budget
            {
                return None;
            }
            state.taken += 1;
            if self.matters(&state.first_failures, place, &entry) {
                return Some((place, entry));
            }
            state.judged.insert(place, None);
        }
    }

    fn matters(&self, first_failures: &[usize], place: usize, entry: &ExamEntry<'_, '_>) -> bool {
        self.runs_every_test()
            || entry.groups.is_empty()
            || entry.groups.iter().any(|&group| place <= first_failures[group])
    }

    fn runs_every_test(&self) -> bool {
        matches!(self.exam.tests, Tests::Existing { runs_every_test: true, .. })
    }

    fn time_budget(&self) -> Option<Duration> {
        match &self.exam.tests {
            Tests::Generated(generated) => match generated.extra {
                Extra::Time(budget) => Some(budget),
                Extra::Files(_) => None,
            },
            Tests::Existing { .. } => None,
        }
    }

    /// Runs one test. Returns `None` if the problem's limits allow no such test.
    fn judge(
        &self,
        judge: &Judge<'_>,
        place: usize,
        entry: ExamEntry<'e, 'a>,
    ) -> Result<Option<Judged<'e, 'a>>, JudgeError> {
        let reference = self.exam.reference;
        let made;
        let (test, plan) = match &entry.origin {
            TestOrigin::Folder(test) => (*test, None),
            TestOrigin::Plan(tests, plan, recipe) => {
                let Some(test) = tests.make(place, plan, recipe, reference)? else {
                    return Ok(None);
                };
                made = test;
                (&*made, Some((&plan.generator, recipe)))
            }
        };
        let splittable =
            plan.filter(|(generator, _)| test.cases > 1 && !generator.limits().limits_a_file());
        let mut trial = if splittable.is_some() {
            judge.try_once(test, judge.limits)?
        } else {
            judge.judge(test)?
        };
        let (mut runs, mut failing) = (1, None);
        let split = splittable.filter(|_| trial.exceeds_time_or_memory());
        if let Some((generator, recipe)) = split {
            let runner = Runner::new(judge, &generator.oracle, reference)?;
            let last = runner.judge_in_halves(&generator.cases(recipe)?)?;
            runs += runner.runs.get();
            trial = last.trial.clone();
            if !trial.is_accepted() {
                failing = Some(last);
            }
        }
        // Before we blame the solution, we check that the reference repeats its own output.
        if let (Some(reference), Some(expected)) = (reference, &test.expected)
            && !trial.is_accepted()
        {
            reference.confirm(test.reference_input(), expected)?;
        }
        let (cases, largest_size, is_split) = (test.cases, test.largest_size, split.is_some());
        Ok(Some(Judged { entry, trial, cases, largest_size, runs, is_split, failing }))
    }

    fn record(
        &self,
        place: usize,
        groups: &[usize],
        mut judged: Option<Result<Judged<'e, 'a>, JudgeError>>,
    ) {
        let state = &mut *lock(&self.state);
        if let Some(Ok(Judged { trial, cases, .. })) = &mut judged {
            state.cases += *cases;
            if !trial.is_accepted() {
                // Only the output of the first failure is shown, and an output can be very large.
                if state.first_failures.iter().any(|&failed| failed < place) {
                    trial.output = Vec::new();
                }
                for &group in groups {
                    state.first_failures[group] = place.min(state.first_failures[group]);
                }
            }
        }
        state.has_error |= matches!(judged, Some(Err(_)));
        state.judged.insert(place, judged);
        while let Some(next) = state.judged.get(&state.next_to_show) {
            if let Some(Ok(Judged {
                entry: ExamEntry { origin: TestOrigin::Folder(test), .. },
                trial,
                ..
            })) = next
            {
                self.watcher.judged(&TestOutcome { test, trial: trial.clone() });
            }
            state.next_to_show += 1;
        }

        let mut share = (state.judged.len() as f64 / self.exam.known_test_count() as f64).min(1.0);
        if let Some(budget) = self.time_budget() {
            let spent = state
                .extra_since
                .map_or(0.0, |since| since.elapsed().div_duration_f64(budget).min(1.0));
            share = (share + spent) / 2.0;
        }
        self.watcher.at(Stage::Testing { share, cases: state.cases });
    }

    fn conclude(&self) -> Result<Grade<'a>, JudgeError> {
        let state = &mut *lock(&self.state);
        let has_bad_tests = matches!(self.exam.tests, Tests::Existing { has_bad_tests: true, .. });
        let unfailed = if has_bad_tests { Verdict::Unjudged } else { Verdict::Accepted };
        let last_group = self.exam.group_count() - 1;
        let mut grade = Grade {
            verdicts: vec![unfailed; last_group + 1],
            tests: Vec::new(),
            tried: Tried { usage: Some((Duration::ZERO, None)), ..Tried::default() },
            time: Duration::ZERO,
            limits: self.limits(last_group),
            warnings: Vec::new(),
            failure: None,
            failed_test: None,
        };
        let (mut first_failed, mut quickest, mut splits) = (None, None::<Duration>, 0);
        for (place, judged) in std::mem::take(&mut state.judged) {
            let judged = match judged {
                Some(Ok(judged)) if self.matters(&state.first_failures, place, &judged.entry) => {
                    judged
                }
                // An error after the first failure does not count: one thread would never have
                // reached it.
                Some(Err(error))
                    if first_failed.is_none() || last_group > 0 || self.runs_every_test() =>
                {
                    return Err(error);
                }
                _ => continue,
            };
            self.count(&mut grade, &judged);
            for &group in
                judged.entry.groups.iter().filter(|&&group| state.first_failures[group] == place)
            {
                grade.verdicts[group] = judged.trial.verdict;
            }
            if !judged.trial.is_accepted() {
                first_failed.get_or_insert(judged);
            } else if first_failed.is_none() {
                splits += u64::from(judged.is_split);
                let time = judged.trial.run.own_time();
                quickest = Some(quickest.map_or(time, |quickest| quickest.min(time)));
            }
        }

        if let Some(failed) = first_failed {
            grade.limits = self.limits(self.exam.group_of(&failed.entry));
            grade.failed_test = Some((failed.entry.name(), failed.trial.verdict));
            if let Aim::Explain = self.aim {
                grade.failure = Some(self.explain(failed, quickest)?);
            }
        } else if splits > 0 {
            let what = format!(
                "{} of many cases exceeded a limit, but no case did alone; ",
                counted(splits, "run")
            );
            grade.warnings.push(hint![what, "with --cases N, that is a failure"]);
        } else if !grade.tests.is_empty() && grade.tried.cases < FEW_CASES {
            grade.warnings.insert(
                0,
                hint![format!("the tests hold only {}", counted(grade.tried.cases, "case"))],
            );
        }
        Ok(grade)
    }

    /// Adds one test to the grade's totals and warnings.
    fn count(&self, grade: &mut Grade<'a>, judged: &Judged<'_, 'a>) {
        let (Judged { entry, trial, cases, .. }, tried) = (judged, &mut grade.tried);
        tried.cases += cases;
        tried.runs += judged.runs;
        tried.required_cases += if entry.is_required { *cases } else { 0 };
        tried.largest_size = tried.largest_size.max(judged.largest_size);
        tried.slowest = tried.slowest.max(trial.run.cpu_time);
        let has_ended = matches!(trial.verdict, Verdict::Accepted | Verdict::WrongAnswer);
        tried.usage = match tried.usage {
            Some((time, bytes)) if has_ended => {
                Some((time.max(trial.run.cpu_time), bytes.max(trial.run.peak_bytes)))
            }
            _ => None,
        };
        match &entry.origin {
            TestOrigin::Folder(test) => {
                grade.tests.push(TestOutcome { test, trial: trial.clone() });
            }
            TestOrigin::Plan(tests, plan, recipe) => {
                // Covering every case of one group says nothing about the other groups.
                if let Some(numbers) = recipe.exhaustive_numbers()
                    && tests.plans.len() == 1
                    && trial.is_accepted()
                {
                    tried.listed_cases += cases;
                    tried.complete_size = plan.generator.complete_size(numbers.end);
                }
            }
        }
        let name = entry.name();
        if let Some(verdict) = trial.unrepeated {
            grade
                .warnings
                .push(hint![format!("{name} was {verdict} once, but not when run again")]);
        }
        let limits = self.limits(self.exam.group_of(entry));
        if trial.is_accepted()
            && !tried.is_borderline
            && diagnosis::is_near_limit(self.program, limits, trial.run.cpu_time)
        {
            tried.is_borderline = true;
            grade.warnings.push(hint![format!(
                "borderline: {name} took more than nine tenths of the time limit"
            )]);
        }
    }

    /// Shrinks and diagnoses a failure. `quickest` is the time of the fastest run that passed
    /// before the failure, which estimates the start-up time.
    fn explain(
        &self,
        failed: Judged<'_, 'a>,
        quickest: Option<Duration>,
    ) -> Result<Failure<'a>, JudgeError> {
        let Judged { entry, trial, failing, .. } = failed;
        let group = self.exam.group_of(&entry);
        let judge = &Judge::new(self.program, self.limits(group), self.exam.files.clone())?;
        let on_compile = || self.watcher.at(Stage::Compiling);
        let (evidence, diagnosis) = match entry.origin {
            TestOrigin::Folder(test) => {
                let diagnosis = Diagnosis::of_test(judge, test, &trial, on_compile)?;
                (Evidence::Test(TestOutcome { test, trial }), diagnosis)
            }
            TestOrigin::Plan(_, plan, recipe) => {
                self.watcher.at(Stage::Shrinking);
                let runner = &Runner::new(judge, &plan.generator.oracle, self.exam.reference)?;
                let first = match failing {
                    Some(failing) => failing,
                    None => with_cases(runner, plan, &recipe, trial)?,
                };
                let shrunk = shrink(runner, &plan.generator, quickest, &first)?;
                let diagnosis =
                    Diagnosis::of_cases(runner, &first, &shrunk, quickest.is_none(), on_compile)?;
                (Evidence::Shrunk(shrunk.best), diagnosis)
            }
        };
        Ok(Failure { group, evidence, diagnosis })
    }
}

/// Generates the cases of a failed test again, and joins them with its run. If they need more than
/// a quarter of the memory limit, and a part that fits fails in the same way, it returns that part.
fn with_cases(
    runner: &Runner<'_>,
    plan: &Plan<'_>,
    recipe: &Recipe,
    trial: Trial,
) -> Result<CaseTrial, JudgeError> {
    let first_wrong = trial.findings.mistakes.first().map_or(0, |mistake| mistake.number - 1);
    let most_bytes = runner.oracle.pipeline.solver().max_memory() / 4;
    let (mut cases, is_whole) =
        plan.generator.some_cases(recipe, first_wrong as usize, most_bytes)?;
    if !is_whole {
        if cases.len() as u64 >= runner.limits().fewest_cases() {
            let part = runner.try_cases(&cases, runner.judge.limits)?;
            if part.trial.verdict == trial.verdict {
                return Ok(part);
            }
        }
        drop(cases);
        cases = plan.generator.cases(recipe)?;
    }
    let expected = runner.test(&cases)?.expected;
    Ok(CaseTrial { cases, trial, expected })
}

/// A solution's program and its grade, or why it could not be built or started.
pub(crate) struct Graded<'a>(pub(crate) Result<(Program, Grade<'a>), JudgeError>);

impl Buffer for Graded<'_> {}

/// Builds and grades each source, and returns the grades in the same order. `watch` gives the
/// watcher for the source at an index.
pub(crate) fn grade_class<'a, W: Watcher>(
    sources: &[Submission],
    exam: &Exam<'a>,
    aim: Aim,
    is_checked: bool,
    watch: impl Fn(usize) -> W + Sync,
) -> Result<Vec<Graded<'a>>, JudgeError> {
    let header = if is_checked { None } else { PrecompiledHeader::for_sources(sources) };
    let threads = if sources.len() == 1 { exam.pipeline.thread_count() } else { 1 };
    let grade_one = |&(index, source): &(usize, &Submission)| {
        let watcher = &watch(index);
        watcher.at(Stage::Compiling);
        let options = BuildOptions {
            is_checked,
            memory_bytes: exam.memory_bytes(source.path()),
            header: header.as_ref(),
        };
        let graded = Program::build(source, options).and_then(|program| {
            let grade = grade(&program, exam, aim, threads, watcher)?;
            Ok((program, grade))
        });
        watcher.at(Stage::Graded);
        Graded(graded)
    };
    let mut grades = Vec::new();
    exam.pipeline.for_each_file(
        &Vec::from_iter(sources.iter().enumerate()),
        grade_one,
        |_, graded| match graded {
            Graded(Err(error)) if !error.is_of_solution() => Err(error),
            graded => {
                grades.push(graded);
                Ok(())
            }
        },
    )?;
    Ok(grades)
}
