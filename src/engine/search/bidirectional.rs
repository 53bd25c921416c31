//! Breadth-first search from both ends, on one grid.
//!
//! After `a` levels from the start and `b` from the target with no square in common, the distance
//! is more than `a + b`. The first common square therefore gives it exactly. That square is on the
//! other side's front: had it been further in, the square it was reached from would have been
//! common a level earlier. So the sides can share one set of visited bits, and need to compare
//! fronts only once the stamps show a tile that both have entered.

use super::{
    grid::{
        GridPass,
        Visitor::{FromStart, FromTarget},
    },
    scope::Scope,
    tile_moves::TileMoves,
    wave::Lists,
};

/// Both squares must be free. `moves` are those from the start, and those from the target.
/// The result is the length of some route, and the least if a shortest route lies within `scope`.
pub(super) fn distance<S: TileMoves>(
    pass: &mut GridPass<'_>,
    lists: &mut Lists,
    moves: [&[S]; 2],
    scope: Scope,
) -> Option<u64> {
    if pass.area.start == pass.area.target {
        return Some(0);
    }
    lists.seed(pass, FromStart, [pass.area.start]);
    lists.seed(pass, FromTarget, [pass.area.target]);
    let mut levels = [0; 2];
    loop {
        // Growing the smaller front does the least work, and soon ends if that side is walled in.
        let (side, other) = if lists.fronts[0].len() <= lists.fronts[1].len() {
            (FromStart, FromTarget)
        } else {
            (FromTarget, FromStart)
        };
        if lists.fronts[side as usize].is_empty() {
            return None;
        }
        lists.advance(pass, side, moves[side as usize]);
        levels[side as usize] += 1;
        scope.trim(&mut lists.fronts[side as usize], pass.area, side, levels[side as usize]);

        if !lists.contested.is_empty() {
            // `arrivals` is idle between levels, and serves here to look patches up by tile.
            lists
                .contested
                .iter()
                .for_each(|patch| pass.tiles[patch.tile].arrivals = patch.squares);
            let mut front = lists.fronts[other as usize].iter();
            let have_met = front.any(|patch| pass.tiles[patch.tile].arrivals & patch.squares != 0);
            lists.contested.iter().for_each(|patch| pass.tiles[patch.tile].arrivals = 0);
            if have_met {
                return Some(levels[0] + levels[1]);
            }
        }
    }
}
