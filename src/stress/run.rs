//! The search for a counterexample: the problem's core, whatever the budget, and then rounds of every
//! profile until the time is up.

use std::time::{Duration, Instant};

use super::{
    batch_sizer::{BatchSizer, FIRST_CAPACITY},
    borderline,
    diagnosis::{Counterexample, diagnose},
    overload,
    runner::{CaseTrial, Runner, filled_up},
    shrink::shrink,
};
use crate::hint::{Hint, Setting, hint};
use crate::judge::{Error, Judge, Reference, RunLimits, Verdict};
use crate::problem::Span;
use crate::testset::{CaseBatch, Core, Cursor, Exhaustive, Oracle, Profile, Series, Solved};
use crate::units::counted;

/// The pairs tried first after the core: on square boards, all of 4x4 to 8x8.
const FIRST_PAIRS: u64 = 9000;
/// All the pairs that any budget is likely to reach.
const MOST_PAIRS: u64 = 200_000_000;
/// The most runs that one series gets in a round.
const RUNS_PER_TURN: usize = 8;
/// What a steady search pays of its budget for a file, and how many times that for a single dear case.
const FILE_PRICE: Duration = Duration::from_millis(25);
const DEAREST_FILE: u64 = 8;

/// What is the same for every solution.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub(crate) seed: u64,
    pub(crate) budget: Duration,
    /// The user's number of cases for each run.
    pub(crate) cases_per_run: Option<u64>,
    /// Whether the budget is counted in work and not by the clock, so that all get the same files.
    pub(crate) is_steady: bool,
}

impl Plan {
    /// The problem's core, in files of the user's number of cases if there is one.
    pub(crate) fn core(&self, oracle: &Oracle<'_>) -> Result<Core, Error> {
        let mut oracle = oracle.clone();
        if let Some(most) = self.cases_per_run {
            let least = oracle.limits.fewest_cases().min(most);
            oracle.limits.problem.limits.cases = Some(Span::new(least as i64, most as i64));
        }
        Ok(Core::of(&oracle)?)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Stage {
    Compiling,
    /// With the number of cases tried so far.
    Searching(u64),
    Shrinking,
    Timing,
}

pub(crate) struct StressRun<'a> {
    pub(crate) judge: &'a Judge<'a>,
    pub(crate) oracle: &'a Oracle<'a>,
    pub(crate) reference: Option<&'a Reference>,
    pub(crate) plan: Plan,
    pub(crate) core: &'a Core,
    /// More cases that every solution gets, whatever the budget.
    pub(crate) required: &'a [Solved],
    pub(crate) on_progress: &'a dyn Fn(Stage),
}

/// What the solution was tried on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tried {
    pub(crate) cases: u64,
    pub(crate) runs: u64,
    /// How many of the cases were the core.
    pub(crate) core_cases: u64,
    /// How many of them came from the list of all pairs, and the size up to which that is done.
    pub(crate) in_order: u64,
    pub(crate) complete_size: Option<i64>,
    pub(crate) largest_size: i64,
    /// Whether a run that passed took nearly all of its time.
    pub(crate) is_borderline: bool,
    /// Runs that exceeded a limit only because we made them too large.
    overloads: u64,
    /// Runs that exceeded a limit once, and not again.
    unrepeated: u64,
}

pub(crate) struct Outcome {
    pub(crate) tried: Tried,
    pub(crate) time: Duration,
    pub(crate) limits: RunLimits,
    /// What happened on the way to an AC.
    pub(crate) warnings: Vec<Hint>,
    pub(crate) counterexample: Option<Counterexample>,
}

impl Outcome {
    pub(crate) fn verdict(&self) -> Verdict {
        let failure = self.counterexample.as_ref();
        failure.map_or(Verdict::Accepted, |failure| failure.shrunk.trial.verdict)
    }

    /// Counts in the search of an earlier group, which passed.
    pub(super) fn include(&mut self, earlier: Self) {
        let tried = &mut self.tried;
        tried.cases += earlier.tried.cases;
        tried.core_cases += earlier.tried.core_cases;
        tried.runs += earlier.tried.runs;
        tried.largest_size = tried.largest_size.max(earlier.tried.largest_size);
        tried.is_borderline |= earlier.tried.is_borderline;
        // To have tried every case of one group says nothing of another.
        tried.complete_size = None;
        self.time += earlier.time;
        self.warnings.extend(earlier.warnings);
    }
}

struct Search<'a> {
    stress: &'a StressRun<'a>,
    runner: Runner<'a>,
    sizer: BatchSizer,
    tried: Tried,
    /// When the core was done, and the budget began.
    started: Instant,
    /// The price of the files since then.
    paid: Duration,
    failure: Option<CaseTrial>,
}

impl StressRun<'_> {
    pub(crate) fn run(&self) -> Result<Outcome, Error> {
        let started = Instant::now();
        let search = self.search()?;
        let tried = Tried { runs: search.runner.runs.get(), ..search.tried };
        let (warnings, counterexample) = match &search.failure {
            Some(failure) => (Vec::new(), Some(search.explain(failure)?)),
            None => (search.warnings(), None),
        };
        Ok(Outcome {
            tried,
            time: started.elapsed(),
            limits: self.judge.limits,
            warnings,
            counterexample,
        })
    }

    /// The verdict alone, with nothing shrunk or explained.
    pub(super) fn verdict(&self) -> Result<Verdict, Error> {
        Ok(self.search()?.failure.map_or(Verdict::Accepted, |failure| failure.trial.verdict))
    }

    fn search(&self) -> Result<Search<'_>, Error> {
        let Self { judge, oracle, plan, .. } = self;
        let mut search = Search {
            stress: self,
            runner: Runner::new(judge, oracle, self.reference)?,
            sizer: BatchSizer::new(
                plan.cases_per_run,
                plan.is_steady,
                &oracle.limits,
                judge.limits.time,
            ),
            tried: Tried::default(),
            started: Instant::now(),
            paid: Duration::ZERO,
            failure: None,
        };
        search.try_core()?;
        search.spend_budget()?;
        Ok(search)
    }
}

impl Search<'_> {
    /// Each file is one run. Where nothing says how large a file may be, it is cut to suit the solution.
    fn try_core(&mut self) -> Result<(), Error> {
        let StressRun { oracle, core, required, .. } = *self.stress;
        for cases in core.sample.iter().chain(core.files.iter().map(|file| &file.cases)) {
            if !self.sizer.is_size_given {
                self.try_all(Series::solved(oracle, cases))?;
            } else if self.failure.is_none() {
                self.try_batch(&CaseBatch::of(cases.clone(), &oracle.limits))?;
            }
        }
        self.tried.core_cases = self.tried.cases;
        self.try_all(Series::solved(oracle, required))
    }

    fn spend_budget(&mut self) -> Result<(), Error> {
        (self.started, self.paid) = (Instant::now(), Duration::ZERO);
        let oracle = self.stress.oracle;
        let limits = &oracle.limits;
        let mut pairs = Cursor::new(match Exhaustive::smallest(limits, MOST_PAIRS) {
            Some(all) => Series::exhaustive(oracle, all),
            None => Series::solved(oracle, &[]),
        });
        let mut cursors = vec![Cursor::new(Series::tricky(oracle))];
        let small = oracle.up_to(limits.min() + if limits.follows_formula() { 40 } else { 8 });
        for profile in Profile::drawn_for(&limits.problem) {
            let wants_small = profile == Profile::Random || profile.needs_grid();
            for within in wants_small.then_some(&small).into_iter().chain([oracle]) {
                let seed =
                    self.stress.plan.seed.wrapping_mul(32).wrapping_add(cursors.len() as u64);
                cursors.push(Cursor::new(Series::tentative(within, profile, seed)));
            }
        }

        // A slow solution must not spend the whole budget on small boards.
        while pairs.position < FIRST_PAIRS && self.goes_on(&pairs, 0.2) {
            self.try_pairs(&mut pairs, 1)?;
        }
        // By the clock, cheap cases get several runs in a round, and dear ones a single run.
        let most_runs = if self.stress.plan.is_steady { 1 } else { RUNS_PER_TURN };
        loop {
            let runs = self.runner.runs.get();
            for cursor in &mut cursors {
                self.take_turn(cursor, most_runs)?;
            }
            self.try_pairs(&mut pairs, most_runs)?;
            // Once every possible case has passed, there is little left to learn.
            if self.runner.runs.get() == runs || self.tried.complete_size == Some(limits.max()) {
                return Ok(());
            }
        }
    }

    fn try_all(&mut self, series: Series<'_>) -> Result<(), Error> {
        let mut cursor = Cursor::new(series);
        while !cursor.is_done() && self.failure.is_none() {
            self.try_next(&mut cursor)?;
        }
        Ok(())
    }

    /// Whether a series may have another run, within this share of the budget.
    fn goes_on(&self, cursor: &Cursor<'_>, share: f64) -> bool {
        let Plan { budget, is_steady, .. } = self.stress.plan;
        let spent = if is_steady { self.paid } else { self.started.elapsed() };
        self.failure.is_none() && !cursor.is_done() && spent < budget.mul_f64(share)
    }

    fn take_turn(&mut self, cursor: &mut Cursor<'_>, most_runs: usize) -> Result<(), Error> {
        for _ in 0..most_runs {
            if !self.goes_on(cursor, 1.0) || self.try_next(cursor)? {
                break;
            }
        }
        Ok(())
    }

    /// A turn for the list of all pairs.
    fn try_pairs(&mut self, pairs: &mut Cursor<'_>, most_runs: usize) -> Result<(), Error> {
        let (limits, before) = (self.runner.limits(), self.tried.cases);
        self.take_turn(pairs, most_runs)?;
        self.tried.in_order += self.tried.cases - before;
        if self.failure.is_none() && self.tried.in_order > 0 && Exhaustive::is_complete(limits) {
            self.tried.complete_size = Exhaustive::complete_size(limits, pairs.position);
        }
        Ok(())
    }

    /// One run. Returns whether it was as dear as a run may be.
    fn try_next(&mut self, cursor: &mut Cursor<'_>) -> Result<bool, Error> {
        let position = cursor.position;
        let batch = cursor.take(self.sizer.most_cases, self.sizer.capacity)?;
        if self.stress.plan.is_steady {
            self.paid += FILE_PRICE * (batch.cost / FIRST_CAPACITY).clamp(1, DEAREST_FILE) as u32;
            self.try_in_parts(&batch)?;
        } else if !self.try_batch(&batch)? {
            cursor.position = position;
            return Ok(true);
        }
        Ok(batch.is_full)
    }

    /// Tries every case of a batch, in halves if it is too large.
    fn try_in_parts(&mut self, batch: &CaseBatch) -> Result<(), Error> {
        if self.failure.is_none() && !self.try_batch(batch)? {
            self.try_halves(batch)?;
        }
        Ok(())
    }

    fn try_halves(&mut self, batch: &CaseBatch) -> Result<(), Error> {
        for half in batch.cases.chunks(batch.cases.len().div_ceil(2)) {
            self.try_in_parts(&CaseBatch::of(half.to_vec(), self.runner.limits()))?;
        }
        Ok(())
    }

    /// Returns false if the batch was too large for the solution, and has to be tried in smaller ones.
    fn try_batch(&mut self, batch: &CaseBatch) -> Result<bool, Error> {
        if batch.cases.is_empty() {
            return Ok(true);
        }
        let (judge, limits) = (self.stress.judge, self.runner.limits());
        let cases = filled_up(&batch.cases, self.stress.core, limits);
        if !limits.has_room_for(1, Solved::area_of(&cases)) {
            // A single case that leaves no room for the others is in no legal file.
            if batch.cases.len() > 1 {
                self.try_halves(batch)?;
            }
            return Ok(true);
        }
        let mut tried = self.runner.try_cases(&cases, judge.limits)?;
        if tried.trial.verdict.is_about_size() {
            if self.sizer.is_size_given || batch.cases.len() == 1 {
                tried = self.runner.try_cases(&cases, judge.limits)?;
                self.tried.unrepeated += u64::from(tried.trial.is_accepted());
            } else {
                tried = overload::examine(&self.runner, &tried)?;
                if tried.trial.is_accepted() {
                    self.tried.overloads += 1;
                    self.sizer.overloaded(batch);
                    return Ok(false);
                }
            }
        }

        self.tried.cases += batch.cases.len() as u64;
        if tried.trial.is_accepted() {
            let sizes =
                cases.iter().flat_map(|solved| limits.sizes(&solved.instance.leading_case()));
            self.tried.largest_size = sizes.fold(self.tried.largest_size, i64::max);
            self.tried.is_borderline |= borderline::is_near_limit(judge, tried.trial.run.cpu_time);
            // A run must suit the reference too.
            let time = tried.expected.map(|expected| expected.time).unwrap_or_default();
            self.sizer.passed(batch, tried.trial.run.own_time().max(time));
        } else {
            self.runner.confirm(&tried)?;
            self.failure = Some(tried);
        }
        (self.stress.on_progress)(Stage::Searching(self.tried.cases));
        Ok(true)
    }

    fn explain(&self, failure: &CaseTrial) -> Result<Counterexample, Error> {
        let on_progress = self.stress.on_progress;
        on_progress(Stage::Shrinking);
        let shrunk = shrink(&self.runner, &self.sizer, failure)?;
        let has_passed_nothing =
            self.tried.cases == failure.cases.len() as u64 || self.sizer.start_up().is_none();
        diagnose(&self.runner, failure, shrunk, has_passed_nothing, || {
            on_progress(Stage::Compiling)
        })
    }

    fn warnings(&self) -> Vec<Hint> {
        let Tried { overloads, unrepeated, is_borderline, .. } = self.tried;
        let mut warnings = Vec::new();
        warnings.extend(is_borderline.then(|| hint![borderline::PASSED]));
        if overloads > 0 {
            let runs = counted(overloads, "run");
            let what = format!("{runs} of many cases exceeded a limit, but no case did alone; ");
            warnings.push(hint![what, Setting::CasesPerRun, " N makes that count"]);
        }
        if unrepeated > 0 {
            let runs = counted(unrepeated, "run");
            warnings.push(hint![runs, " exceeded a limit once, but not when run again"]);
        }
        warnings
    }
}
