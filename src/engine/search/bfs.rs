//! Breadth-first search: level `n` holds exactly the squares `n` moves from the start.

use super::{
    grid::{GridPass, Visitor::FromStart},
    tile_moves::TileMoves,
    wave::Lists,
};
use crate::board::Square;

/// Both squares must be free. Time is in proportion to the squares nearer than the target.
pub(super) fn distance(
    pass: &mut GridPass<'_>,
    lists: &mut Lists,
    piece: &impl TileMoves,
) -> Option<u64> {
    let target = pass.area.tiling.patch(pass.area.target);
    lists.seed(pass, FromStart, pass.area.start);
    let mut moves = 0;
    while !pass.has_seen(target) {
        if lists.fronts[FromStart as usize].is_empty() {
            return None;
        }
        lists.advance(pass, FromStart, piece);
        moves += 1;
    }
    Some(moves)
}

/// Calls `reach` with each square that the start leads to, and its distance.
pub(super) fn flood(
    pass: &mut GridPass<'_>,
    lists: &mut Lists,
    piece: &impl TileMoves,
    mut reach: impl FnMut(Square, u64),
) {
    lists.seed(pass, FromStart, pass.area.start);
    let mut moves = 0;
    while !lists.fronts[FromStart as usize].is_empty() {
        for &patch in &lists.fronts[FromStart as usize] {
            let corner = pass.area.tiling.corner_of(patch);
            for bit in (0..64).filter(|bit| patch.squares >> bit & 1 == 1) {
                reach(Square::new(corner.x + bit % 8, corner.y + bit / 8), moves);
            }
        }
        lists.advance(pass, FromStart, piece);
        moves += 1;
    }
}
