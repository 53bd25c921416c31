//! From any failing input to a small one with the same verdict: fewer cases, then smaller boards,
//! then smaller coordinates.

use std::time::{Duration, Instant};

use super::{
    batch_sizer::{BatchSizer, Cursor},
    overload::MOMENT,
    runner::{CaseTrial, Runner},
};
use crate::board::FullCase;
use crate::judge::{Error, RunLimits, Verdict};
use crate::testset::{Exhaustive, Oracle, Profile, Series, ShrinkStep, Solved, smaller_cases};

/// How much goes into trying every pair of the boards below the one that fails.
const SWEEP_CASES: u64 = 200_000;
/// Where a case is more than its two squares: how many sides are tried, and how many cases of each.
const SWEEP_SIDES: i64 = 6;
const SWEEP_FULL_CASES: u64 = 200;
const SWEEP_TIME: Duration = Duration::from_millis(1200);
/// A smaller case must exceed the time limit by this factor, so that it clearly reproduces.
const CLEAR_TIME_OUT: f64 = 1.5;

/// A fault that needs more cases than this may lie in their number.
const FEW_CASES: usize = 10;
const RERUNS: usize = 5;

pub(super) struct Shrunk {
    pub(super) best: CaseTrial,
    /// Whether every rerun did the same.
    pub(super) is_deterministic: bool,
    /// Whether shrinking stopped for want of time.
    pub(super) is_cut_short: bool,
    /// Whether it passes without any one part of its many cases.
    pub(super) needs_every_case: bool,
}

impl Shrunk {
    /// Whether it is wrong, or crashes, on many cases and on no few of them. An array that is too
    /// short does that, at a number that depends on what it overwrites.
    pub(super) fn needs_many_cases(&self) -> bool {
        let CaseTrial { cases, trial } = &self.best;
        cases.len() > FEW_CASES && !self.is_cut_short && !trial.verdict.is_about_size()
    }
}

pub(super) struct Shrinker<'a> {
    runner: &'a Runner<'a>,
    oracle: &'a Oracle<'a>,
    sizer: &'a BatchSizer,
    /// The smallest failure so far.
    best: CaseTrial,
    /// The limits under which a smaller input runs.
    limits: RunLimits,
    budget: Duration,
    deadline: Instant,
    is_cut_short: bool,
    needs_every_case: bool,
}

impl<'a> Shrinker<'a> {
    pub(super) fn new(
        runner: &'a Runner<'a>,
        sizer: &'a BatchSizer,
        best: CaseTrial,
        budget: Duration,
    ) -> Self {
        Self {
            runner,
            oracle: runner.oracle,
            sizer,
            best,
            limits: runner.judge.limits,
            budget,
            deadline: Instant::now() + budget,
            is_cut_short: false,
            needs_every_case: false,
        }
    }

    pub(super) fn run(mut self) -> Result<Shrunk, Error> {
        let is_deterministic = if self.best.trial.verdict == Verdict::TimeLimit {
            // It has exceeded the limit twice already.
            self.shrink_time_out()?;
            true
        } else {
            self.shrink()?;
            self.is_deterministic()?
        };
        let Self { best, is_cut_short, needs_every_case, .. } = self;
        Ok(Shrunk { best, is_deterministic, is_cut_short, needs_every_case })
    }

    /// An endless loop shows in a moment, so only the result needs a long run. If that passes, the
    /// solution is merely slow, and every run has to be long.
    fn shrink_time_out(&mut self) -> Result<(), Error> {
        let first = self.best.clone();
        let limits = self.limits;
        let clear = RunLimits { time: limits.time.mul_f64(CLEAR_TIME_OUT), ..limits };
        let start_up = self.sizer.start_up().unwrap_or(limits.time / 16);
        self.limits = limits.brief(limits.time.min(2 * start_up + MOMENT));
        self.shrink()?;
        if self.best.cases == first.cases {
            self.best = first;
            return Ok(());
        }
        self.best = self.runner.try_cases(&self.best.cases, clear)?;
        if self.best.trial.verdict != Verdict::TimeLimit {
            self.best = first;
            self.limits = clear;
            self.deadline = Instant::now() + self.budget;
            self.is_cut_short = false;
            self.shrink()?;
            self.needs_every_case = false;
        }
        Ok(())
    }

    fn shrink(&mut self) -> Result<(), Error> {
        self.needs_every_case = false;
        self.keep_wrong_case()?;
        self.keep_shortest_start()?;
        if self.lies_in_their_number()? {
            self.needs_every_case = true;
            return Ok(());
        }
        self.drop_cases()?;
        if !self.oracle.limits.problem.is_plain() {
            return self.shrink_full_cases();
        }
        if !self.best.trial.verdict.is_about_size() && self.sizer.fixed != Some(1) {
            self.sweep()?;
        }
        let steps = ShrinkStep::all(&self.oracle.limits);
        loop {
            let before = self.best.cases.clone();
            for &step in &steps {
                for index in 0..self.best.cases.len() {
                    self.lower(step, index)?;
                }
            }
            self.drop_cases()?;
            if self.best.cases == before {
                return Ok(());
            }
        }
    }

    fn is_out_of_time(&mut self) -> bool {
        self.is_cut_short |= Instant::now() > self.deadline;
        self.is_cut_short
    }

    /// Makes these cases the best, if they fail in the same way.
    fn adopts(&mut self, cases: &[Solved]) -> Result<bool, Error> {
        if (cases.len() as u64) < self.oracle.limits.fewest_cases() || self.is_out_of_time() {
            return Ok(false);
        }
        let trial = self.runner.try_cases(cases, self.limits)?;
        let fails_alike = trial.trial.verdict == self.best.trial.verdict;
        if fails_alike {
            self.best = trial;
        }
        Ok(fails_alike)
    }

    /// Most wrong answers need no other case, or just the one before.
    fn keep_wrong_case(&mut self) -> Result<(), Error> {
        let Some(wrong) = self.best.first_wrong() else { return Ok(()) };
        let cases = self.best.cases.clone();
        for first in [wrong, wrong.saturating_sub(1), 0] {
            if wrong - first + 1 == cases.len() || self.adopts(&cases[first..=wrong])? {
                break;
            }
        }
        Ok(())
    }

    /// Drops cases from the end, by bisection.
    fn keep_shortest_start(&mut self) -> Result<(), Error> {
        let mut passing = 0;
        while self.best.cases.len() - passing > 1 {
            let middle = passing.midpoint(self.best.cases.len());
            let start = self.best.cases[..middle].to_vec();
            if !self.adopts(&start)? {
                passing = middle;
            }
        }
        Ok(())
    }

    /// Whether many cases fail, and stop failing whichever of a few spread among them is dropped.
    /// Then no smaller input is likely to, and as many copies of one case are easier to read.
    fn lies_in_their_number(&mut self) -> Result<bool, Error> {
        const PROBES: usize = 8;
        let count = self.best.cases.len();
        if count <= FEW_CASES.max(self.oracle.limits.fewest_cases() as usize) {
            return Ok(false);
        }
        for probe in 0..PROBES {
            let mut fewer = self.best.cases.clone();
            fewer.remove(probe * count / PROBES);
            if self.adopts(&fewer)? || self.is_cut_short {
                return Ok(false);
            }
        }
        let smallest = self.best.cases.iter().min_by_key(|solved| solved.case.area()).cloned();
        if self.adopts(&Vec::from_iter(smallest.into_iter().cycle().take(count)))? {
            self.keep_shortest_start()?;
        }
        Ok(true)
    }

    /// Removes ever shorter runs of cases, as in delta debugging.
    fn drop_cases(&mut self) -> Result<(), Error> {
        self.keep_wrong_case()?;
        let mut length = self.best.cases.len();
        while length > 1 && !self.is_out_of_time() {
            length = length.min(self.best.cases.len()).div_ceil(2);
            let mut at = 0;
            while at < self.best.cases.len() && !self.is_out_of_time() {
                let mut fewer = self.best.cases.clone();
                fewer.drain(at..fewer.len().min(at + length));
                at += if self.adopts(&fewer)? { 0 } else { length };
            }
        }
        Ok(())
    }

    /// Looks for the same verdict among all pairs of smaller boards, the smallest first. No step
    /// could get there when the fault shows in quite another place on a small board.
    fn sweep(&mut self) -> Result<(), Error> {
        let limits = &self.oracle.limits;
        let area = self.best.cases.iter().map(|solved| solved.case.area()).max().unwrap_or(0);
        let Some(pairs) = Exhaustive::smallest(limits, SWEEP_CASES) else { return Ok(()) };
        let mut pairs = Cursor::new(Series::exhaustive(self.oracle, pairs.by_area_below(area)));
        let started = Instant::now();
        while !pairs.is_done() && started.elapsed() < SWEEP_TIME {
            let batch = self.sizer.next_batch(&mut pairs, limits)?;
            let before = self.best.clone();
            if self.adopts(&batch.cases)? {
                self.drop_cases()?;
                if self.best.cases.len() > before.cases.len() {
                    self.best = before;
                }
                break;
            }
        }
        Ok(())
    }

    /// Takes one step after another to a smaller case that still fails. A fault that needs room on this
    /// board may show on another, so random small ones are tried too.
    fn shrink_full_cases(&mut self) -> Result<(), Error> {
        self.take_small_steps()?;
        let limits = &self.oracle.limits;
        let started = Instant::now();
        let area = |trial: &CaseTrial| {
            trial.cases.iter().map(|solved| solved.case.area()).max().unwrap_or(0)
        };
        for side in limits.min()..=limits.max().min(limits.min() + SWEEP_SIDES) {
            let Ok(series) = Series::new(&self.oracle.up_to(side), Profile::Random, 0) else {
                continue;
            };
            for solved in series.part(0..SWEEP_FULL_CASES).unwrap_or_default() {
                let is_worth_a_run =
                    solved.case.area() < area(&self.best) && started.elapsed() < SWEEP_TIME;
                if is_worth_a_run && self.best.cases.len() == 1 && self.adopts(&[solved])? {
                    self.take_small_steps()?;
                }
            }
        }
        Ok(())
    }

    fn take_small_steps(&mut self) -> Result<(), Error> {
        for index in 0..self.best.cases.len() {
            'smaller: while !self.is_out_of_time() {
                let full = self.best.cases[index].full_case();
                for candidate in smaller_cases(&full, &self.oracle.limits) {
                    let Some(smaller) = self.oracle.solve([candidate])?.pop() else { continue };
                    let mut cases = self.best.cases.clone();
                    cases[index] = smaller;
                    if self.adopts(&cases)? || self.is_cut_short {
                        continue 'smaller;
                    }
                }
                break;
            }
        }
        self.drop_cases()
    }

    /// Finds a low setting that still fails: the lowest few outright, then by bisection.
    fn lower(&mut self, step: ShrinkStep, index: usize) -> Result<(), Error> {
        let case = self.best.cases[index].case;
        let (mut failing, lowest) = step.range(&case, &self.oracle.limits);
        let mut fails_at = |setting: i64| -> Result<bool, Error> {
            if self.is_out_of_time() {
                return Ok(false);
            }
            let limits = &self.oracle.limits;
            let smaller = step
                .set(&case, setting)
                .map(|case| limits.pinned(case.board, case.start, case.target));
            let smaller = self.oracle.solve(smaller.map(FullCase::from))?.pop();
            let Some(smaller) = smaller.filter(|smaller| *smaller != self.best.cases[index]) else {
                return Ok(false);
            };
            let mut cases = self.best.cases.clone();
            cases[index] = smaller;
            self.adopts(&cases)
        };
        let mut passing = lowest - 1;
        for setting in lowest..failing.min(lowest + 3) {
            if fails_at(setting)? {
                return Ok(());
            }
            passing = setting;
        }
        // Parity matters to a knight, so one step down may pass where two do not.
        let mut has_moved = false;
        for setting in [passing + (failing - passing) / 2, failing - 1, failing - 2] {
            if !has_moved && passing < setting && setting < failing && fails_at(setting)? {
                (failing, has_moved) = (setting, true);
            }
        }
        while has_moved && failing - passing > 1 {
            let middle = passing + (failing - passing) / 2;
            if fails_at(middle)? { failing = middle } else { passing = middle }
        }
        Ok(())
    }

    fn is_deterministic(&self) -> Result<bool, Error> {
        let best = &self.best.trial;
        let started = Instant::now();
        for _ in 0..RERUNS {
            let again = self.runner.try_cases(&self.best.cases, self.limits)?.trial;
            let is_same_output = best.verdict.is_about_size() || again.output == best.output;
            if again.verdict != best.verdict || !is_same_output {
                return Ok(false);
            } else if started.elapsed() > Duration::from_secs(1) {
                break;
            }
        }
        Ok(true)
    }
}
