//! How cases are written, and what their values mean.

use std::collections::HashSet;

use super::{Field, Word, words::Notation};
use crate::board::{Board, Instance, Role, Square};
use crate::simd::Words;

/// How a file says where its cases end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Framing {
    Count,
    Eof,
    /// The file ends with a [`Closing`] line.
    Until,
    One,
}

/// The last line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Closing {
    /// A word such as `END`, in upper or lower case.
    Word(String),
    /// Numbers such as `0 0`, where the next case would begin. There are at most as many as a case
    /// has values.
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
    /// The board is a map, which is given in a separate file.
    Map(Board),
}

/// How a case gives its start or its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Placement {
    /// The square is the same in every case, so the file does not contain it.
    Fixed(Square),
    /// The square of the greatest x and y.
    Last,
    /// The case gives one square: by numbers, by a name, or by a mark in the grid.
    One,
    List,
    /// Every square of the board is a target.
    All,
    /// The case has no such square. Only a problem with a reference solution allows this.
    Absent,
}

impl Placement {
    pub(crate) fn is_single(self) -> bool {
        matches!(self, Self::Fixed(_) | Self::Last | Self::One)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct InputSpec {
    /// The fields of `input` in order, each with the byte that is written after it.
    pub(crate) words: Vec<(Word, u8)>,
    /// The name of each [`Field::Own`].
    pub(crate) own_names: Vec<String>,
    pub(crate) legend: Option<Legend>,
    pub(crate) framing: Framing,
    /// The closing line. It is still recognised when the user overrides `framing`.
    pub(crate) closing: Option<Closing>,
    pub(crate) board: BoardSpec,
    pub(crate) start: Placement,
    pub(crate) target: Placement,
    /// Whether a listed square is written with its y first.
    pub(crate) lists_y_first: bool,
    /// The length of the longest list that fits in the memory limit.
    pub(crate) most_listed: u64,
    /// The number of the first row and column.
    pub(crate) base: i64,
    /// What to add to a side in the file to get its number of squares: 1 with `--inclusive`,
    /// otherwise 0.
    pub(crate) extra_side: i64,
}

impl InputSpec {
    /// The fields that are a single value, which excludes lists and the grid.
    pub(crate) fn fields(&self) -> impl Iterator<Item = Field> + Clone {
        self.words.iter().filter_map(|(word, _)| word.field())
    }

    /// The number of values in a case, or `None` if a case has a list or a grid.
    pub(crate) fn arity(&self) -> Option<usize> {
        Some(self.words.len()).filter(|&words| words == self.fields().count())
    }

    /// How many values stand on each line that has no list or grid.
    pub(crate) fn lines(&self) -> Vec<usize> {
        let lines = self.words.split_inclusive(|&(_, end)| end == b'\n');
        lines.filter(|line| line[0].0.field().is_some()).map(<[_]>::len).collect()
    }

    /// Returns [`Self::arity`] if the file has no count of cases that would reveal missing or extra
    /// values.
    pub(crate) fn uncounted_arity(&self) -> Option<usize> {
        self.arity().filter(|_| matches!(self.framing, Framing::Eof | Framing::Until))
    }

    pub(crate) fn name_of(&self, field: Field) -> &str {
        match field {
            Field::Own(index) => &self.own_names[index],
            _ => Word::Number(field).name(),
        }
    }

    pub(crate) fn field_named(&self, name: &str) -> Option<Field> {
        self.fields().find(|&field| self.name_of(field) == name)
    }

    pub(crate) fn has(&self, field: Field) -> bool {
        self.position(field).is_some()
    }

    /// The index of the field in `words`.
    pub(crate) fn position(&self, field: Field) -> Option<usize> {
        self.words.iter().position(|&(word, _)| word == Word::Number(field))
    }

    pub(crate) fn has_names(&self) -> bool {
        self.fields().any(Field::is_name)
    }

    /// Whether each case says which squares are blocked.
    pub(crate) fn gives_blocks(&self) -> bool {
        self.words.iter().any(|(word, _)| word.blocks_squares())
    }

    /// Whether there is a grid, and it can show a blocked square.
    pub(crate) fn has_blocked_character(&self) -> bool {
        self.legend.as_ref().is_some_and(|legend| !legend.blocked.is_empty())
    }

    /// Whether the squares of a role are marks in the grid.
    pub(crate) fn marks(&self, role: Role) -> bool {
        self.legend.as_ref().is_some_and(|legend| legend.character_of(role).is_some())
    }

    /// Whether each case says which piece moves.
    pub(crate) fn gives_piece(&self) -> bool {
        self.fields().any(Field::gives_piece)
    }

    /// Says whether all values are numbers or all are names of squares. Returns `None` if they are
    /// mixed.
    pub(crate) fn kind_of_values(&self) -> Option<Words> {
        if !self.has_names() {
            return Some(Words::Numbers);
        }
        self.fields().all(Field::is_name).then_some(Words::Names)
    }

    /// The board, unless each case gives its own.
    #[inline]
    pub(crate) fn fixed_board(&self) -> Option<Board> {
        match self.board {
            BoardSpec::InCase => None,
            BoardSpec::Fixed(board) | BoardSpec::Map(board) => Some(board),
        }
    }

    pub(crate) fn is_endless(&self) -> bool {
        self.fixed_board().is_some_and(|board| board.sides().is_none())
    }

    #[inline]
    pub(crate) fn placement(&self, role: Role) -> Placement {
        match role {
            Role::Start => self.start,
            Role::Target => self.target,
            Role::Block => Placement::List,
        }
    }

    /// Returns the start or the target on this board, if the problem fixes it.
    #[inline]
    pub(crate) fn fixed(&self, role: Role, board: Board) -> Option<Square> {
        match self.placement(role) {
            Placement::Fixed(square) => Some(square),
            Placement::Last => {
                board.sides().map(|(width, height)| Square::new(width - 1, height - 1))
            }
            Placement::One | Placement::List | Placement::All | Placement::Absent => None,
        }
    }

    pub(crate) fn is_fixed(&self, role: Role) -> bool {
        matches!(self.placement(role), Placement::Fixed(_) | Placement::Last)
    }

    /// Whether the index of every square of the board is small enough to be written in a file.
    pub(crate) fn can_index(&self, board: Board) -> bool {
        board.area() - 1 + self.base as u128 <= Board::MAX_SIDE as u128
    }

    /// The width and the height of the least board that holds the fixed squares.
    pub(crate) fn least_sides(&self) -> [i64; 2] {
        let [start, target] =
            Role::ENDS.map(|role| self.fixed(role, Board::sized(1, 1)).unwrap_or_default());
        let width = start.x.max(target.x) + 1;
        let height = start.y.max(target.y) + 1;
        if self.has(Field::BothSides) { [width.max(height); 2] } else { [width, height] }
    }

    /// Returns the value of a field, as it is written in the file.
    #[inline]
    pub(crate) fn value_of(&self, field: Field, instance: &Instance) -> i64 {
        let square = |role| instance.squares(role).first().copied().unwrap_or_default();
        match field {
            Field::BothSides | Field::Side(0) => instance.spread().0 - self.extra_side,
            Field::Side(_) => instance.spread().1 - self.extra_side,
            Field::Square(role, notation) => {
                notation.value(square(role), instance.board, self.base)
            }
            Field::Count(role) => instance.squares(role).len() as i64,
            Field::Parameter(parameter) => instance.mover.get(parameter),
            Field::Own(index) => instance.own_values[index],
        }
    }

    /// Whether each case says how many squares a role has, by a count or in its grid.
    pub(crate) fn counts(&self, role: Role) -> bool {
        match role {
            Role::Block => self.gives_blocks(),
            Role::Start | Role::Target => self.placement(role) == Placement::List,
        }
    }

    /// Returns the number that a limit on this field applies to. For blocked squares, it counts
    /// both those in the list and those in the grid.
    pub(crate) fn amount_of(&self, field: Field, instance: &Instance) -> i64 {
        let is_of_grid = field == Field::Count(Role::Block) && self.legend.is_some();
        let grid = instance.blocked.as_ref().filter(|_| is_of_grid);
        self.value_of(field, instance) + grid.map_or(0, |grid| grid.blocked_count() as i64)
    }

    /// The notation of each value that gives a square.
    pub(crate) fn notations(&self) -> impl Iterator<Item = (Role, Notation)> {
        self.fields().filter_map(|field| match field {
            Field::Square(role, notation) => Some((role, notation)),
            _ => None,
        })
    }

    /// Whether a reader would mistake the case for the closing line.
    pub(crate) fn closes_file(&self, instance: &Instance) -> bool {
        let Some(Closing::Numbers(numbers)) = &self.closing else { return false };
        let values = self.fields().map(|field| self.value_of(field, instance));
        values.take(numbers.len()).eq(numbers.iter().copied())
    }

    /// Whether a square of a route is written with its y first. The order is that of the start or
    /// the target in the input, or else that of the sides. On a square grid, the row comes first.
    pub(crate) fn writes_y_first(&self) -> bool {
        let axes = [
            [0, 1].map(|axis| Field::Square(Role::Start, Notation::Coordinate(axis))),
            [0, 1].map(|axis| Field::Square(Role::Target, Notation::Coordinate(axis))),
            [0, 1].map(Field::Side),
        ];
        let order = axes.into_iter().find_map(|[x, y]| Some(self.position(y)? < self.position(x)?));
        order.unwrap_or(self.legend.is_some() || self.lists_y_first)
    }
}

/// What a character of a grid stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Free,
    Blocked,
    End(Role),
}

/// How a grid is written. Every character is printable ASCII, and has one meaning.
#[derive(Clone, Debug)]
pub(crate) struct Legend {
    /// The characters of a free square. There is at least one.
    pub(crate) free: Vec<u8>,
    /// The characters of a blocked square. Only a problem with a reference solution may have none.
    pub(crate) blocked: Vec<u8>,
    pub(crate) start: Option<u8>,
    pub(crate) target: Option<u8>,
    /// For the start and for the target: whether its mark may appear any number of times.
    pub(crate) may_repeat: [bool; 2],
    /// Whether spaces stand between the squares.
    pub(crate) is_spaced: bool,
    /// True if a reference may tell one free character from another, or one blocked character from
    /// another. A case then remembers which character each square has.
    pub(crate) has_variants: bool,
}

impl Default for Legend {
    fn default() -> Self {
        Self {
            free: vec![b'.'],
            blocked: vec![b'#'],
            start: None,
            target: None,
            may_repeat: [false; 2],
            is_spaced: false,
            has_variants: false,
        }
    }
}

impl Legend {
    #[inline]
    pub(crate) fn mark(&self, character: u8) -> Option<Mark> {
        match Some(character) {
            mark if mark == self.start => Some(Mark::End(Role::Start)),
            mark if mark == self.target => Some(Mark::End(Role::Target)),
            _ if self.free.contains(&character) => Some(Mark::Free),
            _ if self.blocked.contains(&character) => Some(Mark::Blocked),
            _ => None,
        }
    }

    /// Lets a reference give each character a meaning of its own.
    pub(crate) fn keep_variants(&mut self) {
        // Without repeats, the index of a character fits in a byte.
        for characters in [&mut self.free, &mut self.blocked] {
            let mut seen = HashSet::new();
            characters.retain(|&character| seen.insert(character));
        }
        self.has_variants = self.free.len().max(self.blocked.len()) > 1;
    }

    /// The index of a character among the free ones, or among the blocked ones. It is 0 for a mark.
    pub(crate) fn variant(&self, character: u8) -> u8 {
        let index = |characters: &[u8]| characters.iter().position(|&other| other == character);
        index(&self.free).or(index(&self.blocked)).unwrap_or(0) as u8
    }

    /// The character that marks the squares of a role, if any does.
    pub(crate) fn character_of(&self, role: Role) -> Option<u8> {
        self.characters().find(|&character| self.mark(character) == Some(Mark::End(role)))
    }

    /// Whether these characters could be a row of a grid: there is at least one, and each stands
    /// for a square.
    pub(crate) fn could_be_row(&self, characters: impl Iterator<Item = u8>) -> bool {
        let mut characters = characters.peekable();
        characters.peek().is_some() && characters.all(|character| self.mark(character).is_some())
    }

    pub(crate) fn characters(&self) -> impl Iterator<Item = u8> {
        self.free.iter().chain(&self.blocked).chain(&self.start).chain(&self.target).copied()
    }

    /// Returns the first character of the legend that has the same meaning as this one.
    pub(crate) fn usual(&self, character: u8) -> u8 {
        match self.mark(character) {
            Some(Mark::Free) => self.free[0],
            Some(Mark::Blocked) => self.blocked[0],
            _ => character,
        }
    }
}
