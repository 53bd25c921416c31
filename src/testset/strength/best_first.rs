//! A search that trusts a guess of the moves that are left, however wrong, and goes on from each
//! square only once.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

use super::{effort::Effort, view::View};
use crate::board::Square;

/// What one step costs, in squares of a search by tiles.
const STEP_COST: u128 = 100;

/// The length of the first route that it finds. It goes on from the square of least `rank`, which is
/// given the moves made and the two differences that are left. The outer `None` is too much work.
pub(super) fn route_length(
    view: &View<'_>,
    target: Square,
    rank: impl Fn(u128, u128, u128) -> u128,
    effort: &mut Effort,
) -> Option<Option<u64>> {
    let (piece, &start) = (&view.mover.piece, view.starts.first()?);
    // A route that is too long to walk must not use up the effort for the next.
    let fewest_steps = piece.least_moves(start.span(target));
    effort.spend(STEP_COST * u128::from(fewest_steps))?;

    let mut open = BinaryHeap::from([Reverse((0, 0, view.mover.budget(), start))]);
    let mut closed = HashSet::new();
    while let Some(Reverse((_, moves, left, from))) = open.pop() {
        if from == target {
            return Some(Some(moves));
        } else if !closed.insert(from) {
            continue;
        }
        effort.spend(STEP_COST)?;
        for (to, cost) in view
            .mover
            .pieces_within(left)
            .flat_map(|(piece, cost)| view.landings(piece, from).map(move |to| (to, cost)))
        {
            let (hi, lo) = to.span(target);
            open.push(Reverse((
                rank((moves + 1).into(), hi.into(), lo.into()),
                moves + 1,
                left - cost,
                to,
            )));
        }
    }
    Some(None)
}
