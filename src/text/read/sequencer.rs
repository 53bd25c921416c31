//! Joining chunks, in order, into whole cases, and checking the file's count and its end.
//!
//! This is the one step of reading that cannot run in parallel, so it never walks the text: it
//! moves a few values from each chunk to the next, and adds up values and lines.

use bytes::Bytes;

use super::{
    Cases, Head,
    cases::{Origin, Origins},
    layout::{Future, Layout, Review},
    tokenize::{BadToken, Tokenized},
};
use crate::problem::Framing;
use crate::simd::Values;
use crate::text::{Fault, FaultKind, Note, fault_kind::Tally};

/// How many values past the count are counted for the message, so that an endless input ends too.
const MAX_SURPLUS_VALUES: u64 = 200_000_000;

#[derive(Debug)]
pub(crate) struct Sequencer<'a> {
    head: &'a Head,
    layout: Layout,
    /// Values not yet handed out, each with whether it begins a line.
    held: Vec<(i64, bool)>,
    /// The chunks of the held values, and of the last value in any case.
    origins: Origins,
    values_seen: u64,
    cases_done: u64,
    line: u64,
    is_at_line_start: bool,
    is_closed: bool,
    has_end_word: bool,
    /// Set once there are more values than the count allows: the chunk of the first of them.
    surplus: Option<Origins>,
    note: Option<Note>,
}

impl<'a> Sequencer<'a> {
    pub(crate) fn new(head: &'a Head) -> Self {
        Self {
            head,
            layout: Layout::new(&head.problem),
            held: Vec::new(),
            origins: Origins::default(),
            values_seen: 0,
            cases_done: 0,
            line: head.line,
            is_at_line_start: head.count.is_none(),
            is_closed: false,
            has_end_word: false,
            surplus: None,
            note: None,
        }
    }

    /// The first odd line that a later one made up for.
    pub(crate) fn note(&self) -> Option<Note> {
        self.note.clone()
    }

    /// Takes the next chunk, with what [`super::tokenize`] made of it. Returns its whole cases, and
    /// the fault that comes right after them.
    pub(crate) fn admit(
        &mut self,
        text: &Bytes,
        is_last: bool,
        tokenized: Tokenized,
        mut owned_values: Values,
    ) -> (Cases<'a>, Option<Fault>) {
        let values = &mut owned_values;
        let arity = self.head.problem.arity;
        let bad_token = self.take_in(text, tokenized, values);
        let future = match (&bad_token, is_last) {
            (Some(_), _) => Future::BadToken,
            (None, true) => Future::EndOfFile,
            (None, false) => Future::More,
        };
        if future == Future::EndOfFile {
            values.line_starts.set(values.end, true);
        }
        for (value, starts_line) in self.held.drain(..).rev() {
            values.prepend(value, starts_line);
        }

        let Review { cases: mut len, culprit, doubts } = if self.surplus.is_some() {
            Review::default()
        } else {
            self.layout.review(values, future)
        };
        let (first, origins) = (self.cases_done, self.origins.clone());
        if let Some(count) = self.head.count
            && first + len as u64 >= count
            && self.values_seen > count * arity as u64
        {
            len = (count - first) as usize;
            self.surplus.get_or_insert_with(|| origins.clone());
        }
        self.cases_done += len as u64;

        let rest = values.start + len * arity..values.end;
        let next_fault = if let Some(surplus) = &self.surplus {
            self.too_many(surplus, future)
        } else if let Some(culprit) = culprit {
            Some(self.fault(
                Some(first * arity as u64 + culprit.value as u64),
                FaultKind::OddLine(culprit.odd),
            ))
        } else {
            self.held.extend(rest.map(|at| (values.get(at), values.line_starts.get(at))));
            (future != Future::More)
                .then(|| self.illegal_held_value().or(bad_token).or_else(|| self.unfinished()))
                .flatten()
        };

        let first_needed = self.values_seen.saturating_sub(self.held.len().max(1) as u64);
        let keep = self.origins.0.iter().rposition(|origin| origin.first_value <= first_needed);
        self.origins.0.drain(..keep.unwrap_or(0));
        let cases = Cases { head: self.head, values: owned_values, origins, first, len, doubts };
        if self.note.is_none() {
            self.note = cases.note();
        }
        (cases, next_fault)
    }

    /// Adds a chunk to the totals, and returns the fault at which reading it stopped.
    fn take_in(
        &mut self,
        text: &Bytes,
        tokenized: Tokenized,
        values: &mut Values,
    ) -> Option<Fault> {
        let (first_value, first_line) = (self.values_seen, self.line);
        if values.len() > 0 {
            self.origins.0.push(Origin { text: text.clone(), first_value, first_line });
        }
        let is_after_end = self.is_closed && values.len() > 0;
        if is_after_end {
            values.end = values.start;
        }
        let starts_line = self.is_at_line_start || values.line_starts.get(values.start);
        values.line_starts.set(values.start, starts_line);
        self.is_at_line_start = values.line_starts.get(values.end);
        self.values_seen += values.len() as u64;
        self.line += values.line_ends;
        self.is_closed |= tokenized.is_closed;
        self.has_end_word |= tokenized.has_end_word;

        let fault = if is_after_end {
            self.origins.fault(self.head, Some(first_value), FaultKind::AfterEnd)
        } else {
            let BadToken { cause, span, line } = tokenized.bad_token?;
            Fault::new(cause, first_line + line).quoting(text, span)
        };
        Some(fault.in_case(self.values_seen / self.head.problem.arity as u64 + 1))
    }

    /// A fault in the case that would be next.
    fn fault(&self, value: Option<u64>, cause: FaultKind) -> Fault {
        self.origins.fault(self.head, value, cause).in_case(self.cases_done + 1)
    }

    fn too_many(&self, surplus: &Origins, future: Future) -> Option<Fault> {
        let (count, arity) = (self.cases_done, self.head.problem.arity as u64);
        let limit = count * arity + MAX_SURPLUS_VALUES / arity * arity;
        let (counted, is_final) =
            (self.values_seen.min(limit), future == Future::EndOfFile && self.values_seen <= limit);
        let found = Tally { cases: counted / arity, spare_values: counted % arity, is_final };
        (future != Future::More || self.values_seen > limit).then(|| {
            surplus
                .fault(self.head, Some(count * arity), FaultKind::TooManyCases { count, found })
                .in_case(count + 1)
        })
    }

    /// An unfinished case may have a fault that comes before whatever cut it short.
    fn illegal_held_value(&self) -> Option<Fault> {
        let held: Vec<i64> = self.held.iter().map(|&(value, _)| value).collect();
        let (index, cause) = self.head.problem.first_illegal(&held)?;
        Some(self.fault(Some(self.values_seen - (held.len() - index) as u64), cause))
    }

    /// What the file lacks, now that it has ended.
    fn unfinished(&self) -> Option<Fault> {
        let (count, whole, arity) = (self.head.count, self.cases_done, self.head.problem.arity);
        let cause = match count {
            _ if !self.held.is_empty() => {
                FaultKind::CutOff { found: self.held.len(), arity, count, whole }
            }
            Some(count) if whole < count => FaultKind::TooFewCases { count, found: whole },
            _ if self.head.problem.framing == Framing::UntilEnd && !self.has_end_word => {
                FaultKind::MissingEnd
            }
            _ => return None,
        };
        Some(self.fault(self.values_seen.checked_sub(1), cause))
    }
}
