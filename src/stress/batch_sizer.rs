//! How many cases go into one run: enough that start-up hardly counts, and few enough to stay far
//! below the time limit.

use std::time::Duration;

use crate::judge::Error;
use crate::testset::{Limits, Series, Solved};

/// Judges' own files seldom hold more, and solutions may count on that.
const MAX_CASES: u64 = 2000;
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
}

impl<'a> Cursor<'a> {
    pub(super) fn new(series: Series<'a>) -> Self {
        Self { series, position: 0 }
    }

    pub(super) fn is_done(&self) -> bool {
        Some(self.position) == self.series.end()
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

    /// The next cases of a stream: at least one, unless it ends.
    pub(super) fn load(
        &self,
        cursor: &mut Cursor<'_>,
        limits: &Limits,
    ) -> Result<CaseBatch, Error> {
        let mut load = CaseBatch { cases: Vec::new(), cost: 0, is_full: false };
        let wanted = self.fixed.unwrap_or(MAX_CASES);
        while !load.is_full && !cursor.is_done() && (load.cases.len() as u64) < wanted {
            let first = cursor.position;
            let end = cursor
                .series
                .end()
                .unwrap_or(u64::MAX)
                .min(first + wanted - load.cases.len() as u64);
            while cursor.position < end && !load.is_full {
                let cost = limits.plain_cost(&cursor.series.candidate(cursor.position));
                let is_first = load.cases.is_empty() && cursor.position == first;
                load.is_full =
                    self.fixed.is_none() && !is_first && load.cost + cost > self.capacity;
                if !load.is_full {
                    (load.cost, cursor.position) = (load.cost + cost, cursor.position + 1);
                }
            }
            load.cases.extend(cursor.series.part(first..cursor.position)?);
            load.is_full &= !load.cases.is_empty();
        }
        Ok(load)
    }

    /// Learns from a run that ended within its limits.
    pub(super) fn passed(&mut self, load: &CaseBatch, time: Duration) {
        self.quickest = self.quickest.min(time);
        let room = self.time_limit.saturating_sub(self.quickest).min(LONGEST_RUN);
        let used = time - self.quickest;
        if used > room / 4 && load.cases.len() > 1 {
            self.capacity = load.cost / 2;
        } else if used < room / 32 && load.is_full {
            self.capacity = self.capacity.max(load.cost).saturating_mul(2);
        }
    }

    /// Learns from a run that passed a limit only because it held too many cases.
    pub(super) fn overloaded(&mut self, load: &CaseBatch) {
        self.capacity = load.cost / 8;
    }

    /// Long enough for a run that does next to nothing, and no longer than the time limit.
    pub(super) fn brief_time(&self) -> Duration {
        (self.quickest * 2 + Duration::from_millis(100)).min(self.time_limit)
    }
}
