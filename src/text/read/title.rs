//! Title lines above the data, such as `Sample Input 1:`.

use std::ops::Range;

use super::lexer::{Lexer, Token, line_around};
use crate::problem::{Framing, Geometry, Problem};
use crate::text::{Fault, FaultKind, Note, escape};

/// More than this is not a heading but some other kind of file.
const MAX_TITLES: usize = 20;
const MAX_TITLE_BYTES: usize = 1024;

/// Where the data begins.
pub(super) struct Preamble {
    /// The start of the first line that is not blank, a comment or a title.
    pub(super) length: usize,
    pub(super) line_ends: u64,
    pub(super) titles: Vec<Title>,
}

pub(super) struct Title {
    line: u64,
    bounds: Range<usize>,
    first_word: Range<usize>,
}

impl Title {
    pub(super) fn note(&self, text: &[u8]) -> Note {
        Note::Title { line: self.line, text: escape(text[self.bounds.clone()].trim_ascii()) }
    }

    /// The fault that it is, where it cannot be a title.
    pub(super) fn fault(&self, text: &[u8]) -> Fault {
        Fault::new(FaultKind::StrayWord, self.line).quoting(text, self.first_word.clone())
    }

    /// Whether it is more like a broken first case, such as `NaN NaN`, whose loss no count would show.
    pub(super) fn could_be_case(&self, text: &[u8], problem: &Problem) -> bool {
        let line = &text[self.bounds.clone()];
        let tokens: Vec<Token> = Lexer::new(line).collect();
        let mut words = tokens.iter().map(|token| &line[token.span.clone()]);
        let lower = String::from_utf8_lossy(line).to_lowercase();
        let is_heading = !line.is_ascii()
            || ["input", "sample", "example", "test", "case"].iter().any(|w| lower.contains(w));
        let is_chess = problem.format.geometry == Geometry::Chessboard;

        problem.framing != Framing::CountFirst
            && !is_heading
            && [problem.arity, problem.format.lines[0]].contains(&tokens.len())
            && (tokens.iter().any(|token| token.item.is_ok())
                || tokens.len() > 1 && words.clone().min() == words.clone().max()
                || is_chess && words.all(|word| word.len() <= 2))
    }
}

pub(super) fn skip_preamble(text: &[u8]) -> Preamble {
    let (mut lexer, mut titles, mut skipped) = (Lexer::new(text), Vec::new(), 0);
    for token in &mut lexer {
        if token.span.start < skipped {
            continue;
        }
        let bounds = line_around(text, token.span.start);
        if titles.len() == MAX_TITLES || !is_title(&text[bounds.clone()]) {
            return Preamble { length: bounds.start, line_ends: token.line, titles };
        }
        skipped = bounds.end;
        titles.push(Title { line: token.line + 1, bounds, first_word: token.span });
    }
    Preamble { length: text.len(), line_ends: lexer.line, titles }
}

/// A title starts with a word and is mostly words. The test leans against titles, because a case
/// with a typing error must be reported and not skipped.
fn is_title(line: &[u8]) -> bool {
    if line.len() > MAX_TITLE_BYTES
        || line.iter().any(|&byte| byte.is_ascii_control() && byte != b'\t')
    {
        return false;
    }
    let tokens: Vec<Token> = Lexer::new(line).collect();
    let words: Vec<&[u8]> = tokens
        .iter()
        .filter(|token| token.item.is_err())
        .map(|token| &line[token.span.clone()])
        .collect();
    let values = tokens.len() - words.len();
    // A title in a legacy encoding such as GBK is not UTF-8, and so counts as binary.
    let starts_with_word = matches!(tokens[0].item, Err(FaultKind::StrayWord | FaultKind::Binary));
    let is_bare = |word: &[u8]| !word.iter().any(u8::is_ascii_digit);
    let is_long = |word: &[u8]| {
        word.iter().filter(|byte| byte.is_ascii_alphabetic() || **byte > 0x7f).count() >= 4
    };
    let is_label = |word: &[u8]| word.ends_with(b":") || word.ends_with("：".as_bytes());
    let labels_data = tokens.last().is_some_and(|token| token.item.is_ok())
        && words.last().is_some_and(|word| is_label(word));
    // In `Case #1: 5 7` the values would pass for a comment.
    let comment = &line[memchr::memchr(b'#', line).unwrap_or(line.len())..];
    let hides_data =
        comment.split(|byte| !byte.is_ascii_digit()).filter(|run| !run.is_empty()).count() > 2;
    let names_columns =
        words.len() > 2 && values == 0 && tokens[0].item == Err(FaultKind::NotASquare);

    names_columns
        || starts_with_word
            && !labels_data
            && !hides_data
            && if words.iter().any(|word| is_long(word)) {
                values <= 1 || values < words.len()
            } else {
                values == 0 && is_bare(words[0])
            }
}
