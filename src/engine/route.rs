//! Distances from one square to all others, and a shortest route among them.
//!
//! A route needs no record of parents: from any square, some move leads one step nearer.

use super::{
    Refusal, Solver,
    flood::{Flood, Way},
    formula,
    search::{Obstacles, OutOfMemory},
};
use crate::board::{Answer, Case, FullCase, Leap, Piece, Square};

/// A flood's table, and its two levels at their largest.
pub(super) const FLOOD_BYTES_PER_SQUARE: u128 = 8;

/// How far every square is from a case's start.
pub(crate) struct DistanceMap<'a> {
    pub(crate) case: Case,
    pub(crate) obstacles: Obstacles<'a>,
    pub(crate) piece: Piece,
    /// `None` where the formula knows them.
    flooded: Option<Flooded>,
}

/// The distance of each square of a window, row by row.
pub(super) struct Flooded {
    origin: Square,
    width: i64,
    height: i64,
    pub(super) table: Vec<u32>,
}

impl Solver {
    /// Costs nothing for a knight on an open board; otherwise floods the board.
    pub(crate) fn distance_map<'a>(
        &'a self,
        full: &'a FullCase,
    ) -> Result<DistanceMap<'a>, Refusal> {
        let rules = self.rules_of(full);
        let flooded = if rules.has_formula() { None } else { Some(self.flood(full)?) };
        Ok(DistanceMap { case: full.case, obstacles: rules.obstacles, piece: rules.piece, flooded })
    }

    pub(super) fn flood(&self, full: &FullCase) -> Result<Flooded, Refusal> {
        let case = &full.case;
        let rules = self.rules_of(full);
        let (origin, width, height) = rules.area(case)?.window();
        let needed = self.within_limit(
            case,
            (width as u128 * height as u128).saturating_mul(FLOOD_BYTES_PER_SQUARE),
        )?;
        let flood = Flood::new(
            (width, height),
            |square| rules.obstacles.blocks(square),
            rules.piece,
            Way::Forward,
        );
        let start = Square::new(case.start.x - origin.x, case.start.y - origin.y);
        let table = flood
            .and_then(|flood| flood.distances(start))
            .map_err(|OutOfMemory| self.too_large(case, needed))?;
        Ok(Flooded { origin, width, height, table })
    }
}

impl Flooded {
    pub(super) fn distance_to(&self, square: Square) -> Option<u64> {
        let (x, y) = (square.x - self.origin.x, square.y - self.origin.y);
        if !(0..self.width).contains(&x) || !(0..self.height).contains(&y) {
            return None;
        }
        Some(self.table[(y * self.width + x) as usize])
            .filter(|&moves| moves != Answer::NO_PATH)
            .map(u64::from)
    }
}

impl DistanceMap<'_> {
    pub(crate) fn distance_to(&self, square: Square) -> Option<u64> {
        match &self.flooded {
            Some(flooded) => flooded.distance_to(square),
            None => formula::distance(&Case::new(self.case.board, self.case.start, square)?),
        }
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
            return Box::new(descend(
                self.piece.leaps().into(),
                start,
                target,
                remaining,
                |_, _| true,
            ));
        }
        let can_return =
            |to, leap: Leap| !self.piece.is_lame || !self.obstacles.blocks(leap.leg_of_reverse(to));
        // A leaper's moves are their own reverses, and keep their order so that its routes stay the same.
        let reverse = |&leap: &Leap| if self.piece.is_leaper() { leap } else { leap.reversed() };
        let leaps = self.piece.moves().iter().map(reverse).collect();
        let backwards =
            descend(leaps, target, start, |square| self.distance_to(square), can_return);
        Box::new(backwards.collect::<Vec<_>>().into_iter().rev())
    }
}

/// Follows `remaining` down to 0, by the leaps that end nearest to `goal`.
fn descend(
    leaps: Vec<Leap>,
    from: Square,
    goal: Square,
    remaining: impl Fn(Square) -> Option<u64>,
    allows: impl Fn(Square, Leap) -> bool,
) -> impl Iterator<Item = Square> {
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
