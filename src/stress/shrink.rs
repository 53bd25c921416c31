//! From any failing input to a small one with the same verdict: fewer cases, then smaller boards,
//! then smaller coordinates.

use std::time::{Duration, Instant};

use super::{
    Counterexample,
    batch_sizer::{BatchSizer, Cursor},
    shrink_step::ShrinkStep,
};
use crate::judge::{Error, Judge, Trial, Verdict};
use crate::testset::{Exhaustive, Oracle, Series, Solved};

/// Shrinking ends after this long.
const EFFORT: Duration = Duration::from_secs(8);
/// How much goes into trying every pair of the boards below the one that fails.
const SWEEP_CASES: u64 = 200_000;
const SWEEP_TIME: Duration = Duration::from_millis(1200);
/// A smaller case must pass the time limit by this factor, so that it clearly reproduces.
const CLEAR_TIME_OUT: f64 = 1.5;
const RERUNS: usize = 5;

pub(super) struct Shrinker<'a> {
    judge: &'a Judge<'a>,
    oracle: &'a Oracle<'a>,
    sizer: BatchSizer,
    /// The smallest failure so far.
    best: Trial,
    /// How long a smaller input may run.
    patience: Duration,
    deadline: Instant,
    is_cut_short: bool,
}

impl<'a> Shrinker<'a> {
    pub(super) fn new(
        judge: &'a Judge<'a>,
        oracle: &'a Oracle<'a>,
        sizer: BatchSizer,
        best: Trial,
    ) -> Self {
        let (patience, deadline) = (judge.time_limit, Instant::now() + EFFORT);
        Self { judge, oracle, sizer, best, patience, deadline, is_cut_short: false }
    }

    pub(super) fn run(mut self) -> Result<Counterexample, Error> {
        let is_confirmed = if self.best.verdict == Verdict::TimeLimit {
            self.shrink_time_out()?
        } else {
            self.shrink().map(|()| false)?
        };
        let is_deterministic = is_confirmed || self.is_deterministic()?;
        let may_shrink_further = self.is_cut_short;
        Ok(Counterexample { trial: self.best, is_deterministic, may_shrink_further })
    }

    /// Most time-outs are endless loops, which show in a moment, so only the result needs a long
    /// run. Returns whether that held. If not the solution is merely slow, and every run is long.
    fn shrink_time_out(&mut self) -> Result<bool, Error> {
        let (first, clear) = (self.best.clone(), self.judge.time_limit.mul_f64(CLEAR_TIME_OUT));
        self.patience = self.sizer.brief_time();
        self.shrink()?;
        let last = self.judge.try_cases(&self.best.cases, clear)?;
        let holds = last.verdict == Verdict::TimeLimit;
        (self.best, self.patience) = (if holds { last } else { first }, clear);
        if !holds {
            (self.deadline, self.is_cut_short) = (Instant::now() + EFFORT.max(clear * 3), false);
            self.shrink()?;
        }
        Ok(holds)
    }

    fn shrink(&mut self) -> Result<(), Error> {
        self.drop_cases()?;
        if !self.best.verdict.is_about_size() && self.sizer.fixed != Some(1) {
            self.sweep()?;
        }
        let steps = ShrinkStep::all(&self.oracle.limits);
        loop {
            let before = self.best.cases.clone();
            for &step in &steps {
                for index in 0..self.best.cases.len() {
                    self.turn_down(step, index)?;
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
        let trial = self.judge.try_cases(cases, self.patience)?;
        let fails_alike = trial.verdict == self.best.verdict;
        if fails_alike {
            self.best = trial;
        }
        Ok(fails_alike)
    }

    /// Removes ever shorter runs of cases, as in delta debugging.
    fn drop_cases(&mut self) -> Result<(), Error> {
        if let Some(wrong) = self.best.first_wrong {
            let cases = self.best.cases.clone();
            // Most faults need no other case, or just the one before.
            for first in [wrong, wrong.saturating_sub(1), 0] {
                if wrong - first + 1 == cases.len() || self.adopts(&cases[first..=wrong])? {
                    break;
                }
            }
        }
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
            let (load, before) = (self.sizer.load(&mut pairs, limits)?, self.best.clone());
            if self.adopts(&load.cases)? {
                self.drop_cases()?;
                if self.best.cases.len() > before.cases.len() {
                    self.best = before;
                }
                break;
            }
        }
        Ok(())
    }

    /// Finds a low setting that still fails: the lowest few outright, then by bisection.
    fn turn_down(&mut self, step: ShrinkStep, index: usize) -> Result<(), Error> {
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
            let smaller = self.oracle.solve(smaller)?.pop();
            let Some(smaller) = smaller.filter(|&smaller| smaller != self.best.cases[index]) else {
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
        let (best, started) = (&self.best, Instant::now());
        for _ in (0..RERUNS).take_while(|_| started.elapsed() < Duration::from_secs(1)) {
            let again = self.judge.try_cases(&best.cases, self.judge.time_limit)?;
            let is_same_output = best.verdict.is_about_size() || again.output == best.output;
            if again.verdict != best.verdict || !is_same_output {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
