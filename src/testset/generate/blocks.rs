//! Drawing the blocked squares of a case.

use super::{Profile, rng::CaseRng};
use crate::board::{Case, Leap, Map, Piece, Role, Square};
use crate::testset::Limits;

/// The share of the squares that a profile blocks, in per cent.
pub(super) fn density(profile: Profile, rng: &mut CaseRng) -> i64 {
    match profile {
        Profile::Open => 0,
        Profile::Sparse | Profile::Walled => rng.roll(2..=15),
        // A knight's paths give out at about two squares in three.
        Profile::Dense => rng.roll(55..=72),
        _ => rng.roll(0..=50),
    }
}

/// Each square is blocked by chance.
pub(super) fn scattered(case: &Case, percent: i64, rng: &mut CaseRng) -> Map {
    Map::from_fn(case.board, |_| percent == 0 || rng.roll(0..=99) >= percent)
}

/// Blocks the squares around the start or the target. Where there must be a path, one is left.
pub(super) fn wall_in(
    limits: &Limits,
    piece: &Piece,
    case: &Case,
    map: &mut Map,
    rng: &mut CaseRng,
) {
    let is_target = limits.problem.has_two_ends() && rng.flip();
    let mut walls = Vec::from_iter(piece.moves());
    if !limits.problem.allows_no_path() && !walls.is_empty() {
        walls.remove(rng.index(walls.len()));
    }
    for leap in walls {
        let wall =
            if is_target { leap.reversed().landing(case.target) } else { leap.landing(case.start) };
        if case.board.contains(wall) {
            map.set(wall, false);
        }
    }
}

/// A maze, carved by a depth-first walk that frees a square only if no other free square is a move
/// away from it. So there is one route to each square. The free end goes to the deepest.
pub(super) fn winding(limits: &Limits, piece: &Piece, case: &mut Case, rng: &mut CaseRng) -> Map {
    let input = &limits.problem.input;
    let is_backward = input.is_fixed(Role::Target) && !input.is_fixed(Role::Start);
    let mut leaps =
        Vec::from_iter(piece.moves().map(|leap| if is_backward { leap.reversed() } else { leap }));
    leaps.sort();
    leaps.dedup();
    let either_way = Vec::from_iter(leaps.iter().flat_map(|&leap| [leap, leap.reversed()]));

    let root = if is_backward { case.target } else { case.start };
    let mut grid = Map::from_fn(case.board, |square| square == root);
    let mut path = vec![root];
    let mut deepest = (1, root);
    while let Some(&from) = path.last() {
        let is_lone = |to: &Square| {
            let touches =
                |leap: &Leap| leap.landing(*to) != from && grid.is_free(leap.landing(*to));
            case.board.contains(*to) && !grid.is_free(*to) && !either_way.iter().any(touches)
        };
        let choices = Vec::from_iter(leaps.iter().map(|leap| leap.landing(from)).filter(is_lone));
        if choices.is_empty() {
            path.pop();
            continue;
        }
        // Keeping to the first rows packs the walk tightly, which makes it long.
        let tightest = choices
            .iter()
            .copied()
            .min_by_key(|square| (square.y, square.x))
            .filter(|_| rng.roll(0..=3) > 0);
        let to = tightest.unwrap_or_else(|| choices[rng.index(choices.len())]);
        grid.set(to, true);
        path.push(to);
        deepest = deepest.max((path.len(), to));
    }
    *case = if is_backward {
        limits.pinned(case.board, deepest.1, root)
    } else {
        limits.pinned(case.board, root, deepest.1)
    };
    grid
}
