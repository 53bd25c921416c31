//! A case as a solver sees it, rightly or not.

use super::effort::Effort;
use crate::board::{Answer, Board, Case, FullCase, Grid, Leap, Piece, Question, Square};
use crate::engine::{Solver, formula};
use crate::problem::Span;

/// Far enough beyond every square to stand for no edge at all.
const NO_EDGE: i64 = 2 * Board::MAX_SIDE;
/// What a search costs before its first square, and what one use of the formula does, in squares.
const SEARCH_COST: u128 = 500;
const FORMULA_COST: u128 = 4;
/// A piece that is no leaper is searched a square at a time, not by tiles.
const LISTED_MOVES_COST: u128 = 8;

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    /// The coordinates that are on the board, along x and along y.
    pub(super) bounds: [Span; 2],
    pub(super) piece: Piece,
    /// A square is blocked if it is on one of these grids, and not free there.
    pub(super) grids: [Option<&'a Grid>; 2],
    pub(super) start: Square,
}

impl<'a> View<'a> {
    pub(super) fn new(case: &Case, piece: Piece, grid: Option<&'a Grid>) -> Self {
        let bounds = match case.board.sides() {
            Some((width, height)) => [Span::new(0, width - 1), Span::new(0, height - 1)],
            None if case.board == Board::QUADRANT => [Span::new(0, NO_EDGE); 2],
            None => [Span::new(-NO_EDGE, NO_EDGE); 2],
        };
        Self { bounds, piece, grids: [grid, None], start: case.start }
    }

    pub(super) fn has_formula(&self) -> bool {
        self.piece.leaps_as_knight() && self.grids.iter().all(Option::is_none)
    }

    fn contains(&self, square: Square) -> bool {
        self.bounds[0].contains(square.x) && self.bounds[1].contains(square.y)
    }

    fn is_blocked(&self, square: Square) -> bool {
        self.grids.iter().flatten().any(|grid| grid.covers(square) && !grid.is_free(square))
    }

    /// Where a move leads, if it may be made.
    pub(super) fn landing(&self, from: Square, leap: Leap) -> Option<Square> {
        let to = leap.landing(from);
        let is_stopped = self.piece.is_lame && self.is_blocked(leap.leg(from));
        (self.contains(to) && !self.is_blocked(to) && !is_stopped).then_some(to)
    }

    /// The fewest moves to each target, or `None` if that is too much work. A distance above `depth`
    /// may come out as any other above it, or as no path.
    pub(super) fn distances(
        mut self,
        targets: &[Square],
        depth: Option<u64>,
        solver: &mut Solver,
        effort: &mut Effort,
    ) -> Option<Vec<Option<u64>>> {
        if !self.contains(self.start) {
            return self.distances_from_outside(targets, depth, solver, effort);
        }
        if let Some(depth) = depth.filter(|_| !self.has_formula()) {
            let reach = self.piece.long.saturating_mul(depth as i64).min(NO_EDGE);
            for (bounds, at) in self.bounds.iter_mut().zip([self.start.x, self.start.y]) {
                *bounds = Span::new(bounds.min.max(at - reach), bounds.max.min(at + reach));
            }
        }
        let [xs, ys] = self.bounds;
        let board = Board::sized(xs.max - xs.min + 1, ys.max - ys.min + 1);
        let on_board = |square: Square| Square::new(square.x - xs.min, square.y - ys.min);
        let case = Case { board, start: on_board(self.start), target: on_board(self.start) };
        if self.has_formula() {
            effort.spend(FORMULA_COST * targets.len() as u128)?;
            let distance = |&target: &Square| {
                let case = Case::new(board, case.start, on_board(target))?;
                formula::distance(&case)
            };
            return Some(targets.iter().map(distance).collect());
        }

        let square_cost = if self.piece.is_leaper() { 1 } else { LISTED_MOVES_COST };
        effort.spend(
            SEARCH_COST
                + case.area().saturating_mul(square_cost).min(u64::MAX.into())
                + targets.len() as u128,
        )?;
        let mut full = FullCase::from(case);
        full.targets
            .extend(targets.iter().copied().filter(|&target| self.contains(target)).map(on_board));
        if self.grids.iter().any(Option::is_some) {
            let is_free = |square: Square| {
                square == case.start
                    || !self.is_blocked(Square::new(square.x + xs.min, square.y + ys.min))
            };
            full.grid = Some(Grid::from_fn(board, is_free));
        }
        solver.set_piece(self.piece);
        let Ok(Answer::List(found)) = solver.answer(&full, Question::List) else { return None };
        let mut found = found.into_iter();
        Some(
            targets
                .iter()
                .map(|&target| if self.contains(target) { found.next()? } else { None })
                .collect(),
        )
    }

    /// A search checks the squares that it moves to, but not its start.
    fn distances_from_outside(
        self,
        targets: &[Square],
        depth: Option<u64>,
        solver: &mut Solver,
        effort: &mut Effort,
    ) -> Option<Vec<Option<u64>>> {
        let mut least =
            Vec::from_iter(targets.iter().map(|&target| (target == self.start).then_some(0)));
        for start in self.piece.moves().iter().filter_map(|&leap| self.landing(self.start, leap)) {
            let onward = Self { start, ..self }.distances(targets, depth, solver, effort)?;
            for (least, onward) in least.iter_mut().zip(onward) {
                *least = least.iter().copied().chain(onward.map(|moves| moves + 1)).min();
            }
        }
        Some(least)
    }

    /// Whether so few moves plainly cannot reach the target, because in some direction the best of
    /// them gains too little. It takes no search, so it decides cases that are too large for one.
    pub(super) fn falls_short(&self, target: Square, moves: u64) -> bool {
        let leaps = self.piece.moves();
        let mut directions = (-3..=3).flat_map(|a| (-3..=3).map(move |b| (a, b)));
        directions.any(|(a, b): (i128, i128)| {
            let gain = |dx: i64, dy: i64| a * i128::from(dx) + b * i128::from(dy);
            let best = leaps.iter().map(|leap| gain(leap.dx, leap.dy)).max().unwrap_or(0);
            best.max(0) * i128::from(moves) < gain(target.x - self.start.x, target.y - self.start.y)
        })
    }
}
