//! The rows of a grid to bits.
//!
//! A row is compared 64 bytes at a time with the usual free and blocked characters. The few bytes
//! that are neither are then looked up one by one. Any other row is read a character at a time.

use std::ops::Range;

use super::lines::{Line, Text};
use crate::board::{Case, Grid, Square};
use crate::problem::{Legend, Mark};
use crate::simd::{block, equal_bits};
use crate::text::{Fault, FaultKind};

/// A fault, and the bytes of its line that it is about.
type RowFault = (FaultKind, Range<usize>);

/// Reads the rows from `first_line` on into `grid`, and gives `case` the squares that they mark.
pub(super) fn read(
    text: &Text,
    first_line: u64,
    legend: &Legend,
    case: &mut Case,
    grid: &mut Grid,
) -> Result<(), Fault> {
    let (width, height) = case.spread();
    let mut reader = RowReader { legend, width: width as usize, y: 0, start: None, target: None };
    let rows = grid.rows_to_fill(width as usize, height as usize);
    let rows = rows.ok_or_else(|| text.fault_at_line(first_line, FaultKind::OutOfMemory))?;
    for (row, line) in rows.zip(text.lines_from(first_line)) {
        let read = if reader.is_compact(line) {
            reader.by_blocks(line, row)
        } else {
            reader.by_characters(line.bytes(), row)
        };
        read.map_err(|(cause, span)| text.fault(first_line + reader.y as u64, span, cause))?;
        reader.y += 1;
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

struct RowReader<'a> {
    legend: &'a Legend,
    width: usize,
    y: i64,
    start: Option<Square>,
    target: Option<Square>,
}

impl RowReader<'_> {
    /// Whether the line is as long as a row, with nothing but white space after that.
    #[inline(always)]
    fn is_compact(&self, line: Line<'_>) -> bool {
        let Some((row, rest)) = line.bytes().split_at_checked(self.width) else { return false };
        !self.legend.is_spaced
            && !is_blank(&row[self.width - 1])
            && (rest == b"\n" || rest.iter().all(is_blank))
    }

    #[inline(always)]
    fn by_blocks(&mut self, line: Line<'_>, row: &mut [u64]) -> Result<(), RowFault> {
        let (usual_free, usual_blocked) = (self.legend.free[0], self.legend.blocked[0]);
        for (index, word) in row.iter_mut().enumerate() {
            let first = 64 * index;
            let block = block(&line.onward[first..]);
            let in_row = u64::MAX >> 64_usize.saturating_sub(self.width - first);
            let mut free = equal_bits(&block, usual_free) & in_row;
            let mut others = in_row & !free & !equal_bits(&block, usual_blocked);
            while others != 0 {
                let bit = others.trailing_zeros() as usize;
                free |= u64::from(self.square(line.bytes(), first + bit, first + bit)?) << bit;
                others &= others - 1;
            }
            *word = free;
        }
        Ok(())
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
