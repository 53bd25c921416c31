//! How many cases go into one run: enough that start-up hardly counts, few enough to stay far below
//! the time limit, and never more than a legal file holds.

use std::time::Duration;

use crate::judge::Error;
use crate::testset::{Limits, Series, Solved};

/// Where a problem states no limit: judges' own files seldom hold more, and solutions count on that.
const USUAL_MAX_CASES: u64 = 2000;
/// In [`Limits::plain_cost`]. A plain search in Python takes a tenth of a second over this.
const FIRST_CAPACITY: u64 = 250_000;
/// With a longer time limit, runs are still sized as if for this one.
const LONGEST_RUN: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(super) struct BatchSizer {
    /// The number of cases in every run, if the user or the format fixes it.
    pub(super) fixed: Option<u64>,
    /// The most that a run of several cases may cost.
    capacity: u64,
    /// The quickest run so far, which is mostly start-up.
    quickest: Duration,
    time_limit: Duration,
}

/// A series, and how far it has been used.
pub(super) struct Cursor<'a> {
    series: Series<'a>,
    pub(super) position: u64,
    is_given_up: bool,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(series: Series<'a>) -> Self {
        Self { series, position: 0, is_given_up: false }
    }

    pub(super) fn is_done(&self) -> bool {
        self.is_given_up || Some(self.position) == self.series.end()
    }

    pub(super) fn give_up(&mut self) {
        self.is_given_up = true;
    }

    /// The next cases: at least one, unless the series ends, and within the limit on a file's area.
    pub(super) fn take(
        &mut self,
        wanted: u64,
        capacity: u64,
        limits: &Limits,
    ) -> Result<CaseBatch, Error> {
        let mut batch = CaseBatch { cases: Vec::new(), cost: 0, is_full: false };
        let mut area = 0;
        while !self.is_done() && (batch.cases.len() as u64) < wanted {
            let first = self.position;
            let end = self
                .series
                .end()
                .unwrap_or(u64::MAX)
                .min(first + wanted - batch.cases.len() as u64);
            let mut planned_area = area;
            while self.position < end {
                let case = self.series.candidate(self.position);
                let cost = limits.plain_cost(&case);
                planned_area = case.area().saturating_add(planned_area);
                let is_first = batch.cases.is_empty() && self.position == first;
                batch.is_full = !is_first && batch.cost.saturating_add(cost) > capacity;
                if batch.is_full || !is_first && !limits.has_room_for(1, planned_area) {
                    break;
                }
                batch.cost += cost;
                self.position += 1;
            }
            for solved in self.series.part(first..self.position)? {
                // A case that was drawn again, for want of a path, may be larger than planned.
                if limits.has_room_for(1, solved.case.area().saturating_add(area)) {
                    area = solved.case.area().saturating_add(area);
                    batch.cases.push(solved);
                }
            }
            if self.position < end && !batch.cases.is_empty() {
                break;
            }
        }
        Ok(batch)
    }
}

pub(super) struct CaseBatch {
    pub(super) cases: Vec<Solved>,
    cost: u64,
    /// Whether it was the capacity that kept more cases out.
    pub(super) is_full: bool,
}

impl BatchSizer {
    pub(super) fn new(fixed: Option<u64>, time_limit: Duration) -> Self {
        Self { fixed, capacity: FIRST_CAPACITY, quickest: time_limit, time_limit }
    }

    pub(super) fn next_batch(
        &self,
        cursor: &mut Cursor<'_>,
        limits: &Limits,
    ) -> Result<CaseBatch, Error> {
        match self.fixed {
            Some(cases) => cursor.take(cases, u64::MAX, limits),
            None => {
                let stated = limits.problem.limits.cases.map_or(u64::MAX, |cases| cases.max as u64);
                cursor.take(stated.min(USUAL_MAX_CASES), self.capacity, limits)
            }
        }
    }

    /// Learns from a run that ended within its limits.
    pub(super) fn passed(&mut self, batch: &CaseBatch, time: Duration) {
        self.quickest = self.quickest.min(time);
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
        self.capacity = batch.cost / 8;
    }

    /// How long a run that does next to nothing takes, if one has passed.
    pub(super) fn start_up(&self) -> Option<Duration> {
        Some(self.quickest).filter(|&quickest| quickest < self.time_limit)
    }
}
