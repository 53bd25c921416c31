//! The top of a file: titles, the format, and the count.

use super::{
    decimals,
    detect::{Choice, Distance, choose},
    format_match::{LineFit, Sample},
    lexer::{Item, Lexer, Token, line_around},
    thousands,
    title::{Preamble, skip_preamble},
};
use crate::problem::{Framing, InputSpec, Overrides, Problem, Word};
use crate::text::{Fault, FaultKind, Note, fault_kind::Candidate};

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
    /// More may come, but a pipe has stalled.
    Stalled,
}

/// First lines that are long, equal, and not whole cases. They are a table with the wrong columns
/// if the file fills its last line too, and otherwise text that was wrapped.
#[derive(Clone, Debug)]
pub(super) struct PossibleTable {
    pub(super) line_values: u64,
    pub(super) fault: Fault,
}

#[derive(Clone, Debug)]
pub(crate) struct Head {
    pub(crate) problem: Problem,
    /// How many cases there must be, if that is known.
    pub(crate) count: Option<u64>,
    /// The bytes before the first case, up to the count's last digit.
    pub(crate) length: usize,
    pub(crate) notes: Vec<Note>,
    /// The line on which the head ends.
    pub(super) line: u64,
    /// That line up to there: the count, if there is one.
    pub(super) opening: Vec<u8>,
    /// The lengths of a case's lines, if most of the first lines have a usual layout.
    pub(super) shape: Option<Vec<usize>>,
    pub(super) possible_table: Option<PossibleTable>,
    /// Whether no format was named, and none reads the first cases cleanly.
    is_guess: bool,
}

impl Head {
    /// Reads the start of a file, cut where a chunk may end. `None` if more of it is needed.
    pub(crate) fn read(
        text: &[u8],
        extent: Extent,
        overrides: &Overrides,
        distance: Distance,
    ) -> Result<Option<Self>, Fault> {
        if let Some(problem) = overrides.problem.as_ref().filter(|problem| !problem.is_plain()) {
            let problem =
                overrides.apply(problem).map_err(|mismatch| Fault::new(mismatch.into(), 1))?;
            return Self::of_records(text, extent, problem, overrides);
        }
        let preamble = skip_preamble(text, overrides.problem.as_ref());
        let data = &text[preamble.length..];
        let (tokens, is_all) = first_tokens(data);
        let bad_token = tokens.iter().find_map(|token| Some((token, token.item.clone().err()?)));
        let is_scant =
            extent != Extent::Whole && bad_token.is_none() && tokens.len() < MIN_SAMPLE_VALUES;
        if is_scant && extent == Extent::Start || awaits_sample(extent, &tokens) {
            return Ok(None);
        }
        let is_whole = extent == Extent::Whole && is_all && bad_token.is_none();
        let Some(first) = tokens.first() else {
            return Self::without_values(text, &preamble, is_whole, overrides).map(Some);
        };

        let line = preamble.line_ends + 1;
        let at = |token: &Token, cause| {
            Fault::new(cause, line + token.line).quoting(data, token.span.clone())
        };
        let sample = Sample::new(&tokens, is_whole);
        let choice = choose(&sample, overrides, distance);
        let is_clean = choice.as_ref().is_ok_and(|choice| choice.reading.is_clean());
        let opens_right = choice.as_ref().is_ok_and(|choice| choice.reading.opens_right);
        let first_line = line_around(data, first.span.start);
        if !is_clean && !opens_right && thousands::is_grouped(data[first_line.clone()].trim_ascii())
        {
            return Err(Fault::new(FaultKind::Grouped, line).quoting(data, first_line));
        }
        let Choice { reading, note } = choice.map_err(|doubt| match &bad_token {
            // A word that cannot be read is a surer fault than any doubt about the format.
            Some((token, cause)) if overrides.problem.is_none() => at(token, cause.clone()),
            _ => at(first, doubt),
        })?;
        if is_scant && reading.line_fit != LineFit::All && overrides.problem.is_none() {
            return Err(Fault::new(FaultKind::HeadTooLong, 1));
        }

        let input = &reading.problem.input;
        if input.has_names()
            && input.framing != Framing::Count
            && let Some(title) = preamble.titles.iter().find(|title| title.looks_like_names(text))
        {
            return Err(title.fault(text));
        }
        let mut possible_table = None;
        if let Err(fault) = check_columns(&sample, input, data, first, line) {
            let line_values = sample.lines[0];
            if is_whole || line_values < 2 * input.arity() {
                return Err(fault);
            }
            possible_table = Some(PossibleTable { line_values: line_values as u64, fault });
        }
        let (count, count_bytes) = match input.framing {
            Framing::Count => {
                let count =
                    read_count(first, &reading.problem).map_err(|cause| at(first, cause))?;
                (Some(count), first.span.end)
            }
            Framing::One => (Some(1), 0),
            Framing::Eof | Framing::Until => (None, 0),
        };
        Ok(Some(Self {
            count,
            length: preamble.length + count_bytes,
            notes: preamble.titles.iter().map(|title| title.note(text)).chain(note).collect(),
            line,
            opening: data[..count_bytes].to_vec(),
            shape: (reading.line_fit >= LineFit::Most).then_some(reading.shape),
            possible_table,
            is_guess: overrides.problem.is_none() && !is_clean,
            problem: reading.problem,
        }))
    }

    /// The head of a file whose cases have no fixed size, and so say nothing about its format.
    fn of_records(
        text: &[u8],
        extent: Extent,
        problem: Problem,
        overrides: &Overrides,
    ) -> Result<Option<Self>, Fault> {
        let input = &problem.input;
        let is_counted = input.framing == Framing::Count;
        // A row of a grid could pass for a title or a comment.
        let opens_with_grid = !is_counted && input.words[0].0 == Word::Grid;
        let preamble = skip_preamble(if opens_with_grid { &[] } else { text }, Some(&problem));
        let data = &text[preamble.length..];
        if data.trim_ascii().is_empty() {
            return match extent {
                Extent::Start | Extent::Stalled => Ok(None),
                _ => Self::without_values(text, &preamble, extent == Extent::Whole, overrides)
                    .map(Some),
            };
        }
        let line = preamble.line_ends + 1;
        let (tokens, is_all) = first_tokens(data);
        if awaits_sample(extent, &tokens) {
            return Ok(None);
        }
        if let Some(first) = tokens.first() {
            let sample = Sample::new(&tokens, extent == Extent::Whole && is_all);
            check_columns(&sample, input, data, first, line)?;
        }
        let mut count = (input.framing == Framing::One).then_some(1);
        let mut length = preamble.length;
        if is_counted && let Some(first) = tokens.first() {
            let at_first = |cause| Fault::new(cause, line).quoting(data, first.span.clone());
            if thousands::is_grouped(data[line_around(data, first.span.start)].trim_ascii()) {
                return Err(at_first(FaultKind::Grouped));
            }
            count = Some(read_count(first, &problem).map_err(at_first)?);
            length += first.span.end;
        }
        let notes = preamble.titles.iter().map(|title| title.note(text)).collect();
        let opening = text[preamble.length..length].to_vec();
        Ok(Some(Self {
            problem,
            count,
            length,
            notes,
            line,
            opening,
            shape: None,
            possible_table: None,
            is_guess: false,
        }))
    }

    fn without_values(
        text: &[u8],
        preamble: &Preamble,
        is_whole: bool,
        overrides: &Overrides,
    ) -> Result<Self, Fault> {
        if !is_whole {
            return Err(Fault::new(FaultKind::HeadTooLong, 1));
        } else if let Some(title) = preamble.titles.first() {
            return Err(title.fault(text));
        }
        // One of many pieces of a file may well be empty.
        let Some(problem) = overrides.problem.as_ref().filter(|_| overrides.no_count) else {
            return Err(Fault::new(FaultKind::Empty, 1));
        };
        Ok(Self {
            problem: overrides.apply(problem).map_err(|mismatch| Fault::new(mismatch.into(), 1))?,
            count: None,
            length: preamble.length,
            notes: Vec::new(),
            line: preamble.line_ends + 1,
            opening: Vec::new(),
            shape: None,
            possible_table: None,
            is_guess: false,
        })
    }

    /// What stands before a chunk on its first line, given where in the file it begins.
    pub(super) fn before_chunk(&self, first_value: u64, first_line: u64) -> &[u8] {
        if first_value == 0 && first_line == self.line { &self.opening } else { &[] }
    }

    /// For a fault that may come of a wrong guess at the format.
    pub(super) fn doubt(&self) -> Option<String> {
        self.is_guess.then(|| {
            format!("no format was named, so the file was read as `{}`", self.problem.name)
        })
    }
}

/// Whether more text would add to the sample. How a file is read must not depend on when its pipe
/// happened to stall.
fn awaits_sample(extent: Extent, tokens: &[Token]) -> bool {
    extent == Extent::Stalled
        && tokens.len() < SAMPLE_VALUES
        && tokens.iter().all(|token| token.item.is_ok())
}

/// The sample's tokens, and whether the text has no more.
fn first_tokens(text: &[u8]) -> (Vec<Token>, bool) {
    let mut tokens = Vec::new();
    let mut bad_line = None;
    for token in Lexer::new(text).filter(|token| token.item != Ok(Item::ControlZ)) {
        // The line of a bad token is read to its end, because its length helps to tell the format.
        if tokens.len() == SAMPLE_VALUES || bad_line.is_some_and(|line| line != token.line) {
            return (tokens, false);
        }
        if token.item.is_err() {
            bad_line = Some(token.line);
        }
        tokens.push(token);
    }
    (tokens, true)
}

/// `first` is the first value of `data`, which begins on `line`.
fn check_columns(
    sample: &Sample,
    input: &InputSpec,
    data: &[u8],
    first: &Token,
    line: u64,
) -> Result<(), Fault> {
    let Err(uneven) = sample.check_columns(input) else { return Ok(()) };
    let bounds = line_around(data, first.span.start);
    let text = &data[bounds.clone()];
    // Commas within numbers are the better explanation, where they are one.
    let (cause, span) = if let Some(span) = thousands::refused(text, sample.lines[0], input) {
        (FaultKind::Grouped, span)
    } else if let Some(span) = decimals::refused(text, input.words.len()) {
        (FaultKind::DecimalComma, span)
    } else {
        (uneven, 0..text.len())
    };
    Err(Fault::new(cause, line + first.line).quoting(text, span))
}

fn read_count(token: &Token, problem: &Problem) -> Result<u64, FaultKind> {
    match token.item.clone()? {
        Item::Number(count) => u64::try_from(count).map_err(|_| FaultKind::Negative(count)),
        Item::Name(_) if problem.input.has_names() => {
            Err(FaultKind::NoCount(vec![Candidate { format: problem.name.clone(), is_bare: true }]))
        }
        Item::Name(_) => Err(FaultKind::NotANumber),
        Item::End | Item::ControlZ => Err(FaultKind::MisplacedEnd),
    }
}
