//! A format with the user's adjustments, and the meaning it gives to a case's values.

use super::{Format, Framing, Geometry};
use crate::board::{Board, Case, Square};
use crate::text::FaultKind;

/// The most values that a case has in any format.
pub(crate) const MAX_ARITY: usize = 6;

const CHESSBOARD: Board = Board::sized(8, 8);

/// What the user said about the files. What is left open comes from the format.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides {
    pub(crate) format: Option<Format>,
    pub(crate) base: Option<i64>,
    /// Coordinates run from 0 to the side itself.
    pub(crate) inclusive: bool,
    /// Bare cases: no count before them, and no need of `END` after.
    pub(crate) no_count: bool,
    pub(crate) unreachable: Option<String>,
    /// The board of the map, if there is one.
    pub(crate) map: Option<Board>,
}

impl Overrides {
    /// Refuses a convention that would mean nothing in this format, rather than ignore it.
    pub(crate) fn problem(&self, format: Format) -> Result<Problem, FaultKind> {
        let geometry = format.geometry;
        let misplaced = |flag| Err(FaultKind::MisplacedFlag { flag, format: format.name });
        if self.inclusive && !matches!(geometry, Geometry::Square | Geometry::Rectangle) {
            return misplaced("--inclusive");
        }
        if self.base.is_some() && matches!(geometry, Geometry::Chessboard | Geometry::Plane) {
            return misplaced("--base");
        }
        match (self.map, geometry) {
            (None, Geometry::Map) => Err(FaultKind::NeedsMap),
            (_, Geometry::Map) | (None, _) => Ok(self.assume(format)),
            (Some(_), _) => misplaced("--map"),
        }
    }

    /// The dialect, whether or not every convention applies to the format.
    pub(crate) fn assume(&self, format: Format) -> Problem {
        let default_base = if self.inclusive { 0 } else { format.base };
        Problem {
            format,
            arity: format.lines.iter().sum(),
            separators: std::array::from_fn(|index| {
                let mut line_ends =
                    (1..=format.lines.len()).map(|lines| format.lines[..lines].iter().sum());
                if line_ends.any(|end: usize| end == index + 1) { b'\n' } else { b' ' }
            }),
            framing: if self.no_count { Framing::ToTheEnd } else { format.framing },
            base: self.base.unwrap_or(default_base),
            extra_side: self.inclusive.into(),
            unreachable: self.unreachable.clone().or(format.unreachable.map(str::to_owned)),
            board: self.map.unwrap_or(CHESSBOARD),
        }
    }
}

/// Everything needed to read or write one file.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(crate) format: Format,
    /// The number of values in a case.
    pub(crate) arity: usize,
    /// What is written after each of them.
    pub(crate) separators: [u8; MAX_ARITY],
    pub(crate) framing: Framing,
    pub(crate) base: i64,
    /// How much longer a side is than its number says.
    pub(crate) extra_side: i64,
    /// The answer for no path, if the statement or the user gave one.
    pub(crate) unreachable: Option<String>,
    /// The board, where the cases do not give it.
    board: Board,
}

impl Problem {
    pub(crate) fn plain(format: Format) -> Self {
        Overrides::default().assume(format)
    }

    pub(crate) fn unreachable_text(&self) -> &str {
        self.unreachable.as_deref().unwrap_or("-1")
    }

    /// How many of a case's values are sides.
    pub(crate) fn side_count(&self) -> usize {
        match self.format.geometry {
            Geometry::Square => 1,
            Geometry::Rectangle => 2,
            _ => 0,
        }
    }

    /// The case that these values spell, if they are all legal. Those past the arity are ignored.
    #[inline(always)]
    pub(crate) fn decode(&self, &[a, b, c, d, e, f]: &[i64; MAX_ARITY]) -> Option<Case> {
        let square = |x: i64, y: i64| Square::new(x - self.base, y - self.base);
        let board = |width: i64, height: i64| {
            (width.min(height) > 0)
                .then_some(Board::sized(width + self.extra_side, height + self.extra_side))
        };
        let named = |code: i64| Square::new(code / 8, code % 8);
        match self.format.geometry {
            Geometry::Square => Case::new(board(a, a)?, square(b, c), square(d, e)),
            Geometry::Rectangle => Case::new(board(a, b)?, square(c, d), square(e, f)),
            Geometry::Chessboard => Case::new(CHESSBOARD, named(a), named(b)),
            Geometry::Plane => Case::new(Board::PLANE, Square::ORIGIN, Square::new(a, b)),
            Geometry::Quadrant => Case::new(Board::QUADRANT, square(a, b), Square::ORIGIN),
            Geometry::Map => Case::new(self.board, square(a, b), square(c, d)),
        }
    }

    /// The inverse of [`Self::decode`]. Values past the arity are 0.
    #[inline]
    pub(crate) fn encode(&self, &Case { board, start, target }: &Case) -> [i64; MAX_ARITY] {
        let (width, height) = board.sides().unwrap_or_default();
        let (width, height) = (width - self.extra_side, height - self.extra_side);
        let [a, b, c, d] = [start.x, start.y, target.x, target.y].map(|value| value + self.base);
        match self.format.geometry {
            Geometry::Square => [width, a, b, c, d, 0],
            Geometry::Rectangle => [width, height, a, b, c, d],
            Geometry::Chessboard => [8 * start.x + start.y, 8 * target.x + target.y, 0, 0, 0, 0],
            Geometry::Plane => [target.x, target.y, 0, 0, 0, 0],
            Geometry::Quadrant => [a, b, 0, 0, 0, 0],
            Geometry::Map => [a, b, c, d, 0, 0],
        }
    }

    /// The first illegal one among a case's values, or among the first few of them.
    pub(crate) fn first_illegal(&self, values: &[i64]) -> Option<(usize, FaultKind)> {
        let sides = self.side_count();
        let objection = |index: usize, value: i64| {
            let is_x = (index + sides).is_multiple_of(2);
            let (width, height) = self.board.sides()?;
            let side = match self.format.geometry {
                Geometry::Chessboard | Geometry::Plane => return None,
                _ if value < 0 => return Some(FaultKind::Negative(value)),
                _ if index < sides => return (value == 0).then_some(FaultKind::SideZero),
                _ if value < self.base => return Some(FaultKind::BelowBase),
                Geometry::Quadrant => return None,
                Geometry::Map if is_x => width,
                Geometry::Map => height,
                _ => values[if is_x { 0 } else { sides - 1 }],
            };
            let (first, last) = (self.base, self.base + side + self.extra_side - 1);
            let (axis, is_map) = (if is_x { 'x' } else { 'y' }, sides == 0);
            (value > last).then_some(FaultKind::OffBoard { axis, value, side, first, last, is_map })
        };
        values
            .iter()
            .enumerate()
            .find_map(|(index, &value)| Some((index, objection(index, value)?)))
    }

    /// The format's sample, as cases.
    pub(crate) fn sample(&self) -> Vec<Case> {
        let plain = Self::plain(self.format);
        self.format
            .sample
            .chunks(self.arity)
            .filter_map(|values| plain.decode_slice(values))
            .collect()
    }

    pub(crate) fn decode_slice(&self, values: &[i64]) -> Option<Case> {
        self.decode(&std::array::from_fn(|index| values.get(index).copied().unwrap_or(0)))
    }
}
