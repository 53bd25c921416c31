//! A chunk to values: by the scanner if it holds only values and separators, by the lexer if not.

use std::ops::Range;

use super::{
    commas,
    decoder::Decoder,
    lexer::{Item, Lexer, Meaning, Token, line_around},
};
use crate::problem::{Closing, InputSpec, Problem};
use crate::simd::{Backend, Form, Values};
use crate::text::FaultKind;

/// What a chunk held besides its values.
#[derive(Debug, Default)]
pub(super) struct Tokenized {
    /// The word at which reading stopped. The values are those before it.
    pub(super) bad_token: Option<BadToken>,
    /// Whether the closing word or Ctrl-Z came, after which no value may.
    pub(super) is_closed: bool,
    pub(super) has_closing_word: bool,
}

#[derive(Debug)]
pub(super) struct BadToken {
    pub(super) cause: FaultKind,
    pub(super) span: Range<usize>,
    /// The line ends before it in the chunk.
    pub(super) line: u64,
}

pub(super) fn tokenize(
    text: &[u8],
    problem: &Problem,
    backend: Backend,
    values: &mut Values,
) -> Tokenized {
    let input = &problem.input;
    if input.kind_of_values().is_some_and(|words| backend.scan(text, words, values)) {
        return Tokenized::default();
    }

    values.reset(text.len(), Form::Wide);
    lex(text, problem, values)
}

/// Adds the values of a text to these, which must be wide.
pub(super) fn lex(text: &[u8], problem: &Problem, values: &mut Values) -> Tokenized {
    let input = &problem.input;
    let has_names = input.has_names();
    values.reserve(text.len().div_ceil(2));
    let mut lexer = Lexer::new(text);
    let mut result = Tokenized::default();
    let mut line = Line::new(0, values.end);
    loop {
        let token = lexer.next();
        if lexer.line > line.number || token.is_none() {
            if let Some(bad_token) = line.misread_comma(text, values.end, input) {
                values.end = line.first_value;
                return Tokenized { bad_token: Some(bad_token), ..result };
            }
            if lexer.line > line.number {
                line = Line::new(lexer.line, values.end);
            }
        }
        let is_first_in_line = line.number > 0 && values.end == line.first_value;
        values.line_starts.set(values.end, is_first_in_line);
        let Some(Token { item, span, line: line_ends }) = token else { break };
        let cause = match item {
            Ok(Item::Name(_)) if !has_names => FaultKind::NotANumber,
            Ok(Item::Number(_) | Item::Name(_)) if result.is_closed => FaultKind::AfterEnd,
            Ok(Item::Number(value) | Item::Name(value)) => {
                line.take(text, span);
                values.push(value, is_first_in_line);
                continue;
            }
            Ok(Item::ControlZ) => {
                result.is_closed = true;
                continue;
            }
            _ if is_closing_word(&text[span.clone()], &item, input) => {
                result.has_closing_word = true;
                result.is_closed = true;
                continue;
            }
            Ok(Item::End) => FaultKind::MisplacedEnd,
            Err(FaultKind::StrayWord) => Decoder::new(problem).stray_word(),
            Err(cause) => cause.clone(),
        };
        return Tokenized { bad_token: Some(BadToken { cause, span, line: line_ends }), ..result };
    }
    values.line_ends = lexer.line;
    result
}

pub(super) fn is_closing_word(text: &[u8], item: &Meaning, input: &InputSpec) -> bool {
    let text = if *item == Ok(Item::End) { b"END" } else { text };
    matches!(&input.closing, Some(Closing::Word(word)) if text.eq_ignore_ascii_case(word.as_bytes()))
}

/// The line being read, and whether it is worth a look for commas within numbers.
struct Line {
    number: u64,
    first_value: usize,
    /// Where the last comma before a value is, and whether three digits follow any.
    last_comma: usize,
    has_group: bool,
    /// Whether any such digits begin with 0.
    is_padded: bool,
    /// The commas that stand right before a value.
    commas: usize,
}

impl Line {
    fn new(number: u64, first_value: usize) -> Self {
        Self { number, first_value, last_comma: 0, has_group: false, is_padded: false, commas: 0 }
    }

    #[inline]
    fn take(&mut self, text: &[u8], value: Range<usize>) {
        if text[..value.start].ends_with(b",") {
            self.commas += 1;
            self.last_comma = value.start - 1;
            if value.len() == 3 {
                self.has_group = true;
                self.is_padded |= text[value.start] == b'0';
            }
        }
    }

    fn misread_comma(&self, text: &[u8], end_value: usize, input: &InputSpec) -> Option<BadToken> {
        if self.commas == 0 {
            return None;
        }
        let values = end_value - self.first_value;
        // Merged, a row with a comma between all its values would be one value, which is not refused.
        let may_be_grouped = self.has_group && (self.commas + 1 != values || self.is_padded);
        if !may_be_grouped && input.uncounted_arity().is_none_or(|case| values <= case) {
            return None;
        }
        let bounds = line_around(text, self.last_comma);
        let (cause, span) = commas::refused(&text[bounds.clone()], values, input)?;
        let span = bounds.start + span.start..bounds.start + span.end;
        Some(BadToken { cause, span, line: self.number })
    }
}
