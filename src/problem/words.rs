//! The words of `input` that are more than a fixed value, and the characters of a grid.

/// The most targets that one case may have.
pub(crate) const MAX_TARGETS: i64 = 10_000_000;

/// One word of `input`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Word {
    /// The case's [`super::Field`] of this index.
    Value(usize),
    /// The first or the second distance of the case's own leaper.
    Leap(usize),
    /// The number of targets.
    Queries,
    /// That many lines of `tx ty`.
    Targets,
    Grid,
}

impl Word {
    pub(super) const OTHERS: [(&str, Self); 5] = [
        ("grid", Self::Grid),
        ("leap_a", Self::Leap(0)),
        ("leap_b", Self::Leap(1)),
        ("queries", Self::Queries),
        ("targets", Self::Targets),
    ];

    pub(super) fn other(word: &str) -> Option<Self> {
        Self::OTHERS.iter().find(|(known, _)| *known == word).map(|&(_, other)| other)
    }

    /// Whether it takes lines of its own.
    pub(crate) fn is_block(self) -> bool {
        matches!(self, Self::Grid | Self::Targets)
    }
}

/// What a character of a grid stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Free,
    Blocked,
    Start,
    Target,
}

/// How a grid is written. Every character is printable ASCII, and has one meaning.
#[derive(Clone, Debug)]
pub(crate) struct Legend {
    /// Neither is empty.
    pub(crate) free: Vec<u8>,
    pub(crate) blocked: Vec<u8>,
    pub(crate) start: Option<u8>,
    pub(crate) target: Option<u8>,
    /// Whether spaces stand between the squares.
    pub(crate) is_spaced: bool,
}

impl Legend {
    #[inline]
    pub(crate) fn mark(&self, character: u8) -> Option<Mark> {
        match Some(character) {
            mark if mark == self.start => Some(Mark::Start),
            mark if mark == self.target => Some(Mark::Target),
            _ if self.free.contains(&character) => Some(Mark::Free),
            _ if self.blocked.contains(&character) => Some(Mark::Blocked),
            _ => None,
        }
    }

    /// Whether these characters could be a row: there are some, and each stands for a square.
    pub(crate) fn could_be_row(&self, characters: impl Iterator<Item = u8>) -> bool {
        let mut characters = characters.peekable();
        characters.peek().is_some() && characters.all(|character| self.mark(character).is_some())
    }

    pub(crate) fn characters(&self) -> impl Iterator<Item = u8> {
        self.free.iter().chain(&self.blocked).chain(&self.start).chain(&self.target).copied()
    }

    /// The first character with the same meaning.
    pub(crate) fn usual(&self, character: u8) -> u8 {
        match self.mark(character) {
            Some(Mark::Free) => self.free[0],
            Some(Mark::Blocked) => self.blocked[0],
            _ => character,
        }
    }
}
