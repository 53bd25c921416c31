//! Every special rule in every orientation, and the near misses that a careless rule would catch.

use std::collections::HashSet;

use super::{EdgeCase, Limits, rng::CaseRng};
use crate::board::{Board, Case, Square};

/// In a pattern, the last row or column; and the middle one.
const LAST: i64 = -1;
const MIDDLE: i64 = -2;

/// A start and a target, as `[x, y, x, y]`.
const PATTERNS: [[i64; 4]; 17] = [
    [0, 0, 0, 0],
    [MIDDLE, MIDDLE, MIDDLE, MIDDLE],
    [0, 0, 1, 1],
    [1, 1, 2, 2],
    [0, 1, 1, 2],
    [0, 0, 3, 0],
    [0, 1, 3, 1],
    [0, 0, 1, 0],
    [1, 1, 2, 1],
    [0, 0, 2, 2],
    [1, 1, 3, 3],
    [0, 0, 2, 0],
    [0, 1, 2, 1],
    [0, 0, 2, 1],
    [0, 0, 4, 0],
    [0, 0, LAST, 0],
    [0, 0, LAST, LAST],
];

/// One bit each: exchange the axes, mirror x, mirror y, exchange start and target.
const ORIENTATIONS: i64 = 16;

fn orient(board: Board, pattern: [i64; 4], orientation: i64) -> Option<Case> {
    let (width, height) = board.sides()?;
    let has = |bit: u32| orientation >> bit & 1 == 1;
    let along = |at: i64, side: i64, is_mirrored: bool| {
        let at = match at {
            LAST => side - 1,
            MIDDLE => side / 2,
            _ => at,
        };
        if is_mirrored { side - 1 - at } else { at }
    };
    let square = |a: i64, b: i64| {
        let (x, y) = if has(0) { (b, a) } else { (a, b) };
        Square::new(along(x, width, has(1)), along(y, height, has(2)))
    };
    let (start, target) = (square(pattern[0], pattern[1]), square(pattern[2], pattern[3]));
    if has(3) { Case::new(board, target, start) } else { Case::new(board, start, target) }
}

/// A pattern in some orientation, if it fits the board.
pub(super) fn draw(board: Board, rng: &mut CaseRng) -> Option<Case> {
    let pattern = PATTERNS[rng.roll(0..=PATTERNS.len() as i64 - 1) as usize];
    orient(board, pattern, rng.roll(0..=ORIENTATIONS - 1))
}

/// All the tricky cases within the limits. The kinds take turns, each from its smallest board up,
/// so that the first few cases already cover them all.
pub(super) fn list(limits: &Limits) -> Vec<Case> {
    let mut cases = if limits.has_sides() { on_boards(limits) } else { on_endless_board(limits) };
    let mut seen = HashSet::new();
    cases.retain(|case| limits.allows(case) && seen.insert(*case));
    cases.sort_by_key(Case::area);
    let mut counts = [0_usize; EdgeCase::COUNT + 1];
    let mut turns: Vec<_> = cases
        .into_iter()
        .map(|case| {
            let mut take_turn = |kind: usize| {
                counts[kind] += 1;
                counts[kind]
            };
            let turn = EdgeCase::of(&case, limits).map(|kind| take_turn(kind as usize)).min();
            (turn.unwrap_or_else(|| take_turn(EdgeCase::COUNT)), case)
        })
        .collect();
    turns.sort_by_key(|&(turn, _)| turn);
    turns.into_iter().map(|(_, case)| case).collect()
}

fn on_boards(limits: &Limits) -> Vec<Case> {
    let sides = [1, 2, 3, 4, 5, limits.min, limits.max];
    let mut cases = Vec::new();
    for width in sides {
        for height in
            sides.into_iter().filter(|&height| height == width || !limits.has_equal_sides())
        {
            for pattern in PATTERNS {
                let board = Board::sized(width, height);
                cases.extend((0..ORIENTATIONS).filter_map(|way| orient(board, pattern, way)));
            }
        }
    }
    cases
}

/// The exceptions are all near the fixed square. Far from it, the formula changes at the slope 1/2.
fn on_endless_board(limits: &Limits) -> Vec<Case> {
    let half = limits.max / 2;
    let sizes = limits.least(4).chain([half - 1, half, half + 1]).chain(limits.greatest(1));
    let signs: &[i64] = if limits.is_signed() { &[1, -1] } else { &[1] };
    let sizes = sizes.filter(|&size| size >= 0);
    let values: Vec<i64> =
        sizes.flat_map(|size| signs.iter().map(move |sign| sign * size)).collect();
    let row = |&y: &i64| values.iter().map(move |&x| limits.anchored(Square::new(x, y)));
    values.iter().flat_map(row).collect()
}
