//! The cases of a set that the mutants are tried on: the first of each file, and the rare ones.

use super::{InTurn, edge_rule::EdgeRule};
use crate::board::{Case, FullCase};

/// The memory for the cases of one file, which holds about 10,000 plain ones, and of a whole set.
const FILE_BYTES: u128 = 1_250_000;
const SET_BYTES: u128 = 32 * FILE_BYTES;
const CASE_BYTES: u128 = 125;

#[derive(Default)]
pub(crate) struct Sample {
    /// Each is some cases in a row.
    runs: Vec<Vec<FullCase>>,
    bytes: u128,
    is_partial: bool,
}

impl Sample {
    /// Adds what was kept of a file of this many cases.
    pub(in crate::testset) fn add_file(&mut self, leading: Leading, rare: &RareCases, cases: u64) {
        let has_room = self.bytes < SET_BYTES;
        let is_whole = has_room && leading.cases.len() as u64 == cases;
        if has_room {
            self.bytes += leading.bytes;
            self.runs.push(leading.cases);
        }
        if !is_whole {
            self.is_partial = true;
            self.runs.extend(rare.cases().map(|case| vec![case.into()]));
        }
    }

    pub(super) fn is_partial(&self) -> bool {
        self.is_partial
    }

    pub(super) fn cases(&self) -> impl Iterator<Item = InTurn<'_>> {
        self.runs.iter().flat_map(|run| in_turn(run))
    }
}

pub(super) fn in_turn(run: &[FullCase]) -> impl Iterator<Item = InTurn<'_>> {
    [None].into_iter().chain(run.iter().map(Some)).zip(run)
}

/// The first cases of a file, or of one job's part of it.
#[derive(Default)]
pub(in crate::testset) struct Leading {
    cases: Vec<FullCase>,
    bytes: u128,
}

impl Leading {
    /// Whether there may be room for the case with this number in its file.
    pub(in crate::testset) fn wants(&self, number: u64) -> bool {
        self.bytes < FILE_BYTES && u128::from(number) <= FILE_BYTES / CASE_BYTES
    }

    pub(in crate::testset) fn push(&mut self, full: FullCase) {
        if self.bytes < FILE_BYTES {
            let grid_bytes = full.grid.as_ref().map_or(0, |grid| size_of_val(grid.words()));
            self.bytes += CASE_BYTES + (grid_bytes + size_of_val(&full.targets[..])) as u128;
            self.cases.push(full);
        }
    }

    pub(in crate::testset) fn append(&mut self, next: Self) {
        for full in next.cases {
            self.push(full);
        }
    }

    pub(in crate::testset) fn held_bytes(&self) -> usize {
        self.bytes as usize
    }
}

/// What few cases of a plain problem have, and so is looked for in the whole of a file.
#[derive(Clone, Debug, Default)]
pub(in crate::testset) struct RareCases {
    by_rule: Vec<(EdgeRule, Case)>,
    /// A bit for each of those rules.
    rules: u64,
    same_square: Option<Case>,
    without_path: Option<Case>,
    farthest: Option<(u64, Case)>,
}

impl RareCases {
    /// `has_rule` is false if the case is known to fall under no edge rule.
    #[inline]
    pub(in crate::testset) fn add(&mut self, case: &Case, distance: Option<u64>, has_rule: bool) {
        match distance {
            None => _ = self.without_path.get_or_insert(*case),
            Some(0) => _ = self.same_square.get_or_insert(*case),
            Some(moves) => self.add_far(moves, case),
        }
        if has_rule && let Some(rule) = EdgeRule::needed_by(case, distance) {
            self.add_by_rule(rule, case);
        }
    }

    #[inline]
    fn add_far(&mut self, moves: u64, case: &Case) {
        if self.farthest.is_none_or(|(most, _)| moves > most) {
            self.farthest = Some((moves, *case));
        }
    }

    fn add_by_rule(&mut self, rule: EdgeRule, case: &Case) {
        if self.rules & rule.bit() == 0 {
            self.rules |= rule.bit();
            self.by_rule.push((rule, *case));
        }
    }

    pub(in crate::testset) fn merge(&mut self, other: &Self) {
        for (rule, case) in &other.by_rule {
            self.add_by_rule(*rule, case);
        }
        self.same_square = self.same_square.or(other.same_square);
        self.without_path = self.without_path.or(other.without_path);
        if let Some((moves, case)) = &other.farthest {
            self.add_far(*moves, case);
        }
    }

    fn cases(&self) -> impl Iterator<Item = Case> {
        let by_rule = self.by_rule.iter().map(|&(_, case)| case);
        let farthest = self.farthest.map(|(_, case)| case);
        by_rule.chain(self.same_square).chain(self.without_path).chain(farthest)
    }
}
