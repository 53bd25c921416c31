//! A whole level at a time, with a byte for each square: 1 more than the most that is left of the
//! budget there, or 0 if it has not been reached. Even and odd numbers of moves have a layer each.
//!
//! A square's next byte is the greatest of its own, of those a free move away in the other layer, and of
//! those a limited move away less 1. The rows lie end to end with blocked columns between them, so a move
//! is one offset, and a level is a vector loop over the part in which something may change. A row is loaded
//! when a search first comes near it, so nothing is cleared between cases.
//!
//! Where every move changes colour, a layer is only ever reached on one colour, and holds only that. Rows
//! are then an odd length apart, so that the colours take turns all along.

use std::ops::Range;

use crate::board::{Board, Instance, Map, Piece, Square};
use crate::engine::memory::{OutOfMemory, grow};
use crate::simd::Backend;

const BLOCK: usize = 128;
/// A level costs all the rows that are changing, which on a larger board outweighs the vectors.
const MAX_AREA: u128 = 1 << 20;

type Block = [u8; BLOCK];

#[derive(Debug, Default)]
pub(in crate::engine) struct LevelSearch {
    layers: [Layer; 2],
    /// Each layer has a byte for every square, or for every second one.
    period: usize,
    /// In squares, from one row to the next; and the blocked rows above the board.
    stride: usize,
    margin: usize,
    /// The longest offset, in bytes.
    reach: usize,
    /// The rows that are of this search, counted from the first of the margin.
    loaded: Range<usize>,
}

#[derive(Debug, Default)]
struct Layer {
    left: Vec<u8>,
    /// 255 for each free square.
    free: Vec<u8>,
    /// For the free moves and the limited ones: from a byte back to where the move begins in the other
    /// layer, and to a square that must be free, if any must.
    moves: [Vec<(isize, Option<isize>)>; 2],
}

impl LevelSearch {
    pub(in crate::engine) fn suits(instance: &Instance) -> bool {
        instance.mover.budget() < u8::MAX.into() && instance.area() <= MAX_AREA
    }

    /// Four bytes a square, with the margins at their widest.
    pub(in crate::engine) fn bytes_needed(instance: &Instance) -> u128 {
        24 * (instance.area() + 2 * instance.spread().0 as u128 + BLOCK as u128)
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
        let (period, width) = (self.period, instance.spread().0 as usize);
        let mut layer = self.place(instance.leading_case().start) % period;
        let mut changed = board.end..board.start;
        for &start in instance.from.named() {
            let at = self.place(start) / period;
            self.enter(at..at + 1, instance.board, map);
            let Layer { left, free, .. } = &mut self.layers[layer];
            left[at] = free[at] & (instance.mover.budget() as u8 + 1);
            changed = changed.start.min(at)..changed.end.max(at + 1);
        }
        let mut moves = 0;
        while !changed.is_empty() {
            let (left, first) = (&self.layers[layer].left, layer % period);
            if let Some(goal) = goal.map(|goal| self.place(goal)) {
                if goal % period == first
                    && changed.contains(&(goal / period))
                    && left[goal / period] > 0
                {
                    return Ok(Some(moves.into()));
                }
            } else {
                for place in
                    changed.clone().filter(|&at| left[at] > 0).map(|at| at * period + first)
                {
                    reach((place / self.stride - self.margin) * width + place % self.stride, moves);
                }
            }
            let active = (changed.start - self.reach).max(board.start)
                ..(changed.end + self.reach).min(board.end);
            self.enter(
                active.start - self.reach..active.end + self.reach + BLOCK,
                instance.board,
                map,
            );
            let [from, to] =
                self.layers.get_disjoint_mut([layer, 1 - layer]).expect("there are two");
            changed = backend.vectorised(
                #[inline(always)]
                || to.advance(&from.left, active),
            );
            (layer, moves) = (1 - layer, moves + 1);
        }
        Ok(None)
    }

    /// Among all the squares, with those of the margins.
    fn place(&self, Square { x, y }: Square) -> usize {
        (self.margin + y as usize) * self.stride + x as usize
    }

    /// Returns where the board lies among the bytes.
    fn begin(&mut self, instance: &Instance) -> Result<Range<usize>, OutOfMemory> {
        let (width, height) = instance.spread();
        let pieces = || instance.mover.pieces();
        let changes_colour = |piece: &Piece| {
            !piece.is_lame && piece.moves().all(|leap| (leap.dx + leap.dy) % 2 != 0)
        };
        let alternates =
            instance.from.named().len() == 1 && pieces().all(|(piece, _)| changes_colour(piece));
        let period = 1 + i64::from(alternates);
        let longest = pieces().map(|(piece, _)| piece.long).max().unwrap_or(0);
        let stride = (width + longest.min(width - 1)) | 1;
        self.reach = 0;
        for (colour, layer) in (0..).zip(&mut self.layers) {
            let offset =
                |Square { x, y }| (y * stride + x + colour % period).div_euclid(period) as isize;
            layer.moves.iter_mut().for_each(Vec::clear);
            for (piece, cost) in pieces() {
                for leap in
                    piece.moves().filter(|leap| leap.dx.abs() < width && leap.dy.abs() < height)
                {
                    let from = leap.reversed().landing(Square::ORIGIN);
                    layer.moves[cost as usize]
                        .push((offset(from), piece.is_lame.then(|| offset(leap.leg(from)))));
                    self.reach = self.reach.max(offset(from).unsigned_abs());
                }
            }
        }
        (self.period, self.stride, self.loaded) = (period as usize, stride as usize, 0..0);
        self.margin = (self.reach * self.period).div_ceil(self.stride);
        let [start, end] = [0, height].map(|y| self.place(Square::new(0, y)));
        let board = start / self.period..end.div_ceil(self.period);
        for Layer { left, free, .. } in &mut self.layers {
            grow(left, board.end + self.reach + BLOCK + self.stride)?;
            grow(free, left.len())?;
        }
        Ok(board)
    }

    /// Loads the rows that hold these bytes, and any between them and those that are loaded already.
    fn enter(&mut self, bytes: Range<usize>, board: Board, map: Option<&Map>) {
        let Self { period, stride, .. } = *self;
        let (width, height) =
            board.sides().map_or((0, 0), |(width, height)| (width as usize, height as usize));
        let wanted = bytes.start * period / stride..(bytes.end * period).div_ceil(stride);
        let old =
            if self.loaded.is_empty() { wanted.start..wanted.start } else { self.loaded.clone() };
        self.loaded = old.start.min(wanted.start)..old.end.max(wanted.end);
        for row in (wanted.start..old.start).chain(old.end..wanted.end) {
            let y = row.wrapping_sub(self.margin);
            for (colour, Layer { left, free, .. }) in self.layers.iter_mut().enumerate() {
                let first_x = (row + colour) % period;
                let start = (row * stride + first_x) / period;
                let bytes = |squares: usize| start..start + (squares - first_x).div_ceil(period);
                left[bytes(stride)].fill(0);
                free[bytes(stride)].fill(0);
                match map {
                    _ if y >= height => {}
                    Some(map) => spread(
                        &map.words()[y * map.words_per_row()..],
                        first_x,
                        period,
                        &mut free[bytes(width)],
                    ),
                    None => free[bytes(width)].fill(u8::MAX),
                }
            }
        }
    }
}

impl Layer {
    /// Makes one more move from the other layer into this part, and returns the part of it that changed.
    #[inline(always)]
    fn advance(&mut self, other: &[u8], active: Range<usize>) -> Range<usize> {
        let Self { left, free, moves: [free_moves, limited_moves] } = self;
        let mut changed = active.end..active.start;
        for at in active.step_by(BLOCK) {
            let by_limited =
                greatest([0; _], limited_moves, other, free, at).map(|left| left.saturating_sub(1));
            let mut new = greatest(by_limited, free_moves, other, free, at);
            let mut differences = 0;
            for ((new, old), free) in new.iter_mut().zip(block(left, at, 0)).zip(block(free, at, 0))
            {
                *new = (*new & free).max(*old);
                differences |= *new ^ old;
            }
            left[at..at + BLOCK].copy_from_slice(&new);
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

/// Makes each byte 255 if its bit is set, and otherwise 0. Their bits are `period` apart, from `first`.
fn spread(words: &[u64], first: usize, period: usize, bytes: &mut [u8]) {
    let own = if period == 1 { 0x8040_2010_0804_0201 } else { 0x4010_0401_4010_0401 << first };
    let eight = |index: usize| {
        let bits = words[index * period / 8] >> (index * period % 8 * 8);
        let (low, high) = (bits & 0xff, bits >> (8 * (period - 1)) & 0xff);
        let own_bits = ((low | high << 32) * 0x0101_0101) & own;
        let ones = (own_bits + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & 0x0101_0101_0101_0101;
        (ones * 255).to_le_bytes()
    };
    let (eights, rest) = bytes.as_chunks_mut();
    eights.iter_mut().enumerate().for_each(|(index, bytes)| *bytes = eight(index));
    if !rest.is_empty() {
        rest.copy_from_slice(&eight(eights.len())[..rest.len()]);
    }
}
