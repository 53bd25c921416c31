//! How well some cases test a solution.

use strum::{EnumCount, VariantArray};

use super::sample::{Leading, RareCases, Sample};
use crate::board::{Answer, Instance};
use crate::engine::lanes::Block;
use crate::simd::Backend;
use crate::testset::{EdgeCase, Limits};
use crate::text::Fault;

/// The least and the greatest of some numbers, if there were any.
type Extremes<T> = Option<(T, T)>;

fn widen<T: Copy + Ord>(extremes: &mut Extremes<T>, (low, high): (T, T)) {
    *extremes = Some(extremes.map_or((low, high), |(min, max)| (min.min(low), max.max(high))));
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Coverage {
    pub(crate) cases: u64,
    pub(crate) without_path: u64,
    pub(crate) sizes: Extremes<i64>,
    pub(crate) answers: Extremes<u64>,
    /// Of all the boards, where the problem limits that.
    area: u128,
    counts: [u64; EdgeCase::COUNT],
    rare: RareCases,
}

impl Coverage {
    #[inline]
    pub(in crate::testset) fn add(
        &mut self,
        instance: &Instance,
        answer: &Answer,
        limits: &Limits,
    ) {
        let (case, distance) = (&instance.leading_case(), answer.longest());
        self.cases += 1;
        let [width, height] = limits.sizes(case);
        widen(&mut self.sizes, (width.min(height), width.max(height)));
        match distance {
            Some(moves) => widen(&mut self.answers, (moves, moves)),
            None => self.without_path += 1,
        }
        let mut has_rule = false;
        for kind in EdgeCase::of(case, limits) {
            self.counts[kind as usize] += 1;
            has_rule |= kind.is_rule();
        }
        if limits.problem.has_two_ends()
            && !limits.problem.has_parameters()
            && !limits.problem.input.gives_blocks()
        {
            self.rare.add(case, distance, has_rule);
        }
        if limits.problem.limits.total_area.is_some() {
            self.area = self.area.saturating_add(instance.area());
        }
    }

    /// A bit for each case of a block that could add more than 1 to the count of cases, or be outside
    /// the limits. The others are far apart, inside their board, and within all the extremes so far.
    pub(in crate::testset) fn notable(
        &self,
        backend: Backend,
        block: &Block,
        limits: &Limits,
    ) -> u64 {
        let (Some(sizes), Some(answers)) = (self.sizes, self.answers) else { return u64::MAX };
        let usual_sides = limits.axes.map(|axis| {
            [sizes.0.max(axis.min + 1).max(4), sizes.1.min(axis.max - 1)]
                .map(|side| side.min(i32::MAX.into()) as i32)
        });
        // No rule concerns squares that are more than five moves apart on such a board.
        let usual_answers =
            [answers.0.max(6), answers.1].map(|moves| moves.min(i32::MAX as u64) as i32);
        block.outliers(backend, usual_sides, usual_answers)
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.cases += other.cases;
        self.without_path += other.without_path;
        self.area = self.area.saturating_add(other.area);
        self.rare.merge(&other.rare);
        other.sizes.inspect(|&sizes| widen(&mut self.sizes, sizes));
        other.answers.inspect(|&answers| widen(&mut self.answers, answers));
        self.counts.iter_mut().zip(other.counts).for_each(|(count, more)| *count += more);
    }

    /// Each kind of hard case that is there, and how often.
    pub(crate) fn present(&self) -> impl Iterator<Item = (EdgeCase, u64)> {
        EdgeCase::VARIANTS.iter().copied().zip(self.counts).filter(|&(_, count)| count > 0)
    }

    pub(super) fn has(&self, kind: EdgeCase) -> bool {
        self.counts[kind as usize] > 0
    }
}

/// What a legal file holds.
#[derive(Default)]
pub(crate) struct Contents {
    pub(crate) coverage: Coverage,
    pub(in crate::testset) leading: Leading,
}

impl Contents {
    pub(crate) fn held_bytes(&self) -> usize {
        self.leading.held_bytes()
    }

    /// The limit on a whole file that it does not keep, if there is one.
    pub(crate) fn objection(&self, limits: &Limits) -> Option<Fault> {
        Some(Fault::new(limits.objection_to_file(self.coverage.cases, self.coverage.area)?, 1))
    }
}

/// The legal files of one problem.
pub(crate) struct TestSet {
    pub(crate) limits: Limits,
    pub(crate) coverage: Coverage,
    pub(super) sample: Sample,
    pub(crate) files: u64,
}

impl TestSet {
    /// Adds a file to the set of its problem, which it begins if need be.
    pub(crate) fn add_file(
        sets: &mut Vec<Self>,
        limits: Limits,
        Contents { coverage, leading }: Contents,
    ) {
        let index = sets.iter().position(|set| set.limits.problem.name == limits.problem.name);
        let index = index.unwrap_or(sets.len());
        if index == sets.len() {
            sets.push(Self {
                limits,
                coverage: Coverage::default(),
                sample: Sample::default(),
                files: 0,
            });
        }
        let set = &mut sets[index];
        // A rare case is kept only if it is new to the set, so that many files take no more room.
        let known = Vec::from_iter(set.coverage.rare.cases());
        set.coverage.merge(&coverage);
        let rare = set.coverage.rare.cases().filter(|case| !known.contains(case));
        set.sample.add_file(leading, coverage.cases, rare.map(|case| set.limits.outline(&case)));
        set.files += 1;
    }
}
