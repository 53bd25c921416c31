//! The first values of a file, and how well one format fits them.

use std::{cell::OnceCell, rc::Rc};

use super::{
    decoder::Decoder,
    lexer::{Item, Lexer, Token},
};
use crate::board::{Case, Instance};
use crate::problem::{Closing, Framing, InputSpec, Problem};
use crate::simd::MAX_VALUE;
use crate::text::FaultKind;

/// The most values that the format is judged by.
pub(super) const SAMPLE_VALUES: usize = 2048;

#[derive(Default)]
pub(super) struct Sample {
    /// Up to the first word that is not a value.
    pub(super) values: Vec<i64>,
    /// How many values each line has. A line that the sample cuts short is left out.
    pub(super) lines: Vec<usize>,
    /// How many words were read, and how much text they lie in.
    pub(super) words: usize,
    pub(super) bytes: usize,
    pub(super) first: Option<Token>,
    /// The first word that cannot be read.
    pub(super) bad_token: Option<Token>,
    /// Whether either of the first two values is the name of a square.
    pub(super) has_names: bool,
    pub(super) has_end_word: bool,
    /// Whether the values end at a word that cannot be read.
    pub(super) is_broken: bool,
    pub(super) is_whole: bool,
}

impl Sample {
    /// `is_all` says that the file has no more than this text.
    pub(super) fn new(text: &[u8], is_all: bool) -> Self {
        let mut sample = Self { is_whole: is_all, ..Self::default() };
        let mut last_line = None;
        for token in Lexer::new(text).filter(|token| !token.is_control_z()) {
            let starts_line = last_line.replace(token.line) != Some(token.line);
            // The line of a bad token is read to its end, because its length helps to tell the format.
            if sample.words == SAMPLE_VALUES || sample.bad_token.is_some() && starts_line {
                sample.is_whole = false;
                break;
            }
            sample.add(token, starts_line);
        }
        if !sample.is_whole && sample.words == sample.values.len() {
            sample.lines.pop();
        }
        sample.is_whole &= sample.bad_token.is_none();
        sample
    }

    #[inline]
    fn add(&mut self, token: Token, starts_line: bool) {
        if self.words == self.values.len() {
            self.values.extend(token.value());
            (self.has_end_word, self.is_broken) =
                (matches!(token.item, Ok(Item::End)), token.item.is_err());
        }
        match self.lines.last_mut() {
            _ if self.has_end_word => {}
            Some(values) if !starts_line => *values += 1,
            _ => self.lines.push(1),
        }
        self.has_names |= self.words < 2 && matches!(token.item, Ok(Item::Name(_)));
        (self.words, self.bytes) = (self.words + 1, token.span.end);
        self.first.get_or_insert_with(|| token.clone());
        if token.item.is_err() {
            self.bad_token.get_or_insert(token);
        }
    }

    pub(super) fn is_one_column(&self) -> bool {
        self.lines.len() > 1 && self.lines.iter().all(|&line| line == 1)
    }

    /// Whether the file keeps to the lines of a problem that has a list or a grid.
    pub(super) fn has_lines_of(&self, input: &InputSpec) -> bool {
        let mut usual = input.lines();
        usual.push(2);
        let is_counted = input.framing == Framing::Count;
        let lines = self.lines.get(usize::from(is_counted)..).unwrap_or_default();
        let fitting = lines.iter().filter(|line| usual.contains(line)).count();
        let has_count_line = !is_counted || self.lines.first() == Some(&1);
        input.legend.is_some() || has_count_line && is_regular(fitting, lines.len(), usual.len())
    }

    /// Refuses lines that all hold the same number of values, if that is neither a whole part of a
    /// case nor whole cases. That is a table with a column too many or too few.
    pub(super) fn check_columns(&self, input: &InputSpec) -> Result<(), FaultKind> {
        let Some(case_values) = input.uncounted_arity() else { return Ok(()) };
        let mut lines = &self.lines[..];
        if let Some(Closing::Numbers(numbers)) = &input.closing
            && self.values.ends_with(numbers)
        {
            lines = lines.strip_suffix(&[numbers.len()]).unwrap_or(lines);
        }
        let &[line_values, _, ..] = lines else { return Ok(()) };
        let is_even =
            case_values.is_multiple_of(line_values) || line_values.is_multiple_of(case_values);
        if is_even || self.is_broken || lines.iter().any(|&line| line != line_values) {
            return Ok(());
        }
        Err(FaultKind::UnevenColumns { line_values, case_values })
    }
}

/// How many of a file's lines are laid out as a format usually is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LineFit {
    Few,
    Most,
    All,
}

/// A sample, read as one problem whose words are all numbers.
pub(super) struct FormatMatch<'a> {
    pub(super) problem: Rc<Problem>,
    /// In place of the problem's own.
    pub(super) framing: Framing,
    /// Those of the cases, decoded only when asked for, as the lines rule most formats out.
    values: &'a [i64],
    pub(super) case_count: usize,
    cases: OnceCell<Vec<Option<Case>>>,
    /// Whether the values make whole cases, as many as the count or the closing word says, as far
    /// as the sample can tell.
    pub(super) adds_up: bool,
    /// The format's own lines or a case a line, whichever fits better.
    pub(super) shape: Vec<usize>,
    pub(super) line_fit: LineFit,
    /// Whether the first line, and the count before it, fit.
    pub(super) opens_right: bool,
    /// Whether three lines in four fit, and any count has a line of its own.
    pub(super) is_nearly_regular: bool,
    /// Whether a line that does not fit is a mistake, and not the way the file is laid out.
    pub(super) is_regular: bool,
}

impl<'a> FormatMatch<'a> {
    pub(super) fn new(sample: &'a Sample, problem: Problem) -> Self {
        Self::framed(sample, problem.input.framing, problem.into())
    }

    pub(super) fn framed(sample: &'a Sample, framing: Framing, problem: Rc<Problem>) -> Self {
        let input = &problem.input;
        let arity = input.words.len();
        let is_counted = framing == Framing::Count;
        let values = sample.values.get(usize::from(is_counted)..).unwrap_or_default();
        let case_count = values.len() / arity;

        let count = sample.values.first().filter(|_| is_counted);
        let is_closed_rightly = match framing {
            Framing::Until => sample.has_end_word || !sample.is_whole,
            _ => !sample.has_end_word || input.closing.is_some(),
        };
        let is_counted_rightly = if sample.is_whole {
            values.len().is_multiple_of(arity)
                && count.is_none_or(|&count| count == case_count as i64)
        } else {
            count.is_none_or(|count| (case_count as i64..=MAX_VALUE).contains(count))
        };

        let has_count_line = !is_counted || sample.lines.first() == Some(&1);
        let lines = sample.lines.get(usize::from(is_counted)..).unwrap_or_default();
        let [own, flat] =
            [input.lines(), vec![arity]].map(|shape| (fitting_lines(lines, &shape), shape));
        let (fitting, shape) = if flat.0 > own.0 { flat } else { own };
        let line_fit = if has_count_line && fitting == lines.len() && fitting >= shape.len() {
            LineFit::All
        } else if fitting > 0 && 2 * fitting >= lines.len() + usize::from(shape.len() > 1) {
            LineFit::Most
        } else {
            LineFit::Few
        };
        Self {
            values,
            case_count,
            cases: OnceCell::new(),
            framing,
            adds_up: is_closed_rightly && is_counted_rightly,
            opens_right: has_count_line && lines.first() == shape.first(),
            is_nearly_regular: has_count_line && fitting > 0 && 4 * fitting >= 3 * lines.len(),
            is_regular: has_count_line && is_regular(fitting, lines.len(), shape.len()),
            shape,
            line_fit,
            problem,
        }
    }

    /// The board and the ends of each case. `None` for an illegal one.
    pub(super) fn cases(&self) -> &[Option<Case>] {
        self.cases.get_or_init(|| {
            let cases = self.values.chunks_exact(self.problem.input.words.len());
            let Some(layout) = self.problem.pair_layout() else {
                let mut decoder = Decoder::new(&self.problem);
                return cases
                    .map(|values| decoder.decode(values).map(Instance::leading_case))
                    .collect();
            };
            let padded = |values: &[i64]| {
                std::array::from_fn(|index| values.get(index).copied().unwrap_or(0))
            };
            cases.map(|values| layout.decode(&padded(values))).collect()
        })
    }

    pub(super) fn is_legal(&self) -> bool {
        self.cases().iter().all(Option::is_some)
    }

    pub(super) fn is_clean(&self) -> bool {
        self.adds_up && self.is_legal()
    }
}

/// How many lines follow the shape. After one that does not, it is taken up again at its first line.
fn fitting_lines(lines: &[usize], shape: &[usize]) -> usize {
    let mut fitting = 0;
    let mut next = 0;
    for &line in lines {
        if line == shape[next] {
            fitting += 1;
            next += 1;
        } else {
            next = usize::from(line == shape[0]);
        }
        if next == shape.len() {
            next = 0;
        }
    }
    fitting
}

/// Whether the lines that do not fit are few: a quarter of them, or those of two cases.
fn is_regular(fitting: usize, lines: usize, lines_per_case: usize) -> bool {
    fitting > 0 && lines - fitting <= (lines / 4).max(2 * lines_per_case)
}
