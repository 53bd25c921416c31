//! The top of a file: titles, the format, and the count.

use super::{
    detect::{Choice, choose},
    format_match::Sample,
    lexer::{Item, Lexer, Token, grouped_numbers},
    title::skip_preamble,
};
use crate::problem::{Framing, Overrides, Problem};
use crate::simd::MAX_VALUE;
use crate::text::{Fault, FaultKind, Note};

/// The most values that the format is judged by, and the fewest unless the file has no more.
const SAMPLE_VALUES: usize = 2048;
const MIN_SAMPLE_VALUES: usize = 128;

/// How much of a file is at hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole,
    /// More can be had.
    Start,
    /// There is more, but this much has to do.
    LongestStart,
}

#[derive(Clone, Debug)]
pub(crate) struct Head {
    pub(crate) problem: Problem,
    pub(crate) count: Option<u64>,
    /// The bytes before the first case, up to the count's last digit.
    pub(crate) length: usize,
    pub(crate) notes: Vec<Note>,
    /// The line on which the head ends.
    pub(super) line: u64,
    /// The format's name, if the file gave little ground for choosing it.
    pub(super) guess: Option<&'static str>,
}

impl Head {
    /// Reads the start of a file, cut where a chunk may end. `None` if more of it is needed.
    pub(crate) fn read(
        text: &[u8],
        extent: Extent,
        overrides: &Overrides,
    ) -> Result<Option<Self>, Fault> {
        let preamble = skip_preamble(text);
        let data = &text[preamble.length..];
        let mut tokens = Vec::new();
        let mut lexer = Lexer::new(data).filter(|token| token.item != Ok(Item::ControlZ));
        let mut flawed_line = None;
        // The line of a flaw is read to its end, because its length helps to tell the format.
        while tokens.len() < SAMPLE_VALUES
            && let Some(token) =
                lexer.next().filter(|token| flawed_line.is_none_or(|line| token.line == line))
        {
            flawed_line = flawed_line.or(token.item.is_err().then_some(token.line));
            tokens.push(token);
        }
        let is_flawed = flawed_line.is_some();
        let is_scant = extent != Extent::Whole && !is_flawed && tokens.len() < MIN_SAMPLE_VALUES;
        if is_scant && extent == Extent::Start {
            return Ok(None);
        }
        let is_whole = extent == Extent::Whole && !is_flawed && lexer.next().is_none();

        let line = preamble.line_ends + 1;
        let Some(first) = tokens.first() else {
            if !is_whole {
                return Err(Fault::new(FaultKind::HeadTooLong, 1));
            } else if let Some(title) = preamble.titles.first() {
                return Err(title.fault(text));
            }
            // One of many pieces of a file may well be empty.
            let format = overrides.format.filter(|_| overrides.no_count);
            let problem =
                format.ok_or(FaultKind::Empty).and_then(|format| overrides.problem(format));
            let problem = problem.map_err(|cause| Fault::new(cause, 1))?;
            let (length, notes) = (preamble.length, Vec::new());
            return Ok(Some(Self { problem, count: None, length, notes, line, guess: None }));
        };
        let at = |token: &Token, cause| {
            Fault::new(cause, line + token.line).quoting(data, token.span.clone())
        };
        let at_first = |cause| at(first, cause);
        let mut choice = choose(&Sample::new(&tokens, is_whole), overrides);
        // A file that is clean once `10,000` is one number shows its format, and its fault.
        if !choice.as_ref().is_ok_and(|choice| choice.is_clean)
            && let Some(merged) = merge_grouped(data, &tokens)
            && let Ok(better) = choose(&Sample::new(&merged, is_whole), overrides)
            && better.is_clean
        {
            if merged[0].span != first.span {
                return Err(at(&merged[0], FaultKind::Grouped));
            }
            choice = Ok(better);
        }
        // A word that cannot be read is a surer fault than any doubt about the format.
        let Choice { problem, is_guess, has_exact_lines, note, .. } = choice.map_err(|doubt| {
            let bad_token =
                tokens.iter().find_map(|token| Some((token, token.item.clone().err()?)));
            match bad_token
                .filter(|(token, _)| overrides.format.is_none() || token.line == first.line)
            {
                Some((token, cause)) => at(token, cause),
                None => at_first(doubt),
            }
        })?;

        if is_scant && !has_exact_lines {
            return Err(Fault::new(FaultKind::HeadTooLong, 1));
        } else if let Some(title) =
            preamble.titles.iter().find(|title| title.could_be_case(text, &problem))
        {
            return Err(title.fault(text));
        }
        let notes = preamble.titles.iter().map(|title| title.note(text)).chain(note).collect();

        let (count, length) = match (&first.item, problem.framing) {
            (_, Framing::ToTheEnd | Framing::UntilEnd) => (None, preamble.length),
            (&Ok(Item::Number(count)), _) => {
                let count =
                    u64::try_from(count).map_err(|_| at_first(FaultKind::Negative(count)))?;
                (Some(count), preamble.length + first.span.end)
            }
            (Ok(Item::End), _) => return Err(at_first(FaultKind::MisplacedEnd)),
            (Ok(_), _) => return Err(at_first(FaultKind::NoCount(vec!["uva439"]))),
            (Err(cause), _) => return Err(at_first(cause.clone())),
        };
        let guess = is_guess.then_some(problem.format.name);
        Ok(Some(Self { problem, count, length, notes, line, guess }))
    }
}

/// The tokens with each number such as `10,000` as one, or `None` if there is no such number.
fn merge_grouped(text: &[u8], tokens: &[Token]) -> Option<Vec<Token>> {
    let mut groups =
        grouped_numbers(&text[..tokens.last()?.span.end]).map(|(span, _)| span).peekable();
    let mut merged: Vec<Token> = Vec::new();
    for token in tokens {
        while groups.next_if(|group| group.end <= token.span.start).is_some() {}
        let continues = groups.peek().is_some_and(|group| group.start < token.span.start);
        match (merged.last_mut(), &token.item) {
            (Some(Token { item: Ok(Item::Number(high)), span, .. }), Ok(Item::Number(low)))
                if continues =>
            {
                *high = (i128::from(*high) * 1000 + i128::from(*low))
                    .clamp(-MAX_VALUE as i128, MAX_VALUE.into()) as i64;
                span.end = token.span.end;
            }
            _ => merged.push(token.clone()),
        }
    }
    (merged.len() < tokens.len()).then_some(merged)
}
