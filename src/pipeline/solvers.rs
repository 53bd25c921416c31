//! A solver for each worker, and the one memory limit that their grids share.
//!
//! A worker keeps its grid from job to job. Before it searches, it reserves the most that its cases
//! can take. If that does not fit, the grids of idle workers are dropped, and if it still does not,
//! the worker waits for a busy one to finish.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::board::{Case, FullCase, Question};
use crate::engine::{Engine, Refusal, SearchCounts, Solver, formula};
use crate::os::lock;

#[derive(Debug)]
pub(super) struct Solvers {
    /// Never searches itself. Its memory limit is for all the workers together.
    model: Solver,
    shelf: Mutex<Shelf>,
    returned: Condvar,
}

#[derive(Debug)]
struct Shelf {
    /// One for each worker.
    slots: Vec<Slot>,
    counts: SearchCounts,
    waiting_workers: usize,
}

#[derive(Debug)]
struct Slot {
    /// `None` while its worker is searching.
    solver: Option<Solver>,
    /// The most that its grid may have grown to.
    reserved_bytes: u64,
}

/// The answers to some cases, up to the first that was refused.
pub(crate) struct Distances {
    pub(crate) found: Vec<Option<u64>>,
    pub(crate) refusal: Option<Refusal>,
}

impl Solvers {
    pub(super) fn new(model: Solver, workers: usize) -> Self {
        let slots = (0..workers).map(|_| Slot::new(&model)).collect();
        let shelf =
            Mutex::new(Shelf { slots, counts: SearchCounts::default(), waiting_workers: 0 });
        Self { model, shelf, returned: Condvar::new() }
    }

    pub(super) fn model(&self) -> &Solver {
        &self.model
    }

    pub(super) fn counts(&self) -> SearchCounts {
        lock(&self.shelf).counts
    }

    pub(super) fn distances(&self, worker: usize, cases: &[Case]) -> Distances {
        if self.model.engine() == Engine::Formula {
            return Distances {
                found: cases.iter().map(formula::distance).collect(),
                refusal: None,
            };
        }
        // A case that needs too much is refused by the solver below, before it takes any.
        let mut loan = self.borrow(worker, self.model.bytes_for_all(cases));
        let solver = loan.solver();
        let mut found = Vec::with_capacity(cases.len());
        for case in cases {
            match solver.distance(case) {
                Ok(distance) => found.push(distance),
                Err(refusal) => return Distances { found, refusal: Some(refusal) },
            }
        }
        Distances { found, refusal: None }
    }

    /// The worker's solver, once it has room for any of these cases.
    pub(super) fn borrow_for<'c>(
        &self,
        worker: usize,
        cases: impl Iterator<Item = &'c FullCase>,
        question: Question,
    ) -> Loan<'_> {
        self.borrow(
            worker,
            cases.map(|full| self.model.bytes_to_answer(full, question)).max().unwrap_or(0),
        )
    }

    /// The worker's solver, once it may grow to `bytes`.
    fn borrow(&self, worker: usize, bytes: u64) -> Loan<'_> {
        let limit = u128::from(self.model.max_memory());
        let mut shelf = lock(&self.shelf);
        while shelf.slots[worker].solver.is_none()
            || reserved_by(shelf.slots.iter().filter(|slot| slot.solver.is_none()))
                + u128::from(bytes)
                > limit
        {
            shelf.waiting_workers += 1;
            shelf = self.returned.wait(shelf).unwrap_or_else(PoisonError::into_inner);
            shelf.waiting_workers -= 1;
        }
        let growth = bytes.saturating_sub(shelf.slots[worker].reserved_bytes);
        if reserved_by(shelf.slots.iter()) + u128::from(growth) > limit {
            for slot in shelf.slots.iter_mut().filter(|slot| slot.solver.is_some()) {
                *slot = Slot::new(&self.model);
            }
        }
        let slot = &mut shelf.slots[worker];
        slot.reserved_bytes = slot.reserved_bytes.max(bytes);
        Loan { solver: slot.solver.take(), worker, lender: self }
    }
}

impl Slot {
    fn new(model: &Solver) -> Self {
        Self { solver: Some(model.clone()), reserved_bytes: 0 }
    }
}

fn reserved_by<'a>(slots: impl Iterator<Item = &'a Slot>) -> u128 {
    slots.map(|slot| u128::from(slot.reserved_bytes)).sum()
}

/// Puts a solver back on the shelf, even after a panic, so that nobody waits for it in vain.
pub(super) struct Loan<'a> {
    solver: Option<Solver>,
    worker: usize,
    lender: &'a Solvers,
}

impl Loan<'_> {
    pub(super) fn solver(&mut self) -> &mut Solver {
        self.solver.as_mut().expect("a loan holds its solver until it is dropped")
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut shelf = lock(&self.lender.shelf);
        if let Some(solver) = &mut self.solver {
            shelf.counts.add(solver.take_counts());
        }
        shelf.slots[self.worker].solver = self.solver.take();
        if shelf.waiting_workers > 0 {
            self.lender.returned.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{sync::mpsc, thread, time::Duration};

    use super::*;
    use crate::board::{Board, Piece, Square};

    /// Solvers for four workers, with memory for `grids` searches of the case.
    fn with_room_for(grids: u64) -> (Solvers, Case, u64) {
        let case =
            Case::new(Board::sized(500, 500), Square::ORIGIN, Square::new(499, 499)).unwrap();
        let solver = Solver::new(Engine::Bfs, Piece::KNIGHT).unwrap();
        let bytes = solver.bytes_needed(&case).unwrap();
        (Solvers::new(solver.with_max_memory(grids * bytes), 4), case, bytes)
    }

    #[test]
    fn idle_workers_give_up_their_grids_only_when_memory_is_short() {
        for (room, allocated) in [(4, 4), (1, 12)] {
            let (solvers, case, _) = with_room_for(room);
            for worker in (0..4).cycle().take(12) {
                assert_eq!(solvers.distances(worker, &[case]).found, [formula::distance(&case)]);
            }
            assert_eq!(solvers.counts().grids_allocated, allocated, "room for {room}");
        }
    }

    #[test]
    fn a_worker_waits_while_busy_ones_hold_the_memory() {
        let (solvers, case, bytes) = with_room_for(2);
        let loans = [solvers.borrow(0, bytes), solvers.borrow(1, bytes)];
        let (done, is_done) = mpsc::channel();
        thread::scope(|scope| {
            scope.spawn(|| done.send(solvers.distances(2, &[case]).found));
            // Right code passes however long this takes; the wait only gives wrong code its chance.
            assert!(is_done.recv_timeout(Duration::from_millis(200)).is_err());
            drop(loans);
            assert_eq!(is_done.recv().unwrap(), [formula::distance(&case)]);
        });
    }
}
