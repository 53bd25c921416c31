//! Text as numbered lines, across chunks.

use std::{ops::Range, sync::Arc};

use bytes::Bytes;
use memchr::{memchr2, memrchr2};

use crate::simd::Backend;
use crate::text::{Fault, FaultKind, read::MAX_LINE_BYTES};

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
    pub(crate) fn new(text: Bytes, backend: Backend) -> Self {
        let mut starts = Vec::with_capacity(text.len() / 32 + 2);
        starts.push(0);
        backend.line_starts(&text, &mut starts);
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

/// Lines of one length that follow one another in one chunk.
pub(super) struct Run<'a> {
    /// The lines, and the rest of their chunk, so that a wide load seldom runs out of text.
    pub(super) onward: &'a [u8],
    pub(super) count: usize,
    /// Of each, with its end.
    pub(super) length: usize,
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
    /// The line on which the count stands, and that line up to the count's end.
    pub(super) opening: (u64, Bytes),
}

impl Text {
    /// This line, and as many of its length after it as make at most `most`.
    #[inline]
    pub(super) fn run(&self, line: u64, most: usize) -> Option<Run<'_>> {
        let part = self.parts.get(self.parts.partition_point(|part| part.end_line() <= line))?;
        let starts = &part.lines.starts[line.checked_sub(part.first_line)? as usize..];
        let length = starts[1] - starts[0];
        let count =
            starts.windows(2).take(most).take_while(|ends| ends[1] - ends[0] == length).count();
        Some(Run { onward: &part.lines.text[starts[0] as usize..], count, length: length as usize })
    }

    /// With its end.
    #[inline]
    pub(super) fn line(&self, line: u64) -> Option<&[u8]> {
        self.run(line, 1).map(|run| &run.onward[..run.length])
    }

    pub(super) fn fault(&self, line: u64, span: Range<usize>, cause: FaultKind) -> Fault {
        let (opening_line, opening) = &self.opening;
        match self.line(line) {
            Some(text) if line == *opening_line => {
                Fault::new(cause, line).quoting_after(opening, text, span)
            }
            Some(text) => Fault::new(cause, line).quoting(text, span),
            None => Fault::new(cause, line),
        }
    }

    pub(super) fn fault_at_line(&self, line: u64, cause: FaultKind) -> Fault {
        self.fault(line, 0..self.line(line).map_or(0, |text| text.trim_ascii_end().len()), cause)
    }
}
