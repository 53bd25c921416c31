//! The search for a counterexample: the smallest cases first, then the tricky ones, then rounds of
//! every profile until the time is up.

use std::time::{Duration, Instant};

use super::{
    batch_sizer::{BatchSizer, Cursor},
    shrink::Shrinker,
};
use crate::judge::{Error, Judge, Trial, Verdict};
use crate::testset::{self, Exhaustive, Oracle, Profile, Series, Solved};

/// The pairs tried before the tricky cases: for `square`, all of 4x4 to 8x8.
const FIRST_PAIRS: u64 = 9000;
/// All the pairs that any budget is likely to reach.
const MOST_PAIRS: u64 = 200_000_000;
/// The most runs that one series gets in a round.
const RUNS_PER_TURN: usize = 8;
const DRAWN: [Profile; 6] = [
    Profile::Far,
    Profile::Random,
    Profile::Corners,
    Profile::Near,
    Profile::Narrow,
    Profile::Alternating,
];

pub(crate) struct StressRun<'a> {
    pub(crate) judge: &'a Judge<'a>,
    pub(crate) oracle: &'a Oracle<'a>,
    pub(crate) seed: u64,
    pub(crate) budget: Duration,
    /// The user's number of cases for each run.
    pub(crate) cases_per_run: Option<u64>,
    /// Told what is going on, after each run.
    pub(crate) on_progress: &'a dyn Fn(&Tried, &'static str),
}

/// What the solution was tried on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tried {
    pub(crate) cases: u64,
    pub(crate) runs: u64,
    /// How many of them came from the list of all pairs, and the size up to which that is done.
    pub(crate) in_order: u64,
    pub(crate) complete_size: Option<i64>,
    pub(crate) largest_size: i64,
    /// Runs that passed a limit which none of their cases passed alone.
    pub(crate) overloads: u64,
}

pub(crate) struct Counterexample {
    pub(crate) trial: Trial,
    /// Whether every rerun did the same.
    pub(crate) is_deterministic: bool,
    /// Whether shrinking stopped for want of time.
    pub(crate) may_shrink_further: bool,
}

struct Search<'a> {
    stress: &'a StressRun<'a>,
    sizer: BatchSizer,
    tried: Tried,
    started: Instant,
    failure: Option<Trial>,
}

impl StressRun<'_> {
    pub(crate) fn run(&self) -> Result<(Tried, Option<Counterexample>), Error> {
        let is_single_case = self.oracle.limits.problem.is_single_case();
        let fixed = self.cases_per_run.or(is_single_case.then_some(1));
        let sizer = BatchSizer::new(fixed, self.judge.time_limit);
        let (tried, started) = (Tried::default(), Instant::now());
        let mut search = Search { stress: self, sizer, tried, started, failure: None };
        search.run()?;
        let Search { tried, failure, sizer, .. } = search;
        let shrink = |trial| {
            (self.on_progress)(&tried, "shrinking");
            Shrinker::new(self.judge, self.oracle, sizer, trial).run()
        };
        let counterexample = failure.map(shrink).transpose()?;
        Ok((tried, counterexample))
    }
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), Error> {
        let &StressRun { oracle, seed, .. } = self.stress;
        let limits = &oracle.limits;
        let listed = |cases| Series::listed(oracle, cases);
        let pairs = Exhaustive::smallest(limits, MOST_PAIRS)
            .map_or(listed(Vec::new()), |all| Series::exhaustive(oracle, all));
        let (mut pairs, mut tricky) = (Cursor::new(pairs), Cursor::new(Series::tricky(oracle)));
        let medium = Oracle { limits: limits.up_to(limits.min() + 40), pipeline: oracle.pipeline };
        let mut drawn = Vec::new();
        for (offset, (oracle, profile)) in (0..).zip(
            DRAWN.map(|profile| (oracle, profile)).into_iter().chain([(&medium, Profile::Random)]),
        ) {
            match Series::new(oracle, profile, seed.wrapping_mul(16).wrapping_add(offset)) {
                Err(testset::Error::NoPath(_)) => {}
                series => drawn.push(Cursor::new(series?)),
            }
        }

        let mut sample = Cursor::new(listed(limits.problem.sample.clone()));
        while !sample.is_done() && self.failure.is_none() {
            self.try_next(&mut sample)?;
        }
        // A slow solution must not spend the whole budget on small boards.
        let first_share = if self.sizer.fixed == Some(1) { 0.02 } else { 0.2 };
        while pairs.position < FIRST_PAIRS && self.goes_on(&pairs, first_share) {
            self.try_pairs(&mut pairs)?;
        }
        while self.goes_on(&tricky, 0.4) {
            self.try_next(&mut tricky)?;
        }
        loop {
            let runs = self.tried.runs;
            for cursor in drawn.iter_mut().chain([&mut tricky]) {
                self.take_turn(cursor, Self::try_next)?;
            }
            self.take_turn(&mut pairs, Self::try_pairs)?;
            // Once every possible case has passed, there is little left to learn.
            if self.tried.runs == runs || self.tried.complete_size == Some(limits.max()) {
                return Ok(());
            }
        }
    }

    /// Whether a stream may have another run, within this share of the budget.
    fn goes_on(&self, cursor: &Cursor<'_>, share: f64) -> bool {
        let is_in_time = self.started.elapsed() < self.stress.budget.mul_f64(share);
        self.failure.is_none() && !cursor.is_done() && (is_in_time || self.tried.runs == 0)
    }

    /// Cheap cases get several runs in a round, and dear ones a single run.
    fn take_turn<'s>(
        &mut self,
        cursor: &mut Cursor<'s>,
        mut try_next: impl FnMut(&mut Self, &mut Cursor<'s>) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        for _ in 0..RUNS_PER_TURN {
            if !self.goes_on(cursor, 1.0) || try_next(self, cursor)? {
                break;
            }
        }
        Ok(())
    }

    fn try_pairs(&mut self, pairs: &mut Cursor<'_>) -> Result<bool, Error> {
        let before = self.tried.cases;
        let is_full = self.try_next(pairs)?;
        self.tried.in_order += self.tried.cases - before;
        if self.failure.is_none() {
            let limits = &self.stress.oracle.limits;
            self.tried.complete_size = Exhaustive::complete_size(limits, pairs.position);
        }
        Ok(is_full)
    }

    /// One run. Returns whether it was as dear as a run may be.
    fn try_next(&mut self, cursor: &mut Cursor<'_>) -> Result<bool, Error> {
        let position = cursor.position;
        let load = self.sizer.load(cursor, &self.stress.oracle.limits)?;
        if load.cases.is_empty() {
            return Ok(false);
        }
        let mut trial = self.try_cases(&load.cases, self.stress.judge.time_limit)?;
        if trial.verdict.is_about_size() && self.sizer.fixed.is_none() && load.cases.len() > 1 {
            trial = self.isolate(trial)?;
            if trial.verdict == Verdict::Accepted {
                cursor.position = position;
                self.tried.overloads += 1;
                self.sizer.overloaded(&load);
                return Ok(true);
            }
        }
        self.tried.cases += load.cases.len() as u64;
        if trial.verdict == Verdict::Accepted {
            let sizes =
                load.cases.iter().flat_map(|solved| self.stress.oracle.limits.sizes(&solved.case));
            self.tried.largest_size = sizes.fold(self.tried.largest_size, i64::max);
            self.sizer.passed(&load, trial.run.time);
        } else {
            self.failure = Some(trial);
        }
        (self.stress.on_progress)(&self.tried, "searching");
        Ok(load.is_full)
    }

    /// Halves a run that passed a limit down to its likeliest culprit, and tries that case alone.
    fn isolate(&mut self, Trial { cases, verdict, .. }: Trial) -> Result<Trial, Error> {
        let time_limit = self.stress.judge.time_limit;
        let probe =
            if verdict == Verdict::TimeLimit { self.sizer.brief_time() } else { time_limit };
        let mut suspects = &cases[..];
        while suspects.len() > 1 {
            let (first, second) = suspects.split_at(suspects.len() / 2);
            let trial = self.try_cases(first, probe)?;
            suspects = match trial.verdict {
                Verdict::Accepted => second,
                verdict if verdict.is_about_size() => first,
                _ => return Ok(trial),
            };
        }
        self.try_cases(suspects, time_limit)
    }

    fn try_cases(&mut self, cases: &[Solved], time: Duration) -> Result<Trial, Error> {
        self.tried.runs += 1;
        self.stress.judge.try_cases(cases, time)
    }
}
