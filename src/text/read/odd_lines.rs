//! Finding the line that has a value too few or too many.
//!
//! Any layout of white space is legal, so an odd line proves nothing by itself. It is remembered
//! for as long as the cases after it are out of step with the lines, and blamed only if a real
//! fault comes in that time.

use std::ops::Range;

use super::{Head, cases::Origins};
use crate::simd::Values;
use crate::text::OddLine;

/// A multiple of every arity that leaves a bit of a word spare.
const STRIDE_VALUES: usize = 60;

/// An odd line.
#[derive(Clone, Debug)]
pub(super) struct Suspect {
    pub(super) odd: OddLine,
    /// The number of values before it in the file, and the text that it is in.
    pub(super) value: u64,
    pub(super) origins: Origins,
}

/// A way to lay a case out on lines.
#[derive(Debug)]
pub(super) struct Shape {
    lines: Vec<usize>,
    /// Which values begin a line, over case after case.
    line_starts: u64,
}

impl Shape {
    pub(super) fn new(lines: Vec<usize>) -> Self {
        let mut line_starts = 0;
        let mut value = 0;
        // A case that is only a grid has no values.
        for length in lines.iter().filter(|&&length| length > 0).cycle() {
            if value >= u64::BITS as usize {
                break;
            }
            line_starts |= 1 << value;
            value += length;
        }
        Self { lines, line_starts }
    }

    pub(super) fn fits_all(&self, values: &Values, range: Range<usize>) -> bool {
        let fits_from = |first| self.fits(values, first, STRIDE_VALUES.min(range.end - first));
        range.clone().step_by(STRIDE_VALUES).all(fits_from)
    }

    /// Whether `count` values from `first` fit, and the value after them begins a line.
    #[inline]
    fn fits(&self, values: &Values, first: usize, count: usize) -> bool {
        (values.line_starts.word(first) ^ self.line_starts) << (63 - count) == 0
    }
}

#[derive(Debug)]
pub(super) struct OddLines {
    arity: usize,
    /// The file's usual layout, if it has one; and both that the format allows.
    shape: Option<Shape>,
    allowed: [Shape; 2],
    /// The line after which no case has been in step.
    pub(super) open: Option<Suspect>,
    pub(super) first: Option<Suspect>,
}

impl OddLines {
    pub(super) fn new(head: &Head) -> Self {
        let input = &head.problem.input;
        Self {
            arity: input.arity(),
            shape: head.shape.clone().map(Shape::new),
            allowed: [Shape::new(input.lines.clone()), Shape::new(vec![input.arity()])],
            open: None,
            first: None,
        }
    }

    /// Looks at the first `cases` of these values, of which the last may be unfinished. They come
    /// after `first_value` others. Returns each run of cases that an odd line put out of step.
    pub(super) fn review(
        &mut self,
        values: &Values,
        cases: usize,
        first_value: u64,
        origins: &Origins,
    ) -> Vec<(Range<usize>, Suspect)> {
        let Some(shape) = &self.shape else { return Vec::new() };
        let stride = STRIDE_VALUES / self.arity;
        let mut runs = Vec::new();
        let mut run_start = 0;
        let mut case = 0;
        while case < cases {
            let at = values.start + case * self.arity;
            let is_whole = at + self.arity <= values.end;
            if self.open.is_none() && case + stride < cases && shape.fits(values, at, STRIDE_VALUES)
            {
                case += stride;
                continue;
            }
            if is_whole && self.allowed.iter().any(|shape| shape.fits(values, at, self.arity)) {
                runs.extend(self.open.take().map(|suspect| (run_start..case, suspect)));
            } else if self.open.is_none()
                && let Some((index, odd)) = odd_line(values, at, shape, self.arity)
            {
                let value = first_value + (index - values.start) as u64;
                let suspect = Suspect { odd, value, origins: origins.clone() };
                self.first.get_or_insert_with(|| suspect.clone());
                self.open = Some(suspect);
                run_start = case;
            }
            case += 1;
        }
        runs.extend(self.open.clone().map(|suspect| (run_start..cases, suspect)));
        runs
    }
}

/// The first line of the case at `at` that has the wrong length, with the index of its first value.
fn odd_line(
    values: &Values,
    mut at: usize,
    shape: &Shape,
    arity: usize,
) -> Option<(usize, OddLine)> {
    for &expected in &shape.lines {
        if at == values.end || !values.line_starts.get(at) {
            return None;
        }
        let end = (at + 1..values.end).find(|&next| values.line_starts.get(next));
        let found = end.unwrap_or(values.end) - at;
        if found != expected {
            // Whole cases on one line shift nothing, and a short last line is a file cut off.
            let is_harmless = found.is_multiple_of(arity) || end.is_none() && found < expected;
            return (!is_harmless).then_some((at, OddLine { found, expected }));
        }
        at += found;
    }
    None
}
