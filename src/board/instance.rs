//! The general form of a case. It holds the board, the piece and all the squares, so later code
//! does not need to know which format they came from.

use std::{borrow::Cow, slice, sync::Arc};

use super::{Board, Case, Map, Mover, Square};

/// The role of a square in a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Start,
    Target,
    /// A blocked square, on which no piece may stand.
    Block,
}

impl Role {
    pub(crate) const COUNT: usize = 3;
    pub(crate) const ALL: [Self; Self::COUNT] = [Self::Start, Self::Target, Self::Block];
    pub(crate) const ENDS: [Self; 2] = [Self::Start, Self::Target];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Target => "target",
            Self::Block => "blocked square",
        }
    }
}

/// The starts of a case, or its targets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Squares {
    One(Square),
    List(Vec<Square>),
    /// Every square of the board.
    All,
}

impl Squares {
    /// The squares that the case names one by one. Empty for [`Self::All`].
    #[inline]
    pub(crate) fn named(&self) -> &[Square] {
        match self {
            Self::One(square) => slice::from_ref(square),
            Self::List(squares) => squares,
            Self::All => &[],
        }
    }
}

/// The squares on which no piece may stand.
pub(crate) type Blocked = Option<Arc<Map>>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Instance {
    pub(crate) board: Board,
    pub(crate) mover: Mover,
    /// `blocked` holds the blocked squares of a grid or a map. `listed` holds the blocked squares
    /// that the case gives as a list.
    pub(crate) blocked: Blocked,
    pub(crate) listed: Vec<Square>,
    pub(crate) from: Squares,
    pub(crate) to: Squares,
    /// The numbers that only the problem's reference interprets.
    pub(crate) own_values: Vec<i64>,
}

impl Instance {
    pub(crate) fn of_case(case: &Case, mover: Mover, blocked: Blocked) -> Self {
        let (from, to) = (Squares::One(case.start), Squares::One(case.target));
        Self {
            board: case.board,
            mover,
            blocked,
            listed: Vec::new(),
            from,
            to,
            own_values: Vec::new(),
        }
    }

    /// The same case as a [`Case`], if it has one start and one target.
    #[inline]
    pub(crate) fn case(&self) -> Option<Case> {
        match (&self.from, &self.to) {
            (&Squares::One(start), &Squares::One(target)) => {
                Some(Case { board: self.board, start, target })
            }
            _ => None,
        }
    }

    /// Its board, its first start and its first target. A table has no target.
    #[inline]
    pub(crate) fn first_pair(&self) -> Option<Case> {
        let (&start, &target) = (self.from.named().first()?, self.to.named().first()?);
        Some(Case { board: self.board, start, target })
    }

    #[inline]
    pub(crate) fn squares(&self, role: Role) -> &[Square] {
        match role {
            Role::Start => self.from.named(),
            Role::Target => self.to.named(),
            Role::Block => &self.listed,
        }
    }

    #[inline]
    pub(crate) fn squares_mut(&mut self, role: Role) -> &mut [Square] {
        match (role, &mut self.from, &mut self.to) {
            (Role::Start, Squares::One(square), _) | (Role::Target, _, Squares::One(square)) => {
                slice::from_mut(square)
            }
            (Role::Start, Squares::List(list), _) | (Role::Target, _, Squares::List(list)) => list,
            (Role::Block, ..) => &mut self.listed,
            _ => &mut [],
        }
    }

    /// The squares with this role, if the case gives them as a list.
    #[inline]
    pub(crate) fn list_mut(&mut self, role: Role) -> Option<&mut Vec<Square>> {
        match (role, &mut self.from, &mut self.to) {
            (Role::Start, Squares::List(list), _) | (Role::Target, _, Squares::List(list)) => {
                Some(list)
            }
            (Role::Block, ..) => Some(&mut self.listed),
            _ => None,
        }
    }

    /// The starts, and then the targets.
    pub(crate) fn ends(&self) -> impl Iterator<Item = Square> + Clone {
        self.from.named().iter().chain(self.to.named()).copied()
    }

    /// The targets that the case names. For a table, every square of the board, row by row.
    pub(crate) fn targets(&self) -> impl Iterator<Item = Square> {
        let all = (self.to == Squares::All).then(|| self.board.squares());
        self.to.named().iter().copied().chain(all.into_iter().flatten())
    }

    /// True if a square of the board is not blocked. Before checking many squares, call
    /// [`Self::with_blocks_in_map`].
    #[inline]
    pub(crate) fn is_free(&self, square: Square) -> bool {
        self.blocked.as_ref().is_none_or(|map| map.is_free(square))
            && !self.listed.contains(&square)
    }

    /// Overwrites `map` with all the blocked squares of the case. The board must satisfy
    /// [`Map::can_cover`].
    pub(crate) fn write_blocks_to(&self, map: &mut Map) {
        map.copy(self.board, self.blocked.as_deref());
        self.listed.iter().for_each(|&square| map.set(square, false));
    }

    /// The same case, with its listed blocked squares moved into its map.
    pub(crate) fn with_blocks_in_map(&self) -> Cow<'_, Self> {
        if self.listed.is_empty() || !Map::can_cover(self.board) {
            return Cow::Borrowed(self);
        }
        let mut map = Map::unread();
        self.write_blocks_to(&mut map);
        Cow::Owned(Self { blocked: Some(Arc::new(map)), listed: Vec::new(), ..self.clone() })
    }

    /// The sides of the board. On a board without sides, the sides of the bounding box of the
    /// starts and the targets.
    pub(crate) fn spread(&self) -> (i64, i64) {
        let side = |axis: usize| {
            let coordinates = self.ends().map(|square| square.along(axis));
            coordinates.clone().max().unwrap_or(0) - coordinates.min().unwrap_or(0) + 1
        };
        self.board.sides().unwrap_or_else(|| (side(0), side(1)))
    }

    /// The number of squares in [`Self::spread`].
    pub(crate) fn area(&self) -> u128 {
        let (width, height) = self.spread();
        width as u128 * height as u128
    }

    /// An estimate of how many squares a breadth-first search visits.
    pub(crate) fn search_cost(&self) -> u128 {
        match self.case() {
            Some(case)
                if self.blocked.is_none() && self.listed.is_empty() && self.mover.budget() == 0 =>
            {
                case.search_cost()
            }
            _ => self.area(),
        }
    }

    /// The memory that the case takes. A map that it shares with `other` is not counted.
    pub(crate) fn held_bytes(&self, other: Option<&Self>) -> usize {
        let others = other.and_then(|other| other.blocked.as_ref());
        let own =
            self.blocked.as_ref().filter(|map| others.is_none_or(|other| !Arc::ptr_eq(map, other)));
        let listed = self.ends().count().saturating_sub(2) + self.listed.len();
        size_of::<Self>()
            + own.map_or(0, |map| size_of_val(map.words()) + map.variants.len())
            + listed * size_of::<Square>()
            + size_of_val(&self.own_values[..])
    }
}
