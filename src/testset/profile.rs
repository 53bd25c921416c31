//! Ways to draw a case, each named for the solutions that it breaks.
//!
//! Generated files are pinned for good. A profile's rolls, and their order, must never change.

use std::{fmt, ops::RangeInclusive};

use super::{Limits, rng::CaseRng, tricky};
use crate::board::{Board, Case, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Profile {
    Random,
    Corners,
    Narrow,
    Near,
    Far,
    Alternating,
    Tricky,
    Exhaustive,
}

impl Profile {
    pub(crate) const ALL: [Self; 8] = [
        Self::Random,
        Self::Corners,
        Self::Narrow,
        Self::Near,
        Self::Far,
        Self::Alternating,
        Self::Tricky,
        Self::Exhaustive,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Corners => "corners",
            Self::Narrow => "narrow",
            Self::Near => "near",
            Self::Far => "far",
            Self::Alternating => "alternating",
            Self::Tricky => "tricky",
            Self::Exhaustive => "exhaustive",
        }
    }

    /// Case `index` of a file. It is within the limits, but may have no path.
    #[inline(always)]
    pub(super) fn draw(self, limits: &Limits, index: u64, rng: &mut CaseRng) -> Case {
        let (first, second) = self.size_ranges(limits, index);
        let width = rng.roll(first);
        let height = if limits.has_equal_sides() { width } else { rng.roll(second) };
        let is_turned = matches!(self, Self::Narrow | Self::Tricky) && rng.flip();
        let (width, height) = if is_turned { (height, width) } else { (width, height) };
        if limits.has_sides() {
            self.place(width, height, rng)
        } else {
            self.aim(limits, [width, height], rng)
        }
    }

    #[inline(always)]
    fn size_ranges(
        self,
        limits: &Limits,
        index: u64,
    ) -> (RangeInclusive<i64>, RangeInclusive<i64>) {
        let both = |range: RangeInclusive<i64>| (range.clone(), range);
        match self {
            Self::Narrow => (limits.least(3), limits.all()),
            Self::Tricky if !limits.has_sides() => both(limits.least(4)),
            Self::Tricky if index.is_multiple_of(2) => (limits.least(3), limits.all()),
            Self::Near if !limits.has_sides() => both(limits.least(8)),
            Self::Far => both(limits.greatest(if limits.has_sides() { 0 } else { 5 })),
            Self::Alternating if index.is_multiple_of(2) => {
                both(limits.greatest((limits.max - limits.min) / 10))
            }
            Self::Alternating => both(limits.least(((limits.max - limits.min) / 4).min(6))),
            _ => both(limits.all()),
        }
    }

    /// Two squares on a board.
    #[inline(always)]
    fn place(self, width: i64, height: i64, rng: &mut CaseRng) -> Case {
        let board = Board::sized(width, height);
        let is_near = self == Self::Near || self == Self::Narrow && rng.flip();
        let (x0, x1) = self.on_axis(width, is_near, rng);
        let (y0, y1) = self.on_axis(height, is_near, rng);
        let special = (self == Self::Tricky).then(|| tricky::draw(board, rng)).flatten();
        special.unwrap_or(Case { board, start: Square::new(x0, y0), target: Square::new(x1, y1) })
    }

    /// The start's and the target's place along one side.
    #[inline(always)]
    fn on_axis(self, side: i64, is_near: bool, rng: &mut CaseRng) -> (i64, i64) {
        let last = side - 1;
        if matches!(self, Self::Corners | Self::Far) {
            let edge = rng.flip();
            let is_across = self == Self::Far || rng.roll(0..=2) == 0;
            let mut by_edge = |is_far_edge: bool| {
                // Half of the squares by an edge are on it.
                let gap = rng.roll(-1..=2).clamp(0, last / 2);
                if is_far_edge { last - gap } else { gap }
            };
            return (by_edge(edge), by_edge(edge != is_across));
        }
        let from = rng.roll(0..=last);
        (from, rng.roll(if is_near { (from - 4).max(0)..=(from + 4).min(last) } else { 0..=last }))
    }

    /// The one free square of a format without sides.
    fn aim(self, limits: &Limits, sizes: [i64; 2], rng: &mut CaseRng) -> Case {
        let [x, y] = sizes.map(|size| {
            let size = match self {
                Self::Corners if rng.flip() => rng.roll(limits.least(2)),
                Self::Corners => rng.roll(limits.greatest(2)),
                _ => size,
            };
            if limits.is_signed() && rng.flip() { -size } else { size }
        });
        limits.anchored(Square::new(x, y))
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
