//! Many cases as plain numbers, the form in which vector code takes them.

use super::Board;

/// Where one of a case's six numbers comes from: one of its values plus an offset, or the offset alone.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Column {
    /// [`Self::NO_VALUE`] for a constant.
    pub(crate) index: usize,
    pub(crate) offset: i64,
}

impl Column {
    /// One past the last value that a case can have.
    pub(crate) const NO_VALUE: usize = 6;

    pub(crate) fn constant(offset: i64) -> Self {
        Self { index: Self::NO_VALUE, offset }
    }

    #[inline(always)]
    pub(crate) fn of(self, values: &[i64; Self::NO_VALUE]) -> i64 {
        values.get(self.index).copied().unwrap_or(0) + self.offset
    }
}

/// How cases on rectangles lie among values of about nine digits. Every coordinate that comes of it
/// fits an `i32`, and the sum of two differences a `u32`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packing {
    /// The number of values in a case.
    pub(crate) arity: usize,
    /// The width, the height, the start's x and y, and the target's.
    pub(crate) columns: [Column; 6],
    /// A case with a shorter side is illegal.
    pub(crate) min_side: u32,
}

impl Packing {
    const REACH: i64 = 1 << 30;
    /// The largest magnitude of a value, and of a fixed coordinate.
    pub(crate) const MAX_VALUE: i64 = Self::REACH - 16;

    /// An edge that is out of reach of every square changes no distance. So an endless or a huge
    /// board is cut down to a rectangle. `None` if a fixed square is too far out for that.
    pub(crate) fn new(
        arity: usize,
        mut columns: [Column; 6],
        fixed_board: Option<Board>,
        extra_side: i64,
    ) -> Option<Self> {
        let (sides, coordinates) = columns.split_at_mut(2);
        if coordinates.iter().any(|column| column.offset.abs() > Self::MAX_VALUE) {
            return None;
        }
        if let Some(board) = fixed_board {
            let (width, height) = board.sides().unwrap_or((i64::MAX, i64::MAX));
            sides[0] = Column::constant(width.min(i32::MAX.into()));
            sides[1] = Column::constant(height.min(i32::MAX.into()));
        }
        if fixed_board == Some(Board::PLANE) {
            for column in coordinates {
                column.offset += Self::REACH;
            }
        }
        Some(Self { arity, columns, min_side: 1 + extra_side as u32 })
    }
}
