//! The one writer of case files.

use super::OutputBuffer;
use crate::board::{Case, FullCase};
use crate::problem::{Framing, Problem};

/// Writes a file of a known number of cases, whole or in pieces that are joined afterwards.
#[derive(Clone, Copy)]
pub(crate) struct CaseFileWriter<'a> {
    problem: &'a Problem,
    count: u64,
}

impl<'a> CaseFileWriter<'a> {
    pub(crate) fn new(problem: &'a Problem, count: u64) -> Self {
        Self { problem, count }
    }

    pub(crate) fn whole(problem: &Problem, cases: &[FullCase]) -> OutputBuffer {
        let writer = CaseFileWriter::new(problem, cases.len() as u64);
        let mut text = OutputBuffer::default();
        writer.begin(&mut text);
        for case in cases {
            writer.full_case(case, &mut text);
        }
        writer.end(&mut text);
        text
    }

    pub(crate) fn begin(self, text: &mut OutputBuffer) {
        if self.problem.input.framing == Framing::Count {
            text.push_number(self.count, b'\n');
        }
    }

    pub(crate) fn full_case(self, full: &FullCase, text: &mut OutputBuffer) {
        self.problem.write_full_case(full, text);
    }

    /// [`Self::full_case`] for a plain problem, only faster.
    #[inline]
    pub(crate) fn case(self, case: &Case, text: &mut OutputBuffer) {
        self.problem.write_case(case, text);
    }

    pub(crate) fn end(self, text: &mut OutputBuffer) {
        let input = &self.problem.input;
        if let (Framing::Until, Some(closing)) = (input.framing, &input.closing) {
            text.push(format!("{closing}\n").as_bytes());
        }
    }
}
