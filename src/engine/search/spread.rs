//! Moving every square of a tile at once, by shifts.

use super::{
    Field,
    field::{Patch, first_columns},
    terrain::Exits,
};
use crate::board::{Leap, Square};

/// A horse's moves are one-way, so a search from the target has to undo them.
#[derive(Clone, Copy, Debug)]
pub(super) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub(super) fn leg(self, leap: Leap, square: Square) -> Square {
        match self {
            Self::Forward => leap.leg(square),
            Self::Backward => leap.leg_of_reverse(square),
        }
    }
}

pub(super) trait Spread {
    /// The most calls of `land` for one patch.
    const LANDINGS: usize;

    /// Calls `land` with the squares one move from `patch`, tile by tile. Some may be empty.
    fn spread(&self, patch: Patch, land: impl FnMut(Patch));
}

/// The knight, whose moves from a tile land in the 3x3 tiles around it.
pub(super) struct KnightSpread {
    stride: usize,
}

impl KnightSpread {
    /// `None` unless the piece moves as a knight on this field.
    pub(super) fn new(field: &Field<'_>) -> Option<Self> {
        let can_be_stopped = field.piece.is_lame && field.terrain.is_some();
        (field.piece.leaps_as_knight() && !can_be_stopped)
            .then_some(Self { stride: field.tiling.stride as usize })
    }
}

impl Spread for KnightSpread {
    const LANDINGS: usize = 9;

    #[inline(always)]
    fn spread(&self, Patch { tile, squares }: Patch, mut land: impl FnMut(Patch)) {
        // Squares that went one column across go two rows up or down, and the other way round.
        let mut column = |tile: usize, by_one: u64, by_two: u64| {
            land(Patch { tile: tile - self.stride, squares: by_one << 48 | by_two << 56 });
            land(Patch { tile, squares: by_one << 16 | by_one >> 16 | by_two << 8 | by_two >> 8 });
            land(Patch { tile: tile + self.stride, squares: by_one >> 48 | by_two >> 56 });
        };
        let (first, first_two) = (squares & first_columns(1), squares & first_columns(2));
        let (last, last_two) = (squares & !first_columns(7), squares & !first_columns(6));
        column(tile - 1, first << 7, first_two << 6);
        column(
            tile,
            (squares ^ first) >> 1 | (squares ^ last) << 1,
            (squares ^ first_two) >> 2 | (squares ^ last_two) << 2,
        );
        column(tile + 1, last >> 7, last_two >> 6);
    }
}

/// Any piece. Each leap moves a tile onto a 2x2 block of tiles.
pub(super) struct LeaperSpread<'a> {
    /// `None` for a leap that is longer than the board.
    shifts: [Option<Shift>; 8],
    exits: Option<&'a Exits>,
    stride: usize,
}

/// A leap, as whole tiles and then 0 to 7 squares right and down.
#[derive(Clone, Copy)]
struct Shift {
    tiles: isize,
    columns: u32,
    rows: u32,
}

impl<'a> LeaperSpread<'a> {
    pub(super) fn new(field: &Field<'a>, direction: Direction) -> Self {
        let tiling = field.tiling;
        let shift = |Leap { dx, dy }| {
            (dx.abs() < tiling.width && dy.abs() < tiling.height).then(|| Shift {
                tiles: ((dy >> 3) * tiling.stride + (dx >> 3)) as isize,
                columns: (dx & 7) as u32,
                rows: (dy & 7) as u32,
            })
        };
        let exits = field.terrain.and_then(|terrain| terrain.exits(direction));
        Self { shifts: field.piece.leaps().map(shift), exits, stride: tiling.stride as usize }
    }
}

impl Spread for LeaperSpread<'_> {
    const LANDINGS: usize = 32;

    #[inline(always)]
    fn spread(&self, patch: Patch, mut land: impl FnMut(Patch)) {
        let exits = self.exits.map_or(&[u64::MAX; 8], |exits| &exits[patch.tile]);
        for (shift, exit) in self.shifts.iter().zip(exits) {
            let Some(Shift { tiles, columns, rows }) = *shift else { continue };
            let squares = patch.squares & exit;
            let staying = squares & first_columns(8 - columns);
            let tile = patch.tile.wrapping_add_signed(tiles);
            let mut column = |tile: usize, squares: u64| {
                let moved = u128::from(squares) << (8 * rows);
                land(Patch { tile, squares: moved as u64 });
                if rows > 0 {
                    land(Patch { tile: tile + self.stride, squares: (moved >> 64) as u64 });
                }
            };
            column(tile, staying << columns);
            if columns > 0 {
                column(tile + 1, (squares ^ staying) >> (8 - columns));
            }
        }
    }
}
