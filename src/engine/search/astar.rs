//! A*, with stacks in place of a priority queue.
//!
//! The estimate never exceeds the true distance, and a move changes it by at most 1. So a move adds
//! 0, 1 or 2 to the bound (moves made plus estimate), and squares can be taken one bound at a time:
//! dive along the moves that keep the bound, and raise it only when none is left. A square is first
//! reached at its least bound, so the bound at which the target is reached is the distance.
//!
//! A knight's estimate is its exact distance on the open board. That has the parity of the true
//! distance, so the bound rises in twos.

use super::{
    Field,
    grid::{Visit, Visitor::FromStart},
    spread::Direction,
};
use crate::board::{Board, Case, Leap, Square};
use crate::engine::formula;

/// A square of a field, in half the space.
#[derive(Clone, Copy, Debug)]
struct Node {
    x: u32,
    y: u32,
}

impl Node {
    fn square(self) -> Square {
        Square::new(self.x.into(), self.y.into())
    }
}

#[derive(Debug, Default)]
pub(super) struct Stacks {
    /// Reached at the current bound, and not yet left.
    open: Vec<Node>,
    /// Left at the current bound, and at the one before.
    closed: [Vec<Node>; 2],
}

impl Stacks {
    pub(super) fn bytes_needed(field: &Field<'_>) -> u128 {
        let (width, height) = (field.tiling.width as u128, field.tiling.height as u128);
        if width.max(height) > u32::MAX.into() {
            return u64::MAX.into();
        }
        // With an exact estimate, the first dive arrives.
        let nodes = if field.is_open_to_a_knight() { 4 * (width + height) } else { width * height };
        nodes * size_of::<Node>() as u128
    }
}

/// Both squares must be free.
pub(super) fn distance(visit: &mut Visit<'_>, stacks: &mut Stacks) -> Option<u64> {
    let Field { piece, start, target, tiling, .. } = *visit.field;
    if piece.leaps_as_knight() {
        let board = Board::sized(tiling.width, tiling.height);
        let on_open_board = |start| formula::distance(&Case { board, start, target });
        on_open_board(start)?;
        search::<true>(visit, stacks, |square| on_open_board(square).unwrap_or(u64::MAX))
    } else {
        let (long, both) = (piece.long as u64, (piece.long + piece.short) as u64);
        search::<false>(visit, stacks, |square| {
            let (hi, lo) = square.span(target);
            hi.div_ceil(long).max((hi + lo).div_ceil(both))
        })
    }
}

fn search<const KEEPS_PARITY: bool>(
    visit: &mut Visit<'_>,
    Stacks { open, closed: [closed, closed_before] }: &mut Stacks,
    estimate: impl Fn(Square) -> u64,
) -> Option<u64> {
    let field = *visit.field;
    let tiling = field.tiling;
    let exits = field.terrain.and_then(|terrain| terrain.exits(Direction::Forward));
    let leaps = field.piece.leaps();
    let fits = |leap: Leap| leap.dx.abs() < tiling.width && leap.dy.abs() < tiling.height;

    let reach = |visit: &mut Visit<'_>,
                 open: &mut Vec<Node>,
                 square: Square,
                 is_wanted: &dyn Fn() -> bool| {
        let patch = tiling.patch(square);
        visit.enter(patch.tile, FromStart);
        if !visit.has_seen(patch) && is_wanted() {
            visit.mark(patch);
            open.push(Node { x: square.x as u32, y: square.y as u32 });
        }
    };
    // Opens the unseen neighbours whose move adds `rise` to the bound. Lesser rises are done.
    let leave = |visit: &mut Visit<'_>, open: &mut Vec<Node>, from: Square, rise: u64| {
        let (patch, limit) = (tiling.patch(from), estimate(from) + rise);
        for (index, &leap) in leaps.iter().enumerate() {
            if fits(leap) && exits.is_none_or(|exits| exits[patch.tile][index] & patch.squares != 0)
            {
                let to = leap.landing(from);
                reach(visit, open, to, &|| rise == 2 || estimate(to) < limit);
            }
        }
    };

    [&mut *open, closed, closed_before].into_iter().for_each(Vec::clear);
    reach(visit, open, field.start, &|| true);
    let mut bound = estimate(field.start);
    while !(open.is_empty() && closed_before.is_empty()) {
        while let Some(node) = open.pop() {
            if node.square() == field.target {
                return Some(bound);
            }
            leave(visit, open, node.square(), 0);
            closed.push(node);
        }
        bound += 1;
        closed_before.drain(..).for_each(|node| leave(visit, open, node.square(), 2));
        if !KEEPS_PARITY {
            closed.iter().for_each(|node| leave(visit, open, node.square(), 1));
        }
        std::mem::swap(closed, closed_before);
    }
    None
}
