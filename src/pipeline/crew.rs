//! Searches shared out among workers that each own a grid.
//!
//! One search may cost a million times as much as another, so bytes are no measure of this work.
//! The cases of a chunk are grouped by estimated cost, and the dearest groups go first, so that the
//! workers finish together.

use std::{cmp::Reverse, sync::Mutex};

use super::{Error, Pool, pool::lock};
use crate::board::Case;
use crate::engine::{Engine, Refusal, Solver, formula};

/// The least cost of a group, in squares: enough to make taking it from the queue negligible.
const GROUP_COST: u128 = 100_000;

pub(crate) struct Crew<'a> {
    pool: &'a Pool,
    /// Never searches itself. Its memory limit is for the whole crew.
    model: Solver,
    members: Vec<Mutex<Member>>,
}

struct Member {
    solver: Solver,
    /// The most that its grid may have grown to.
    held_bytes: u64,
}

/// The distances up to the first case that was refused, and the reason for that one.
pub(crate) type Outcome = (Vec<Option<u64>>, Option<Refusal>);

impl<'a> Crew<'a> {
    pub(crate) fn new(pool: &'a Pool, model: Solver) -> Self {
        let member = |_| Mutex::new(Member { solver: model.clone(), held_bytes: 0 });
        Self { pool, members: (0..pool.jobs()).map(member).collect(), model }
    }

    pub(crate) fn pool(&self) -> &'a Pool {
        self.pool
    }

    pub(crate) fn solver(&self) -> &Solver {
        &self.model
    }

    /// Whether [`Self::search`] puts the whole pool to work. If not, any thread may call it.
    pub(crate) fn needs_pool(&self) -> bool {
        self.model.engine() != Engine::Formula
    }

    /// Calls `on_done` with the number of cases in each group that is finished.
    pub(crate) fn search(
        &self,
        cases: &[Case],
        on_done: impl Fn(usize) + Sync,
    ) -> Result<Outcome, Error> {
        if !self.needs_pool() {
            return Ok((cases.iter().map(formula::distance).collect(), None));
        }
        let (mut count, mut needed_bytes, mut refusal) = (0, 1, None);
        for case in cases {
            match self.model.bytes_needed(case) {
                Ok(bytes) => (count, needed_bytes) = (count + 1, needed_bytes.max(bytes)),
                Err(reason) => {
                    refusal = Some((count, reason));
                    break;
                }
            }
        }
        let mut distances = vec![None; count];
        let groups = group(cases, &mut distances);
        let workers = self.fit_in_memory(needed_bytes, groups.len());

        let (queue, refusal) = (Mutex::new(groups.into_iter()), Mutex::new(refusal));
        let next_group = || lock(&queue).next();
        self.pool.on_each(workers, |worker| {
            let solver = &mut lock(&self.members[worker]).solver;
            while let Some(Group { first, distances, .. }) = next_group() {
                for (index, distance) in (first..).zip(&mut *distances) {
                    match solver.distance(&cases[index]) {
                        Ok(found) => *distance = found,
                        Err(reason) => {
                            let mut earliest = lock(&refusal);
                            if earliest.as_ref().is_none_or(|&(other, _)| index < other) {
                                *earliest = Some((index, reason));
                            }
                        }
                    }
                }
                on_done(distances.len());
            }
        })?;
        let (answered, reason) = lock(&refusal).take().unzip();
        distances.truncate(answered.unwrap_or(count));
        Ok((distances, reason))
    }

    /// How many workers may search at once. Drops the grids that would pass the limit beside theirs.
    fn fit_in_memory(&self, needed_bytes: u64, groups: usize) -> usize {
        let limit = self.model.max_memory();
        let workers =
            (limit / needed_bytes).min(groups.min(self.members.len()) as u64).max(1) as usize;
        let planned =
            |index: usize, held: u64| if index < workers { held.max(needed_bytes) } else { held };
        let members = || self.members.iter().map(lock).enumerate();
        let fits = members()
            .map(|(index, member)| u128::from(planned(index, member.held_bytes)))
            .sum::<u128>()
            <= limit.into();
        for (index, mut member) in members() {
            if !fits {
                *member = Member { solver: self.model.clone(), held_bytes: 0 };
            }
            member.held_bytes = planned(index, member.held_bytes);
        }
        workers
    }
}

struct Group<'a> {
    first: usize,
    distances: &'a mut [Option<u64>],
    cost: u128,
}

fn group<'a>(cases: &[Case], mut distances: &'a mut [Option<u64>]) -> Vec<Group<'a>> {
    let (mut groups, mut first, mut cost, count) = (Vec::new(), 0, 0, distances.len());
    for (end, case) in (1..).zip(&cases[..count]) {
        cost += case.search_cost();
        if cost >= GROUP_COST || end == count {
            let distances = distances.split_off_mut(..end - first).unwrap_or_default();
            groups.push(Group { first, distances, cost });
            (first, cost) = (end, 0);
        }
    }
    groups.sort_by_key(|group| Reverse(group.cost));
    groups
}
