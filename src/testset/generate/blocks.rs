//! Drawing the blocked squares of a case.

use std::{collections::HashSet, sync::Arc};

use super::{Profile, rng::CaseRng};
use crate::board::{Case, Instance, Leap, Map, Piece, Role, Square};
use crate::problem::{Field, InputSpec, Problem};
use crate::testset::Limits;

/// Up to this area, listed blocked squares are drawn as a grid is. Beyond it they are scattered.
const DRAWN_AREA: u128 = 1 << 21;
pub(super) const COUNT: Field = Field::Count(Role::Block);

/// The profile's pattern, unless the case is to have none. Fewer squares are blocked after each two attempts.
pub(super) fn draw(
    limits: &Limits,
    profile: Profile,
    piece: &Piece,
    case: &mut Case,
    attempt: u64,
    rng: &mut CaseRng,
) -> Option<Map> {
    let Problem { input, map, .. } = &limits.problem;
    if !(input.legend.is_some() || input.has(COUNT) && map.is_none() && case.area() <= DRAWN_AREA) {
        return None;
    } else if profile == Profile::Winding {
        return Some(winding(limits, piece, case, rng));
    }
    let percent = density(profile, rng) >> (attempt / 2).min(7);
    let mut map = Map::from_fn(case.board, |_| percent == 0 || rng.roll(0..=99) >= percent);
    if profile == Profile::Walled {
        wall_in(limits, piece, case, &mut map, rng);
    }
    Some(map)
}

/// Gives an instance the blocked squares of a pattern, but for its ends: `count` of them, or as many as
/// the limits allow.
pub(super) fn give(
    limits: &Limits,
    count: Option<i64>,
    mut map: Map,
    instance: &mut Instance,
    rng: &mut CaseRng,
) {
    let input = &limits.problem.input;
    instance.ends().for_each(|square| map.set(square, true));
    let drawn = map.blocked_count() as i64;
    let wanted =
        count.or(limits.problem.limits.of(COUNT).map(|span| drawn.clamp(span.min, span.max)));
    if let Some(wanted) = wanted.filter(|&wanted| wanted != drawn) {
        let ends = HashSet::<Square>::from_iter(instance.ends());
        let is_changed =
            |square: &Square| map.is_free(*square) == (wanted > drawn) && !ends.contains(square);
        let mut squares = Vec::from_iter(map.board().squares().filter(is_changed));
        rng.choose(&mut squares, wanted.abs_diff(drawn) as usize);
        squares.into_iter().for_each(|square| map.set(square, wanted < drawn));
    }
    if input.has(COUNT) {
        // Beside a grid, the list takes about half of the squares.
        let mut listed =
            Vec::from_iter(map.blocked_squares().filter(|_| input.legend.is_none() || rng.flip()));
        rng.choose(&mut listed, usize::MAX);
        listed.iter().for_each(|&square| map.set(square, true));
        instance.listed = listed;
    }
    instance.blocked = input.legend.is_some().then(|| Arc::new(map));
}

/// Blocks one more square, in the way that the problem writes.
pub(super) fn add(input: &InputSpec, instance: &mut Instance, square: Square) {
    match instance.blocked.as_mut().filter(|_| input.legend.is_some()) {
        Some(grid) => Arc::make_mut(grid).set(square, false),
        None => instance.listed.push(square),
    }
}

/// The share of the squares that a profile blocks, in per cent.
fn density(profile: Profile, rng: &mut CaseRng) -> i64 {
    match profile {
        Profile::Open => 0,
        Profile::Sparse | Profile::Walled => rng.roll(2..=15),
        // A knight's paths give out at about two squares in three.
        Profile::Dense => rng.roll(55..=72),
        _ => rng.roll(0..=50),
    }
}

/// Blocks the squares around the start or the target. Where there must be a path, one is left.
fn wall_in(limits: &Limits, piece: &Piece, case: &Case, map: &mut Map, rng: &mut CaseRng) {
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
fn winding(limits: &Limits, piece: &Piece, case: &mut Case, rng: &mut CaseRng) -> Map {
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
