//! The search for a counterexample: the smallest cases first, then the tricky ones, then rounds of
//! every profile until the time is up.

use std::time::{Duration, Instant};

use super::{
    batch_sizer::{Pace, Stream},
    shrink::Shrinker,
};
use crate::judge::{Error, Judge, Trial, Verdict};
use crate::testset::{self, Exhaustive, Limits, Profile, Series, Setter, Solved};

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

pub(crate) struct Hunt<'a> {
    pub(crate) judge: &'a Judge<'a>,
    pub(crate) setter: &'a Setter<'a>,
    pub(crate) seed: u64,
    pub(crate) budget: Duration,
    /// The user's number of cases for each run.
    pub(crate) cases_per_run: Option<u64>,
    /// Told what is going on, after each run.
    pub(crate) on_progress: &'a dyn Fn(&Coverage, &'static str),
}

/// What the solution was tried on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Coverage {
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
    hunt: &'a Hunt<'a>,
    pace: Pace,
    coverage: Coverage,
    started: Instant,
    failure: Option<Trial>,
}

impl Hunt<'_> {
    pub(crate) fn run(&self) -> Result<(Coverage, Option<Counterexample>), Error> {
        let is_single_case = self.setter.limits.dialect.format.is_single_case;
        let fixed = self.cases_per_run.or(is_single_case.then_some(1));
        let pace = Pace::new(fixed, self.judge.time_limit);
        let (coverage, started) = (Coverage::default(), Instant::now());
        let mut search = Search { hunt: self, pace, coverage, started, failure: None };
        search.run()?;
        let Search { coverage, failure, pace, .. } = search;
        let shrink = |trial| {
            (self.on_progress)(&coverage, "shrinking");
            Shrinker::new(self.judge, self.setter, pace, trial).run()
        };
        let counterexample = failure.map(shrink).transpose()?;
        Ok((coverage, counterexample))
    }
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), Error> {
        let &Hunt { setter, seed, .. } = self.hunt;
        let limits = &setter.limits;
        let listed = |cases| Series::listed(setter, cases);
        let pairs = Exhaustive::smallest(limits, MOST_PAIRS)
            .map_or(listed(Vec::new()), |all| Series::exhaustive(setter, all));
        let (mut pairs, mut tricky) = (Stream::new(pairs), Stream::new(Series::tricky(setter)));
        let medium = Setter { limits: limits.up_to(limits.min + 40), crew: setter.crew };
        let mut drawn = Vec::new();
        for (offset, (setter, profile)) in (0..).zip(
            DRAWN.map(|profile| (setter, profile)).into_iter().chain([(&medium, Profile::Random)]),
        ) {
            match Series::new(setter, profile, seed.wrapping_mul(16).wrapping_add(offset)) {
                Err(testset::Error::NoPath(_)) => {}
                series => drawn.push(Stream::new(series?)),
            }
        }

        let mut sample = Stream::new(listed(limits.dialect.sample()));
        while !sample.is_done() && self.failure.is_none() {
            self.try_next(&mut sample)?;
        }
        // A slow solution must not spend the whole budget on small boards.
        let first_share = if self.pace.fixed == Some(1) { 0.02 } else { 0.2 };
        while pairs.position < FIRST_PAIRS && self.goes_on(&pairs, first_share) {
            self.try_pairs(&mut pairs)?;
        }
        while self.goes_on(&tricky, 0.4) {
            self.try_next(&mut tricky)?;
        }
        loop {
            let runs = self.coverage.runs;
            for stream in drawn.iter_mut().chain([&mut tricky]) {
                self.take_turn(stream, Self::try_next)?;
            }
            self.take_turn(&mut pairs, Self::try_pairs)?;
            // Once every possible case has passed, there is little left to learn.
            if self.coverage.runs == runs || self.coverage.complete_size == Some(limits.max) {
                return Ok(());
            }
        }
    }

    /// Whether a stream may have another run, within this share of the budget.
    fn goes_on(&self, stream: &Stream<'_>, share: f64) -> bool {
        let is_in_time = self.started.elapsed() < self.hunt.budget.mul_f64(share);
        self.failure.is_none() && !stream.is_done() && (is_in_time || self.coverage.runs == 0)
    }

    /// Cheap cases get several runs in a round, and dear ones a single run.
    fn take_turn<'s>(
        &mut self,
        stream: &mut Stream<'s>,
        mut try_next: impl FnMut(&mut Self, &mut Stream<'s>) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        for _ in 0..RUNS_PER_TURN {
            if !self.goes_on(stream, 1.0) || try_next(self, stream)? {
                break;
            }
        }
        Ok(())
    }

    fn try_pairs(&mut self, pairs: &mut Stream<'_>) -> Result<bool, Error> {
        let before = self.coverage.cases;
        let is_full = self.try_next(pairs)?;
        self.coverage.in_order += self.coverage.cases - before;
        if self.failure.is_none() {
            let limits = &self.hunt.setter.limits;
            self.coverage.complete_size = Exhaustive::complete_size(limits, pairs.position);
        }
        Ok(is_full)
    }

    /// One run. Returns whether it was as dear as a run may be.
    fn try_next(&mut self, stream: &mut Stream<'_>) -> Result<bool, Error> {
        let position = stream.position;
        let load = self.pace.load(stream, &self.hunt.setter.limits)?;
        if load.cases.is_empty() {
            return Ok(false);
        }
        let mut trial = self.try_cases(&load.cases, self.hunt.judge.time_limit)?;
        if trial.verdict.is_about_size() && self.pace.fixed.is_none() && load.cases.len() > 1 {
            trial = self.isolate(trial)?;
            if trial.verdict == Verdict::Accepted {
                stream.position = position;
                self.coverage.overloads += 1;
                self.pace.overloaded(&load);
                return Ok(true);
            }
        }
        self.coverage.cases += load.cases.len() as u64;
        if trial.verdict == Verdict::Accepted {
            let sizes = load.cases.iter().flat_map(|solved| Limits::sizes(&solved.case));
            self.coverage.largest_size = sizes.fold(self.coverage.largest_size, i64::max);
            self.pace.passed(&load, trial.run.time);
        } else {
            self.failure = Some(trial);
        }
        (self.hunt.on_progress)(&self.coverage, "searching");
        Ok(load.is_full)
    }

    /// Halves a run that passed a limit down to its likeliest culprit, and tries that case alone.
    fn isolate(&mut self, Trial { cases, verdict, .. }: Trial) -> Result<Trial, Error> {
        let time_limit = self.hunt.judge.time_limit;
        let probe = if verdict == Verdict::TimeLimit { self.pace.brief_time() } else { time_limit };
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
        self.coverage.runs += 1;
        self.hunt.judge.try_cases(cases, time)
    }
}
