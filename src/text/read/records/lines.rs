//! Text as numbered lines, across chunks.

use std::{ops::Range, sync::Arc};

use bytes::Bytes;
use memchr::{memchr2, memrchr2};

use crate::simd::{block, equal_bits};
use crate::text::read::MAX_LINE_BYTES;
use crate::text::{Fault, FaultKind};

/// A [`crate::io::Cutter`] that ends a chunk only after a line, unless that line is too long.
pub(crate) fn cut_at_line_end(text: &[u8], size: usize, is_whole: bool) -> Option<usize> {
    if text.len() <= size {
        return is_whole.then_some(text.len());
    }
    let limit = size + MAX_LINE_BYTES + 1;
    let before = memrchr2(b'\n', b'\r', &text[..size]).filter(|&at| at >= size / 2);
    match before.or_else(|| Some(size + memchr2(b'\n', b'\r', &text[size..text.len().min(limit)])?))
    {
        Some(at) if at + 1 == text.len() => is_whole.then_some(text.len()),
        Some(at) => Some(at + 1 + usize::from(text[at..].starts_with(b"\r\n"))),
        None if text.len() > limit => Some(limit),
        None => is_whole.then_some(text.len()),
    }
}

/// A chunk, and where its lines begin.
#[derive(Debug)]
pub(crate) struct Lines {
    text: Bytes,
    /// With the length of the text as a last entry.
    starts: Vec<u32>,
}

impl Lines {
    pub(crate) fn new(text: Bytes) -> Self {
        let mut starts = Vec::with_capacity(text.len() / 32 + 2);
        starts.push(0);
        let has_returns = memchr::memchr(b'\r', &text).is_some();
        for offset in (0..text.len()).step_by(64) {
            let block = block(&text[offset..]);
            let mut ends = equal_bits(&block, b'\n');
            if has_returns {
                let feeds_after =
                    ends >> 1 | u64::from(text.get(offset + 64) == Some(&b'\n')) << 63;
                ends |= equal_bits(&block, b'\r') & !feeds_after;
            }
            while ends != 0 {
                starts.push(offset as u32 + ends.trailing_zeros() + 1);
                ends &= ends - 1;
            }
        }
        if starts.last() != Some(&(text.len() as u32)) {
            starts.push(text.len() as u32);
        }
        Self { text, starts }
    }

    pub(super) fn count(&self) -> u64 {
        self.starts.len() as u64 - 1
    }

    pub(crate) fn held_bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.starts[..])
    }
}

/// One line, with its end.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// The line, and the rest of its chunk, so that a wide load seldom runs out of text.
    pub(super) onward: &'a [u8],
    pub(super) length: usize,
}

impl<'a> Line<'a> {
    #[inline]
    pub(super) fn bytes(self) -> &'a [u8] {
        &self.onward[..self.length]
    }
}

#[derive(Clone, Debug)]
pub(super) struct Part {
    pub(super) lines: Arc<Lines>,
    /// Counted from 1 in the file.
    pub(super) first_line: u64,
}

impl Part {
    pub(super) fn end_line(&self) -> u64 {
        self.first_line + self.lines.count()
    }
}

/// Chunks that follow one another.
#[derive(Clone, Debug, Default)]
pub(super) struct Text {
    pub(super) parts: Vec<Part>,
}

impl Text {
    /// The lines from this one on.
    #[inline]
    pub(super) fn lines_from(&self, line: u64) -> impl Iterator<Item = Line<'_>> {
        let first_part = self.parts.partition_point(|part| part.end_line() <= line);
        self.parts[first_part..].iter().flat_map(move |part| {
            let Lines { text, starts } = &*part.lines;
            let starts = &starts[line.saturating_sub(part.first_line) as usize..];
            starts.windows(2).map(|ends| Line {
                onward: &text[ends[0] as usize..],
                length: (ends[1] - ends[0]) as usize,
            })
        })
    }

    pub(super) fn line(&self, line: u64) -> Option<&[u8]> {
        self.lines_from(line).next().map(Line::bytes)
    }

    pub(super) fn fault(&self, line: u64, span: Range<usize>, cause: FaultKind) -> Fault {
        match self.line(line) {
            Some(text) => Fault::new(cause, line).quoting(text, span),
            None => Fault::new(cause, line),
        }
    }

    pub(super) fn fault_at_line(&self, line: u64, cause: FaultKind) -> Fault {
        self.fault(line, 0..self.line(line).map_or(0, |text| text.trim_ascii_end().len()), cause)
    }
}
