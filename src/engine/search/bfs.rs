//! Breadth-first search: level `n` holds exactly the squares `n` moves from the start.

use super::{
    grid::{Visit, Visitor::FromStart},
    tile_moves::Spread,
    wave::Lists,
};
use crate::board::Square;

/// Both squares must be free. Time is in proportion to the squares nearer than the target.
pub(super) fn distance(
    visit: &mut Visit<'_>,
    lists: &mut Lists,
    piece: &impl Spread,
) -> Option<u64> {
    let target = visit.field.tiling.patch(visit.field.target);
    lists.seed(visit, FromStart, visit.field.start);
    let mut moves = 0;
    while !visit.has_seen(target) {
        if lists.fronts[FromStart as usize].is_empty() {
            return None;
        }
        lists.advance(visit, FromStart, piece);
        moves += 1;
    }
    Some(moves)
}

/// Calls `reach` with each square that the start leads to, and its distance.
pub(super) fn flood(
    visit: &mut Visit<'_>,
    lists: &mut Lists,
    piece: &impl Spread,
    mut reach: impl FnMut(Square, u64),
) {
    lists.seed(visit, FromStart, visit.field.start);
    let mut moves = 0;
    while !lists.fronts[FromStart as usize].is_empty() {
        for &patch in &lists.fronts[FromStart as usize] {
            let corner = visit.field.tiling.corner_of(patch);
            for bit in (0..64).filter(|bit| patch.squares >> bit & 1 == 1) {
                reach(Square::new(corner.x + bit % 8, corner.y + bit / 8), moves);
            }
        }
        lists.advance(visit, FromStart, piece);
        moves += 1;
    }
}
