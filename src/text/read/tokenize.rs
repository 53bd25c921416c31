//! A chunk to values: by the scanner if it is plain, by the lexer if not.

use std::ops::Range;

use super::lexer::{Item, Lexer, Token, grouped_numbers, line_around};
use crate::problem::{Framing, Geometry, Problem};
use crate::simd::{Backend, Values};
use crate::text::FaultKind;

/// What a chunk held besides its values.
#[derive(Debug, Default)]
pub(crate) struct Tokenized {
    /// The word at which reading stopped. The values are those before it.
    pub(super) bad_token: Option<BadToken>,
    /// Whether `END` or Ctrl-Z came, after which no value may.
    pub(super) is_closed: bool,
    pub(super) has_end_word: bool,
}

#[derive(Debug)]
pub(super) struct BadToken {
    pub(super) cause: FaultKind,
    pub(super) span: Range<usize>,
    /// The line ends before it in the chunk.
    pub(super) line: u64,
}

pub(crate) fn tokenize(
    text: &[u8],
    problem: &Problem,
    backend: Backend,
    values: &mut Values,
) -> Tokenized {
    let wants_squares = problem.format.geometry == Geometry::Chessboard;
    if !wants_squares && backend.scan(text, values) {
        return Tokenized::default();
    }

    values.reset(text.len(), true);
    let (mut lexer, mut result) = (Lexer::new(text), Tokenized::default());
    let mut line = Line { first_value: values.end, ..Line::default() };
    let mut last_end = 0;
    loop {
        let token = lexer.next();
        let starts_line = lexer.line > line.number;
        if (starts_line || token.is_none())
            && let Some(bad_token) = line.grouped_number(text, values.end, problem)
        {
            values.end = line.first_value;
            return Tokenized { bad_token: Some(bad_token), ..result };
        }
        if starts_line {
            line = Line { number: lexer.line, first_value: values.end, ..Line::default() };
        }
        let is_first_in_line = line.number > 0 && values.end == line.first_value;
        values.line_starts.set(values.end, is_first_in_line);
        let Some(Token { item, span, line: line_ends }) = token else { break };
        let cause = match (item, wants_squares) {
            (Ok(Item::Number(_) | Item::Square(_)), _) if result.is_closed => FaultKind::AfterEnd,
            (Ok(Item::Number(value)), false) | (Ok(Item::Square(value)), true) => {
                if span.start == last_end + 1 && text[last_end] == b',' {
                    line.bare_commas += 1;
                    if span.len() == 3 {
                        line.comma = Some(last_end);
                        line.is_padded |= text[span.start] == b'0';
                    }
                }
                last_end = span.end;
                values.push(value, is_first_in_line);
                continue;
            }
            (Ok(Item::End), _) if problem.format.framing != Framing::UntilEnd => {
                FaultKind::MisplacedEnd
            }
            (Ok(mark @ (Item::End | Item::ControlZ)), _) => {
                result.has_end_word |= mark == Item::End;
                result.is_closed = true;
                continue;
            }
            (Ok(Item::Number(_)) | Err(FaultKind::StrayWord), true) => FaultKind::NotASquare,
            (Ok(Item::Square(_)), false) => FaultKind::NotANumber,
            (Err(FaultKind::NotASquare), false) => FaultKind::StrayWord,
            (Err(cause), _) => cause,
        };
        return Tokenized { bad_token: Some(BadToken { cause, span, line: line_ends }), ..result };
    }
    values.line_ends = lexer.line;
    result
}

/// The line being read.
#[derive(Default)]
struct Line {
    number: u64,
    first_value: usize,
    /// A comma in it that three digits follow.
    comma: Option<usize>,
    /// Whether any such digits begin with 0.
    is_padded: bool,
    /// The commas that stand alone between two values.
    bare_commas: usize,
}

impl Line {
    /// `100,200` is two values where only that gives the line as many as it should have. Otherwise
    /// it is refused as one number, unless a count is there to reveal a mistake.
    fn grouped_number(&self, text: &[u8], end_value: usize, problem: &Problem) -> Option<BadToken> {
        let is_usual =
            |count: usize| count == problem.arity || problem.format.lines.contains(&count);
        let count = end_value - self.first_value;
        let is_usual_row = || is_usual(count) && self.bare_commas + 1 == count && !self.is_padded;
        let bounds = line_around(text, self.comma.filter(|_| !is_usual_row())?);
        let line = &text[bounds.clone()];
        let data = &line[..memchr::memchr(b'#', line).unwrap_or(line.len())];
        let (span, _) = grouped_numbers(data).next()?;
        let commas: usize = grouped_numbers(data).map(|(_, commas)| commas).sum();
        let merged = count.saturating_sub(commas);
        // Values padded to one width would not open with fewer digits, as `10,000` does.
        let is_unevenly_padded = |(span, _): (Range<usize>, usize)| {
            let word = &data[span];
            let word = word.strip_prefix(b"-").unwrap_or(word);
            word[3] != b',' && memchr::memmem::find(word, b",0").is_some()
        };
        let is_one_number = if is_usual(count) {
            merged > 1 && is_usual(merged) || grouped_numbers(data).any(is_unevenly_padded)
        } else {
            is_usual(merged) || merged > 1 && problem.framing != Framing::CountFirst
        };
        let span = bounds.start + span.start..bounds.start + span.end;
        is_one_number.then_some(BadToken { cause: FaultKind::Grouped, span, line: self.number })
    }
}
