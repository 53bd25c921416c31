//! A*: look only where moves made plus moves still needed can be least.
//!
//! 1. Square by square, as the textbook has it ([`by_square`]). With few obstacles this walks straight
//!    to the target. If it begins to spread out, it stops, having shown a lower bound.
//! 2. In waves of whole tiles, along a corridor around the straight line. That is cheap, and its
//!    route is seldom far from the shortest: an upper bound.
//! 3. Unless the bounds meet, in waves again, for a shorter route only. These drop every tile from
//!    which the far end cannot be reached in the moves that are left, and so drop no square of a
//!    shorter route. The lesser of the two results is exact.

mod by_heap;
mod by_square;

pub(in crate::engine) use by_heap::HeapSearch;
pub(super) use by_square::Stacks;

use super::{area::SearchArea, scope::Scope, tiles::TileSearch};
use crate::engine::memory::OutOfMemory;
use by_square::Outcome;

/// For one leaper. Both squares must be free.
pub(super) fn distance(
    tiles: &mut TileSearch,
    stacks: &mut Stacks,
    area: &SearchArea<'_>,
) -> Result<Option<u64>, OutOfMemory> {
    let at_least = match by_square::run(&mut tiles.grid.begin(area)?, stacks) {
        Outcome::Exact(distance) => return Ok(distance),
        Outcome::AtLeast(moves) => moves,
    };
    let piece = area.piece;
    let Some(found) = tiles.meet(area, Scope::Corridor(8 + 4 * piece.long))? else {
        return tiles.meet(area, Scope::Everywhere);
    };
    // A piece that changes colour with every move cannot save just one.
    let shorter = found.saturating_sub(if (piece.long + piece.short) % 2 == 1 { 2 } else { 1 });
    if shorter < at_least {
        return Ok(Some(found));
    }
    Ok(Some(tiles.meet(area, Scope::Within(shorter))?.map_or(found, |moves| moves.min(found))))
}
