//! Pieces and their moves.

use std::{fmt, str::FromStr};

use super::Square;

/// A piece that leaps a fixed distance along one axis and another along the other.
///
/// ```
/// use knight_moves::Piece;
///
/// assert_eq!("3,1".parse(), Ok(Piece::CAMEL));
/// assert_eq!(Piece::leaper(2, 1), Some(Piece::KNIGHT));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub(crate) short: i64,
    pub(crate) long: i64,
    /// Whether a blocked square beside the piece, in the long direction, stops the move.
    pub(crate) is_lame: bool,
}

const NAMES: [(&str, Piece); 4] = [
    ("knight", Piece::KNIGHT),
    ("horse", Piece::HORSE),
    ("camel", Piece::CAMEL),
    ("zebra", Piece::ZEBRA),
];

impl Piece {
    /// The (1,2)-leaper.
    pub const KNIGHT: Self = Self { short: 1, long: 2, is_lame: false };
    /// The xiangqi horse: a knight that cannot pass a blocked square in its long direction.
    pub const HORSE: Self = Self { is_lame: true, ..Self::KNIGHT };
    /// The (1,3)-leaper.
    pub const CAMEL: Self = Self { long: 3, ..Self::KNIGHT };
    /// The (2,3)-leaper.
    pub const ZEBRA: Self = Self { short: 2, ..Self::CAMEL };

    /// The (a,b)-leaper, or `None` for (0,0), which does not move.
    pub fn leaper(a: u32, b: u32) -> Option<Self> {
        let (short, long) = (a.min(b).into(), a.max(b).into());
        (long > 0).then_some(Self { short, long, is_lame: false })
    }

    /// Whether it moves as a knight where no square is blocked.
    pub(crate) fn leaps_as_knight(self) -> bool {
        (self.short, self.long) == (1, 2)
    }

    /// No fewer moves can cover these two coordinate differences, the larger first.
    #[inline]
    pub(crate) fn least_moves(self, (hi, lo): (u64, u64)) -> u64 {
        hi.div_ceil(self.long as u64).max((hi + lo).div_ceil((self.long + self.short) as u64))
    }

    /// The eight moves. Some repeat when a distance is 0 or the two are equal.
    pub(crate) fn leaps(self) -> [Leap; 8] {
        let (s, l) = (self.short, self.long);
        [(l, s), (s, l), (-s, l), (-l, s), (-l, -s), (-s, -l), (s, -l), (l, -s)]
            .map(|(dx, dy)| Leap { dx, dy })
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match NAMES.iter().find(|(_, piece)| piece == self) {
            Some((name, _)) => f.write_str(name),
            None => write!(f, "{},{}", self.short, self.long),
        }
    }
}

/// The text is neither a piece's name nor two distances.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected knight, horse, camel, zebra, or A,B for a leaper such as 1,4 (but not 0,0)")]
#[non_exhaustive]
pub struct ParsePieceError;

impl FromStr for Piece {
    type Err = ParsePieceError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        let leaper = || {
            let (a, b) = text.split_once(',')?;
            Self::leaper(a.trim().parse().ok()?, b.trim().parse().ok()?)
        };
        named.map(|&(_, piece)| piece).or_else(leaper).ok_or(ParsePieceError)
    }
}

/// One move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leap {
    pub(crate) dx: i64,
    pub(crate) dy: i64,
}

impl Leap {
    #[inline]
    pub(crate) fn landing(self, from: Square) -> Square {
        Square::new(from.x + self.dx, from.y + self.dy)
    }

    /// The square that must be free for a horse to make this move.
    #[inline]
    pub(crate) fn leg(self, from: Square) -> Square {
        Square::new(from.x + self.dx / 2, from.y + self.dy / 2)
    }

    /// The square that must be free for a horse to arrive at `to` by the reverse of this move.
    #[inline]
    pub(crate) fn leg_of_reverse(self, to: Square) -> Square {
        Square::new(to.x + self.dx.signum(), to.y + self.dy.signum())
    }
}
