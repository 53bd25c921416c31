//! How many cases go into one run: enough that start-up hardly counts, few enough to stay far below
//! the time limit, and never more than a legal file holds.

use std::time::Duration;

use crate::testset::{CaseBatch, Limits};

/// Where a problem states no limit: judges' own files seldom hold more, and solutions count on that.
pub(super) const USUAL_MAX_CASES: u64 = 2000;
/// In [`Limits::solution_cost`]. A plain search in Python takes a tenth of a second over this.
pub(super) const FIRST_CAPACITY: u64 = 250_000;
/// With a longer time limit, runs are still sized as if for this one.
const LONGEST_RUN: Duration = Duration::from_secs(2);

pub(super) struct BatchSizer {
    pub(super) most_cases: u64,
    /// The most that a run of several cases may cost.
    pub(super) capacity: u64,
    /// Whether the size of a file is the problem's or the user's, so that any run is a fair one.
    pub(super) is_size_given: bool,
    /// Whether the capacity follows the solution's speed.
    is_adaptive: bool,
    /// The quickest run so far, which is mostly start-up.
    quickest: Duration,
    time_limit: Duration,
}

impl BatchSizer {
    pub(super) fn new(
        cases_per_run: Option<u64>,
        is_steady: bool,
        limits: &Limits,
        time_limit: Duration,
    ) -> Self {
        let fixed = cases_per_run.or(limits.problem.is_single_case().then_some(1));
        let stated = &limits.problem.limits;
        Self {
            most_cases: fixed.unwrap_or(limits.most_cases().min(USUAL_MAX_CASES)),
            capacity: if fixed.is_some() { u64::MAX } else { FIRST_CAPACITY },
            is_size_given: fixed.is_some() || stated.cases.is_some() || stated.total_area.is_some(),
            is_adaptive: fixed.is_none() && !is_steady,
            quickest: time_limit,
            time_limit,
        }
    }

    /// Learns from a run that ended within its limits.
    pub(super) fn passed(&mut self, batch: &CaseBatch, time: Duration) {
        self.quickest = self.quickest.min(time);
        if !self.is_adaptive {
            return;
        }
        let room = self.time_limit.saturating_sub(self.quickest).min(LONGEST_RUN);
        let used = time - self.quickest;
        if used > room / 4 && batch.cases.len() > 1 {
            self.capacity = batch.cost / 2;
        } else if used < room / 32 && batch.is_full {
            self.capacity = self.capacity.max(batch.cost).saturating_mul(2);
        }
    }

    /// Learns from a run that exceeded a limit only because it held too many cases.
    pub(super) fn overloaded(&mut self, batch: &CaseBatch) {
        if self.is_adaptive {
            self.capacity = batch.cost / 8;
        }
    }

    /// How long a run that does next to nothing takes, if one has passed.
    pub(super) fn start_up(&self) -> Option<Duration> {
        Some(self.quickest).filter(|&quickest| quickest < self.time_limit)
    }
}
