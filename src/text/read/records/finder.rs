//! Finding the cases among the lines, in order, and checking the file's count and its end.

use std::{ops::Range, sync::Arc};

use super::{
    Record, Records,
    grid::is_blank,
    lines::{Lines, Part, Text},
};
use crate::board::{Board, FullCase, Grid, Square};
use crate::problem::{Closing, Framing, InputSpec, MAX_ARITY, MAX_TARGETS, Word};
use crate::simd::Backend;
use crate::text::{
    Fault, FaultKind,
    fault_kind::Tally,
    read::{
        Head, MAX_LINE_BYTES, decimals,
        illegal::{first_illegal, off_board_target},
        lexer::{Item, Lexer},
        thousands,
        tokenize::is_closing_word,
    },
};

/// Why a case was not found.
enum Stop {
    /// The text so far ends before the case does. If there is no more, this is what is wrong.
    Unfinished(FaultKind),
    Fault(Fault),
}

/// A place in the text.
#[derive(Clone, Copy, Debug)]
struct Cursor {
    line: u64,
    byte: usize,
}

/// A word, and where it stands.
#[derive(Clone)]
struct Found {
    item: Result<Item, FaultKind>,
    line: u64,
    span: Range<usize>,
}

#[derive(Debug)]
pub(crate) struct RecordFinder<'a> {
    head: &'a Head,
    backend: Backend,
    /// From the chunk of the cursor on.
    text: Text,
    /// The line after the last.
    end_line: u64,
    cursor: Cursor,
    cases_done: u64,
    is_closed: bool,
    has_failed: bool,
}

impl<'a> RecordFinder<'a> {
    pub(crate) fn new(head: &'a Head, backend: Backend) -> Self {
        let cursor = Cursor { line: head.line, byte: 0 };
        Self {
            head,
            backend,
            text: Text { parts: Vec::new(), opening: (head.line, head.opening.clone().into()) },
            end_line: head.line,
            cursor,
            cases_done: 0,
            is_closed: false,
            has_failed: false,
        }
    }

    fn input(&self) -> &'a InputSpec {
        &self.head.problem.input
    }

    /// Takes the next chunk. Returns the cases that end in it, and the fault that comes right after
    /// them. After a fault there are no more cases.
    pub(crate) fn admit(&mut self, lines: Lines, is_last: bool) -> (Records<'a>, Option<Fault>) {
        let part = Part { lines: Arc::new(lines), first_line: self.end_line };
        self.end_line = part.end_line();
        if part.lines.count() > 0 {
            self.text.parts.push(part);
        }
        let first = self.cases_done;
        let mut records = Vec::new();
        let mut fault = None;
        while !self.has_failed {
            self.skip_to_case();
            let start = self.cursor;
            match self.next_record() {
                Ok(record) => {
                    self.cases_done += u64::from(record.is_some());
                    records.extend(record);
                    continue;
                }
                Err(Stop::Fault(found)) => fault = Some(found),
                Err(Stop::Unfinished(cause)) if is_last => fault = self.at_end(start, cause),
                Err(Stop::Unfinished(_)) => fault = self.long_line(),
            }
            self.cursor = start;
            self.has_failed = fault.is_some();
            break;
        }
        let records = Records {
            head: self.head,
            backend: self.backend,
            text: self.text.clone(),
            records,
            first,
        };
        let needed = self.cursor.line.min(self.end_line - 1);
        self.text.parts.retain(|part| part.end_line() > needed);
        (records, fault.map(|fault| fault.in_case(self.cases_done + 1)))
    }

    /// A line that is too long is the last of its chunk.
    fn long_line(&self) -> Option<Fault> {
        let line = self.end_line - 1;
        (self.text.line(line)?.len() > MAX_LINE_BYTES)
            .then(|| self.text.fault(line, 0..1, FaultKind::LineTooLong))
    }

    /// What the file lacks, now that it has ended within or before the case at `start`.
    fn at_end(&self, start: Cursor, cause: FaultKind) -> Option<Fault> {
        if start.line < self.end_line {
            return Some(self.text.fault_at_line(start.line, cause));
        }
        let input = self.input();
        let cause = match (self.head.count, &input.closing) {
            (Some(count), _) if self.cases_done < count => {
                FaultKind::TooFewCases { count, found: self.cases_done }
            }
            (_, Some(closing)) if input.framing == Framing::Until && !self.is_closed => {
                FaultKind::MissingEnd(closing.to_string())
            }
            _ => return None,
        };
        Some(self.text.fault_at_line(self.end_line.saturating_sub(1).max(1), cause))
    }

    /// Moves to the line on which the next case begins, or past the last line.
    fn skip_to_case(&mut self) {
        let opens_with_grid = self.input().words[0].0 == Word::Grid && !self.is_closed;
        while let Some(line) = self.text.line(self.cursor.line) {
            let rest = &line[self.cursor.byte..];
            let is_empty = match rest.iter().find(|byte| !is_blank(byte)) {
                None => true,
                Some(byte) if byte.is_ascii_digit() || opens_with_grid => false,
                Some(_) => Lexer::new(rest).next().is_none() && self.extra_row().is_none(),
            };
            if !is_empty || line.len() > MAX_LINE_BYTES {
                return;
            }
            self.cursor = Cursor { line: self.cursor.line + 1, byte: 0 };
        }
    }

    /// The cursor's line, if it is a row of a grid that would pass for a comment, such as `#..`.
    fn extra_row(&self) -> Option<Found> {
        let legend = self.input().legend.as_ref()?;
        let Cursor { line, byte: 0 } = self.cursor else { return None };
        let text = self.text.line(line)?;
        let is_row = legend.could_be_row(text.iter().copied().filter(|byte| !is_blank(byte)));
        (is_row && Lexer::new(text).next().is_none()).then(|| Found {
            item: Err(FaultKind::ExtraRow),
            line,
            span: 0..text.trim_ascii_end().len(),
        })
    }

    /// `None` for the closing line.
    fn next_record(&mut self) -> Result<Option<Record>, Stop> {
        let input = self.input();
        let line = self.cursor.line;
        if line == self.end_line {
            return Err(self.cut_off(0));
        }
        let surplus = match self.head.count {
            _ if self.is_closed => Some(FaultKind::AfterEnd),
            Some(count) if self.cases_done < count => None,
            Some(_) if input.framing == Framing::One => Some(FaultKind::SecondCase),
            Some(count) => Some(FaultKind::TooManyCases {
                count,
                found: Tally { cases: count + 1, spare_values: 0, is_final: false },
            }),
            None => None,
        };
        if let Some(cause) = surplus {
            let cause = self.extra_row().map_or(cause, |_| FaultKind::ExtraRow);
            return Err(Stop::Fault(self.text.fault_at_line(line, cause)));
        }
        if self.takes_closing_line()? {
            self.is_closed = true;
            return Ok(None);
        }
        if let Some(case_values) = input.uncounted_case_values()
            && self.cursor.byte == 0
            && let Some(span) =
                decimals::refused(self.text.line(line).unwrap_or_default(), case_values)
        {
            return Err(Stop::Fault(self.text.fault(line, span, FaultKind::DecimalComma)));
        }

        let mut values = [0; MAX_ARITY];
        let mut places = [const { None }; MAX_ARITY];
        let mut leap = None;
        let mut queries = 0;
        let mut targets = Vec::new();
        let mut grid_line = 0;
        for (words_read, &(word, _)) in input.words.iter().enumerate() {
            match word {
                Word::Value(index) => {
                    let (value, found) = self.value(words_read, input.fields[index].is_name())?;
                    values[index] = value;
                    places[index] = Some(found);
                }
                Word::Leap(index) => {
                    let (value, found) = self.value(words_read, false)?;
                    let other = leap.map(|leap: [u32; 2]| leap[1 - index]);
                    let distance = u32::try_from(value)
                        .ok()
                        .filter(|&distance| distance > 0 || other != Some(0));
                    leap.get_or_insert([0; 2])[index] =
                        distance.ok_or_else(|| self.fault(&found, FaultKind::NotALeap))?;
                }
                Word::Queries => {
                    let (value, found) = self.value(words_read, false)?;
                    if !(0..=MAX_TARGETS).contains(&value) {
                        return Err(self.fault(&found, FaultKind::BadTargetCount));
                    }
                    queries = value;
                }
                Word::Targets => targets = self.targets(queries, self.board(&values, &places)?)?,
                Word::Grid => grid_line = self.skip_grid(self.board(&values, &places)?, line)?,
            }
        }
        let case = input.decode(&values).ok_or_else(|| self.illegal(&values, &places))?;
        let grid = input.legend.as_ref().map(|_| Grid::default());
        Ok(Some(Record { outline: FullCase { case, leap, grid, targets }, line, grid_line }))
    }

    fn takes_closing_line(&mut self) -> Result<bool, Stop> {
        let start = self.cursor;
        let mut is_closing = true;
        match &self.input().closing {
            None => return Ok(false),
            Some(Closing::Word(_)) => {
                is_closing = self.word().is_some_and(|Found { item, line, span }| {
                    is_closing_word(
                        &self.text.line(line).unwrap_or_default()[span],
                        &item,
                        self.input(),
                    )
                });
            }
            Some(Closing::Numbers(numbers)) => {
                for (words_read, &number) in numbers.iter().enumerate() {
                    is_closing = is_closing
                        && self.word().ok_or(self.cut_off(words_read))?.item
                            == Ok(Item::Number(number));
                }
            }
        }
        if !is_closing {
            self.cursor = start;
        }
        Ok(is_closing)
    }

    fn board(&self, values: &[i64; MAX_ARITY], places: &[Option<Found>]) -> Result<Board, Stop> {
        self.input().board_of(values).ok_or_else(|| self.illegal(values, places))
    }

    /// `places` has the values that have been read.
    fn illegal(&self, values: &[i64], places: &[Option<Found>]) -> Stop {
        let places = Vec::from_iter(places.iter().flatten());
        let (index, cause) = first_illegal(self.input(), &values[..places.len()])
            .expect("a case that does not decode has an illegal value");
        self.fault(places[index], cause)
    }

    fn targets(&mut self, count: i64, board: Board) -> Result<Vec<Square>, Stop> {
        let input = self.input();
        let mut targets = Vec::new();
        for _ in 0..count {
            let mut coordinates = [0; 2];
            for (axis, coordinate) in coordinates.iter_mut().enumerate() {
                let cut_off = FaultKind::TooFewTargets { found: targets.len(), count };
                let (value, found) = self.value(0, false).map_err(|stop| match stop {
                    Stop::Unfinished(_) => Stop::Unfinished(cut_off),
                    fault => fault,
                })?;
                if let Some(cause) = off_board_target(input, board, axis, value) {
                    return Err(self.fault(&found, cause));
                }
                *coordinate = value - input.base;
            }
            targets.push(Square::new(coordinates[0], coordinates[1]));
        }
        Ok(targets)
    }

    /// Returns the line of the grid's first row.
    fn skip_grid(&mut self, board: Board, case_line: u64) -> Result<u64, Stop> {
        if !Grid::can_cover(board) {
            return Err(Stop::Fault(self.text.fault_at_line(case_line, FaultKind::GridTooLarge)));
        }
        let mut first = self.cursor.line;
        if self.cursor.byte > 0 {
            let rest = &self.text.line(first).unwrap_or_default()[self.cursor.byte..];
            if rest != b"\n"
                && let Some(extra) = Lexer::new(rest).next()
            {
                let span = self.cursor.byte + extra.span.start..self.cursor.byte + extra.span.end;
                return Err(Stop::Fault(self.text.fault(first, span, FaultKind::BeforeGrid)));
            }
            first += 1;
        }
        while self.text.line(first).is_some_and(|line| line.iter().all(is_blank)) {
            first += 1;
        }
        let (_, height) = board.sides().unwrap_or_default();
        if self.end_line - first < height as u64 {
            let found = (self.end_line - first) as usize;
            return Err(Stop::Unfinished(FaultKind::TooFewRows { found, height: height as usize }));
        }
        self.cursor = Cursor { line: first + height as u64, byte: 0 };
        Ok(first)
    }

    /// The next word, if the text so far has one.
    fn word(&mut self) -> Option<Found> {
        loop {
            let Cursor { line, byte } = self.cursor;
            let text = self.text.line(line)?;
            let Some(token) =
                Lexer::new(&text[byte..]).find(|token| token.item != Ok(Item::ControlZ))
            else {
                if let Some(row) = self.extra_row() {
                    return Some(row);
                }
                self.cursor = Cursor { line: line + 1, byte: 0 };
                continue;
            };
            let span = byte + token.span.start..byte + token.span.end;
            self.cursor.byte = span.end;
            let is_padded = text[span.end..].starts_with(b",0")
                && thousands::refused(
                    &text[span.start..text.len().min(span.end + 32)],
                    0,
                    self.input(),
                )
                .is_some_and(|group| group.start == 0);
            let item = match text.len() {
                length if length > MAX_LINE_BYTES => Err(FaultKind::LineTooLong),
                _ if is_padded => Err(FaultKind::Grouped),
                _ => token.item,
            };
            return Some(Found { item, line, span });
        }
    }

    fn value(&mut self, words_read: usize, is_name: bool) -> Result<(i64, Found), Stop> {
        let found = self.word().ok_or_else(|| self.cut_off(words_read))?;
        let cause = match found.item.clone() {
            Ok(Item::Number(value)) => return Ok((value, found)),
            Ok(Item::Name(value)) if is_name => return Ok((value, found)),
            Ok(Item::Name(_)) => FaultKind::NotANumber,
            Ok(Item::End | Item::ControlZ) => FaultKind::MisplacedEnd,
            Err(cause) => cause,
        };
        Err(self.fault(&found, cause))
    }

    fn cut_off(&self, found: usize) -> Stop {
        let count = self.head.count.filter(|_| self.input().framing == Framing::Count);
        Stop::Unfinished(FaultKind::CutOff {
            found,
            arity: self.input().words.len(),
            count,
            whole: self.cases_done,
        })
    }

    fn fault(&self, found: &Found, cause: FaultKind) -> Stop {
        Stop::Fault(self.text.fault(found.line, found.span.clone(), cause))
    }
}
