//! A rectangle with blocked squares, stored as one bit for each square.

use super::{Board, Square};

/// A rectangular board on which some squares are blocked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Map {
    width: usize,
    height: usize,
    /// Each row takes a whole number of words. A free square is a 1. The bits after the end of a
    /// row are 0.
    words: Vec<u64>,
    /// The *variant* of each square, row by row: the index of its character among a grid's free
    /// characters, or among its blocked ones. It is empty unless a reference tells them apart.
    pub(crate) variants: Vec<u8>,
}

impl Map {
    /// The most squares a map may have.
    pub const MAX_SQUARES: usize = 100_000_000;
    /// The longest side of a grid inside a case. Each row takes at least one word, so a tall and
    /// narrow grid is expensive.
    pub(crate) const MAX_GRID_SIDE: i64 = 1_000_000;

    /// Makes a map from its squares, row by row, with `true` for a blocked square. Returns `None`
    /// unless there are one or more whole rows, and at most [`Self::MAX_SQUARES`] squares.
    pub fn new(width: usize, blocked: Vec<bool>) -> Option<Self> {
        let squares = blocked.len();
        if !(1..=Self::MAX_SQUARES).contains(&squares) || !squares.is_multiple_of(width) {
            return None;
        }
        let board = Board::sized(width as i64, (squares / width) as i64);
        Some(Self::from_fn(board, |Square { x, y }| !blocked[y as usize * width + x as usize]))
    }

    /// True if the board is small enough to have a grid.
    pub(crate) fn can_cover(board: Board) -> bool {
        board.sides().is_some_and(|(width, height)| {
            width.max(height) <= Self::MAX_GRID_SIDE
                && width as u128 * height as u128 <= Self::MAX_SQUARES as u128
        })
    }

    /// Makes a map by calling `is_free` for each square of a rectangle, row by row.
    pub(crate) fn from_fn(board: Board, mut is_free: impl FnMut(Square) -> bool) -> Self {
        let (width, height) = board.sides().unwrap_or_default();
        let mut words = Vec::with_capacity((width as usize).div_ceil(64) * height as usize);
        for y in 0..height {
            for first in (0..width).step_by(64) {
                let mut word = 0;
                for x in first..width.min(first + 64) {
                    word |= u64::from(is_free(Square::new(x, y))) << (x - first);
                }
                words.push(word);
            }
        }
        Self { width: width as usize, height: height as usize, words, variants: Vec::new() }
    }

    /// A map with no rows yet. A reader adds them.
    pub(crate) fn unread() -> Self {
        Self { width: 0, height: 0, words: Vec::new(), variants: Vec::new() }
    }

    /// Removes all rows and sets a new width. The memory is kept for reuse.
    pub(crate) fn begin_again(&mut self, width: usize) {
        self.words.clear();
        self.variants.clear();
        (self.width, self.height) = (width, 0);
    }

    /// Overwrites this map with `other`, which must be a map of `board`. Without `other`, every
    /// square becomes free.
    pub(crate) fn copy(&mut self, board: Board, other: Option<&Self>) {
        let (width, height) = board.sides().unwrap_or_default();
        self.begin_again(width as usize);
        self.height = height as usize;
        match other {
            Some(other) => self.words.extend_from_slice(&other.words),
            None => {
                let row =
                    (0..width).step_by(64).map(|first| u64::MAX >> (first + 64 - width).max(0));
                (0..height).for_each(|_| self.words.extend(row.clone()));
            }
        }
    }

    /// Adds rows in which every square is blocked. Returns `None` if there is no memory for them.
    pub(crate) fn add_rows(&mut self, count: usize) -> Option<()> {
        let added = count * self.words_per_row();
        self.words.try_reserve(added).ok()?;
        self.words.resize(self.words.len() + added, 0);
        self.height += count;
        Some(())
    }

    /// The words of row `y` and of all later rows.
    pub(crate) fn rows_from(&mut self, y: i64) -> &mut [u64] {
        let first = y as usize * self.words_per_row();
        &mut self.words[first..]
    }

    /// The board that the map covers.
    pub fn board(&self) -> Board {
        Board::sized(self.width as i64, self.height as i64)
    }

    /// Whether the square is on the map and not blocked.
    #[inline]
    pub fn is_free(&self, Square { x, y }: Square) -> bool {
        let (x, y) = (x as usize, y as usize);
        x < self.width
            && y < self.height
            && self.words[y * self.words_per_row() + x / 64] >> (x % 64) & 1 == 1
    }

    /// The square's entry of [`Self::variants`], if the map has them.
    #[inline]
    pub(crate) fn variant(&self, square: Square) -> Option<u8> {
        self.variants.get(self.index(square)).copied()
    }

    pub(crate) fn set(&mut self, Square { x, y }: Square, is_free: bool) {
        let index = y as usize * self.words_per_row() + x as usize / 64;
        self.words[index] = self.words[index] & !(1 << (x % 64)) | u64::from(is_free) << (x % 64);
    }

    #[inline]
    pub(crate) fn sides(&self) -> (i64, i64) {
        (self.width as i64, self.height as i64)
    }

    pub(crate) fn area(&self) -> usize {
        self.width * self.height
    }

    /// The index of a square in row-by-row order.
    #[inline]
    pub(crate) fn index(&self, square: Square) -> usize {
        square.y as usize * self.width + square.x as usize
    }

    pub(crate) fn free_squares(&self) -> impl Iterator<Item = Square> {
        self.board().squares().filter(|&square| self.is_free(square))
    }

    pub(crate) fn blocked_squares(&self) -> impl Iterator<Item = Square> {
        self.board().squares().filter(|&square| !self.is_free(square))
    }

    pub(crate) fn blocked_count(&self) -> usize {
        self.area() - self.words.iter().map(|word| word.count_ones() as usize).sum::<usize>()
    }

    #[inline]
    pub(crate) fn words_per_row(&self) -> usize {
        self.width.div_ceil(64)
    }

    #[inline]
    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    /// The free squares of the 8x8 tile with this corner, as the bits `8 * row + column`. The
    /// corner may be off the grid.
    #[inline]
    pub(crate) fn tile(&self, Square { x, y }: Square) -> u64 {
        if x <= -8 || x >= self.width as i64 {
            return 0;
        }
        let first = x.max(0) as usize;
        let has_next_word = first % 64 > 56 && first / 64 + 1 < self.words_per_row();
        let mut tile = 0;
        for row in y.max(0)..(y + 8).min(self.height as i64) {
            let index = row as usize * self.words_per_row() + first / 64;
            let next = if has_next_word { self.words[index + 1] << (64 - first % 64) } else { 0 };
            let eight = (self.words[index] >> (first % 64) | next) << (first as i64 - x) & 0xff;
            tile |= eight << (8 * (row - y));
        }
        tile
    }
}
