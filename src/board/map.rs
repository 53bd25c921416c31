//! A rectangle with blocked squares.

use super::{Board, Square};

/// A rectangular board on which some squares are blocked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    width: i64,
    height: i64,
    /// Row by row.
    blocked: Vec<bool>,
}

impl Map {
    /// The most squares a map may have.
    pub const MAX_SQUARES: usize = 100_000_000;

    /// A map from its squares, row by row, `true` where blocked. `None` unless they fill at least
    /// one whole row, leave no part of one, and number at most [`Self::MAX_SQUARES`].
    pub fn new(width: usize, blocked: Vec<bool>) -> Option<Self> {
        let squares = blocked.len();
        let is_whole = (1..=Self::MAX_SQUARES).contains(&squares) && squares.is_multiple_of(width);
        is_whole.then(|| Self { width: width as i64, height: (squares / width) as i64, blocked })
    }

    /// The board that the map covers.
    pub fn board(&self) -> Board {
        Board::sized(self.width, self.height)
    }

    /// Whether the square is on the map and not blocked.
    #[inline]
    pub fn is_free(&self, square: Square) -> bool {
        self.board().contains(square) && !self.blocked[self.index(square)]
    }

    pub(crate) fn sides(&self) -> (i64, i64) {
        (self.width, self.height)
    }

    pub(crate) fn area(&self) -> usize {
        self.blocked.len()
    }

    /// The place of a square in row-by-row order.
    #[inline]
    pub(crate) fn index(&self, square: Square) -> usize {
        (square.y * self.width + square.x) as usize
    }

    pub(crate) fn free_squares(&self) -> impl Iterator<Item = Square> {
        self.board().squares().filter(|&square| self.is_free(square))
    }
}
