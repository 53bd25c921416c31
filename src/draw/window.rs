//! The part of a board that a picture shows.

use crate::board::Square;

/// A route is a dot if the board is this many times as long.
const DOT_RATIO: i64 = 10;
/// A board up to this size is always shown whole, because each of its squares can be read.
const LEGIBLE_SIDE: i64 = 40;
/// The fewest squares that are shown around a route.
const MIN_MARGIN: i64 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Window {
    /// Of least x and least y.
    pub(super) corner: Square,
    pub(super) width: i64,
    pub(super) height: i64,
}

impl Window {
    pub(super) fn whole(width: i64, height: i64) -> Self {
        Self { corner: Square::new(0, 0), width, height }
    }

    /// The surroundings of these squares, if they would be a dot in this window.
    pub(super) fn around(self, squares: impl Iterator<Item = Square>) -> Option<Self> {
        let mut least = Square::new(self.width, self.height);
        let mut greatest = Square::new(0, 0);
        for Square { x, y } in squares {
            least = Square::new(least.x.min(x), least.y.min(y));
            greatest = Square::new(greatest.x.max(x), greatest.y.max(y));
        }
        let extent = 1 + (greatest.x - least.x).max(greatest.y - least.y);
        let side = self.width.max(self.height);
        if side <= LEGIBLE_SIDE || extent > side / DOT_RATIO {
            return None;
        }
        let margin = MIN_MARGIN.max(extent / 4);
        let corner = Square::new((least.x - margin).max(0), (least.y - margin).max(0));
        Some(Self {
            corner,
            width: self.width.min(greatest.x + margin + 1) - corner.x,
            height: self.height.min(greatest.y + margin + 1) - corner.y,
        })
    }
}
