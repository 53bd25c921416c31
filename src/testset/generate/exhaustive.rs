//! Every case within some sizes, numbered from the smallest up.

use crate::board::{Board, Case, Map, Role, Square};
use crate::problem::{Placement, Span};
use crate::testset::{Limits, TestsetError};

const MAX_CASES: f64 = 1e9;

#[derive(Clone, Debug)]
pub(crate) struct Exhaustive {
    limits: Limits,
    /// Each board with the number of its first case. The list is empty in a format without sides.
    boards: Vec<(u64, Board)>,
    len: u64,
}

impl Exhaustive {
    /// Boards come in order of their longer side.
    pub(super) fn new(limits: &Limits) -> Result<Self, TestsetError> {
        let size = Self::size(limits);
        if size > MAX_CASES {
            let size = match size {
                ..1e15 => format!("{size}"),
                f64::INFINITY => "far too many".to_owned(),
                _ => format!("about {size:.1e}"),
            };
            let min = limits.as_side(limits.min());
            let example = if min <= 100 { Span::new(min, min + 4) } else { Span::new(4, 8) };
            return Err(TestsetError::TooMany(size, example));
        }
        let mut boards = Vec::new();
        let [widths, heights] = limits.axes;
        for long in (widths.min.max(heights.min)..=limits.max()).take_while(|_| limits.has_sides())
        {
            let shorts = limits.min()..long.min(widths.max.min(heights.max) + 1);
            for short in shorts.filter(|_| !limits.has_equal_sides()) {
                boards.extend([(short, long), (long, short)]);
            }
            boards.push((long, long));
        }
        boards.retain(|&(width, height)| widths.contains(width) && heights.contains(height));
        let boards = boards.into_iter().map(|(width, height)| Board::sized(width, height));
        Ok(Self { len: size as u64, ..Self::of_boards(limits, boards.collect()) })
    }

    /// Lists the smallest sizes that have at most `cases` cases in all, or else only the smallest
    /// size. Returns `None` if even that has too many cases.
    pub(crate) fn smallest(limits: &Limits, cases: u64) -> Option<Self> {
        Self::new(&limits.up_to(Self::complete_size(limits, cases).unwrap_or(0))).ok()
    }

    fn of_boards(limits: &Limits, boards: Vec<Board>) -> Self {
        let mut numbered = Vec::new();
        let mut len = 0;
        for board in boards {
            numbered.push((len, board));
            len +=
                squares(board).pow(Self::placed_squares(limits)) << Self::grid_bits(limits, board);
        }
        Self { limits: limits.clone(), boards: numbered, len }
    }

    /// How many squares range over the whole board. If the problem fixes both the start and the
    /// target, one still does, so that the number of boards stays small. The illegal cases that
    /// result are left out later.
    fn placed_squares(limits: &Limits) -> u32 {
        limits.free_ends().max(1) as u32
    }

    /// A board has a case for each set of blocked squares, if the problem's grid can show them.
    fn grid_bits(limits: &Limits, board: Board) -> u64 {
        if limits.problem.input.has_blocked_character() { squares(board) } else { 0 }
    }

    /// Whether the list has every possible case. It does not if there are parameters, lists or
    /// variants of a grid's characters, which are random.
    pub(crate) fn is_complete(limits: &Limits) -> bool {
        let problem = &limits.problem;
        problem.input.fields().all(|field| field.limit().is_none())
            && !problem.has_own_fields()
            && !problem.input.legend.as_ref().is_some_and(|legend| legend.has_variants)
            && Role::ENDS.iter().all(|&role| problem.input.placement(role) != Placement::List)
    }

    /// The number of cases: exact up to 2^53.
    fn size(limits: &Limits) -> f64 {
        let squares = Self::placed_squares(limits) as i32;
        let sum_of_powers = |axis: Span, power: i32| match axis.max - axis.min {
            ..100_000 => axis.all().map(|side| (side as f64).powi(power)).sum(),
            _ => {
                let [min, max] = [axis.min, axis.max].map(|side| (side as f64).powi(power + 1));
                (max - min) / f64::from(power + 1)
            }
        };
        let [widths, heights] = limits.axes;
        if limits.problem.input.has_blocked_character() {
            if widths.max.saturating_mul(heights.max) > 64 {
                return f64::INFINITY;
            }
            let boards =
                widths.all().flat_map(|width| heights.all().map(move |height| (width, height)));
            let boards =
                boards.filter(|(width, height)| width == height || !limits.has_equal_sides());
            return boards
                .map(|(width, height)| (width * height) as f64)
                .map(|area| area.powi(squares) * area.exp2())
                .sum();
        }
        match (limits.has_sides(), limits.has_equal_sides()) {
            (true, true) => sum_of_powers(widths, 2 * squares),
            (true, false) => sum_of_powers(widths, squares) * sum_of_powers(heights, squares),
            (false, _) => (Self::coordinates(limits) as f64).powi(2 * squares),
        }
    }

    /// How many values a coordinate has, in a format without sides.
    fn coordinates(limits: &Limits) -> i64 {
        let sizes = limits.max() - limits.min() + 1;
        if limits.is_signed() { 2 * sizes - i64::from(limits.min() == 0) } else { sizes }
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    /// The number of different cases within `limits`, if the list has them all.
    pub(crate) fn different_cases(&self, limits: &Limits) -> Option<u64> {
        if !Self::is_complete(limits) || self.limits.max() < limits.max() {
            return None;
        }
        let has_one_per_board =
            limits.free_ends() == 0 && !limits.problem.input.has_blocked_character();
        Some(if has_one_per_board { self.boards.len().max(1) as u64 } else { self.len })
    }

    /// The greatest size all of whose cases are among the first `count`.
    pub(crate) fn complete_size(limits: &Limits, count: u64) -> Option<i64> {
        let is_complete = |max: i64| Self::size(&limits.up_to(max)) <= count as f64;
        let least = limits.axes[0].min.max(limits.axes[1].min);
        (least..=limits.max()).take_while(|&max| is_complete(max)).last()
    }

    pub(super) fn get(&self, index: u64) -> Case {
        let limits = &self.limits;
        let has_two_free = limits.free_ends() == 2;
        if let Some(board) = limits.endless_board() {
            let (start, target) = if has_two_free { in_shells(index) } else { (index, index) };
            return self.with_free(board, self.endless_square(start), self.endless_square(target));
        }
        let (board, number) = self.locate(index);
        let area = squares(board) as i64;
        let number = (number % squares(board).pow(Self::placed_squares(limits))) as i64;
        let height = board.sides().map_or(1, |(_, height)| height);
        let square = |number: i64| Square::new(number / height, number % height);
        let start = if has_two_free { number / area } else { number };
        self.with_free(board, square(start), square(number % area))
    }

    /// The blocked squares of a case, if the problem has a grid.
    pub(super) fn grid(&self, index: u64) -> Option<Map> {
        if !self.limits.problem.input.has_blocked_character() {
            return None;
        }
        let (board, number) = self.locate(index);
        let blocked = number / squares(board).pow(Self::placed_squares(&self.limits));
        let (width, _) = board.sides()?;
        Some(Map::from_fn(board, |square| blocked >> (square.y * width + square.x) & 1 == 0))
    }

    /// A case's board, and its number among that board's.
    fn locate(&self, index: u64) -> (Board, u64) {
        let (first, board) = self.boards[self.boards.partition_point(|&(at, _)| at <= index) - 1];
        (board, index - first)
    }

    fn with_free(&self, board: Board, start: Square, target: Square) -> Case {
        let case = self.limits.pinned(board, start, target);
        if self.limits.free_ends() == 0 { Case { target, ..case } } else { case }
    }

    /// Returns the square with this index on a board without sides. The first n^2 squares are those
    /// whose coordinates are among the n smallest values.
    fn endless_square(&self, index: u64) -> Square {
        let min = self.limits.min();
        let value = |rank: u64| match rank as i64 + i64::from(min == 0) {
            _ if !self.limits.is_signed() => min + rank as i64,
            rank if rank % 2 == 0 => min + rank / 2,
            rank => -(min + rank / 2),
        };
        let (x, y) = in_shells(index);
        Square::new(value(x), value(y))
    }
}

/// Enumerates all pairs of numbers, in order of the greater number of each pair.
fn in_shells(index: u64) -> (u64, u64) {
    let shell = index.isqrt();
    match index - shell * shell {
        step if step < shell => (shell, step),
        step => (step - shell, shell),
    }
}

fn squares(board: Board) -> u64 {
    board.area() as u64
}
