//! Every case within some limits, numbered from the smallest up.

use super::{Error, Limits};
use crate::board::{Board, Case, Square};

const MAX_CASES: f64 = 1e9;

#[derive(Clone, Debug)]
pub(crate) struct Exhaustive {
    limits: Limits,
    /// Each board with the number of its first pair. None in a format without sides.
    boards: Vec<(u64, Board)>,
    len: u64,
}

impl Exhaustive {
    /// Boards come in order of their longer side.
    pub(super) fn new(limits: &Limits) -> Result<Self, Error> {
        let size = Self::size(limits);
        if size > MAX_CASES {
            let size = if size < 1e15 { format!("{size}") } else { format!("about {size:.1e}") };
            let [min, max] = [limits.min, limits.min + 4].map(|size| limits.as_side(size));
            let example = if min <= 100 { format!("{min}..{max}") } else { "4..8".to_owned() };
            return Err(Error::TooMany(size, example));
        }
        let mut boards = Vec::new();
        for long in limits.all().take_while(|_| limits.has_sides()) {
            for short in (limits.min..long).filter(|_| !limits.has_equal_sides()) {
                boards.extend([Board::sized(short, long), Board::sized(long, short)]);
            }
            boards.push(Board::sized(long, long));
        }
        Ok(Self { len: size as u64, ..Self::of_boards(limits, boards) })
    }

    /// As many of the smallest sizes as keep to `cases`, or the very smallest. `None` if even that
    /// is absurd.
    pub(crate) fn smallest(limits: &Limits, cases: u64) -> Option<Self> {
        Self::new(&limits.up_to(Self::complete_size(limits, cases).unwrap_or(0))).ok()
    }

    /// The same cases, on boards of less than `area` squares, the least area first.
    pub(crate) fn by_area_below(&self, area: u128) -> Self {
        if !self.limits.has_sides() {
            return Self { len: u128::from(self.len).min(area) as u64, ..self.clone() };
        }
        let mut boards: Vec<_> = self.boards.iter().map(|&(_, board)| board).collect();
        boards.retain(|&board| u128::from(squares(board)) < area);
        boards.sort_by_key(|&board| squares(board));
        Self::of_boards(&self.limits, boards)
    }

    fn of_boards(limits: &Limits, boards: Vec<Board>) -> Self {
        let mut len = 0;
        let number = |board| {
            len += squares(board).pow(2);
            (len - squares(board).pow(2), board)
        };
        Self { limits: limits.clone(), boards: boards.into_iter().map(number).collect(), len }
    }

    /// The number of cases: exact up to 2^53.
    fn size(limits: &Limits) -> f64 {
        let (min, max) = (limits.min as f64, limits.max as f64);
        let sum_of_powers = |power: i32| match limits.max - limits.min {
            ..100_000 => limits.all().map(|side| (side as f64).powi(power)).sum(),
            _ => (max.powi(power + 1) - min.powi(power + 1)) / f64::from(power + 1),
        };
        match (limits.has_sides(), limits.has_equal_sides()) {
            (true, true) => sum_of_powers(4),
            (true, false) => sum_of_powers(2).powi(2),
            (false, _) => (Self::coordinates(limits) as f64).powi(2),
        }
    }

    /// How many values a coordinate has, in a format without sides.
    fn coordinates(limits: &Limits) -> i64 {
        let sizes = limits.max - limits.min + 1;
        if limits.is_signed() { 2 * sizes - i64::from(limits.min == 0) } else { sizes }
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    /// The greatest size all of whose cases are among the first `count`.
    pub(crate) fn complete_size(limits: &Limits, count: u64) -> Option<i64> {
        limits.all().take_while(|&max| Self::size(&limits.up_to(max)) <= count as f64).last()
    }

    pub(super) fn get(&self, index: u64) -> Case {
        if !self.limits.has_sides() {
            return self.on_endless_board(index);
        }
        let (first, board) = self.boards[self.boards.partition_point(|&(at, _)| at <= index) - 1];
        let (pair, area) = ((index - first) as i64, squares(board) as i64);
        let height = board.sides().map_or(1, |(_, height)| height);
        let square = |number: i64| Square::new(number / height, number % height);
        Case { board, start: square(pair / area), target: square(pair % area) }
    }

    /// Squares in growing shells: the first n^2 are all those that the n least values make.
    fn on_endless_board(&self, index: u64) -> Case {
        let (limits, shell) = (&self.limits, index.isqrt() as i64);
        let value = |rank: i64| match rank + i64::from(limits.min == 0) {
            _ if !limits.is_signed() => limits.min + rank,
            rank if rank % 2 == 0 => limits.min + rank / 2,
            rank => -(limits.min + rank / 2),
        };
        let (x, y) = match index as i64 - shell * shell {
            step if step < shell => (shell, step),
            step => (step - shell, shell),
        };
        limits.anchored(Square::new(value(x), value(y)))
    }
}

fn squares(board: Board) -> u64 {
    board.sides().map_or(0, |(width, height)| (width * height) as u64)
}
