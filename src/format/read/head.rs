//! The top of a file: titles, the format, and the count.

use super::{
    detect::{Choice, Sample, choose},
    lexer::{Item, Lexer, Token, grouped_numbers, line_around},
    title::skip_preamble,
};
use crate::format::{Cause, Conventions, Dialect, Fault, Framing, Note};

/// The most values that the format is judged by, and the fewest unless the file has no more.
const SAMPLE_VALUES: usize = 2048;
const MIN_SAMPLE_VALUES: usize = 128;

#[derive(Clone, Debug)]
pub(crate) struct Head {
    pub(crate) dialect: Dialect,
    pub(crate) count: Option<u64>,
    /// The bytes before the first case, up to the count's last digit.
    pub(crate) length: usize,
    pub(crate) titles: Vec<Note>,
    /// The line on which the head ends.
    pub(super) line: u64,
    /// The format's name, if the file gave little ground for choosing it.
    pub(super) guess: Option<&'static str>,
}

impl Head {
    /// Reads the start of a file, cut where a chunk may end. `None` if more of it is needed.
    pub(crate) fn read(
        text: &[u8],
        is_whole: bool,
        conventions: &Conventions,
    ) -> Result<Option<Self>, Fault> {
        let preamble = skip_preamble(text);
        let data = &text[preamble.length..];
        let mut tokens = Vec::new();
        let mut lexer = Lexer::new(data).filter(|token| token.item != Ok(Item::ControlZ));
        while tokens.len() < SAMPLE_VALUES
            && tokens.last().is_none_or(|last: &Token| last.item.is_ok())
        {
            let Some(token) = lexer.next() else { break };
            tokens.push(token);
        }
        let is_flawed = tokens.last().is_some_and(|last| last.item.is_err());
        if !is_whole && !is_flawed && tokens.len() < MIN_SAMPLE_VALUES {
            return Ok(None);
        }
        let is_whole = is_whole && !is_flawed && lexer.next().is_none();

        let line = preamble.line_ends + 1;
        let Some(first) = tokens.first() else {
            // One of many pieces of a file may well be empty.
            let format = conventions.format.filter(|_| conventions.no_count);
            let dialect = format.ok_or(Cause::Empty).and_then(|format| conventions.dialect(format));
            let dialect = dialect.map_err(|cause| Fault::new(cause, 1))?;
            let (length, titles) = (preamble.length, preamble.titles);
            return Ok(Some(Self { dialect, count: None, length, titles, line, guess: None }));
        };
        let at_first =
            |cause| Fault::new(cause, line + first.line).quoting(data, first.span.clone());
        let first_line = &data[line_around(data, first.span.start)];
        let grouped = grouped_numbers(first_line).next().filter(|(span, commas)| {
            span.start == first.span.start
                && *commas == tokens.iter().filter(|token| token.line == first.line).count() - 1
        });

        let choice = choose(&Sample::new(&tokens, is_whole), conventions);
        let is_counted_badly =
            |choice: &Choice| !choice.is_clean && choice.dialect.framing == Framing::CountFirst;
        if let Some((span, _)) = grouped.filter(|_| choice.as_ref().map_or(true, is_counted_badly))
            && tokens.iter().any(|token| token.line > first.line)
            && !matches!(choice, Err(Cause::NoCount(_)))
        {
            return Err(Fault::new(Cause::Grouped, line).quoting(data, span));
        }
        let Choice { dialect, is_guess, .. } = choice.map_err(at_first)?;

        let (count, length) = match (&first.item, dialect.framing) {
            (_, Framing::ToTheEnd | Framing::UntilEnd) => (None, preamble.length),
            (&Ok(Item::Number(count)), _) => {
                let count = u64::try_from(count).map_err(|_| at_first(Cause::Negative(count)))?;
                (Some(count), preamble.length + first.span.end)
            }
            (Ok(Item::End), _) => return Err(at_first(Cause::MisplacedEnd)),
            (Ok(_), _) => return Err(at_first(Cause::NoCount(vec!["uva439"]))),
            (Err(cause), _) => return Err(at_first(cause.clone())),
        };
        let guess = is_guess.then_some(dialect.format.name);
        Ok(Some(Self { dialect, count, length, titles: preamble.titles, line, guess }))
    }
}
