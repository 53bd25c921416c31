//! What moves in one case.

use std::sync::Arc;

use super::{Leap, Piece};

/// A number by which a case chooses its own moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parameter {
    LeapA,
    LeapB,
    /// The piece is every leap of this squared length.
    LeapSquared,
    /// How many moves the limited piece may make.
    Budget,
}

impl Parameter {
    pub(crate) fn gives_piece(self) -> bool {
        self != Self::Budget
    }

    /// Its greatest value that matters where no move should be longer than this.
    pub(crate) fn useful_up_to(self, longest_leap: i64) -> i64 {
        match self {
            Self::LeapA | Self::LeapB | Self::Budget => longest_leap,
            Self::LeapSquared => longest_leap.saturating_mul(longest_leap),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mover {
    /// It may make any number of moves.
    pub(crate) piece: Piece,
    pub(crate) limited: Option<Arc<Piece>>,
    /// The piece's moves, where the right route is the first in their order.
    pub(crate) order: Option<Arc<Vec<Leap>>>,
    /// By [`Parameter`], as the case writes them.
    parameters: [u32; 4],
}

impl Mover {
    pub(crate) fn get(&self, parameter: Parameter) -> i64 {
        self.parameters[parameter as usize].into()
    }

    /// The value must be one that the parameter's word allows.
    pub(crate) fn set(&mut self, parameter: Parameter, value: i64) {
        let old = std::mem::replace(&mut self.parameters[parameter as usize], value as u32);
        let [a, b, squared, _] = self.parameters;
        let piece = match parameter {
            Parameter::LeapA | Parameter::LeapB => Piece::leaper(a, b),
            Parameter::LeapSquared if old != squared => of_squared_length(squared.into()),
            Parameter::LeapSquared | Parameter::Budget => return,
        };
        self.piece = piece.unwrap_or_else(Piece::motionless);
    }

    #[inline]
    pub(crate) fn budget(&self) -> u32 {
        self.parameters[Parameter::Budget as usize]
    }

    /// Each piece, with what a move of it takes from the budget.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (&Piece, u32)> {
        [(&self.piece, 0)].into_iter().chain(self.limited.as_deref().map(|piece| (piece, 1)))
    }

    /// Those that may move while this much of the budget is left.
    pub(crate) fn pieces_within(&self, left: u32) -> impl Iterator<Item = (&Piece, u32)> {
        self.pieces().filter(move |&(_, cost)| cost <= left)
    }

    #[inline]
    pub(crate) fn order(&self) -> Option<&[Leap]> {
        self.order.as_deref().map(Vec::as_slice)
    }

    pub(crate) fn has_equal_leaps(&self) -> bool {
        self.get(Parameter::LeapA) == self.get(Parameter::LeapB)
    }

    /// Whether both distances of its leap are 0, which no case may give.
    pub(crate) fn has_zero_leap(&self) -> bool {
        self.has_equal_leaps() && self.get(Parameter::LeapA) == 0
    }
}

impl From<Piece> for Mover {
    /// The parameters are those of a knight with no budget.
    fn from(piece: Piece) -> Self {
        Self { piece, limited: None, order: None, parameters: [1, 2, 5, 0] }
    }
}

/// The piece with every leap of this squared length. `None` if there is none.
fn of_squared_length(squared: i64) -> Option<Piece> {
    let distances =
        (0..=(squared / 2).isqrt()).map(|short| (short, (squared - short * short).isqrt()));
    let exact = distances.filter(|(short, long)| short * short + long * long == squared);
    let leapers = exact.filter_map(|(short, long)| Piece::leaper(short as u32, long as u32));
    Piece::of_leaps(leapers.flat_map(|leaper| leaper.leaps()).collect())
}
