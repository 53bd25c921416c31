//! How one output differs from the right answers.

use std::{fmt, io};

use super::{Matching, OutputReader, answer::compare};
use crate::board::{Answer, Instance, Square};
use crate::os::escape;
use crate::problem::Problem;

/// How many mistakes are kept in full.
pub(super) const SHOWN_MISTAKES: usize = 5;

/// A wrong answer, with its case.
#[derive(Clone, Debug)]
pub(crate) struct Mistake {
    /// The number of the case, and the line of the input on which the case begins. Both count from
    /// 1.
    pub(crate) number: u64,
    pub(crate) line: u64,
    pub(crate) instance: Instance,
    pub(crate) difference: Difference,
}

/// Everything that is wrong with one output.
#[derive(Clone, Debug, Default)]
pub(crate) struct Findings {
    /// The number of cases with a wrong or missing answer.
    pub(crate) wrong: u64,
    /// The first few of those cases.
    pub(crate) mistakes: Vec<Mistake>,
    /// The first word after the last answer.
    pub(crate) surplus: Option<String>,
    /// One missing or extra answer, if that explains all the mistakes.
    pub(crate) slip: Option<Slip>,
    /// True if the cases after the first mistake were not compared.
    pub(crate) is_cut_short: bool,
}

impl Findings {
    pub(crate) fn is_right(&self) -> bool {
        self.wrong == 0 && self.surplus.is_none()
    }

    /// The number of the first case with no answer, if the output is right up to there.
    pub(crate) fn end(&self) -> Option<u64> {
        let Mistake { number, difference, .. } = self.mistakes.first()?;
        (difference.got.is_none() && difference.place.is_none()).then_some(*number)
    }

    /// A short description of the first error.
    pub(crate) fn first_fault(&self) -> Option<String> {
        if let Some(slip) = self.slip {
            return Some(slip.to_string());
        }
        let mistake = self
            .mistakes
            .first()
            .map(|mistake| format!("case {}: {}", mistake.number, mistake.difference));
        mistake.or_else(|| {
            Some(format!("extra output after the last answer: {}", self.surplus.as_ref()?))
        })
    }

    /// Reads the answer to one more case from the output. Returns true if it is right.
    pub(crate) fn add(
        &mut self,
        output: &mut OutputReader<'_>,
        problem: &Problem,
        (number, instance, answer): (u64, &Instance, &Answer),
        line: impl FnOnce() -> u64,
    ) -> io::Result<bool> {
        let Some(difference) = compare(output, problem, number, instance, answer)? else {
            return Ok(true);
        };
        self.wrong += 1;
        if self.mistakes.len() < SHOWN_MISTAKES {
            self.mistakes.push(Mistake {
                number,
                line: line(),
                instance: instance.clone(),
                difference,
            });
        }
        Ok(false)
    }
}

/// The first thing that is wrong with one answer.
#[derive(Clone, Debug)]
pub(crate) struct Difference {
    /// The position in the answer, such as `square 2 3`, if the answer has many parts.
    pub(crate) place: Option<String>,
    pub(crate) expected: String,
    /// `None` if the output had ended.
    pub(crate) got: Option<String>,
    /// The squares of a small table that are wrong.
    pub(crate) wrong_squares: Vec<Square>,
}

impl Difference {
    pub(super) fn new(
        place: Option<String>,
        expected: impl Into<String>,
        got: Option<String>,
    ) -> Self {
        Self { place, expected: expected.into(), got, wrong_squares: Vec::new() }
    }

    /// The difference between `line` and what was just read from the output.
    pub(super) fn in_line(line: &[u8], output: &OutputReader<'_>) -> Self {
        Self::new(None, escape(line.trim_ascii()), output.last_read())
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        write!(f, "expected {}, got {}", self.expected, self.got.as_deref().unwrap_or("nothing"))
    }
}

/// One missing or extra answer in an output that is otherwise right. It shifts all later answers by
/// one place. The number is the first case whose answer is out of place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case", tag = "kind", content = "case")]
pub(crate) enum Slip {
    Missing(u64),
    Extra(u64),
}

impl std::fmt::Display for Slip {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Missing(case) => write!(f, "one answer is missing, at case {case}"),
            Self::Extra(case) => write!(f, "there is one answer too many, at case {case}"),
        }
    }
}

/// Looks for a [`Slip`] in an output with one line for each case. It follows the output from its
/// first mistake, for as long as a slip can explain it.
pub(super) struct SlipFinder {
    matching: Matching,
    first_case: u64,
    may_be_missing: bool,
    may_be_extra: bool,
    /// The right answer and the output's answer for the previous case.
    expected: Vec<u8>,
    got: Vec<u8>,
}

impl SlipFinder {
    /// Starts at the first mistake. Returns `None` if the output has ended there.
    pub(super) fn new(matching: Matching, case: u64, expected: &[u8], got: &[u8]) -> Option<Self> {
        let (expected, got) = (expected.to_vec(), got.to_vec());
        let finder = Self {
            matching,
            first_case: case,
            may_be_missing: true,
            may_be_extra: true,
            expected,
            got,
        };
        (!finder.has_ended()).then_some(finder)
    }

    /// Adds the next case. Returns true if a slip is still possible.
    pub(super) fn follow(&mut self, expected: &[u8], got: &[u8]) -> bool {
        self.may_be_missing &= self.matching.is_same_answer(expected, &self.got);
        self.may_be_extra &= self.matching.is_same_answer(&self.expected, got);
        expected.clone_into(&mut self.expected);
        got.clone_into(&mut self.got);
        self.may_be_missing || self.may_be_extra
    }

    /// `last` is the rest of the output after the answer to the last case.
    pub(super) fn finish(self, last: &[u8]) -> Option<Slip> {
        if self.may_be_extra && self.matching.is_same_answer(&self.expected, last) {
            return Some(Slip::Extra(self.first_case));
        }
        let is_one_short = self.has_ended() && last.trim_ascii().is_empty();
        (self.may_be_missing && is_one_short).then_some(Slip::Missing(self.first_case))
    }

    fn has_ended(&self) -> bool {
        self.got.trim_ascii().is_empty()
    }
}
