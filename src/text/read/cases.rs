//! The whole cases of one chunk, and the way back from a value to its line.

use std::ops::Range;

use bytes::Bytes;

use super::{
    Head,
    layout::Suspect,
    lexer::{Item, Lexer, grouped_numbers, line_around},
};
use crate::board::{Case, Packed};
use crate::problem::{MAX_ARITY, Problem};
use crate::simd::Values;
use crate::text::{Fault, FaultKind, Note};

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

impl Origins {
    fn find(&self, value: u64) -> Option<(&[u8], Range<usize>, u64)> {
        let origin = self.0.iter().rfind(|origin| origin.first_value <= value)?;
        let is_value = |item: &_| matches!(item, Ok(Item::Number(_) | Item::Square(_)));
        let mut tokens = Lexer::new(&origin.text).filter(|token| is_value(&token.item));
        let token = tokens.nth((value - origin.first_value) as usize)?;
        Some((&origin.text, token.span, origin.first_line + token.line))
    }

    /// A fault at the file's value of this index or, if there is none, at the count.
    pub(super) fn fault(&self, head: &Head, value: Option<u64>, mut cause: FaultKind) -> Fault {
        let Some((text, mut span, line)) = value.and_then(|value| self.find(value)) else {
            return Fault::new(cause, head.line).guessing(head.guess);
        };
        if let FaultKind::OddLine(odd) = cause {
            let bounds = line_around(text, span.start);
            let grouped = grouped_numbers(&text[bounds.clone()]).next();
            match grouped.filter(|(_, commas)| odd.found == odd.expected + commas) {
                Some((word, _)) => {
                    (cause, span) =
                        (FaultKind::Grouped, bounds.start + word.start..bounds.start + word.end)
                }
                None => span.end = bounds.end,
            }
        }
        Fault::new(cause, line).quoting(text, span).guessing(head.guess)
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
    pub(super) doubts: Vec<Suspect>,
}

impl<'a> Cases<'a> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn problem(&self) -> &'a Problem {
        &self.head.problem
    }

    /// The number of a case in the file, counted from 1.
    pub(crate) fn number(&self, index: usize) -> u64 {
        self.first + index as u64 + 1
    }

    #[inline(always)]
    fn values_of(&self, index: usize) -> [i64; MAX_ARITY] {
        let at = self.values.start + index * self.head.problem.arity;
        // Both buffers have slack, so reading past a shorter case is in bounds.
        let slack = "the values have slack after them";
        match self.values.as_narrow() {
            Some(narrow) => narrow[at..].first_chunk().expect(slack).map(i64::from),
            None => *self.values.as_wide()[at..].first_chunk().expect(slack),
        }
    }

    /// The case, unless one of its values is illegal.
    #[inline(always)]
    pub(crate) fn legal(&self, index: usize) -> Option<Case> {
        self.head.problem.decode(&self.values_of(index))
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Result<Case, Fault> {
        self.legal(index).ok_or_else(|| self.explain(index))
    }

    #[cold]
    fn explain(&self, index: usize) -> Fault {
        if let Some(doubt) = self.doubts.iter().find(|doubt| doubt.cases.contains(&index)) {
            let value = doubt.value - doubt.cases.start * self.head.problem.arity;
            return self.fault(doubt.cases.start, value, FaultKind::OddLine(doubt.odd));
        }
        let problem = &self.head.problem;
        let (value, cause) = problem
            .first_illegal(&self.values_of(index)[..problem.arity])
            .expect("a case that does not decode has an illegal value");
        self.fault(index, value, cause)
    }

    /// A fault at one of a case's values.
    pub(crate) fn fault(&self, index: usize, value: usize, cause: FaultKind) -> Fault {
        self.origins
            .fault(self.head, Some(self.value_number(index, value)), cause)
            .in_case(self.number(index))
    }

    /// The line on which a case begins. Takes as long as reading the chunk.
    pub(crate) fn line(&self, index: usize) -> u64 {
        self.origins.find(self.value_number(index, 0)).map_or(self.head.line, |(_, _, line)| line)
    }

    fn value_number(&self, index: usize, value: usize) -> u64 {
        (self.first + index as u64) * self.head.problem.arity as u64 + value as u64
    }

    /// The first odd line among these cases that a later one made up for.
    pub(crate) fn note(&self) -> Option<Note> {
        let doubt = self.doubts.first()?;
        let (_, _, line) = self.origins.find(self.value_number(0, doubt.value))?;
        Some(Note::OddLine { line, odd: doubt.odd })
    }

    /// Some of the cases in the form that vector code takes, if their format and size allow it.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub(crate) fn packed(&self, cases: Range<usize>) -> Option<Packed<'_>> {
        let problem = &self.head.problem;
        let narrow = self.values.as_narrow().filter(|_| problem.side_count() > 0)?;
        Some(Packed {
            values: &narrow[self.values.start..]
                [cases.start * problem.arity..cases.end * problem.arity],
            is_square: problem.side_count() == 1,
            base: problem.base as u32,
            extra_side: problem.extra_side as u32,
        })
    }
}
