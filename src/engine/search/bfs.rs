//! Breadth-first search: level `n` holds exactly the squares `n` moves from the start.

use super::{
    grid::{GridPass, Visitor::FromStart},
    tile_moves::TileMoves,
    wave::Lists,
};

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
