//! The cases at the ends of a problem's limits. No seed has a part in them.

use super::{Draft, Profile, Series, blocks};
use crate::board::{Board, Case, Role, Square};
use crate::problem::{Field, Span};
use crate::testset::{Error, Limits, Oracle, Solved};

/// How many widths are tried for the board that best fills an area.
const WIDTHS_TRIED: usize = 100_000;
/// Counts, parameters and grids are varied on boards of up to this many squares.
const VARIED_AREA: u128 = 1_100_000;

/// The smallest, the largest, the widest and the tallest board, each crossed from end to end and
/// from its centre; every count and parameter at both ends; the fullest and the emptiest grids; and
/// blocked starts and targets. Whatever is not legal is left out.
pub(in crate::testset) fn extremes(oracle: &Oracle<'_>) -> Result<Vec<Solved>, Error> {
    let limits = &oracle.limits;
    let total = limits.problem.limits.total_area.map_or(u128::MAX, u128::from);
    let room =
        total.saturating_sub(least_area(limits).saturating_mul((limits.fewest_cases() - 1).into()));
    let longest = |axis: usize| with_side(limits, axis, limits.axes[axis].max, room);
    let smallest = fullest_board(limits, least_area(limits)).or(limits.endless_board());
    let mut boards = Vec::from_iter(
        [smallest, fullest_board(limits, room), longest(0), longest(1)].into_iter().flatten(),
    );
    boards.dedup();

    let mut cases = Vec::new();
    let mut drafts = Vec::new();
    for board in boards {
        cases.extend(across(oracle, board, 1, 0)?);
        drafts.extend(trips(limits, board).into_iter().map(Draft::open));
    }
    for size in [limits.min() + 6, VARIED_AREA.isqrt() as i64] {
        let limits = &limits.up_to(size);
        let board =
            fullest_board(limits, room.min(VARIED_AREA)).or(limits.endless_board()).or(smallest);
        drafts.extend(board.into_iter().flat_map(|board| variations(limits, board)));
    }
    cases.extend(Series::drafts(oracle, drafts).all()?);
    cases.extend(with_blocked_ends(oracle)?);
    Ok(cases)
}

/// From corner to corner; from the centre, where the frontier is widest; and, where that is cheap,
/// short ones at the far end, where an array that is too small gives way.
fn trips(limits: &Limits, board: Board) -> Vec<Case> {
    let Some((width, height)) = board.sides() else { return Vec::new() };
    let last = Square::new(width - 1, height - 1);
    let mut starts = vec![Square::ORIGIN, Square::new(width / 2, height / 2)];
    if limits.problem.pair_layout().is_some()
        && limits.has_room_for(1, board.area().saturating_mul(8))
    {
        let near = [(1, 1), (0, 3), (3, 0), (2, 1), (1, 3), (2, 3), (4, 4), (0, 0)];
        starts.extend(near.map(|(dx, dy)| Square::new(last.x - dx, last.y - dy)));
    }
    let trips = starts.into_iter().map(|start| limits.pinned(board, start, last));
    trips.filter(|case| limits.admits(case)).collect()
}

/// Each count and parameter at each end, all at their greatest, and each kind of grid.
fn variations(limits: &Limits, board: Board) -> Vec<Draft> {
    let [xs, ys] = [0, 1].map(|axis| limits.coordinates_on(board, axis));
    let case = limits.pinned(board, Square::new(xs.min, ys.min), Square::new(xs.max, ys.max));
    let input = &limits.problem.input;
    let marked = Role::ENDS.into_iter().filter(|&role| input.marks(role) && input.counts(role));
    let fields = Vec::from_iter(
        input.fields().filter(|field| field.limit().is_some()).chain(marked.map(Field::Count)),
    );
    let mut choices = Vec::new();
    for &field in &fields {
        let Span { min, max } = limits.span(field);
        choices.extend([vec![(field, min)], vec![(field, max)]]);
    }
    if fields.len() > 1 {
        choices.push(fields.iter().map(|&field| (field, limits.span(field).max)).collect());
    }
    let mut drafts = Vec::from_iter(choices.into_iter().map(|chosen| Draft {
        case,
        profile: Profile::Sparse,
        chosen,
    }));
    if input.gives_blocks() {
        let profiles = [Profile::Sparse, Profile::Dense, Profile::Walled, Profile::Winding];
        drafts.extend(profiles.map(|profile| Draft { profile, ..Draft::open(case) }));

        let most = limits
            .problem
            .limits
            .of(blocks::COUNT)
            .map_or(board.area().min(VARIED_AREA) as i64, |span| span.max);
        drafts.push(Draft { chosen: vec![(blocks::COUNT, most)], ..Draft::open(case) });
    }
    drafts
}

/// Small open cases with the start, the target or both blocked.
fn with_blocked_ends(oracle: &Oracle<'_>) -> Result<Vec<Solved>, Error> {
    let limits = &oracle.limits.up_to(oracle.limits.min() + 4);
    let Some(board) =
        fullest_board(limits, VARIED_AREA).filter(|_| limits.problem.input.gives_blocks())
    else {
        return Ok(Vec::new());
    };
    let drafts = [Square::new(2, 1), Square::ORIGIN]
        .map(|target| Draft::open(limits.pinned(board, Square::ORIGIN, target)));
    let mut cases = Vec::new();
    for open in Series::drafts(oracle, drafts.into()).all()? {
        for role in Role::ENDS {
            let mut instance = open.instance.clone();
            let Some(&end) = open.instance.squares(role).first() else { continue };
            blocks::add(&limits.problem.input, &mut instance, end);
            cases.extend(oracle.solve(instance)?);
        }
    }
    Ok(cases)
}

/// Trips that are as long as can be on one board.
pub(in crate::testset) fn across(
    oracle: &Oracle<'_>,
    board: Board,
    count: u64,
    seed: u64,
) -> Result<Vec<Solved>, Error> {
    let mut oracle = oracle.clone();
    if let Some((width, height)) = board.sides() {
        oracle.limits.axes = [Span::new(width, width), Span::new(height, height)];
    }
    Series::of_any_profile(
        &oracle,
        &[Profile::Far, Profile::Random, Profile::Near, Profile::Same],
        count,
        seed,
    )
}

pub(in crate::testset) fn least_area(limits: &Limits) -> u128 {
    if limits.has_sides() { limits.axes[0].min as u128 * limits.axes[1].min as u128 } else { 1 }
}

/// The legal board of the greatest area up to `room`.
pub(in crate::testset) fn fullest_board(limits: &Limits, room: u128) -> Option<Board> {
    let [widths, heights] = limits.axes;
    let middle = room.isqrt().min(Board::MAX_SIDE as u128) as i64;
    if limits.has_equal_sides() {
        return with_side(limits, 0, middle.min(widths.max), room);
    }
    // From the squarest board on, so that of two as large the wider one, with more paths, is taken.
    let first = middle.max((room / heights.max.max(1) as u128).min(Board::MAX_SIDE as u128) as i64);
    let first = first.min((room / heights.min.max(1) as u128).min(Board::MAX_SIDE as u128) as i64);
    let tried = (first.clamp(widths.min, widths.max)..=widths.max).take(WIDTHS_TRIED);
    let boards = tried.filter_map(|width| with_side(limits, 0, width, room));
    boards.min_by_key(|&board| room - board.area())
}

/// The largest legal board up to `room` that has this side along an axis.
fn with_side(limits: &Limits, axis: usize, side: i64, room: u128) -> Option<Board> {
    if !limits.has_sides() || !limits.axes[axis].contains(side) {
        return None;
    }
    let others =
        if limits.has_equal_sides() { Span::new(side, side) } else { limits.axes[1 - axis] };
    let other = (room / side as u128).min(others.max as u128) as i64;
    let board = if axis == 0 { Board::sized(side, other) } else { Board::sized(other, side) };
    others.contains(other).then_some(board)
}
