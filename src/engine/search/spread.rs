//! Moving every square of a tile at once, by shifts.

use super::{
    Field,
    field::{Patch, first_columns},
    grid::Tile,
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
    /// Adds the squares one move from `patch` to the `arrivals` of their tiles.
    fn spread(&self, patch: Patch, tiles: &mut [Tile], touched: &mut Touched<'_>);
}

/// The tiles that had no arrivals before one patch was spread.
pub(super) struct Touched<'a> {
    pub(super) list: &'a mut [u32; Touched::MOST],
    pub(super) count: usize,
}

impl Touched<'_> {
    pub(super) const MOST: usize = 32;

    /// Always writes an entry, and then decides whether to keep it. Whether a tile gains squares is
    /// too irregular for a branch.
    #[inline(always)]
    fn land(&mut self, Tile { arrivals, .. }: &mut Tile, index: usize, squares: u64) {
        self.list[self.count] = index as u32;
        self.count += usize::from((*arrivals == 0) & (squares != 0));
        *arrivals |= squares;
    }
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
    #[inline(always)]
    fn spread(
        &self,
        Patch { tile, squares }: Patch,
        tiles: &mut [Tile],
        touched: &mut Touched<'_>,
    ) {
        // The squares that go one column across, and two, as they fall left, here and right.
        let (first, first_two) = (squares & first_columns(1), squares & first_columns(2));
        let (last, last_two) = (squares & !first_columns(7), squares & !first_columns(6));
        let ones = [first << 7, (squares ^ first) >> 1 | (squares ^ last) << 1, last >> 7];
        let twos =
            [first_two << 6, (squares ^ first_two) >> 2 | (squares ^ last_two) << 2, last_two >> 6];
        // Those that went one column go two rows, and the other way round.
        for row in 0..3 {
            let left = tile - 1 - self.stride + row * self.stride;
            for (column, tile) in tiles[left..left + 3].iter_mut().enumerate() {
                let (one, two) = (ones[column], twos[column]);
                let above = one << 48 | two << 56;
                let level = one << 16 | one >> 16 | two << 8 | two >> 8;
                touched.land(tile, left + column, [above, level, one >> 48 | two >> 56][row]);
            }
        }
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
    #[inline(always)]
    fn spread(&self, patch: Patch, tiles: &mut [Tile], touched: &mut Touched<'_>) {
        let exits = self.exits.map_or(&[u64::MAX; 8], |exits| &exits[patch.tile]);
        for (shift, exit) in self.shifts.iter().zip(exits) {
            let Some(Shift { tiles: offset, columns, rows }) = *shift else { continue };
            let squares = patch.squares & exit;
            let staying = squares & first_columns(8 - columns);
            let tile = patch.tile.wrapping_add_signed(offset);
            for column in 0..1 + usize::from(columns > 0) {
                let squares = if column == 0 {
                    staying << columns
                } else {
                    (squares ^ staying) >> (8 - columns)
                };
                let (upper, lower) = (tile + column, tile + column + self.stride);
                touched.land(&mut tiles[upper], upper, squares << (8 * rows));
                if rows > 0 {
                    touched.land(&mut tiles[lower], lower, squares >> (64 - 8 * rows));
                }
            }
        }
    }
}
