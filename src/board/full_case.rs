//! A case with all else that its text may give, and the kinds of answer.

use super::{Case, Grid, Piece, Square};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FullCase {
    /// Where the question has no single target, that square means nothing.
    pub(crate) case: Case,
    /// The leaper's two distances, as written, if each case gives its own.
    pub(crate) leap: Option<[u32; 2]>,
    pub(crate) grid: Option<Grid>,
    pub(crate) targets: Vec<Square>,
}

impl FullCase {
    pub(crate) fn piece(&self) -> Option<Piece> {
        self.leap.and_then(|[a, b]| Piece::leaper(a, b))
    }

    /// Whether a square of the board is not blocked.
    pub(crate) fn is_free(&self, square: Square) -> bool {
        self.grid.as_ref().is_none_or(|grid| grid.is_free(square))
    }
}

impl From<Case> for FullCase {
    fn from(case: Case) -> Self {
        Self { case, leap: None, grid: None, targets: Vec::new() }
    }
}

/// What is asked of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    Moves,
    /// The moves to each of its targets.
    List,
    Table,
    Route,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Moves(Option<u64>),
    List(Vec<Option<u64>>),
    /// The distance of each square from the start, row by row, or [`Self::NO_PATH`].
    Table(Vec<u32>),
    /// With both its ends. Empty if there is none.
    Route(Vec<Square>),
}

impl Answer {
    pub(crate) const NO_PATH: u32 = u32::MAX;

    /// The greatest distance in it, or `None` if anything that was asked has no path.
    pub(crate) fn longest(&self) -> Option<u64> {
        match self {
            Self::Moves(moves) => *moves,
            Self::List(list) => {
                list.iter().try_fold(0, |longest, &moves| Some(moves?.max(longest)))
            }
            Self::Table(table) => table
                .iter()
                .max()
                .filter(|&&moves| moves != Self::NO_PATH)
                .map(|&moves| moves.into()),
            Self::Route(route) => (route.len() as u64).checked_sub(1),
        }
    }
}
