//! How cases are written, and what their values mean.

use super::{Legend, Word};
use crate::board::{Board, Case, Column, FullCase, Packing, Square};
use crate::simd::NAME_TAG;
use crate::simd::Words;

/// The most values that a case can have.
pub(crate) const MAX_ARITY: usize = 6;

/// One value of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Side,
    Width,
    Height,
    StartX,
    StartY,
    TargetX,
    TargetY,
    /// A square by its name, such as `e2`.
    StartName,
    TargetName,
}

impl Field {
    /// Each with its word in a problem file.
    pub(super) const WORDS: [(&str, Self); 9] = [
        ("side", Self::Side),
        ("width", Self::Width),
        ("height", Self::Height),
        ("sx", Self::StartX),
        ("sy", Self::StartY),
        ("tx", Self::TargetX),
        ("ty", Self::TargetY),
        ("start", Self::StartName),
        ("target", Self::TargetName),
    ];

    pub(super) fn named(word: &str) -> Option<Self> {
        Self::WORDS.iter().find(|(known, _)| *known == word).map(|&(_, field)| field)
    }

    pub(crate) fn word(self) -> &'static str {
        Self::WORDS.iter().find(|&&(_, field)| field == self).map_or("", |&(word, _)| word)
    }

    pub(crate) fn is_name(self) -> bool {
        matches!(self, Self::StartName | Self::TargetName)
    }

    pub(crate) fn is_side(self) -> bool {
        matches!(self, Self::Side | Self::Width | Self::Height)
    }
}

/// A square's name as one value, so that it can travel among numbers.
#[inline]
pub(crate) fn name_as_value(Square { x, y }: Square) -> i64 {
    NAME_TAG | x << 8 | y
}

#[inline]
pub(crate) fn value_as_name(value: i64) -> Option<Square> {
    (value >= NAME_TAG).then_some(Square::new(value >> 8 & 0xff, value & 0xff))
}

/// The square that a word from `a1` to `z99` names, in either case.
#[inline]
pub(crate) fn parse_name(word: &[u8]) -> Option<Square> {
    let (file, rank) = match *word {
        [file, units @ b'1'..=b'9'] => (file, units - b'0'),
        [file, tens @ b'1'..=b'9', units @ b'0'..=b'9'] => {
            (file, 10 * (tens - b'0') + (units - b'0'))
        }
        _ => return None,
    };
    let file @ b'a'..=b'z' = file.to_ascii_lowercase() else { return None };
    Some(Square::new(i64::from(file - b'a'), i64::from(rank) - 1))
}

/// How a file says where its cases end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Framing {
    Count,
    Eof,
    /// By its [`Closing`].
    Until,
    One,
}

/// The last line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Closing {
    /// As `END`. It is read in either case.
    Word(String),
    /// As `0 0`, where a case would begin. There are no more of them than a case has values.
    Numbers(Vec<i64>),
}

impl std::fmt::Display for Closing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Word(word) => f.write_str(word),
            Self::Numbers(numbers) => {
                f.write_str(&Vec::from_iter(numbers.iter().map(i64::to_string)).join(" "))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BoardSpec {
    /// Each case gives its sides.
    InCase,
    Fixed(Board),
    /// The board of a map that is given apart.
    Map(Board),
}

/// The six numbers that make a case, in this order: width, height, the start's x and y, the target's.
type Quantities<T> = [T; 6];

#[derive(Clone, Debug)]
pub(crate) struct InputSpec {
    /// In order, each with the byte that is written after it.
    pub(crate) words: Vec<(Word, u8)>,
    /// Those of them that are the board and the two squares.
    pub(crate) fields: Vec<Field>,
    pub(crate) legend: Option<Legend>,
    /// How many of the fields stand on each line that has any.
    pub(crate) lines: Vec<usize>,
    pub(crate) framing: Framing,
    /// It is still recognised where the framing has been overridden.
    pub(crate) closing: Option<Closing>,
    pub(crate) board: BoardSpec,
    /// The squares that are the same in every case, and so are not written. Where the question has
    /// no single target, that is the origin.
    pub(crate) start: Option<Square>,
    pub(crate) target: Option<Square>,
    /// The number of the first row and column.
    pub(crate) base: i64,
    /// How much longer a side is than its number says.
    pub(crate) extra_side: i64,
    pub(super) tables: Tables,
}

/// What [`InputSpec::with_tables`] works out once, so that no case has to branch on its fields.
#[derive(Clone, Debug, Default)]
pub(super) struct Tables {
    /// Where each quantity comes from.
    columns: Quantities<Column>,
    /// For each value, the quantity that it is written from.
    quantities: [usize; MAX_ARITY],
    /// What is written after each value.
    separators: [u8; MAX_ARITY],
    has_names: bool,
    has_one_side: bool,
}

impl InputSpec {
    /// Call after any change.
    pub(super) fn with_tables(mut self) -> Self {
        let (width, height) = self.fixed_board().and_then(Board::sides).unwrap_or_default();
        let start = self.start.unwrap_or_default();
        let target = self.target.unwrap_or_default();
        let mut tables = Tables {
            columns: [width, height, start.x, start.y, target.x, target.y].map(Column::constant),
            quantities: [0; MAX_ARITY],
            separators: [b' '; MAX_ARITY],
            has_names: self.fields.iter().any(|field| field.is_name()),
            has_one_side: self.fields.contains(&Field::Side),
        };
        for (index, field) in self.fields.iter().enumerate() {
            let quantities = match field {
                Field::Side => 0..2,
                Field::Width => 0..1,
                Field::Height => 1..2,
                Field::StartX => 2..3,
                Field::StartY => 3..4,
                Field::TargetX => 4..5,
                Field::TargetY => 5..6,
                Field::StartName | Field::TargetName => continue,
            };
            let offset = if field.is_side() { self.extra_side } else { -self.base };
            tables.quantities[index] = quantities.start;
            tables.columns[quantities].fill(Column { index, offset });
        }
        let mut line_end = 0;
        for length in &self.lines {
            line_end += length;
            tables.separators[line_end - 1] = b'\n';
        }
        self.tables = tables;
        self
    }

    /// The number of values in a case.
    #[inline]
    pub(crate) fn arity(&self) -> usize {
        self.fields.len()
    }

    /// The values in each case, if they are always as many and no count would expose a wrong number.
    pub(crate) fn uncounted_case_values(&self) -> Option<usize> {
        let is_counted = matches!(self.framing, Framing::Count | Framing::One);
        let varies = self.has(Word::Grid) || self.has(Word::Targets);
        (!is_counted && !varies).then_some(self.words.len())
    }

    pub(crate) fn separators(&self) -> &[u8; MAX_ARITY] {
        &self.tables.separators
    }

    #[inline]
    pub(crate) fn has_names(&self) -> bool {
        self.tables.has_names
    }

    /// What every value of a case is, unless names and numbers are mixed.
    pub(crate) fn kind_of_values(&self) -> Option<Words> {
        if !self.has_names() {
            return Some(Words::Numbers);
        }
        self.fields.iter().all(|field| field.is_name()).then_some(Words::Names)
    }

    /// Whether one number gives both sides.
    #[inline]
    pub(crate) fn has_one_side(&self) -> bool {
        self.tables.has_one_side
    }

    pub(crate) fn has(&self, word: Word) -> bool {
        self.words.iter().any(|&(other, _)| other == word)
    }

    pub(crate) fn position(&self, field: Field) -> Option<usize> {
        self.fields.iter().position(|&other| other == field)
    }

    /// The board, unless each case gives its own.
    #[inline]
    pub(crate) fn fixed_board(&self) -> Option<Board> {
        match self.board {
            BoardSpec::InCase => None,
            BoardSpec::Fixed(board) | BoardSpec::Map(board) => Some(board),
        }
    }

    /// The width and the height of the least board that holds the fixed squares.
    pub(crate) fn least_sides(&self) -> [i64; 2] {
        let start = self.start.unwrap_or_default();
        let target = self.target.unwrap_or_default();
        let width = start.x.max(target.x) + 1;
        let height = start.y.max(target.y) + 1;
        if self.has_one_side() { [width.max(height); 2] } else { [width, height] }
    }

    /// The board that these values give, if its sides are legal. The other values are ignored.
    #[inline(always)]
    pub(crate) fn board_of(&self, values: &[i64; MAX_ARITY]) -> Option<Board> {
        let width = self.tables.columns[0].of(values);
        let height = self.tables.columns[1].of(values);
        match self.fixed_board() {
            None if width.min(height) > self.extra_side => Some(Board::sized(width, height)),
            fixed => fixed,
        }
    }

    /// The case that these values spell, if they are all legal. Those past the arity are ignored.
    #[inline(always)]
    pub(crate) fn decode(&self, values: &[i64; MAX_ARITY]) -> Option<Case> {
        let board = self.board_of(values)?;
        let [_, _, sx, sy, tx, ty] = self.tables.columns.map(|column| column.of(values));
        if self.has_names() {
            return self.decode_names(values, board, Square::new(sx, sy), Square::new(tx, ty));
        }
        Case::new(board, Square::new(sx, sy), Square::new(tx, ty))
    }

    fn decode_names(
        &self,
        values: &[i64; MAX_ARITY],
        board: Board,
        mut start: Square,
        mut target: Square,
    ) -> Option<Case> {
        for (field, &value) in self.fields.iter().zip(values) {
            match (field, value_as_name(value)) {
                (Field::StartName, square) => start = square?,
                (Field::TargetName, square) => target = square?,
                (_, Some(_)) => return None,
                (_, None) => {}
            }
        }
        Case::new(board, start, target)
    }

    pub(crate) fn decode_slice(&self, values: &[i64]) -> Option<Case> {
        self.decode(&std::array::from_fn(|index| values.get(index).copied().unwrap_or(0)))
    }

    /// The inverse of [`Self::decode`]. Values past the arity mean nothing.
    #[inline(always)]
    pub(crate) fn encode(&self, &Case { board, start, target }: &Case) -> [i64; MAX_ARITY] {
        let (width, height) = board.sides().unwrap_or((1, 1));
        let [width, height] = [width, height].map(|side| side - self.extra_side);
        let [sx, sy, tx, ty] = [start.x, start.y, target.x, target.y].map(|at| at + self.base);
        let quantities = [width, height, sx, sy, tx, ty];
        let mut values = [0; MAX_ARITY];
        for (value, &quantity) in values.iter_mut().zip(&self.tables.quantities) {
            *value = quantities[quantity];
        }
        if self.has_names() {
            for (field, value) in self.fields.iter().zip(&mut values) {
                match field {
                    Field::StartName => *value = name_as_value(start),
                    Field::TargetName => *value = name_as_value(target),
                    _ => {}
                }
            }
        }
        values
    }

    /// The number that a word stands for in a case. A block has none.
    pub(crate) fn value_of(&self, word: Word, full: &FullCase) -> Option<i64> {
        match word {
            Word::Value(index) => Some(self.encode(&full.case)[index]),
            Word::Leap(index) => full.leap.map(|leap| leap[index].into()),
            Word::Queries => Some(full.targets.len() as i64),
            Word::Targets | Word::Grid => None,
        }
    }

    /// Whether the case would be taken for the closing line.
    pub(crate) fn closes_file(&self, full: &FullCase) -> bool {
        let Some(Closing::Numbers(numbers)) = &self.closing else { return false };
        numbers
            .iter()
            .zip(&self.words)
            .all(|(&number, &(word, _))| self.value_of(word, full) == Some(number))
    }

    /// Whether a square of a route is written with its y first. It is as the start or the target
    /// is written, or else as the sides are. On a square grid, the row comes first.
    pub(crate) fn writes_y_first(&self) -> bool {
        let pairs = [
            (Field::StartY, Field::StartX),
            (Field::TargetY, Field::TargetX),
            (Field::Height, Field::Width),
        ];
        let order =
            pairs.into_iter().find_map(|(y, x)| Some(self.position(y)? < self.position(x)?));
        order.unwrap_or(self.legend.is_some())
    }

    /// How vector code finds the cases among their values, if it can take them.
    pub(crate) fn packing(&self) -> Option<Packing> {
        if self.has_names() {
            return None;
        }
        Packing::new(self.arity(), self.tables.columns, self.fixed_board(), self.extra_side)
    }
}
