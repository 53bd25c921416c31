//! The whole cases of one chunk, and the way back from a value to its line.

use std::ops::Range;

use bytes::Bytes;

use super::{
    Head,
    illegal::first_illegal,
    lexer::{Lexer, line_around},
    odd_lines::Shape,
    thousands,
};
use crate::board::Case;
use crate::problem::{MAX_ARITY, Problem};
use crate::simd::{Held, NAME_TAG, Values};
use crate::text::{Fault, FaultKind};

/// A chunk of text, and its place in the file.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub(super) text: Bytes,
    /// The number of values before it, the count aside.
    pub(super) first_value: u64,
    pub(super) first_line: u64,
}

/// The chunks that some values came from, in order. Nothing is kept per value: the rare value that
/// needs its line is found by reading its chunk again.
#[derive(Clone, Debug, Default)]
pub(super) struct Origins(pub(super) Vec<Origin>);

/// Where a value is written.
struct Location<'a> {
    origin: &'a Origin,
    span: Range<usize>,
    line: u64,
}

impl Origins {
    fn find(&self, value: u64) -> Option<Location<'_>> {
        let origin = self.0.iter().rfind(|origin| origin.first_value <= value)?;
        let mut tokens = Lexer::new(&origin.text).filter(|token| token.value().is_some());
        let token = tokens.nth((value - origin.first_value) as usize)?;
        Some(Location { origin, span: token.span, line: origin.first_line + token.line })
    }

    pub(super) fn line(&self, head: &Head, value: u64) -> u64 {
        self.find(value).map_or(head.line, |location| location.line)
    }

    /// A fault at the file's value of this index or, if there is none, at the count.
    pub(super) fn fault(&self, head: &Head, value: Option<u64>, mut cause: FaultKind) -> Fault {
        let Some(Location { origin, mut span, line }) = value.and_then(|value| self.find(value))
        else {
            return Fault::new(cause, head.line).noting(head.doubt());
        };
        let text = &origin.text;
        let bounds = line_around(text, span.start);
        if let FaultKind::OddLine(odd) = cause {
            span.end = bounds.end;
            let written = &text[bounds.clone()];
            if let Some(group) = thousands::groups(written).next()
                && odd.found == odd.expected + thousands::commas(written)
            {
                cause = FaultKind::Grouped;
                span = bounds.start + group.start..bounds.start + group.end;
            }
        }
        let opening = head.before_chunk(origin.first_value, origin.first_line);
        Fault::new(cause, line).quoting_after(opening, text, span).noting(head.doubt())
    }
}

/// Cases that follow one another in a file. Their values are not yet checked.
#[derive(Debug)]
pub(crate) struct Cases<'a> {
    pub(super) head: &'a Head,
    pub(crate) values: Values,
    pub(super) origins: Origins,
    /// The number of cases before them in the file.
    pub(super) first: u64,
    pub(super) len: usize,
}

impl<'a> Cases<'a> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn problem(&self) -> &'a Problem {
        &self.head.problem
    }

    fn arity(&self) -> usize {
        self.head.problem.input.arity()
    }

    /// The number of a case in the file, counted from 1.
    pub(crate) fn number(&self, index: usize) -> u64 {
        self.first + index as u64 + 1
    }

    /// Those past the arity mean nothing.
    #[inline(always)]
    pub(crate) fn values_of(&self, index: usize) -> [i64; MAX_ARITY] {
        let at = self.values.start + index * self.arity();
        // Both buffers have slack, so reading past a shorter case is in bounds.
        let slack = "the values have slack after them";
        let narrow = || self.values.as_narrow()[at..].first_chunk().expect(slack).map(i64::from);
        match self.values.held() {
            Held::Narrow => narrow(),
            Held::Names => narrow().map(|name| name | NAME_TAG),
            Held::Wide => *self.values.as_wide()[at..].first_chunk().expect(slack),
        }
    }

    /// Where the values of these cases are among [`Self::values`].
    #[inline]
    pub(crate) fn value_range(&self, cases: Range<usize>) -> Range<usize> {
        self.values.start + cases.start * self.arity()..self.values.start + cases.end * self.arity()
    }

    /// Whether the lines of every case break where the problem's do, and nowhere else.
    pub(crate) fn have_usual_lines(&self) -> bool {
        Shape::new(self.problem().input.lines.clone())
            .fits_all(&self.values, self.value_range(0..self.len))
    }

    /// The case, unless one of its values is illegal.
    #[inline(always)]
    pub(crate) fn legal(&self, index: usize) -> Option<Case> {
        self.head.problem.input.decode(&self.values_of(index))
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Result<Case, Fault> {
        self.legal(index).ok_or_else(|| self.explain(index))
    }

    #[cold]
    fn explain(&self, index: usize) -> Fault {
        let values = &self.values_of(index)[..self.arity()];
        let (value, cause) = first_illegal(&self.head.problem.input, values)
            .expect("a case that does not decode has an illegal value");
        self.fault(index, value, cause)
    }

    /// A fault at one of a case's values.
    pub(crate) fn fault(&self, index: usize, value: usize, cause: FaultKind) -> Fault {
        let value = self.first_value(index) + value as u64;
        self.origins.fault(self.head, Some(value), cause).in_case(self.number(index))
    }

    /// The line on which a case begins. Takes as long as reading the chunk.
    pub(crate) fn line(&self, index: usize) -> u64 {
        self.origins.line(self.head, self.first_value(index))
    }

    fn first_value(&self, index: usize) -> u64 {
        (self.first + index as u64) * self.arity() as u64
    }
}
