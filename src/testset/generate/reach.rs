//! Moving the targets that have no path onto squares that have one.

use std::{collections::HashSet, sync::Arc};

use super::rng::CaseRng;
use crate::board::{Answer, Board, Instance, Question, Role, Square, Squares};
use crate::pipeline::Loan;
use crate::testset::Limits;

/// On an open board, the new targets lie within this many squares of the start.
const OPEN_REACH: i64 = 128;

/// Does nothing where that cannot be done; the case is then found unfair as it stands.
pub(super) fn bring_targets_within_reach(
    limits: &Limits,
    solver: &mut Loan<'_>,
    instance: &mut Instance,
    rng: &mut CaseRng,
) {
    let Ok(answer) = solver.answer(instance, Question::Each) else { return };
    let lost = Vec::from_iter(
        answer.distances().enumerate().filter(|(_, moves)| moves.is_none()).map(|(index, _)| index),
    );
    if lost.is_empty() {
        return;
    }
    let mut reachable = reachable(limits, solver, instance);
    if limits.is_distinct(Role::Target) {
        let taken = HashSet::<Square>::from_iter(limits.squares_to_avoid(Role::Target, instance));
        reachable.retain(|square| !taken.contains(square));
    }
    for index in lost.into_iter().rev() {
        if reachable.is_empty() {
            instance.list_mut(Role::Target).into_iter().for_each(|list| _ = list.remove(index));
            continue;
        }
        let chosen = rng.index(reachable.len());
        instance.squares_mut(Role::Target)[index] = if limits.is_distinct(Role::Target) {
            reachable.swap_remove(chosen)
        } else {
            reachable[chosen]
        };
    }
}

/// The squares that a first start leads to: all of them, or on an open board those around it.
fn reachable(limits: &Limits, solver: &mut Loan<'_>, instance: &Instance) -> Vec<Square> {
    let instance = &instance.with_blocks_drawn();
    let start = instance.leading_case().start;
    let reach = if instance.blocked.is_some() { Board::MAX_SIDE } else { OPEN_REACH };
    let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
        let (span, at) = (limits.coordinates_on(instance.board, axis), start.along(axis));
        (span.min.max(at - reach).min(at), span.max.min(at + reach).max(at))
    });
    let window = Instance {
        board: Board::sized(right - left + 1, bottom - top + 1),
        mover: instance.mover.clone(),
        blocked: instance.blocked.as_ref().map(Arc::clone),
        listed: Vec::new(),
        from: Squares::One(Square::new(start.x - left, start.y - top)),
        to: Squares::All,
    };
    let Ok(Answer::Table(table)) = solver.answer(&window, Question::Each) else {
        return Vec::new();
    };
    let reached = window.board.squares().zip(table).filter(|&(_, &moves)| moves != Answer::NO_PATH);
    reached.map(|(square, _)| Square::new(square.x + left, square.y + top)).collect()
}
