//! The ways in which one value gives a square, or half of one.

use crate::board::{Board, Square};
use crate::simd::NAME_TAG;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    /// Its x on axis 0, or its y on axis 1.
    Coordinate(usize),
    /// From `a1` to `z99`.
    Name,
    /// One number, row by row.
    Index,
}

impl Notation {
    /// The value that a square is written with, counted from `base`.
    #[inline]
    pub(crate) fn value(self, square: Square, board: Board, base: i64) -> i64 {
        match self {
            Self::Coordinate(axis) => square.along(axis) + base,
            Self::Name => name_as_value(square),
            Self::Index => square
                .y
                .saturating_mul(width(board))
                .saturating_add(square.x + base)
                .min(Board::MAX_SIDE + 1),
        }
    }

    /// Whether that is a value that a file may hold.
    pub(crate) fn can_write(self, square: Square, board: Board, base: i64) -> bool {
        self != Self::Index || self.value(square, board, base) <= Board::MAX_SIDE
    }

    /// The inverse of [`Self::value`]. It may leave the square off the board.
    #[inline]
    pub(crate) fn place(self, value: i64, board: Board, base: i64, square: &mut Square) {
        match self {
            Self::Coordinate(axis) => *square.along_mut(axis) = value - base,
            Self::Name => *square = value_as_name(value).unwrap_or_default(),
            Self::Index => {
                *square = Square::new(
                    (value - base).rem_euclid(width(board)),
                    (value - base).div_euclid(width(board)),
                )
            }
        }
    }

    /// Whether the one value is the whole square.
    pub(crate) fn is_whole(self) -> bool {
        !matches!(self, Self::Coordinate(_))
    }
}

fn width(board: Board) -> i64 {
    board.sides().map_or(1, |(width, _)| width)
}

/// The largest board whose squares all have names.
pub(crate) const NAMED_SIDES: [i64; 2] = [26, 99];

/// The letter of a column.
pub(crate) fn column_letter(x: i64) -> u8 {
    b'a' + x as u8
}

/// A square's name as one value, so that it can travel among numbers.
#[inline]
pub(crate) fn name_as_value(Square { x, y }: Square) -> i64 {
    NAME_TAG | x << 8 | y
}

#[inline]
pub(crate) fn value_as_name(value: i64) -> Option<Square> {
    (value >= NAME_TAG).then_some(Square::new(value >> 8 & 0xff, value & 0xff))
}

/// The square that a word from `a1` to `z99` names, in either case.
#[inline]
pub(crate) fn parse_name(word: &[u8]) -> Option<Square> {
    let (file, rank) = match *word {
        [file, units @ b'1'..=b'9'] => (file, units - b'0'),
        [file, tens @ b'1'..=b'9', units @ b'0'..=b'9'] => {
            (file, 10 * (tens - b'0') + (units - b'0'))
        }
        _ => return None,
    };
    let file @ b'a'..=b'z' = file.to_ascii_lowercase() else { return None };
    Some(Square::new(i64::from(file - b'a'), i64::from(rank) - 1))
}
