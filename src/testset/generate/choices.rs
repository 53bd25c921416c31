//! The independent ways in which generated cases differ. A profile is a named choice for some of
//! them.

use super::{Profile, rng::CaseRng};
use crate::board::{Board, Case, Role, Square};
use crate::problem::{Placement, Problem, Span};
use crate::testset::Limits;

/// The choices for one kind of case.
#[derive(Clone, Copy, Debug)]
pub(in crate::testset) struct Choices {
    pub(in crate::testset) size: Size,
    /// How the first start and the first target are placed, before `ends` moves them.
    pub(in crate::testset) pair: Profile,
    pub(in crate::testset) ends: Ends,
    pub(in crate::testset) blocks: Blocks,
    pub(in crate::testset) starts: Amount,
    pub(in crate::testset) targets: Amount,
    /// The parameters of the piece, and the setter's own fields.
    pub(in crate::testset) parameters: Amount,
    /// The index of one of the setter's own fields, and the value that it has in every case.
    pub(in crate::testset) fixed_field: Option<(usize, i64)>,
    pub(in crate::testset) order: Order,
    /// No list is longer than this, unless the limits demand it.
    pub(in crate::testset) longest_list: i64,
}

/// The size of the board, within the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::testset) enum Size {
    /// The profile in `pair` chooses the size.
    OfProfile,
    /// The smallest that has a legal case.
    Smallest,
    /// Each number of digits is as likely as another.
    LogScale,
}

/// Where the *ends* of a case go, that is, its starts and its targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::testset) enum Ends {
    /// The starts and targets stay where the profile put them.
    Anywhere,
    /// Most targets have a path, and the answer is not trivial.
    Reachable,
    /// A target is as far from the starts as the blocked squares allow.
    Far,
    /// As `Far`, and the case with the largest answer of several is kept.
    Farthest,
    /// From the first square of the board to the last.
    Across,
    /// From the centre to the last square, so that a search has its widest frontier.
    FromCentre,
    /// A start or a target is blocked.
    Blocked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::testset) enum Blocks {
    Fewest,
    Sparse,
    /// Up to half of the squares.
    Random,
    Dense,
    /// The squares around a start or a target.
    Walled,
    /// All but a maze.
    Winding,
    Most,
}

/// The length of a list, or the value of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::testset) enum Amount {
    Least,
    /// A list has at most three more squares than the least. One of the setter's own fields is no
    /// larger than the board's side.
    Few,
    Random,
    Greatest,
}

/// The order of a list of squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::testset) enum Order {
    Shuffled,
    /// Row by row.
    Sorted,
    Reversed,
    /// By the distance from the first start.
    NearestFirst,
}

impl Choices {
    pub(in crate::testset) const RANDOM: Self = Self {
        size: Size::OfProfile,
        pair: Profile::Random,
        ends: Ends::Anywhere,
        blocks: Blocks::Random,
        starts: Amount::Random,
        targets: Amount::Random,
        parameters: Amount::Random,
        fixed_field: None,
        order: Order::Shuffled,
        longest_list: i64::MAX,
    };

    /// With short lists, and as few blocked squares as the limits allow.
    pub(in crate::testset) const OPEN: Self =
        Self { blocks: Blocks::Fewest, starts: Amount::Few, targets: Amount::Few, ..Self::RANDOM };

    pub(super) fn of(profile: Profile, problem: &Problem) -> Self {
        let random = Self { pair: profile, ..Self::RANDOM };
        // The pairs that a profile gives on an open board never change.
        let is_open_pair = problem.has_two_ends() && !problem.has_blocks();
        let far = Self { ends: Ends::Far, starts: Amount::Least, ..random };
        match profile {
            Profile::Far if !is_open_pair => far,
            Profile::Winding => Self { blocks: Blocks::Winding, ..far },
            Profile::Largest => {
                Self { starts: Amount::Greatest, targets: Amount::Greatest, ..random }
            }
            Profile::Near | Profile::Same => {
                Self { starts: Amount::Few, targets: Amount::Few, ..random }
            }
            Profile::Open => Self { blocks: Blocks::Fewest, ..random },
            Profile::Sparse => Self { blocks: Blocks::Sparse, ..random },
            Profile::Dense => Self { blocks: Blocks::Dense, ..random },
            Profile::Walled => Self { blocks: Blocks::Walled, starts: Amount::Least, ..random },
            _ => random,
        }
    }

    /// Generates the board, the first start and the first target of case `number`. `attempt` is the
    /// number of earlier tries.
    pub(super) fn case(
        &self,
        limits: &Limits,
        number: u64,
        attempt: u64,
        rng: &mut CaseRng,
    ) -> Case {
        let case = match self.size {
            Size::OfProfile => self.pair.generate(limits, number, rng),
            Size::Smallest => {
                let sizes = limits.axes.map(|axis| rng.roll(axis.least(attempt as i64 / 8)));
                self.pair.generate_on(limits, sizes, number, rng)
            }
            Size::LogScale => {
                // On a narrower board, few squares have a path.
                let least = if limits.has_sides() { 4 } else { 0 };
                let sizes =
                    limits.axes.map(|Span { min, max }| rng.log_roll(least.clamp(min, max)..=max));
                self.pair.generate_on(limits, sizes, number, rng)
            }
        };
        match self.ends {
            Ends::Across | Ends::FromCentre => self.across(limits, case.board, attempt, rng),
            _ => case,
        }
    }

    /// Puts the start or the target on the last row or column, so that a solution with too small an
    /// array fails.
    fn across(&self, limits: &Limits, board: Board, attempt: u64, rng: &mut CaseRng) -> Case {
        let [xs, ys] = [0, 1].map(|axis| limits.coordinates_on(board, axis));
        // Where the corners have no path, their neighbours may have one.
        let mut shift = || rng.roll(0..=attempt.min(3) as i64);
        let [x, y] = [xs, ys].map(|Span { min, max }| {
            let is_central = self.ends == Ends::FromCentre && limits.has_sides();
            max.min(if is_central { max / 2 } else { min } + shift())
        });
        let mut last = Square::new(xs.max, ys.max);
        if limits.free_ends() == 1 {
            let axis = attempt as usize % 2;
            *last.along_mut(axis) = [xs, ys][axis].min.max(last.along(axis) - shift());
        }
        match limits.problem.input.placement(Role::Target) {
            Placement::Fixed(_) => limits.pinned(board, last, last),
            Placement::Absent if self.ends == Ends::Across => limits.pinned(board, last, last),
            _ => limits.pinned(board, Square::new(x, y), last),
        }
    }
}
