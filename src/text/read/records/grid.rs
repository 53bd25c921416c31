//! The rows of a grid to bits.
//!
//! Rows of one length are compared 64 bytes at a time with the usual free and blocked characters, and
//! the few bytes that are neither are then looked up. Spaced rows, and rows with anything odd in
//! them, are read a character at a time, which also finds the place of a fault.

use std::ops::Range;

use super::lines::{Run, Text};
use crate::board::{Case, Grid, Square};
use crate::problem::{Legend, Mark};
use crate::simd::{Backend, RowLayout};
use crate::text::{Fault, FaultKind};

/// A fault, and the bytes of its line that it is about.
type RowFault = (FaultKind, Range<usize>);

/// Reads the rows from `first_line` on into `grid`, and gives `case` the squares that they mark.
pub(super) fn read(
    text: &Text,
    first_line: u64,
    legend: &Legend,
    backend: Backend,
    case: &mut Case,
    grid: &mut Grid,
) -> Result<(), Fault> {
    let (width, height) = case.spread();
    let mut reader = RowReader { legend, width: width as usize, y: 0, start: None, target: None };
    let rows = grid.rows_to_fill(width as usize, height as usize);
    let mut rows = rows.ok_or_else(|| text.fault_at_line(first_line, FaultKind::OutOfMemory))?;
    let words_per_row = reader.width.div_ceil(64);

    while let Some(run) = text
        .run(first_line + reader.y as u64, (height - reader.y) as usize)
        .filter(|run| run.count > 0)
    {
        let words;
        (words, rows) = rows.split_at_mut(run.count * words_per_row);
        if let Some(after) = reader.by_blocks(&run, backend, words) {
            reader = after;
            continue;
        }
        for (row, line) in words.chunks_exact_mut(words_per_row).zip(run.onward.chunks(run.length))
        {
            let read = reader.by_characters(line, row);
            read.map_err(|(cause, span)| text.fault(first_line + reader.y as u64, span, cause))?;
            reader.y += 1;
        }
    }
    for (character, found, square) in [
        (legend.start, reader.start, &mut case.start),
        (legend.target, reader.target, &mut case.target),
    ] {
        if let Some(character) = character {
            *square = found.ok_or_else(|| {
                text.fault_at_line(first_line, FaultKind::NoMark(character.into()))
            })?;
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct RowReader<'a> {
    legend: &'a Legend,
    width: usize,
    y: i64,
    start: Option<Square>,
    target: Option<Square>,
}

impl RowReader<'_> {
    /// The reader after these rows, or `None` if they have to be read a character at a time.
    fn by_blocks(mut self, run: &Run<'_>, backend: Backend, words: &mut [u64]) -> Option<Self> {
        let Self { legend, width, .. } = self;
        // One byte more than a row can only be the line's end.
        let is_bare = run.length == width + 1 && is_blank(&run.onward[run.count * run.length - 1]);
        let mut lines = run.onward.chunks(run.length).take(run.count);
        if legend.is_spaced
            || run.length < width
            || !is_bare && !lines.all(|line| line[width..].iter().all(is_blank))
        {
            return None;
        }
        let layout = RowLayout {
            width,
            stride: run.length,
            free: legend.free[0],
            blocked: legend.blocked[0],
        };
        let mut others = Vec::new();
        backend.grid_rows(run.onward, layout, words, &mut others);
        let first_y = self.y;
        for at in others {
            let (row, x) = (at / run.length, at % run.length);
            self.y = first_y + row as i64;
            let is_free = self.square(run.onward, at, x).ok()?;
            words[row * width.div_ceil(64) + x / 64] |= u64::from(is_free) << (x % 64);
        }
        Some(Self { y: first_y + run.count as i64, ..self })
    }

    fn by_characters(&mut self, line: &[u8], row: &mut [u64]) -> Result<(), RowFault> {
        let start = line.iter().position(|byte| !is_blank(byte)).unwrap_or(0);
        let end = line.iter().rposition(|byte| !is_blank(byte)).map_or(0, |last| last + 1);
        row.fill(0);
        let mut x = 0;
        for at in start..end {
            if self.legend.is_spaced && is_blank(&line[at]) {
                continue;
            }
            if self.legend.is_spaced && at > start && !is_blank(&line[at - 1]) {
                return Err(self.stray(line, at));
            }
            let is_free = self.square(line, at, x)?;
            if x < self.width {
                row[x / 64] |= u64::from(is_free) << (x % 64);
            }
            x += 1;
        }
        if x != self.width {
            return Err((FaultKind::RaggedRow { found: x, width: self.width }, start..end));
        }
        Ok(())
    }

    /// Whether the byte `at`, which stands for column `x`, is a free square.
    #[inline]
    fn square(&mut self, line: &[u8], at: usize, x: usize) -> Result<bool, RowFault> {
        let marked = match self.legend.mark(line[at]) {
            Some(Mark::Free) => return Ok(true),
            Some(Mark::Blocked) => return Ok(false),
            Some(Mark::Start) => &mut self.start,
            Some(Mark::Target) => &mut self.target,
            None => return Err(self.stray(line, at)),
        };
        match marked.replace(Square::new(x as i64, self.y)) {
            None => Ok(true),
            Some(_) => {
                Err((FaultKind::SecondMark { column: at + 1, mark: line[at].into() }, at..at + 1))
            }
        }
    }

    #[cold]
    fn stray(&self, line: &[u8], at: usize) -> RowFault {
        let character =
            line[at..].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        let known =
            Vec::from_iter(self.legend.characters().map(|byte| char::from(byte).to_string()))
                .join(" ");
        let spacing = if self.legend.is_spaced { ", with a space between each two" } else { "" };
        let cause = FaultKind::NotAGridSquare { column: at + 1, known: known + spacing };
        (cause, at..at + character.map_or(1, char::len_utf8))
    }
}

/// White space, and the Ctrl-Z that closes some files.
pub(super) fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r' | 0x1a)
}
