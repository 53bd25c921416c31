//! Joining chunks, in order, into whole cases, and checking the file's count and its end.
//!
//! This is the one step of reading that cannot run in parallel, so it never walks the text: it
//! moves a few values from each chunk to the next, and adds up values and lines.

use bytes::Bytes;

use super::{
    Cases, Head,
    cases::{Origin, Origins},
    illegal::first_illegal,
    odd_lines::{OddLines, Suspect},
    tokenize::{BadToken, Tokenized},
};
use crate::problem::{Closing, Framing};
use crate::simd::Values;
use crate::text::{Fault, FaultKind, Note, fault_kind::Tally};

/// How many values past the count are counted for the message, so that an endless input ends too.
const MAX_SURPLUS_VALUES: u64 = 200_000_000;

/// What comes after a chunk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ChunkEnd {
    More,
    /// The end of a line, and then a wait. A fault that is certain is not kept for later.
    Stall,
    EndOfFile,
}

#[derive(Debug)]
pub(crate) struct Sequencer<'a> {
    head: &'a Head,
    odd_lines: OddLines,
    /// Values not yet handed out, each with whether it begins a line.
    held: Vec<(i64, bool)>,
    /// The chunks of the held values, and of the last value in any case.
    origins: Origins,
    values_seen: u64,
    cases_done: u64,
    line: u64,
    is_at_line_start: bool,
    /// Whether the closing line or Ctrl-Z has come.
    is_closed: bool,
    has_closing_line: bool,
    /// Set once there are more values than the count allows: the chunk of the first of them.
    surplus: Option<Origins>,
    has_failed: bool,
}

impl<'a> Sequencer<'a> {
    pub(crate) fn new(head: &'a Head) -> Self {
        Self {
            head,
            odd_lines: OddLines::new(head),
            held: Vec::new(),
            origins: Origins::default(),
            values_seen: 0,
            cases_done: 0,
            line: head.line,
            is_at_line_start: head.problem.input.framing != Framing::Count,
            is_closed: false,
            has_closing_line: false,
            surplus: None,
            has_failed: false,
        }
    }

    /// Takes the next chunk, with what [`super::tokenize`] made of it. Returns its whole cases, and
    /// the fault that comes right after them. After a fault there are no more cases.
    pub(crate) fn admit(
        &mut self,
        text: &Bytes,
        end: ChunkEnd,
        tokenized: Tokenized,
        values: Values,
    ) -> (Cases<'a>, Option<Fault>) {
        let origins = Origins::default();
        let mut cases = Cases { head: self.head, values, origins, first: self.cases_done, len: 0 };
        if self.has_failed {
            return (cases, None);
        }
        let bad_token = self.take_in(text, tokenized, &mut cases.values);
        cases.origins = self.origins.clone();
        let stop = self.cut_at_closing_numbers(&mut cases.values).or(bad_token);
        let fault = self.hand_out(&mut cases, end, stop);
        self.has_failed = fault.is_some();

        let first_needed = self.values_seen.saturating_sub(self.held.len().max(1) as u64);
        let keep = self.origins.0.iter().rposition(|origin| origin.first_value <= first_needed);
        self.origins.0.drain(..keep.unwrap_or(0));
        (cases, fault)
    }

    /// The first odd line of a file that had no fault.
    pub(crate) fn note(&self) -> Option<Note> {
        let Suspect { odd, value, origins } = self.odd_lines.first.as_ref()?;
        Some(Note::OddLine { line: origins.line(self.head, *value), odd: *odd })
    }

    fn arity(&self) -> usize {
        self.head.problem.input.arity()
    }

    /// Adds a chunk to the totals, and puts the held values before its own. Returns the fault at
    /// which reading it stopped.
    fn take_in(
        &mut self,
        text: &Bytes,
        tokenized: Tokenized,
        values: &mut Values,
    ) -> Option<Fault> {
        let first_value = self.values_seen;
        let first_line = self.line;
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
        self.has_closing_line |= tokenized.has_closing_word;
        for (value, starts_line) in self.held.drain(..).rev() {
            values.prepend(value, starts_line);
        }

        let fault = if is_after_end {
            self.origins.fault(self.head, Some(first_value), FaultKind::AfterEnd)
        } else {
            let BadToken { cause, span, line } = tokenized.bad_token?;
            let opening = self.head.before_chunk(first_value, first_line);
            Fault::new(cause, first_line + line).quoting_after(opening, text, span)
        };
        Some(fault.in_case(self.values_seen / self.arity() as u64 + 1))
    }

    /// Drops a closing line such as `0 0` from the values. It is a fault if any follow it.
    fn cut_at_closing_numbers(&mut self, values: &mut Values) -> Option<Fault> {
        let Some(Closing::Numbers(numbers)) = &self.head.problem.input.closing else { return None };
        let last_start = values.end - numbers.len();
        let is_closing =
            |&at: &usize| (at..).zip(numbers).all(|(at, &number)| values.get(at) == number);
        let at = (values.start..=last_start).step_by(self.arity()).find(is_closing)?;

        self.values_seen -= (values.end - at) as u64;
        values.end = at;
        self.is_closed = true;
        self.has_closing_line = true;
        if at == last_start {
            return None;
        }
        let after = self.values_seen + numbers.len() as u64;
        Some(self.origins.fault(self.head, Some(after), FaultKind::AfterEnd))
    }

    /// Settles how many of the values are cases now, and holds the rest. `stop` is the fault after
    /// which no more values can come.
    fn hand_out(
        &mut self,
        cases: &mut Cases<'a>,
        end: ChunkEnd,
        stop: Option<Fault>,
    ) -> Option<Fault> {
        let arity = self.arity();
        let is_last = end == ChunkEnd::EndOfFile;
        if let Some(table) = self.head.possible_table.as_ref().filter(|_| is_last)
            && self.values_seen.is_multiple_of(table.line_values)
        {
            return Some(table.fault.clone());
        }
        let is_final = is_last || stop.is_some();
        let values = &mut cases.values;
        if is_last && stop.is_none() {
            values.line_starts.set(values.end, true);
        }
        // A case waits for the value after it, which shows whether its last line has ended.
        let is_settled = is_final || end == ChunkEnd::Stall && values.line_starts.get(values.end);
        let whole = values.len().saturating_sub(usize::from(!is_settled)) / arity;
        let begun = if is_final { values.len().div_ceil(arity) } else { whole };
        let room = self.head.count.map_or(u64::MAX, |count| count - self.cases_done);
        let has_surplus =
            self.head.count.is_some_and(|count| self.values_seen > count * arity as u64);
        cases.len = room.min(whole as u64) as usize;
        self.cases_done += cases.len as u64;

        let reviewed = room.min(begun as u64) as usize;
        let first_value = cases.first * arity as u64;
        let shifts = self.odd_lines.review(&cases.values, reviewed, first_value, &self.origins);
        for (shifted, suspect) in &shifts {
            let mut indices = shifted.start..shifted.end.min(cases.len);
            if let Some(fault) = indices.find_map(|index| cases.get(index).err()) {
                cases.len = shifted.start;
                return Some(self.blame(suspect, &fault));
            }
        }

        let fault = if has_surplus {
            let is_due = is_final || end == ChunkEnd::Stall || self.odd_lines.open.is_some();
            self.too_many(is_last && stop.is_none(), is_due)?
        } else {
            let values = &cases.values;
            let rest = values.start + cases.len * arity..values.end;
            self.held.extend(rest.map(|at| (values.get(at), values.line_starts.get(at))));
            match (self.illegal_held_value().filter(|_| is_final), stop) {
                (Some(fault), _) => fault,
                (None, Some(stop)) => return Some(stop),
                (None, None) if is_last => self.unfinished()?,
                (None, None) => return None,
            }
        };
        match (&self.odd_lines.open, shifts.last()) {
            (Some(suspect), Some((shifted, _))) => {
                cases.len = cases.len.min(shifted.start);
                Some(self.blame(suspect, &fault))
            }
            _ => Some(fault),
        }
    }

    /// The odd line in place of the fault that came of it.
    fn blame(&self, suspect: &Suspect, fault: &Fault) -> Fault {
        let cause = FaultKind::OddLine(suspect.odd);
        let outcome = format!("reading on fails at line {}: {}", fault.line(), fault.cause());
        let blamed = suspect.origins.fault(self.head, Some(suspect.value), cause);
        blamed.in_case(suspect.value / self.arity() as u64 + 1).noting(Some(outcome))
    }

    /// A fault in the case that would be next.
    fn fault(&self, value: Option<u64>, cause: FaultKind) -> Fault {
        self.origins.fault(self.head, value, cause).in_case(self.cases_done + 1)
    }

    /// `None` while the values past the count are still being counted.
    fn too_many(&mut self, is_at_end: bool, is_due: bool) -> Option<Fault> {
        let count = self.cases_done;
        let arity = self.arity() as u64;
        let surplus = self.surplus.get_or_insert_with(|| self.origins.clone());
        if self.head.problem.input.framing == Framing::One {
            return Some(surplus.fault(self.head, Some(arity), FaultKind::SecondCase));
        }
        let limit = count * arity + MAX_SURPLUS_VALUES / arity * arity;
        if !is_due && self.values_seen <= limit {
            return None;
        }
        let counted = self.values_seen.min(limit);
        let is_final = is_at_end && self.values_seen <= limit;
        let found = Tally { cases: counted / arity, spare_values: counted % arity, is_final };
        let cause = FaultKind::TooManyCases { count, found };
        Some(surplus.fault(self.head, Some(count * arity), cause).in_case(count + 1))
    }

    /// An unfinished case may have a fault that comes before whatever cut it short.
    fn illegal_held_value(&self) -> Option<Fault> {
        let held: Vec<i64> = self.held.iter().map(|&(value, _)| value).collect();
        let (index, cause) = first_illegal(&self.head.problem.input, &held)?;
        Some(self.fault(Some(self.values_seen - (held.len() - index) as u64), cause))
    }

    /// What the file lacks, now that it has ended.
    fn unfinished(&self) -> Option<Fault> {
        let input = &self.head.problem.input;
        let count = self.head.count.filter(|_| input.framing == Framing::Count);
        let whole = self.cases_done;
        let cause = match (count, &input.closing) {
            _ if !self.held.is_empty() => {
                FaultKind::CutOff { found: self.held.len(), arity: input.arity(), count, whole }
            }
            (Some(count), _) if whole < count => FaultKind::TooFewCases { count, found: whole },
            (_, Some(closing)) if input.framing == Framing::Until && !self.has_closing_line => {
                FaultKind::MissingEnd(closing.to_string())
            }
            _ => return None,
        };
        Some(self.fault(self.values_seen.checked_sub(1), cause))
    }
}
