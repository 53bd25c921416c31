//! Which cases a statement allows.

use std::ops::RangeInclusive;

use super::Error;
use crate::board::{Board, Case, Square};
use crate::problem::{Geometry, Problem};
use crate::text::FaultKind;

/// A dialect, and a range of *sizes*. A size is the side of a board, in squares. Where the board
/// has no sides and one square is fixed, it is the magnitude of the other's coordinates, from 0.
#[derive(Clone, Debug)]
pub(crate) struct Limits {
    pub(crate) problem: Problem,
    pub(crate) min: i64,
    pub(crate) max: i64,
}

impl Limits {
    /// The longest side on which a setter could expect a search to be the solution.
    const MAX_SEARCHED_SIDE: i64 = 20_000;

    /// `side` is what `--side` says; `None` is the statement's limits.
    pub(crate) fn new(problem: Problem, side: Option<(i64, i64)>) -> Result<Self, Error> {
        let format = problem.format;
        let (min, max) = side.unwrap_or(format.limits);
        match format.geometry {
            Geometry::Chessboard if !(min..=max).contains(&8) => Err(Error::FixedBoard(format)),
            Geometry::Chessboard => Ok(Self { problem, min: 8, max: 8 }),
            geometry if min == 0 && geometry != Geometry::Plane => Err(Error::SideZero(format)),
            _ if max + problem.extra_side > Board::MAX_SIDE => Err(Error::SideTooLong),
            _ => {
                let shift = Self::shift(&problem);
                Ok(Self { problem, min: min + shift, max: max + shift })
            }
        }
    }

    fn shift(problem: &Problem) -> i64 {
        if problem.format.geometry == Geometry::Quadrant { -1 } else { problem.extra_side }
    }

    /// A size as `--side` counts it.
    pub(crate) fn as_side(&self, size: i64) -> i64 {
        size - Self::shift(&self.problem)
    }

    /// The same limits, with no size above `max` unless all are.
    pub(crate) fn up_to(&self, max: i64) -> Self {
        Self { max: max.clamp(self.min, self.max), ..self.clone() }
    }

    pub(super) fn all(&self) -> RangeInclusive<i64> {
        self.min..=self.max
    }

    /// The least size, and up to `more` after it.
    pub(super) fn least(&self, more: i64) -> RangeInclusive<i64> {
        self.min..=self.max.min(self.min + more)
    }

    pub(super) fn greatest(&self, more: i64) -> RangeInclusive<i64> {
        self.min.max(self.max - more)..=self.max
    }

    pub(crate) fn has_sides(&self) -> bool {
        !matches!(self.problem.format.geometry, Geometry::Plane | Geometry::Quadrant)
    }

    pub(crate) fn has_equal_sides(&self) -> bool {
        self.problem.format.geometry == Geometry::Square
    }

    pub(super) fn is_signed(&self) -> bool {
        self.problem.format.geometry == Geometry::Plane
    }

    /// The case whose free square is this one, in a format without sides.
    #[inline]
    pub(crate) fn anchored(&self, square: Square) -> Case {
        if self.is_signed() {
            Case { board: Board::PLANE, start: Square::ORIGIN, target: square }
        } else {
            Case { board: Board::QUADRANT, start: square, target: Square::ORIGIN }
        }
    }

    #[inline]
    pub(crate) fn sizes(case: &Case) -> [i64; 2] {
        let (width, height) = case.spread();
        let beyond = i64::from(case.board.sides().is_none());
        [width - beyond, height - beyond]
    }

    pub(crate) fn allows(&self, case: &Case) -> bool {
        self.objection(case).is_none()
    }

    /// The index of the first of a case's values that is outside the limits, and why.
    #[inline]
    pub(super) fn objection(&self, case: &Case) -> Option<(usize, FaultKind)> {
        let sizes = Self::sizes(case);
        let index = sizes.iter().position(|size| !self.all().contains(size))?;
        let noun = if self.has_sides() { "side" } else { "a coordinate of size" };
        let [value, min, max] = [sizes[index], self.min, self.max].map(|size| self.as_side(size));
        Some((index, FaultKind::OutsideLimits { noun, value, min, max }))
    }

    /// Whether the statement could be solved by a plain search.
    pub(super) fn invites_search(&self) -> bool {
        self.max <= Self::MAX_SEARCHED_SIDE
    }

    /// About how long a plain solution takes over a case, in squares visited. A search also clears
    /// its board, which is some ten times cheaper a square.
    pub(crate) fn plain_cost(&self, case: &Case) -> u64 {
        const READING: u64 = 100;
        let search = || (case.search_cost() + case.area() / 10) as u64;
        READING + if self.invites_search() { search() } else { 0 }
    }
}
