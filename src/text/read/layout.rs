//! Finding the line that has a value too few or too many.
//!
//! Any layout of white space is legal, so an odd line proves nothing by itself. What gives a
//! mistake away is that the lines after it are regular again, while the cases no longer begin where
//! the lines do. Cases from an odd line on are held back until that is settled either way.

use std::ops::Range;

use crate::problem::{MAX_ARITY, Problem};
use crate::simd::Values;
use crate::text::fault_kind::OddLine;

/// How many cases may pass out of step with the lines before the matter is decided.
const WINDOW_CASES: usize = 24;
const _: () = assert!((WINDOW_CASES + 1) * MAX_ARITY <= Values::HEADROOM);
/// A multiple of every arity that leaves a bit of a word spare.
const STRIDE_VALUES: usize = 60;
/// After this many regular cases in a row, a free layout has ended.
const TRUSTED_STREAK: u64 = 16;

/// Whether more values can come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Future {
    More,
    EndOfFile,
    /// A word that cannot be read.
    BadToken,
}

/// An odd line, and the index of its first value.
#[derive(Clone, Debug)]
pub(super) struct Suspect {
    pub(super) odd: OddLine,
    pub(super) value: usize,
    /// The cases that it would have shifted.
    pub(super) cases: Range<usize>,
}

/// Indices count from the first value, and from the first case.
#[derive(Debug, Default)]
pub(super) struct Review {
    /// How many cases can be answered now.
    pub(super) cases: usize,
    /// The line that shifted the cases after those.
    pub(super) culprit: Option<Suspect>,
    /// Odd lines among them that a later line made up for.
    pub(super) doubts: Vec<Suspect>,
}

/// A way to lay a case out on lines.
#[derive(Debug)]
struct Shape {
    lines: Vec<usize>,
    /// Which values begin a line, over case after case.
    line_starts: u64,
}

impl Shape {
    fn new(lines: &[usize]) -> Self {
        let starts =
            lines.iter().cycle().scan(0, |at, length| Some(std::mem::replace(at, *at + length)));
        Self {
            lines: lines.to_vec(),
            line_starts: starts.take_while(|&at| at < 64).map(|at| 1 << at).sum(),
        }
    }

    /// Whether `count` values fit, and the value after them begins a line.
    #[inline]
    fn fits(&self, line_starts: u64, count: usize) -> bool {
        (line_starts ^ self.line_starts) << (63 - count) == 0
    }

    /// The first of these lines that does not fit: its index, and how many of the rest do.
    fn misfit(&self, lines: &[usize]) -> Option<(usize, usize)> {
        let expected = |from: usize| self.lines.iter().cycle().skip(from);
        let index = lines.iter().zip(expected(0)).position(|(a, b)| a != b)?;
        let rest = &lines[index + 1..];
        // A whole line may be missing or extra, so the rest may resume anywhere in a case.
        let resumptions = if rest.len() < 2 { 1 } else { self.lines.len() };
        let fitting =
            |skip| rest.iter().zip(expected(index + 1 + skip)).filter(|(a, b)| a == b).count();
        Some((index, (0..resumptions).map(fitting).max()?))
    }
}

#[derive(Debug)]
pub(super) struct Layout {
    arity: usize,
    /// The format's own shape, and a case a line.
    shapes: [Shape; 2],
    /// The shape of the last case, if it had one, and how many in a row have had.
    shape: Option<usize>,
    streak: u64,
    has_been_irregular: bool,
}

impl Layout {
    pub(super) fn new(problem: &Problem) -> Self {
        let shapes = [Shape::new(problem.format.lines), Shape::new(&[problem.arity])];
        Self { arity: problem.arity, shapes, shape: None, streak: 0, has_been_irregular: false }
    }

    /// Reviews values that begin with a case. Those it does not pass must be shown to it again.
    pub(super) fn review(&mut self, values: &Values, future: Future) -> Review {
        let arity = self.arity;
        // The shape of a case includes whether the next value begins a line.
        let whole = values.len().saturating_sub(usize::from(future == Future::More)) / arity;
        let total = if future == Future::More { whole } else { values.len().div_ceil(arity) };
        let line_starts = |case: usize| values.line_starts.word(values.start + case * arity);
        let (mut case, mut doubts, stride) = (0, Vec::new(), STRIDE_VALUES / arity);
        loop {
            if let Some(shape) = self.shape.map(|index| &self.shapes[index]) {
                let first = case;
                while case + stride <= whole && shape.fits(line_starts(case), STRIDE_VALUES) {
                    case += stride;
                }
                self.streak += (case - first) as u64;
            }
            if case >= total {
                return Review { cases: whole, culprit: None, doubts };
            }
            let shape_of = |case| {
                self.shapes
                    .iter()
                    .position(|shape| case < whole && shape.fits(line_starts(case), arity))
            };
            if let Some(shape) = shape_of(case) {
                (self.shape, self.streak, case) = (Some(shape), self.streak + 1, case + 1);
                continue;
            }
            if self.shape.is_some() || !self.has_been_irregular && line_starts(case) & 1 == 1 {
                let window = case..whole.min(case + WINDOW_CASES);
                let is_short = window.len() < WINDOW_CASES;
                let ends_in_step = is_short && future == Future::EndOfFile && total == whole;
                match window
                    .clone()
                    .find(|&later| shape_of(later).is_some())
                    .or(ends_in_step.then_some(whole))
                {
                    Some(back_in_step) => doubts.extend(self.doubt(values, case..back_in_step)),
                    None if is_short && future == Future::More => {
                        return Review { cases: case, culprit: None, doubts };
                    }
                    None => {
                        let end = if is_short { values.len() } else { window.end * arity };
                        if let Some(culprit) = self.culprit(values, case, end, is_short) {
                            return Review { cases: case, culprit: Some(culprit), doubts };
                        }
                    }
                }
            }
            (self.shape, self.streak, self.has_been_irregular, case) = (None, 0, true, case + 1);
        }
    }

    /// The odd line in cases that never came back in step, if regular lines follow it.
    fn culprit(&self, values: &Values, case: usize, end: usize, is_final: bool) -> Option<Suspect> {
        let (suspect, following, fitting) = self.suspect(values, case..case + 1, end)?;
        let OddLine { found, expected } = suspect.odd;
        let is_convincing = match following {
            // A short last line is a file cut off, which has its own message.
            0 => is_final && (expected + 1..expected + self.arity).contains(&found),
            _ => fitting * 4 >= following * 3 && (is_final || following >= WINDOW_CASES / 2),
        };
        is_convincing.then_some(suspect)
    }

    /// The odd line in cases that came back in step, if it looks like a mistake and not a layout.
    fn doubt(&self, values: &Values, cases: Range<usize>) -> Option<Suspect> {
        if self.has_been_irregular && self.streak < TRUSTED_STREAK {
            return None;
        }
        let straddles =
            cases.clone().any(|case| !values.line_starts.get(values.start + case * self.arity));
        let (suspect, following, fitting) =
            self.suspect(values, cases.clone(), cases.end * self.arity)?;
        // The last of the following lines is the one that makes up for it.
        let is_shifted = fitting >= 2 && fitting + 1 >= following || straddles && self.streak >= 2;
        (is_shifted && !suspect.odd.found.is_multiple_of(self.arity)).then_some(suspect)
    }

    /// The first odd line from `cases` up to the value `end`, how many lines follow it there, and
    /// how many of those are regular.
    fn suspect(
        &self,
        values: &Values,
        cases: Range<usize>,
        end: usize,
    ) -> Option<(Suspect, usize, usize)> {
        let first = cases.start * self.arity;
        let breaks = (first + 1..=end).filter(|&at| values.line_starts.get(values.start + at));
        let lines: Vec<usize> =
            breaks.scan(first, |last, at| Some(at - std::mem::replace(last, at))).collect();
        let shapes = self.shape.map_or(&self.shapes[..], |index| &self.shapes[index..=index]);
        let misfits = shapes.iter().filter_map(|shape| {
            let (index, fitting) = shape.misfit(&lines)?;
            Some((
                index,
                fitting,
                OddLine { found: lines[index], expected: shape.lines[index % shape.lines.len()] },
            ))
        });
        let (index, fitting, odd) = misfits.max_by_key(|&(index, fitting, odd)| {
            (index + fitting, std::cmp::Reverse(odd.found.abs_diff(odd.expected)))
        })?;
        let value = first + lines[..index].iter().sum::<usize>();
        Some((Suspect { odd, value, cases }, lines.len() - index - 1, fitting))
    }
}
