//! The blocked squares of one case, a bit for each.

use super::{Board, Square};

/// Unlike a [`super::Map`], it is not prepared for many queries, and so is cheap to make.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Grid {
    width: usize,
    height: usize,
    /// Row by row, each in whole words, with 1 for a free square. The bits past a row's end are 0.
    words: Vec<u64>,
}

impl Grid {
    pub(crate) const MAX_SQUARES: u128 = 100_000_000;
    /// A row takes at least a word, so this bounds the size of a thin grid.
    pub(crate) const MAX_SIDE: i64 = 1_000_000;

    pub(crate) fn can_cover(board: Board) -> bool {
        board.sides().is_some_and(|(width, height)| {
            width.max(height) <= Self::MAX_SIDE
                && width as u128 * height as u128 <= Self::MAX_SQUARES
        })
    }

    /// A grid for a board that it [can cover](Self::can_cover).
    pub(crate) fn from_fn(board: Board, mut is_free: impl FnMut(Square) -> bool) -> Self {
        let (width, height) = board.sides().unwrap_or_default();
        let words = vec![0; (width as usize).div_ceil(64) * height as usize];
        let mut grid = Self { width: width as usize, height: height as usize, words };
        for square in board.squares() {
            grid.set(square, is_free(square));
        }
        grid
    }

    /// Takes a new size, for the caller to write every row. `None` if there is no memory for it.
    pub(crate) fn rows_to_fill(&mut self, width: usize, height: usize) -> Option<&mut [u64]> {
        let length = width.div_ceil(64) * height;
        self.words.try_reserve(length.saturating_sub(self.words.len())).ok()?;
        self.words.resize(length, 0);
        self.width = width;
        self.height = height;
        Some(&mut self.words)
    }

    #[inline]
    pub(crate) fn words_per_row(&self) -> usize {
        self.width.div_ceil(64)
    }

    #[inline]
    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    pub(crate) fn covers(&self, Square { x, y }: Square) -> bool {
        (x as usize) < self.width && (y as usize) < self.height
    }

    /// Whether the square is on the grid and not blocked.
    #[inline]
    pub(crate) fn is_free(&self, Square { x, y }: Square) -> bool {
        let (x, y) = (x as usize, y as usize);
        x < self.width
            && y < self.height
            && self.words[y * self.words_per_row() + x / 64] >> (x % 64) & 1 == 1
    }

    pub(crate) fn set(&mut self, Square { x, y }: Square, is_free: bool) {
        let index = y as usize * self.words_per_row() + x as usize / 64;
        self.words[index] = self.words[index] & !(1 << (x % 64)) | u64::from(is_free) << (x % 64);
    }

    /// The free squares among the 8x8 from a corner, which may be off the grid, as bit `8 * row + column`.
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
