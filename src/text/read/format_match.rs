//! The first values of a file, and how well they fit one reading of it: whether its cases would be
//! on their boards, whether the count would be right, and whether the lines break where its do.

use super::lexer::{Item, Token};
use crate::problem::{Framing, Problem};
use crate::text::FaultKind;

pub(super) struct Sample {
    pub(super) values: Vec<i64>,
    /// How many values each line has. A line that the sample cuts short is left out.
    pub(super) lines: Vec<usize>,
    /// Whether each of the first two values is a chess square.
    pub(super) squares: [bool; 2],
    pub(super) has_end_word: bool,
    pub(super) is_flawed: bool,
    pub(super) is_whole: bool,
}

impl Sample {
    pub(super) fn new(tokens: &[Token], is_whole: bool) -> Self {
        let value = |token: &Token| match token.item {
            Ok(Item::Number(value) | Item::Square(value)) => Some(value),
            _ => None,
        };
        let values: Vec<i64> = tokens.iter().map_while(value).collect();
        let stop = tokens.get(values.len());
        let is_flawed = stop.is_some_and(|stop| stop.item.is_err());
        let lined = if is_flawed { tokens } else { &tokens[..values.len()] };
        let mut lines: Vec<usize> =
            lined.chunk_by(|a, b| a.line == b.line).map(<[_]>::len).collect();
        if !is_whole && stop.is_none() {
            lines.pop();
        }
        let is_square = |index: usize| {
            tokens.get(index).is_some_and(|token| {
                matches!(token.item, Ok(Item::Square(_)) | Err(FaultKind::NotASquare))
            })
        };
        Self {
            values,
            lines,
            squares: [is_square(0), is_square(1)],
            has_end_word: stop.is_some_and(|stop| stop.item == Ok(Item::End)),
            is_flawed,
            is_whole,
        }
    }
}

/// How well a sample fits one reading.
pub(super) struct FormatMatch {
    pub(super) problem: Problem,
    pub(super) cases: usize,
    pub(super) legal_cases: usize,
    /// Those before the first illegal one.
    pub(super) leading_cases: usize,
    /// Whether the number of values is right, as far as can be told.
    pub(super) adds_up: bool,
    /// Lines of the right length: 2 points each in the format's own layout, 1 with a case a line.
    pub(super) line_score: usize,
    pub(super) has_exact_lines: bool,
}

impl FormatMatch {
    pub(super) fn new(sample: &Sample, problem: Problem) -> Self {
        let skip = usize::from(problem.framing == Framing::CountFirst);
        let values = sample.values.get(skip..).unwrap_or_default();
        let legal =
            values.chunks_exact(problem.arity).map(|case| problem.decode_slice(case).is_some());
        let cases = legal.len();
        let count = sample.values.first().filter(|_| skip == 1);
        let adds_up = if sample.is_whole {
            values.len().is_multiple_of(problem.arity)
                && count.is_none_or(|&count| count == cases as i64)
        } else {
            count.is_none_or(|&count| count >= cases as i64)
        };
        let has_count_line = skip == 0 || sample.lines.first() == Some(&1);
        let lines = sample.lines.get(skip..).filter(|_| has_count_line).unwrap_or_default();
        let matching = |shape: &[usize]| {
            lines.iter().zip(shape.iter().cycle()).filter(|(a, b)| a == b).count()
        };
        let (own, flat) = (matching(problem.format.lines), matching(&[problem.arity]));
        Self {
            cases,
            legal_cases: legal.clone().filter(|&is_legal| is_legal).count(),
            leading_cases: legal.take_while(|&is_legal| is_legal).count(),
            adds_up,
            line_score: (2 * own).max(flat),
            has_exact_lines: lines.iter().sum::<usize>() >= problem.arity
                && own.max(flat) == lines.len(),
            problem,
        }
    }

    pub(super) fn is_legal(&self) -> bool {
        self.legal_cases == self.cases
    }

    pub(super) fn is_clean(&self) -> bool {
        self.is_legal() && self.adds_up
    }

    pub(super) fn name(&self) -> &'static str {
        self.problem.format.name
    }
}
