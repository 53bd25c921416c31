//! Converts the rows of a grid or a map to bits.
//!
//! Rows of one length are compared 64 bytes at a time with the usual free and blocked characters, and
//! the few bytes that are neither are then looked up. Rows with anything odd in them are read a
//! character at a time, which also finds the place of a fault.

use std::ops::Range;

use super::{
    lexer::separator_length,
    lines::{EqualLines, Lines},
};
use crate::board::{Map, Square};
use crate::problem::{Legend, Mark};
use crate::simd::{Backend, RowLayout};
use crate::text::{Fault, FaultKind};

/// A fault, and the bytes of its line that it is about.
type RowFault = (FaultKind, Range<usize>);

/// The rows that have been read so far.
#[derive(Clone, Debug)]
pub(super) struct GridReader {
    pub(super) map: Map,
    /// The squares that are marked as starts, and as targets.
    pub(super) marks: [Vec<Square>; 2],
    /// The line of the first row.
    pub(super) first_line: u64,
    /// Where a run of rows has other characters than the usual two.
    others: Vec<usize>,
}

impl GridReader {
    pub(super) fn new() -> Self {
        Self { map: Map::unread(), marks: Default::default(), first_line: 0, others: Vec::new() }
    }

    pub(super) fn begin(&mut self, width: usize, first_line: u64) {
        self.map.begin_again(width);
        self.marks.iter_mut().for_each(Vec::clear);
        self.first_line = first_line;
    }

    /// Adds these lines as rows.
    pub(super) fn read(
        &mut self,
        lines: &Lines,
        mut rows: Range<usize>,
        legend: &Legend,
        backend: Backend,
    ) -> Result<(), Fault> {
        while !rows.is_empty() {
            let run = lines.run(rows.clone());
            rows.start += run.count;
            let first_y = self.map.sides().1;
            let line = self.first_line + first_y as u64;
            self.map.add_rows(run.count).ok_or_else(|| Fault::new(FaultKind::OutOfMemory, line))?;
            let mark_counts = self.marks.each_ref().map(Vec::len);
            if !legend.has_variants && self.by_blocks(&run, first_y, legend, backend).is_some() {
                continue;
            }
            self.marks.iter_mut().zip(mark_counts).for_each(|(marks, count)| marks.truncate(count));
            for (row, text) in (0..).zip(run.onward.chunks(run.length).take(run.count)) {
                self.by_characters(text, first_y + row, legend).map_err(|(cause, span)| {
                    Fault::new(cause, line + row as u64).quoting(text, span)
                })?;
            }
        }
        Ok(())
    }

    /// Reads rows 64 bytes at a time. Returns `None` if they have to be read one character at a
    /// time.
    fn by_blocks(
        &mut self,
        run: &EqualLines<'_>,
        first_y: i64,
        legend: &Legend,
        backend: Backend,
    ) -> Option<()> {
        let width = self.map.sides().0 as usize;
        let square_bytes = 1 + usize::from(legend.is_spaced);
        let row_bytes = square_bytes * (width - 1) + 1;
        // One byte more than a row can only be the line's end.
        let is_bare =
            run.length == row_bytes + 1 && is_blank(&run.onward[run.count * run.length - 1]);
        let mut lines = run.onward.chunks(run.length).take(run.count);
        if run.length < row_bytes
            || !is_bare && !lines.all(|line| line[row_bytes..].iter().all(is_blank))
        {
            return None;
        }
        let blocked = [*legend.blocked.first()?, *legend.blocked.last()?];
        let layout = RowLayout {
            width,
            stride: run.length,
            free: legend.free[0],
            blocked,
            is_spaced: legend.is_spaced,
        };
        self.others.clear();
        backend.grid_rows(run.onward, layout, self.map.rows_from(first_y), &mut self.others);
        self.others.sort_unstable();
        for index in 0..self.others.len() {
            let at = self.others[index];
            let (row, column) = (at / run.length, at % run.length);
            let mark = legend.mark(run.onward[at]).filter(|_| column % square_bytes == 0)?;
            self.put(
                Square::new((column / square_bytes) as i64, first_y + row as i64),
                mark,
                legend,
            )
            .ok()?;
        }
        Some(())
    }

    fn by_characters(&mut self, line: &[u8], y: i64, legend: &Legend) -> Result<(), RowFault> {
        let (width, _) = self.map.sides();
        let mut found = 0;
        for square in squares(line, legend) {
            let (at, mark) = square?;
            if found < width {
                let mark_again = || FaultKind::SecondMark { column: at + 1, mark: line[at].into() };
                self.put(Square::new(found, y), mark, legend)
                    .map_err(|()| (mark_again(), at..at + 1))?;
                if legend.has_variants {
                    self.map.variants.push(legend.variant(line[at]));
                }
            }
            found += 1;
        }
        if found != width {
            let cause = FaultKind::RaggedRow { found: found as usize, width: width as usize };
            let end = line.iter().rposition(|byte| !is_blank(byte)).map_or(0, |last| last + 1);
            return Err((cause, 0..end));
        }
        Ok(())
    }

    /// Stores a square. Fails on the second occurrence of a mark that may appear only once.
    #[inline]
    fn put(&mut self, square: Square, mark: Mark, legend: &Legend) -> Result<(), ()> {
        self.map.set(square, mark != Mark::Blocked);
        if let Mark::End(role) = mark {
            let marks = &mut self.marks[role as usize];
            if !marks.is_empty() && !legend.may_repeat[role as usize] {
                return Err(());
            }
            marks.push(square);
        }
        Ok(())
    }
}

/// The position and the meaning of each square of a row. Either no squares have gaps between them,
/// or all do. A `#` starts a comment if it follows a gap and other text comes after it.
pub(super) fn squares(
    line: &[u8],
    legend: &Legend,
) -> impl Iterator<Item = Result<(usize, Mark), RowFault>> {
    let end = without_comment(line, legend);
    let mut are_apart = legend.is_spaced.then_some(true);
    let mut last_end = None;
    cells(&line[..end], legend).map(move |at| {
        let mark = legend.mark(line[at]).ok_or_else(|| stray(line, at, legend))?;
        if let Some(last_end) = last_end.replace(at + 1)
            && *are_apart.get_or_insert(at > last_end) != (at > last_end)
        {
            return Err(stray(line, at.min(last_end), legend));
        }
        Ok((at, mark))
    })
}

/// The place of each byte that is no separator.
fn cells(line: &[u8], legend: &Legend) -> impl Iterator<Item = usize> {
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let byte = line.get(next)?;
            let gap = match legend.mark(*byte) {
                Some(_) => None,
                None if is_blank(byte) => Some(1),
                None => separator_length(&line[next..]),
            };
            next += gap.unwrap_or(1);
            if gap.is_none() {
                return Some(next - 1);
            }
        }
    })
}

/// The length of a row up to its comment.
fn without_comment(line: &[u8], legend: &Legend) -> usize {
    let Some(text) = cells(line, legend).find(|&at| legend.mark(line[at]).is_none()) else {
        return line.len();
    };
    let opening = line[..=text].trim_ascii_end().iter().rposition(|&byte| byte == b'#');
    let is_opening = |&at: &usize| {
        at > 0 && is_blank(&line[at - 1]) && line[at + 1..text.max(at + 1)].iter().all(is_blank)
    };
    opening.filter(is_opening).unwrap_or(line.len())
}

/// True if a line looks like a row and not like a title or a comment: at least half of its
/// characters are squares.
pub(super) fn is_like_row(line: &[u8], legend: &Legend) -> bool {
    let usual =
        legend.characters().chain(*b" \r\n").fold(0_u128, |bits, character| bits | 1 << character);
    if line.iter().take(128).all(|&byte| byte < 128 && usual >> byte & 1 == 1)
        && line.first().is_some_and(|byte| !is_blank(byte))
    {
        return true;
    }
    let end = without_comment(line, legend);
    let (mut squares, mut others) = (0, 0);
    for at in cells(&line[..end], legend).take(64) {
        if legend.mark(line[at]).is_some() {
            squares += 1;
        } else {
            others += 1;
        }
    }
    squares > 0 && squares >= others
}

#[cold]
fn stray(line: &[u8], at: usize, legend: &Legend) -> RowFault {
    let character = line[at..].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    let known =
        Vec::from_iter(legend.characters().map(|byte| char::from(byte).to_string())).join(" ");
    let spacing = if legend.is_spaced { ", with a space between each two" } else { "" };
    let cause = match line[at] {
        0 => FaultKind::NulBytes,
        _ => FaultKind::NotAGridSquare { column: at + 1, known: known + spacing },
    };
    (cause, at..at + character.map_or(1, char::len_utf8))
}

/// White space, and the Ctrl-Z that closes some files.
pub(super) fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r' | 0x1a)
}
