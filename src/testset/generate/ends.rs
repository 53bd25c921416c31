//! Moving the starts and the targets of a generated case, once its blocked squares are known.

use std::{collections::HashSet, sync::Arc};

use super::{Choices, Ends, Order, blocks, rng::CaseRng};
use crate::board::{Answer, Board, Instance, Question, Role, Square, Squares};
use crate::pipeline::Loan;
use crate::problem::Placement;
use crate::testset::Limits;

/// The largest board that is searched whole, only to make a case harder.
const SEARCHED_AREA: u128 = 1 << 22;
/// On a larger open board, new targets lie within this many squares of the start.
const OPEN_REACH: i64 = 128;

/// Moves and orders the starts and targets as `choices` asks. If that is impossible, the case stays
/// as it is, and may be illegal.
pub(super) fn arrange(
    limits: &Limits,
    choices: &Choices,
    solver: &mut Loan<'_>,
    instance: &mut Instance,
    rng: &mut CaseRng,
) {
    let problem = &limits.problem;
    // A pair on a board without blocked squares is generated again instead, which seldom fails.
    let is_open_pair = problem.has_two_ends() && !problem.has_blocks();
    let is_searched = limits.has_sides() && instance.area() <= SEARCHED_AREA;
    let wants_paths =
        is_searched && matches!(choices.ends, Ends::Reachable | Ends::Far | Ends::Farthest);
    match choices.ends {
        ends if wants_paths && problem.input.target == Placement::Absent => {
            connect_starts(limits, ends, solver, instance, rng);
        }
        Ends::Far | Ends::Farthest if is_searched && !limits.follows_formula() => {
            move_apart(limits, solver, instance);
        }
        Ends::Blocked => {
            let role = rng.pick(&Role::ENDS);
            if let Some(&end) = instance.squares(role).first() {
                blocks::add(&problem.input, instance, end);
            }
        }
        _ => {}
    }
    if !is_open_pair && (wants_paths || !problem.allows_no_path()) {
        bring_within_reach(limits, solver, instance, rng);
    }

    let first_start = instance.from.named().first().copied().unwrap_or_default();
    for role in Role::ALL {
        let order = if problem.input.marks(role) { Order::Sorted } else { choices.order };
        let squares = instance.squares_mut(role);
        match order {
            Order::Shuffled => {}
            Order::Sorted => squares.sort_unstable_by_key(|square| (square.y, square.x)),
            Order::Reversed => squares.sort_unstable_by_key(|square| (-square.y, -square.x)),
            Order::NearestFirst => squares.sort_by_key(|square| square.span(first_start)),
        }
    }
}

/// Returns the role whose squares may be moved. It is the start only if the problem fixes the
/// target.
fn movable_role(limits: &Limits) -> Option<Role> {
    let input = &limits.problem.input;
    match (input.placement(Role::Start), input.placement(Role::Target)) {
        (_, Placement::One | Placement::List) => Some(Role::Target),
        (Placement::One | Placement::List, Placement::Fixed(_) | Placement::Last) => {
            Some(Role::Start)
        }
        _ => None,
    }
}

/// Gathers the squares of one role around the first of them, and puts those of the other role as
/// far away as possible.
fn move_apart(limits: &Limits, solver: &mut Loan<'_>, instance: &mut Instance) {
    let moved = movable_role(limits);
    let gathered = if moved == Some(Role::Start) { Role::Target } else { Role::Start };
    let Some(&root) = instance.squares(gathered).first() else { return };
    if moved.is_none() && instance.squares(gathered).len() == 1 {
        return;
    }
    let mut reached = reachable(limits, solver, instance, &[root]);
    reached.retain(|&(_, square)| {
        let (hi, lo) = square.span(root);
        limits.problem.limits.manhattan.is_none_or(|most| hi + lo <= most)
    });
    reached.sort_by_key(|&(moves, _)| moves);
    let mut squares = reached.into_iter().map(|(_, square)| square);
    for (end, near) in instance.squares_mut(gathered).iter_mut().zip(&mut squares) {
        *end = near;
    }
    let Some((role, farthest)) = moved.zip(squares.next_back()) else { return };
    // If each target has its own answer, only the first is moved, so that the answers differ. If
    // the squares are combined into one answer, all are moved.
    let all_count =
        role == Role::Start || matches!(limits.problem.question, Question::Sum | Question::Nearest);
    let ends = instance.squares_mut(role);
    if let Some(place) = ends.iter().position(|&end| end == farthest) {
        ends.swap(0, place);
    }
    for (place, end) in ends.iter_mut().enumerate().take(if all_count { usize::MAX } else { 1 }) {
        *end = if place > 0 && limits.is_distinct(role) {
            squares.next_back().unwrap_or(*end)
        } else {
            farthest
        };
    }
}

/// For a case with no target: moves the later starts onto squares that the first start can reach.
/// If the ends are to be far apart, the second start goes to the farthest of those squares.
fn connect_starts(
    limits: &Limits,
    ends: Ends,
    solver: &mut Loan<'_>,
    instance: &mut Instance,
    rng: &mut CaseRng,
) {
    let &[first, _, ..] = instance.from.named() else { return };
    let mut reached = reachable(limits, solver, instance, &[first]);
    reached.retain(|&(moves, _)| moves > 0);
    let farthest = reached.iter().max().map(|&(_, square)| square);
    let starts = &mut instance.squares_mut(Role::Start)[1..];
    if reached.len() < starts.len() {
        return;
    }
    rng.choose(&mut reached, starts.len());
    for (start, (_, square)) in starts.iter_mut().zip(reached) {
        *start = square;
    }
    if let Some(farthest) = farthest
        && ends != Ends::Reachable
        && !starts.contains(&farthest)
    {
        starts[0] = farthest;
    }
}

/// Moves the starts or targets that have no path onto squares that have one. If a list of answers
/// may show that a target has no path, about one in ten is not moved.
fn bring_within_reach(
    limits: &Limits,
    solver: &mut Loan<'_>,
    instance: &mut Instance,
    rng: &mut CaseRng,
) {
    let Some(role) = movable_role(limits) else { return };
    let Ok(answer) = solver.answer(instance, Question::Each) else { return };
    let mut lost = Vec::from_iter(
        (0..).zip(answer.distances()).filter(|(_, moves)| moves.is_none()).map(|(place, _)| place),
    );
    if limits.problem.allows_no_path()
        && !limits.problem.has_single_answers()
        && limits.problem.question == Question::Each
    {
        lost.retain(|&place| place == 0 || rng.roll(0..=9) > 0);
    }
    if lost.is_empty() || instance.squares(role).is_empty() {
        return;
    }
    let roots = instance.squares(if role == Role::Start { Role::Target } else { Role::Start });
    let mut reached = reachable(limits, solver, instance, roots);
    if limits.is_distinct(role) {
        let taken = HashSet::<Square>::from_iter(limits.squares_to_avoid(role, instance));
        reached.retain(|(_, square)| !taken.contains(square));
    }
    let mut still_lost = HashSet::new();
    for place in lost {
        if reached.is_empty() {
            still_lost.insert(place);
            continue;
        }
        let chosen = rng.index(reached.len());
        let (_, square) =
            if limits.is_distinct(role) { reached.swap_remove(chosen) } else { reached[chosen] };
        instance.squares_mut(role)[place] = square;
    }
    if let Some(list) = instance.list_mut(role).filter(|_| !limits.problem.allows_no_path()) {
        let mut places = 0..;
        list.retain(|_| places.next().is_some_and(|place| !still_lost.contains(&place)));
    }
}

/// Returns the squares that are reachable from `roots`, each with its distance. On a large open
/// board, only the area around the first root is searched.
fn reachable(
    limits: &Limits,
    solver: &mut Loan<'_>,
    instance: &Instance,
    roots: &[Square],
) -> Vec<(u32, Square)> {
    let Some(first) = roots.first() else { return Vec::new() };
    let instance = &instance.with_blocks_in_map();
    let is_whole =
        instance.blocked.is_some() || limits.has_sides() && instance.area() <= SEARCHED_AREA;
    let reach = if is_whole { Board::MAX_SIDE } else { OPEN_REACH };
    let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
        let (span, at) = (limits.coordinates_on(instance.board, axis), first.along(axis));
        (span.min.max(at - reach).min(at), span.max.min(at + reach).max(at))
    });
    let board = Board::sized(right - left + 1, bottom - top + 1);
    let roots = roots.iter().map(|root| Square::new(root.x - left, root.y - top));
    let window = Instance {
        board,
        mover: instance.mover.clone(),
        blocked: instance.blocked.as_ref().map(Arc::clone),
        listed: Vec::new(),
        from: Squares::List(roots.filter(|&root| board.contains(root)).collect()),
        to: Squares::All,
        own_values: Vec::new(),
    };
    let Ok(Answer::Table(table)) = solver.answer(&window, Question::Each) else {
        return Vec::new();
    };
    // A larger grid gives an even sample of its squares.
    let step = table.len().div_ceil(SEARCHED_AREA as usize) | 1;
    let reached = table.iter().zip(board.squares()).filter(|&(&moves, _)| moves != Answer::NO_PATH);
    reached
        .step_by(step)
        .map(|(&moves, square)| (moves, Square::new(square.x + left, square.y + top)))
        .collect()
}
