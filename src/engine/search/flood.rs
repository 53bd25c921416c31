//! Breadth-first search from any squares: level `n` holds exactly those `n` moves from the nearest.
//!
//! Its time is in proportion to the squares that it reaches.

use super::{
    grid::{GridPass, Visitor::FromStart},
    tile_moves::{KnightMoves, MoveGroup},
    tiling::{COLOURS, Patch},
    wave::Lists,
};
use crate::board::Square;

/// One search on a stamped grid. It may spread from several places in turn.
pub(in crate::engine) struct Flood<'a> {
    pub(super) pass: GridPass<'a>,
    pub(super) lists: &'a mut Lists,
    pub(super) groups: &'a [MoveGroup],
}

impl Flood<'_> {
    /// Calls `reach` with the index and the distance of each unseen square that the origins lead to.
    /// It stops after the level of `goal`, and returns that.
    #[inline]
    pub(in crate::engine) fn spread(
        &mut self,
        origins: &[Square],
        goal: Option<Square>,
        mut reach: impl FnMut(usize, u32),
    ) -> Option<u64> {
        let tiling = self.pass.area.tiling;
        self.by_levels(origins, goal, |front, moves| {
            for patch in front {
                for mut squares in COLOURS.map(|colour| patch.squares & colour) {
                    if squares == 0 {
                        continue;
                    }
                    let corner = tiling.corner_of(Patch { squares, ..*patch });
                    let first = corner.y * tiling.width + corner.x;
                    while squares != 0 {
                        let bit = i64::from(squares.trailing_zeros());
                        reach(
                            (first + (bit >> 3) * tiling.width + (bit & 7)) as usize,
                            moves as u32,
                        );
                        squares &= squares - 1;
                    }
                }
            }
        })
    }

    /// The distance of `goal` from the nearest origin.
    pub(in crate::engine) fn distance(&mut self, origins: &[Square], goal: Square) -> Option<u64> {
        self.by_levels(origins, Some(goal), |_, _| {})
    }

    #[inline]
    fn by_levels(
        &mut self,
        origins: &[Square],
        goal: Option<Square>,
        mut take: impl FnMut(&[Patch], u64),
    ) -> Option<u64> {
        let Self { pass, lists, groups } = self;
        let area = pass.area;
        let goal = goal.map(|goal| area.local(goal));
        if goal.is_some_and(|goal| !area.is_free(goal)) {
            return None;
        }
        let goal = goal.map(|goal| area.tiling.patch(goal));
        lists.seed(pass, FromStart, origins.iter().map(|&origin| area.local(origin)));
        let knight = KnightMoves::new(area).filter(|_| origins.len() == 1);
        for moves in 0.. {
            let front = &lists.fronts[FromStart as usize];
            if front.is_empty() {
                break;
            }
            take(front, moves);
            if goal.is_some_and(|goal| pass.has_seen(goal)) {
                return Some(moves);
            }
            match &knight {
                Some(knight) => lists.advance(pass, FromStart, std::slice::from_ref(knight)),
                None => lists.advance(pass, FromStart, groups),
            }
        }
        None
    }
}
