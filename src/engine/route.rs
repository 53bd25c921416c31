//! Distances from one square to all others, and a shortest route among them.
//!
//! A route needs no record of parents: from any square, some move leads one step nearer.

use super::{
    Refusal, Solver, formula,
    search::{OutOfMemory, Workspace},
    solver::area,
};
use crate::board::{Case, Leap, Map, Piece, Square};
use crate::engine::Engine;

/// How far every square is from a case's start.
pub(crate) struct DistanceMap<'a> {
    pub(crate) case: Case,
    pub(crate) map: Option<&'a Map>,
    pub(crate) piece: Piece,
    /// `None` where the formula knows them.
    flooded: Option<Flooded>,
}

/// For each square of a window, row by row: 1 more than its distance, or 0 if it has none.
struct Flooded {
    origin: Square,
    width: i64,
    height: i64,
    steps: Vec<u32>,
}

impl Solver {
    /// Costs nothing for a knight on an open board; otherwise floods the board.
    pub(crate) fn distance_map(&mut self, case: &Case) -> Result<DistanceMap<'_>, Refusal> {
        let flooded = if self.has_formula() { None } else { Some(self.flood(case)?) };
        Ok(DistanceMap { case: *case, map: self.map(), piece: self.piece, flooded })
    }

    fn flood(&mut self, case: &Case) -> Result<Flooded, Refusal> {
        let area = area(case, self.piece, &self.prepared_map)?;
        let (origin, width, height) = area.window();
        let squares = width as u128 * height as u128;
        let bytes =
            Workspace::bytes_needed(Engine::Bfs, &area) + squares * size_of::<u32>() as u128;
        let needed = self.within_limit(case, bytes)?;
        let mut steps = bytemuck::try_zeroed_vec(squares as usize)
            .map_err(|()| self.too_large(case, needed))?;
        if self.map().is_none_or(|map| map.is_free(case.start)) {
            let record =
                |at: Square, moves| steps[(at.y * width + at.x) as usize] = moves as u32 + 1;
            self.workspace
                .flood(&area, record)
                .map_err(|OutOfMemory| self.too_large(case, needed))?;
        }
        Ok(Flooded { origin, width, height, steps })
    }
}

impl DistanceMap<'_> {
    pub(crate) fn distance_to(&self, square: Square) -> Option<u64> {
        let Some(Flooded { origin, width, height, steps }) = &self.flooded else {
            return formula::distance(&Case::new(self.case.board, self.case.start, square)?);
        };
        let (x, y) = (square.x - origin.x, square.y - origin.y);
        let is_inside = (0..*width).contains(&x) && (0..*height).contains(&y);
        is_inside.then(|| u64::from(steps[(y * width + x) as usize]).checked_sub(1))?
    }

    pub(crate) fn distance(&self) -> Option<u64> {
        self.distance_to(self.case.target)
    }

    /// A shortest route with both its ends, or nothing if there is none. On an open board a
    /// knight's route is made as it is read, so it may be of any length.
    pub(crate) fn route(&self) -> Box<dyn Iterator<Item = Square> + '_> {
        let Case { board, start, target } = self.case;
        if self.flooded.is_none() {
            let remaining = move |start| formula::distance(&Case { board, start, target });
            let remaining = move |square| board.contains(square).then(|| remaining(square))?;
            return Box::new(self.descend(start, target, remaining, |_, _| true));
        }
        let can_return = |to, leap: Leap| {
            !self.piece.is_lame || self.map.is_none_or(|map| map.is_free(leap.leg_of_reverse(to)))
        };
        let backwards = self.descend(target, start, |square| self.distance_to(square), can_return);
        Box::new(backwards.collect::<Vec<_>>().into_iter().rev())
    }

    /// Follows `remaining` down to 0, by the leaps that end nearest to `goal`.
    fn descend(
        &self,
        from: Square,
        goal: Square,
        remaining: impl Fn(Square) -> Option<u64>,
        allows: impl Fn(Square, Leap) -> bool,
    ) -> impl Iterator<Item = Square> {
        let leaps = self.piece.leaps();
        std::iter::successors(remaining(from).map(|_| from), move |&here| {
            let nearer = remaining(here)?.checked_sub(1)?;
            let landings =
                leaps.iter().filter(|&&leap| allows(here, leap)).map(|leap| leap.landing(here));
            landings.filter(|&next| remaining(next) == Some(nearer)).min_by_key(|next| {
                let (hi, lo) = next.span(goal);
                u128::from(hi).pow(2) + u128::from(lo).pow(2)
            })
        })
    }
}
