//! Which cases may be asked, and their answers.

use std::sync::Arc;

use super::{Error, Limits, Series};
use crate::board::{Answer, Case, FullCase};
use crate::pipeline::{Pipeline, Worker};
use crate::problem::Problem;
use crate::text::write::{CaseFileWriter, OutputBuffer};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Solved {
    pub(crate) case: Case,
    /// As [`Answer::longest`].
    pub(crate) distance: Option<u64>,
    /// `None` for a plain problem, where the two above say all.
    pub(crate) full: Option<Arc<(FullCase, Answer)>>,
}

impl Solved {
    #[inline]
    pub(super) fn plain(case: Case, distance: Option<u64>) -> Self {
        Self { case, distance, full: None }
    }

    pub(super) fn full(full: FullCase, answer: Answer) -> Self {
        Self { case: full.case, distance: answer.longest(), full: Some(Arc::new((full, answer))) }
    }

    pub(crate) fn full_case(&self) -> FullCase {
        self.full.as_ref().map_or(self.case.into(), |full| full.0.clone())
    }

    #[inline]
    pub(super) fn write_case(&self, file: CaseFileWriter<'_>, text: &mut OutputBuffer) {
        match self.full.as_deref() {
            None => file.case(&self.case, text),
            Some((full, _)) => file.full_case(full, text),
        }
    }

    #[inline]
    pub(super) fn write_answer(&self, problem: &Problem, number: u64, text: &mut OutputBuffer) {
        match self.full.as_deref() {
            None => problem.write_answer(number, &self.case, self.distance, text),
            Some((full, answer)) => problem.write_full_answer(number, full, answer, text),
        }
    }

    /// A whole input file, and its answers.
    pub(crate) fn texts(cases: &[Self], problem: &Problem) -> (OutputBuffer, OutputBuffer) {
        let file = CaseFileWriter::new(problem, cases.len() as u64);
        let mut input = OutputBuffer::default();
        let mut answers = OutputBuffer::default();
        file.begin(&mut input);
        for (number, solved) in (1..).zip(cases) {
            solved.write_case(file, &mut input);
            solved.write_answer(problem, number, &mut answers);
        }
        file.end(&mut input);
        (input, answers)
    }
}

#[derive(Clone)]
pub(crate) struct Oracle<'a> {
    pub(crate) limits: Limits,
    pub(crate) pipeline: &'a Pipeline,
}

impl Oracle<'_> {
    /// The same oracle, with no size above `max` unless all are.
    pub(crate) fn up_to(&self, max: i64) -> Self {
        Self { limits: self.limits.up_to(max), pipeline: self.pipeline }
    }

    /// Without an answer for no path, a case that has none would be unfair.
    pub(super) fn accepts(&self, distance: Option<u64>) -> bool {
        distance.is_some() || self.limits.problem.allows_no_path()
    }

    pub(super) fn answer(&self, worker: Worker<'_>, cases: &[Case]) -> Result<Vec<Solved>, Error> {
        let distances = worker.distances(cases);
        if let Some(reason) = distances.refusal {
            let case = self.limits.problem.case_in_brief(&cases[distances.found.len()].into());
            return Err(Error::Refused { case, reason });
        }
        Ok(cases
            .iter()
            .zip(distances.found)
            .map(|(&case, distance)| Solved::plain(case, distance))
            .collect())
    }

    /// The case with its answer, if it may be asked.
    pub(super) fn answer_if_fair(
        &self,
        worker: Worker<'_>,
        full: FullCase,
    ) -> Result<Option<Solved>, Error> {
        let problem = &self.limits.problem;
        if !self.limits.allows_full(&full) {
            return Ok(None);
        }
        let answer = worker.answer(&full, problem.question);
        let answer = answer
            .map_err(|reason| Error::Refused { case: problem.case_in_brief(&full), reason })?;
        let solved = if problem.is_plain() {
            Solved::plain(full.case, answer.longest())
        } else {
            Solved::full(full, answer)
        };
        Ok(Some(solved).filter(|solved| self.accepts(solved.distance)))
    }

    /// Those of the cases that may be asked, with their answers.
    pub(crate) fn solve(
        &self,
        cases: impl IntoIterator<Item = FullCase>,
    ) -> Result<Vec<Solved>, Error> {
        let cases = Vec::from_iter(cases);
        let count = cases.len() as u64;
        Series::given(self, cases).part(0..count)
    }
}
