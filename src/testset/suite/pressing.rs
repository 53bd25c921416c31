//! The files that press each limit on a file: the most cases, the largest area, the largest board.

use super::{Part, pack};
use crate::board::Board;
use crate::problem::Span;
use crate::testset::{Error, Limits, Oracle, Profile, Series, Solved};

/// A file stays within these even where the problem allows more, so that it can be made and stored.
const MOST_CASES: u64 = 2_000_000;
const MOST_WRITTEN_SQUARES: u64 = 50_000_000;
const MOST_SEARCHED_SQUARES: u64 = 2_000_000_000;
/// How many widths are tried for the board that best fills an area.
const WIDTHS_TRIED: usize = 100_000;

/// `earlier` are the set's other files, whose boards need not come again.
pub(super) fn files(oracle: &Oracle<'_>, seed: u64, earlier: &[Part]) -> Result<Vec<Part>, Error> {
    let limits = &oracle.limits;
    let stated = &limits.problem.limits;
    let seed = seed.wrapping_mul(16).wrapping_add(1 << 20);
    let area = most_area(oracle);
    let most_cases = stated.cases.map_or(MOST_CASES, |cases| MOST_CASES.min(cases.max as u64));
    let mut parts = Vec::new();
    if stated.cases.is_some_and(|cases| cases.max > 1) {
        parts.push(("most-cases", crowded(oracle, most_cases, area, seed)?));
    }
    if stated.total_area.is_some() {
        parts.push(("most-area", spacious(oracle, most_cases, area, seed)?));
    }
    parts.retain(|(_, cases)| cases.len() as u64 >= limits.fewest_cases());

    let room =
        area.saturating_sub(least_area(limits).saturating_mul((limits.fewest_cases() - 1).into()));
    let mut boards = Vec::from_iter(extreme_boards(limits, room));
    let all_cases = || earlier.iter().chain(&parts).flat_map(|(_, cases)| cases);
    boards.dedup();
    boards.retain(|&board| all_cases().all(|solved| solved.case.board != board));
    let mut largest = Vec::new();
    for board in boards {
        largest.push(across(oracle, board, 1, seed)?);
    }
    largest.retain(|cases| !cases.is_empty());
    parts.extend(pack(oracle, largest)?.into_iter().map(|cases| ("largest-board", cases)));
    Ok(parts)
}

/// The most squares that the boards of one file get.
fn most_area(oracle: &Oracle<'_>) -> u128 {
    let problem = &oracle.limits.problem;
    let ours = match oracle.pipeline.searches() {
        _ if !problem.is_plain() => MOST_WRITTEN_SQUARES.into(),
        true => MOST_SEARCHED_SQUARES.into(),
        false => u128::MAX,
    };
    problem.limits.total_area.map_or(ours, |total| ours.min(total.into()))
}

fn least_area(limits: &Limits) -> u128 {
    if limits.has_sides() { limits.axes[0].min as u128 * limits.axes[1].min as u128 } else { 1 }
}

/// As many random cases as can be, on boards as large as leaves room for them all.
fn crowded(
    oracle: &Oracle<'_>,
    most_cases: u64,
    area: u128,
    seed: u64,
) -> Result<Vec<Solved>, Error> {
    let limits = &oracle.limits;
    let count = u128::from(most_cases).min(area / least_area(limits)).max(1);
    let share = area / count;
    let mut within_share = oracle.up_to(share.isqrt().min(Board::MAX_SIDE as u128) as i64);
    // Where one side is long at its least, the other has to be shorter still.
    if let Some((width, height)) = fullest_board(&within_share.limits, share).and_then(Board::sides)
    {
        within_share.limits.axes = [limits.axes[0].up_to(width), limits.axes[1].up_to(height)];
    }
    drawn(&within_share, [Profile::Random, Profile::Same], count as u64, seed)
}

/// Trips across the largest boards, and then across ever smaller ones, until the area is used up.
fn spacious(
    oracle: &Oracle<'_>,
    most_cases: u64,
    mut area: u128,
    seed: u64,
) -> Result<Vec<Solved>, Error> {
    let limits = &oracle.limits;
    let mut cases = Vec::new();
    while (cases.len() as u64) < most_cases {
        // Room is kept for the cases that a legal file must still have after this one.
        let owed = limits.fewest_cases().saturating_sub(cases.len() as u64 + 1);
        let room = area.saturating_sub(least_area(limits) * u128::from(owed));
        let Some(board) = fullest_board(limits, room) else { break };
        let count = (room / squares(board)).min((most_cases - cases.len() as u64).into());
        let more = across(oracle, board, count as u64, seed.wrapping_add(cases.len() as u64))?;
        if more.is_empty() {
            break;
        }
        area -= squares(board) * more.len() as u128;
        cases.extend(more);
    }
    Ok(cases)
}

fn squares(board: Board) -> u128 {
    board.sides().map_or(0, |(width, height)| width as u128 * height as u128)
}

/// The legal board of the greatest area up to `room`.
fn fullest_board(limits: &Limits, room: u128) -> Option<Board> {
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
    boards.min_by_key(|&board| room - squares(board))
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

/// The board of the greatest area, the widest and the tallest.
fn extreme_boards(limits: &Limits, room: u128) -> impl Iterator<Item = Board> {
    let longest = |axis: usize| with_side(limits, axis, limits.axes[axis].max, room);
    [fullest_board(limits, room), longest(0), longest(1)].into_iter().flatten()
}

/// Trips that are as long as can be on one board.
fn across(oracle: &Oracle<'_>, board: Board, count: u64, seed: u64) -> Result<Vec<Solved>, Error> {
    let mut oracle = oracle.clone();
    if let Some((width, height)) = board.sides() {
        oracle.limits.axes = [Span::new(width, width), Span::new(height, height)];
    }
    drawn(&oracle, [Profile::Far, Profile::Random, Profile::Same], count, seed)
}

pub(super) fn on_smallest_board(oracle: &Oracle<'_>) -> Result<Option<Solved>, Error> {
    Ok(drawn(&oracle.up_to(0), [Profile::Random, Profile::Same], 1, 0)?.pop())
}

/// Cases of the first profile that can make them, or none.
fn drawn(
    oracle: &Oracle<'_>,
    profiles: impl IntoIterator<Item = Profile>,
    count: u64,
    seed: u64,
) -> Result<Vec<Solved>, Error> {
    for profile in profiles {
        match Series::unprobed(oracle, profile, seed).part(0..count) {
            Err(Error::NoPath(_) | Error::Refused { .. }) => {}
            cases => return cases,
        }
    }
    Ok(Vec::new())
}
