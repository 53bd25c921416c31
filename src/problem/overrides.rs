//! The user's settings that override parts of a problem.

use std::sync::Arc;

use super::{BoardSpec, Field, Framing, Problem, Segment, words::Notation};
use crate::board::{Board, Map, Piece, Question};
use crate::hint::{Hint, Setting, hint};

#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides {
    /// The problem, or `None` to detect it from the file.
    pub(crate) problem: Option<Problem>,
    pub(crate) base: Option<i64>,
    /// Coordinates run from 0 to the side itself.
    pub(crate) inclusive: bool,
    /// The file has no count before the cases, and needs no closing line after them.
    pub(crate) no_count: bool,
    /// Values are read as `scanf` reads them, wherever the lines break.
    pub(crate) any_lines: bool,
    pub(crate) unreachable: Option<String>,
    pub(crate) piece: Option<Piece>,
    pub(crate) map: Option<Arc<Map>>,
}

/// An override that does not go with a problem.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Mismatch {
    #[error("one of the settings means nothing in the format `{format}`")]
    Misplaced { setting: Setting, format: String },
    #[error("the format `{0}` holds queries on a map")]
    NeedsMap(String),
}

impl Mismatch {
    pub(crate) fn hint(&self) -> Hint {
        match self {
            Self::Misplaced { setting, .. } => {
                hint!["drop ", setting.clone(), ", or check ", Setting::Format]
            }
            Self::NeedsMap(_) => hint!["give the map with ", Setting::Map],
        }
    }
}

impl Overrides {
    /// Makes each case remember which character each square of its grid has.
    pub(crate) fn keep_variants(&mut self) {
        if let Some(legend) =
            self.problem.as_mut().and_then(|problem| problem.input.legend.as_mut())
        {
            legend.keep_variants();
        }
    }

    /// Returns the problem with the overrides. An override that would have no effect is an error.
    pub(crate) fn apply(&self, problem: &Problem) -> Result<Problem, Mismatch> {
        let input = &problem.input;
        let misplaced =
            |setting| Err(Mismatch::Misplaced { setting, format: problem.name.clone() });
        if self.inclusive && input.board != BoardSpec::InCase {
            return misplaced(Setting::Inclusive);
        }
        let has_coordinates = problem.question == Question::Route
            || problem.output.line.has(&Segment::Squares)
            || input.notations().any(|(_, notation)| notation != Notation::Name)
            || input.fields().any(|field| matches!(field, Field::Count(_)));
        if self.base.is_some() && (!has_coordinates || input.fixed_board() == Some(Board::PLANE)) {
            return misplaced(Setting::Base);
        }
        match (&self.map, input.board) {
            (None, BoardSpec::Map(_)) => Err(Mismatch::NeedsMap(problem.name.clone())),
            (Some(_), BoardSpec::InCase | BoardSpec::Fixed(_)) => misplaced(Setting::Map),
            _ => Ok(self.assume(problem)),
        }
    }

    /// Returns the problem with the overrides, without checking that they all apply to it.
    pub(crate) fn assume(&self, problem: &Problem) -> Problem {
        let mut problem = problem.clone();
        let input = &mut problem.input;
        input.base = self.base.unwrap_or(if self.inclusive { 0 } else { input.base });
        input.extra_side = self.inclusive.into();
        if self.no_count {
            input.framing = Framing::Eof;
        }
        if let (Some(map), BoardSpec::Map(_)) = (&self.map, input.board) {
            input.board = BoardSpec::Map(map.board());
            problem.map = Some(map.clone());
        }
        if let Some(piece) =
            self.piece.as_ref().filter(|_| !input.gives_piece() && problem.mover.order.is_none())
        {
            problem.mover.piece = piece.clone();
        }
        if self.unreachable.is_some() {
            problem.output.unreachable = self.unreachable.clone();
            problem.output.unreachable_line = None;
            problem.limits.always_a_path = false;
        }
        problem
    }
}
