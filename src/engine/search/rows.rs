//! Breadth-first search for a knight on a small grid, whole rows at a time.
//!
//! ```text
//! next[y] = ((front[y-1] | front[y+1]) moved 2 across | (front[y-2] | front[y+2]) moved 1) & unseen[y]
//! ```
//!
//! A row is one or two words. Each word position has an array of its own, so that a level is one
//! loop down the rows, which the compiler turns into vector code. Level `n` holds exactly the squares
//! `n` moves from the start. Rows go in blocks of eight, and a block carries the stamp of the search
//! that last came to it. Under an older stamp it is loaded from the grid, so nothing is cleared
//! between cases.

use std::ops::RangeInclusive;

use crate::board::{Case, Grid, Square};
use crate::simd::vectorised;

const BLOCK: usize = 8;
const MAX_WORDS: usize = 2;
const MAX_HEIGHT: usize = 256;
/// With an empty block above the grid and one below it.
const BLOCKS: usize = MAX_HEIGHT / BLOCK + 2;

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Rows([[u64; BLOCKS * BLOCK]; MAX_WORDS]);

#[derive(Debug)]
pub(in crate::engine) struct RowSearch {
    unseen: Rows,
    /// The last level and the next, in turn.
    fronts: [Rows; 2],
    stamps: [u64; BLOCKS],
    generation: u64,
}

impl RowSearch {
    pub(in crate::engine) fn new() -> Box<Self> {
        let rows = Rows([[0; BLOCKS * BLOCK]; MAX_WORDS]);
        Box::new(Self { unseen: rows, fronts: [rows; 2], stamps: [0; BLOCKS], generation: 0 })
    }

    /// A level costs the rows all that has been reached, and the tiles only its front. So the tiles
    /// win on larger grids.
    pub(in crate::engine) fn suits(grid: &Grid) -> bool {
        grid.words_per_row() <= MAX_WORDS && grid.height() <= MAX_HEIGHT
    }

    /// Both squares must be free.
    pub(in crate::engine) fn distance(&mut self, grid: &Grid, case: &Case) -> Option<u64> {
        vectorised(
            #[inline(always)]
            || match grid.words_per_row() {
                1 => self.search::<1>(grid, case),
                _ => self.search::<2>(grid, case),
            },
        )
    }

    #[inline(always)]
    fn search<const WORDS: usize>(&mut self, grid: &Grid, case: &Case) -> Option<u64> {
        self.generation += 1;
        let last_row = BLOCK + grid.height() - 1;
        let start = Bit::of(case.start);
        let target = Bit::of(case.target);
        let (mut top, mut bottom) = (start.row, start.row);
        // A level reads the blocks beside those that it writes.
        for block in start.row / BLOCK - 1..=start.row / BLOCK + 1 {
            self.enter::<WORDS>(grid, block);
        }
        self.enter::<WORDS>(grid, target.row / BLOCK);
        self.unseen.0[start.word][start.row] &= !start.mask;
        self.fronts[0].0[start.word][start.row] = start.mask;

        let mut moves = 0;
        while self.unseen.0[target.word][target.row] & target.mask != 0 {
            top = (top - 2).max(BLOCK);
            bottom = (bottom + 2).min(last_row);
            self.enter::<WORDS>(grid, top / BLOCK - 1);
            self.enter::<WORDS>(grid, bottom / BLOCK + 1);
            let [even, odd] = &mut self.fronts;
            let (front, next) = if moves % 2 == 0 { (even, odd) } else { (odd, even) };
            if !advance::<WORDS>(front, next, &mut self.unseen, top / BLOCK..=bottom / BLOCK) {
                return None;
            }
            moves += 1;
        }
        Some(moves)
    }

    /// Makes a block valid for this search.
    #[inline(always)]
    fn enter<const WORDS: usize>(&mut self, grid: &Grid, block: usize) {
        if std::mem::replace(&mut self.stamps[block], self.generation) == self.generation {
            return;
        }
        let (grid_rows, _) = grid.words().as_chunks::<WORDS>();
        for word in 0..WORDS {
            for row in block * BLOCK..(block + 1) * BLOCK {
                self.unseen.0[word][row] =
                    grid_rows.get(row.wrapping_sub(BLOCK)).map_or(0, |words| words[word]);
                self.fronts[0].0[word][row] = 0;
                self.fronts[1].0[word][row] = 0;
            }
        }
    }
}

/// Where a square is among the rows.
struct Bit {
    word: usize,
    row: usize,
    mask: u64,
}

impl Bit {
    fn of(Square { x, y }: Square) -> Self {
        Self { word: x as usize / 64, row: BLOCK + y as usize, mask: 1 << (x % 64) }
    }
}

/// One level, within these blocks. Returns whether it reached any square.
#[inline(always)]
fn advance<const WORDS: usize>(
    front: &Rows,
    next: &mut Rows,
    unseen: &mut Rows,
    blocks: RangeInclusive<usize>,
) -> bool {
    // The clamping changes nothing, but shows the compiler that every index is in bounds.
    let first = (*blocks.start()).clamp(1, BLOCKS - 2) * BLOCK;
    let end = ((*blocks.end()).min(BLOCKS - 2) + 1) * BLOCK;
    let mut reached = 0;
    for row in first..end {
        let mut one_away = [0; MAX_WORDS];
        let mut two_away = [0; MAX_WORDS];
        for word in 0..WORDS {
            one_away[word] = front.0[word][row - 1] | front.0[word][row + 1];
            two_away[word] = front.0[word][row - 2] | front.0[word][row + 2];
        }
        let from_other_word =
            [one_away[1] << 62 | two_away[1] << 63, one_away[0] >> 62 | two_away[0] >> 63];
        for word in 0..WORDS {
            let (one, two) = (one_away[word], two_away[word]);
            let new = (one << 2 | one >> 2 | two << 1 | two >> 1 | from_other_word[word])
                & unseen.0[word][row];
            unseen.0[word][row] ^= new;
            next.0[word][row] = new;
            reached |= new;
        }
    }
    reached != 0
}
