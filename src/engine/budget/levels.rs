//! A whole level at a time, with a byte for each square: 1 more than the most that is left of the
//! budget there after so many moves, or 0 if it has not been reached.
//!
//! A square's next byte is the greatest of its own, of those a free move away, and of those a limited
//! move away less 1. The rows lie end to end with blocked columns between them, so a move is one
//! offset, and a level is a vector loop over the part in which something may change. A row is loaded
//! when a search first comes near it, so nothing is cleared between cases.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use std::ops::Range;

use crate::board::{Board, Instance, Map, Square};
use crate::engine::memory::{OutOfMemory, grow};
use crate::simd::Backend;

const BLOCK: usize = 128;
/// A level costs all the rows that are changing, which on a larger board outweighs the vectors.
const MAX_AREA: u128 = 1 << 20;

type Block = [u8; BLOCK];

/// A block that begins a cache line, so that half of its loads do not span two.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Aligned(Block);

impl Default for Aligned {
    fn default() -> Self {
        Self([0; _])
    }
}

#[derive(Debug, Default)]
pub(in crate::engine) struct LevelSearch {
    /// This level and the next, and 255 for each free square.
    levels: [Vec<Aligned>; 2],
    free: Vec<Aligned>,
    /// For the free moves and the limited ones: from a square back to where the move begins, and
    /// to a square that must be free, if any must.
    moves: [Vec<(isize, Option<isize>)>; 2],
    stride: usize,
    /// The longest offset, and the blocked rows above the board, which cover that.
    reach: usize,
    margin: usize,
    /// The rows that are of this search, counted from the first of the margin.
    loaded: Range<usize>,
}

impl LevelSearch {
    pub(in crate::engine) fn suits(instance: &Instance) -> bool {
        instance.mover.budget() < u8::MAX.into() && instance.area() <= MAX_AREA
    }

    /// Three bytes a square, with the margins at their widest.
    pub(in crate::engine) fn bytes_needed(instance: &Instance) -> u128 {
        let (width, _) = instance.spread();
        18 * (instance.area() + width as u128) + 9 * BLOCK as u128
    }

    /// The distance of `goal`. Without one, it calls `reach` with the index of each square that it comes
    /// to and the moves made, and perhaps again with more.
    pub(in crate::engine) fn search(
        &mut self,
        backend: Backend,
        instance: &Instance,
        map: Option<&Map>,
        goal: Option<Square>,
        mut reach: impl FnMut(usize, u32),
    ) -> Result<Option<u64>, OutOfMemory> {
        let board = self.begin(instance)?;
        let mut changed = board.end..board.start;
        for &start in instance.from.named() {
            let at = self.index(start);
            self.enter(at..at + 1, instance.board, map);
            cast_slice_mut::<_, u8>(&mut self.levels[0])[at] =
                cast_slice::<_, u8>(&self.free)[at] & (instance.mover.budget() as u8 + 1);
            changed = changed.start.min(at)..changed.end.max(at + 1);
        }
        let (width, goal) = (instance.spread().0 as usize, goal.map(|goal| self.index(goal)));
        let mut moves = 0;
        while !changed.is_empty() {
            let level: &[u8] = cast_slice(&self.levels[0]);
            match goal {
                Some(goal) if changed.contains(&goal) && level[goal] > 0 => {
                    return Ok(Some(moves.into()));
                }
                Some(_) => {}
                None => {
                    for at in changed.clone().filter(|&at| level[at] > 0) {
                        reach((at / self.stride - self.margin) * width + at % self.stride, moves);
                    }
                }
            }
            let active = (changed.start - self.reach).max(board.start) / BLOCK * BLOCK
                ..(changed.end + self.reach).min(board.end);
            self.enter(
                active.start - self.reach..active.end + self.reach + BLOCK,
                instance.board,
                map,
            );
            changed = backend.vectorised(
                #[inline(always)]
                || self.advance(active),
            );
            self.levels.swap(0, 1);
            moves += 1;
        }
        Ok(None)
    }

    fn index(&self, Square { x, y }: Square) -> usize {
        (self.margin + y as usize) * self.stride + x as usize
    }

    /// Returns where the board lies among the bytes.
    fn begin(&mut self, instance: &Instance) -> Result<Range<usize>, OutOfMemory> {
        let (width, height) = instance.spread();
        let longest = instance.mover.pieces().map(|(piece, _)| piece.long).max().unwrap_or(0);
        let stride = width + longest.min(width - 1);
        let offset = |Square { x, y }| (y * stride + x) as isize;
        self.moves.iter_mut().for_each(Vec::clear);
        for (piece, cost) in instance.mover.pieces() {
            for leap in piece.moves().filter(|leap| leap.dx.abs() < width && leap.dy.abs() < height)
            {
                let from = leap.reversed().landing(Square::ORIGIN);
                self.moves[cost as usize]
                    .push((offset(from), piece.is_lame.then(|| offset(leap.leg(from)))));
            }
        }
        self.stride = stride as usize;
        self.reach =
            self.moves.iter().flatten().map(|(offset, _)| offset.unsigned_abs()).max().unwrap_or(0);
        self.margin = (self.reach + BLOCK).div_ceil(self.stride);
        self.loaded = 0..0;
        let board = self.margin * self.stride..(self.margin + height as usize) * self.stride;
        for bytes in self.levels.iter_mut().chain([&mut self.free]) {
            grow(bytes, (board.end + self.reach + self.stride) / BLOCK + 2)?;
        }
        Ok(board)
    }

    /// Loads the rows that hold these bytes, and any between them and those that are loaded already.
    fn enter(&mut self, bytes: Range<usize>, board: Board, map: Option<&Map>) {
        let (width, height) =
            board.sides().map_or((0, 0), |(width, height)| (width as usize, height as usize));
        let wanted = bytes.start / self.stride..bytes.end.div_ceil(self.stride);
        let old =
            if self.loaded.is_empty() { wanted.start..wanted.start } else { self.loaded.clone() };
        self.loaded = old.start.min(wanted.start)..old.end.max(wanted.end);
        for row in (wanted.start..old.start).chain(old.end..wanted.end) {
            for bytes in self.levels.iter_mut().chain([&mut self.free]) {
                cast_slice_mut::<_, u8>(bytes)[row * self.stride..][..self.stride].fill(0);
            }
            let (y, free) = (
                row.wrapping_sub(self.margin),
                &mut cast_slice_mut(&mut self.free)[row * self.stride..][..width],
            );
            match map {
                _ if y >= height => {}
                Some(map) => spread(&map.words()[y * map.words_per_row()..], free),
                None => free.fill(u8::MAX),
            }
        }
    }

    /// Makes this part of the next level, and returns the part of it that differs from this level.
    /// Elsewhere the two are the same already, since what changed last time is within this part.
    #[inline(always)]
    fn advance(&mut self, active: Range<usize>) -> Range<usize> {
        let Self { levels: [level, next], free, moves: [free_moves, limited_moves], .. } = self;
        let (level, free): (&[u8], &[u8]) = (cast_slice(level), cast_slice(free));
        let mut changed = active.end..active.start;
        for at in active.clone().step_by(BLOCK) {
            let old = block(level, at, 0);
            let by_limited =
                greatest([0; _], limited_moves, level, free, at).map(|left| left.saturating_sub(1));
            let mut new = greatest(by_limited, free_moves, level, free, at);
            let mut differences = 0;
            for ((new, old), free) in new.iter_mut().zip(old).zip(block(free, at, 0)) {
                *new = (*new & free).max(*old);
                differences |= *new ^ old;
            }
            next[at / BLOCK] = Aligned(new);
            if differences != 0 {
                changed = changed.start.min(at)..at + BLOCK;
            }
        }
        changed
    }
}

#[inline(always)]
fn block(bytes: &[u8], at: usize, offset: isize) -> &Block {
    bytes[at.wrapping_add_signed(offset)..].first_chunk().expect("the board has margins")
}

/// For each square of a block, the greatest byte from which one of these moves leads to it.
#[inline(always)]
fn greatest(
    mut most: Block,
    moves: &[(isize, Option<isize>)],
    level: &[u8],
    free: &[u8],
    at: usize,
) -> Block {
    for &(from, leg) in moves {
        let from = block(level, at, from);
        match leg.map(|leg| block(free, at, leg)) {
            None => (0..BLOCK).for_each(|index| most[index] = most[index].max(from[index])),
            Some(leg) => {
                (0..BLOCK).for_each(|index| most[index] = most[index].max(from[index] & leg[index]))
            }
        }
    }
    most
}

/// Makes each byte 255 if its bit is set, and otherwise 0.
fn spread(words: &[u64], bytes: &mut [u8]) {
    let eight = |index: usize| {
        let bits = words[index / 8] >> (index % 8 * 8) & 0xff;
        let own_bits = (bits * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
        let ones = (own_bits + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & 0x0101_0101_0101_0101;
        (ones * 255).to_le_bytes()
    };
    let (eights, rest) = bytes.as_chunks_mut();
    eights.iter_mut().enumerate().for_each(|(index, bytes)| *bytes = eight(index));
    if !rest.is_empty() {
        rest.copy_from_slice(&eight(eights.len())[..rest.len()]);
    }
}
