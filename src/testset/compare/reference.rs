//! Comparing an output with what the setter's reference printed.
//!
//! We do not know the form of a reference's answers, so we compare lines. If an answer may take
//! several lines, the reference is run again on parts of the input to find which case a line is for.

use std::{io, sync::Arc};

use super::{
    Findings, Matching, Mistake, OutputReader,
    comparison::{OutputComparison, RightAnswers},
};
use crate::board::Instance;

/// Takes ascending case numbers, and returns the input line and the instance of each.
pub(crate) type CasesAt<'a> = &'a dyn Fn(&[u64]) -> Vec<(u64, Instance)>;
/// Returns what the reference prints for a file of these cases, or `None` if it fails.
type Rerun<'a> = &'a dyn Fn(&[Instance]) -> Option<Arc<[u8]>>;

/// What the reference printed for one input.
pub(crate) struct ReferenceOutput<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) cases: u64,
    /// True if the answer to a case may have no lines.
    pub(crate) may_be_empty: bool,
    pub(crate) cases_at: CasesAt<'a>,
    pub(crate) rerun: Rerun<'a>,
}

/// The number of a case, the index of a line in its answer, and how many lines that answer has.
struct LineOfCase {
    number: u64,
    index: u64,
    lines: u64,
}

impl ReferenceOutput<'_> {
    /// Returns what is wrong with `output`, and the numbers of the wrong cases.
    pub(crate) fn compare(&self, output: OutputReader<'_>) -> io::Result<(Findings, Vec<u64>)> {
        let matching = output.matching;
        let lines = lines_of(self.text, matching);
        let is_line_per_case = lines.len() as u64 == self.cases && !self.may_be_empty;
        let mut comparison = OutputComparison::new(output);
        let answers =
            RightAnswers::Reference { lines: &lines, stops_at_mistake: !is_line_per_case };
        let mut wrong = comparison.read(answers, 1)?;
        let (mut findings, numbers) = match wrong.indices[..] {
            [index] if !is_line_per_case => {
                let LineOfCase { number, index, lines } =
                    self.locate(index as u64, lines.len() as u64, matching);
                let difference = &mut wrong.differences[0];
                // With no place, the report says that the output ends before this case.
                if lines > 1 && (index > 0 || difference.got.is_some()) {
                    difference.place = Some(format!("line {} of the answer", index + 1));
                }
                (
                    Findings { is_cut_short: number < self.cases, ..comparison.findings },
                    vec![number],
                )
            }
            _ => (
                comparison.finish()?,
                wrong.indices.iter().map(|&index| index as u64 + 1).collect(),
            ),
        };
        let shown = &numbers[..wrong.differences.len()];
        if !shown.is_empty() {
            let cases = shown.iter().zip((self.cases_at)(shown));
            for ((&number, (line, instance)), difference) in cases.zip(wrong.differences) {
                findings.mistakes.push(Mistake { number, line, instance, difference });
            }
        }
        Ok((findings, numbers))
    }

    /// Finds the case that has the line with this index, among so many `lines`. It is a binary
    /// search, so the reference reads each case about once.
    fn locate(&self, mut index: u64, mut lines: u64, matching: Matching) -> LineOfCase {
        let (mut first, mut count) = (1, self.cases);
        while count > 1 {
            let half = count / 2;
            let cases = (self.cases_at)(&Vec::from_iter(first..first + half));
            let text = (self.rerun)(&Vec::from_iter(cases.into_iter().map(|(_, case)| case)));
            // A reference may rely on the least number of cases that the limits allow. We can then
            // only assume that its answers are equally long.
            let lines_of_half = match text {
                Some(text) => lines.min(lines_of(&text, matching).len() as u64),
                None => lines * half / count,
            };
            if index < lines_of_half {
                (count, lines) = (half, lines_of_half);
            } else {
                (first, count) = (first + half, count - half);
                (index, lines) = (index - lines_of_half, lines - lines_of_half);
            }
        }
        LineOfCase { number: first, index, lines }
    }
}

/// Splits a text into the lines that are compared. Blank lines count only in an exact comparison.
fn lines_of(text: &[u8], matching: Matching) -> Vec<&[u8]> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    if matching.is_exact {
        return lines.collect();
    }
    lines.map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()).collect()
}
