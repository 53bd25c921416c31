//! A chunk's cases to the text of their answers.

use super::{CaseChunk, Error, ReadOptions, crew::Crew};
use crate::engine::{Engine, Solver, formula};
use crate::simd::Backend;
use crate::text::{Fault, read::Cases, write::OutputBuffer};

pub(crate) struct Answerer<'a> {
    method: Method<'a>,
    /// Under `--verify`, the method that has to agree.
    checker: Option<Method<'a>>,
    jobs: usize,
}

enum Method<'a> {
    Formula(Backend),
    Search(Box<Crew<'a>>),
}

impl<'a> Answerer<'a> {
    pub(crate) fn new(reader: &'a ReadOptions, solver: &Solver) -> Self {
        Self {
            method: Method::new(reader, solver.clone()),
            checker: None,
            jobs: reader.pool.jobs(),
        }
    }

    /// Answers every case with both solvers, which share the first one's memory limit.
    pub(super) fn verified(reader: &'a ReadOptions, solver: &Solver, checker: Solver) -> Self {
        let bytes = solver.max_memory() / if solver.has_formula() { 1 } else { 2 };
        let [method, checker] = [solver.clone(), checker]
            .map(|solver| Method::new(reader, solver.with_max_memory(bytes)));
        Self { method, checker: Some(checker), jobs: reader.pool.jobs() }
    }

    /// How many chunks to answer at once. A crew puts the whole pool to work on one.
    pub(crate) fn workers(&self) -> usize {
        if matches!((&self.method, &self.checker), (Method::Formula(_), None)) {
            self.jobs
        } else {
            1
        }
    }

    /// Replaces `text` by the answers, a line each. On an error it holds those before the bad case.
    pub(crate) fn answer(
        &self,
        step: &CaseChunk<'_>,
        text: &mut OutputBuffer,
    ) -> Result<(), Error> {
        let answered = self.method.answer(step, text);
        let Some(checker) = &self.checker else { return answered };

        let mut other = OutputBuffer::default();
        let checked = checker.answer(step, &mut other);
        let pairs = || text.lines().zip(other.lines());
        let (agreed, bytes) = pairs()
            .take_while(|(a, b)| a == b)
            .fold((0, 0), |(lines, bytes), (line, _)| (lines + 1, bytes + line.len()));
        let result = match pairs().nth(agreed) {
            Some((ours, theirs)) => {
                let cases = &step.cases;
                let said = |method: &Method<'_>, line: &[u8]| {
                    format!("{} says {}", method.engine(), line.trim_ascii().escape_ascii())
                };
                let case = cases.problem().case_in_brief(&cases.get(agreed)?);
                let details =
                    format!("`{case}`: {}, {}", said(&self.method, ours), said(checker, theirs));
                Err(Error::Disagreement {
                    line: cases.line(agreed),
                    case: cases.number(agreed),
                    details,
                })
            }
            None if bytes < text.as_bytes().len() => checked,
            None => answered,
        };
        text.truncate(bytes);
        result
    }
}

impl<'a> Method<'a> {
    fn new(reader: &'a ReadOptions, solver: Solver) -> Self {
        match solver.engine() {
            Engine::Formula => Self::Formula(reader.backend),
            _ => Self::Search(Box::new(Crew::new(&reader.pool, solver))),
        }
    }

    fn engine(&self) -> Engine {
        match self {
            Self::Formula(_) => Engine::Formula,
            Self::Search(crew) => crew.solver().engine(),
        }
    }

    fn answer(&self, step: &CaseChunk<'_>, text: &mut OutputBuffer) -> Result<(), Error> {
        text.clear();
        match self {
            Self::Formula(backend) => {
                let done = by_lanes(*backend, &step.cases, text);
                Ok(by_formula(&step.cases, done, text)?)
            }
            Self::Search(crew) => by_search(crew, step, text),
        }
    }
}

fn by_formula(cases: &Cases<'_>, first: usize, text: &mut OutputBuffer) -> Result<(), Fault> {
    for index in first..cases.len() {
        let case = cases.get(index)?;
        cases.problem().write_answer(&case, formula::distance(&case), text);
    }
    Ok(())
}

/// Answers as many cases as the vector code can take, and returns their number.
#[cfg(target_arch = "x86_64")]
fn by_lanes(backend: Backend, cases: &Cases<'_>, text: &mut OutputBuffer) -> usize {
    use crate::engine::lanes;
    const BLOCK_CASES: usize = 64;

    let (mut done, mut distances) = (0, [[0; 8]; BLOCK_CASES / 8]);
    while backend.has_avx2()
        && done + BLOCK_CASES <= cases.len()
        && let Some(packed) = cases.packed(done..done + BLOCK_CASES)
        // SAFETY: the backend says that the processor has AVX2.
        && unsafe { lanes::solve(packed, &mut distances) }
    {
        cases.problem().write_numbers(distances.as_flattened(), lanes::NO_PATH, text);
        done += BLOCK_CASES;
    }
    done
}

#[cfg(not(target_arch = "x86_64"))]
fn by_lanes(_: Backend, _: &Cases<'_>, _: &mut OutputBuffer) -> usize {
    0
}

fn by_search(crew: &Crew<'_>, step: &CaseChunk<'_>, text: &mut OutputBuffer) -> Result<(), Error> {
    let (cases, mut fault) = (&step.cases, None);
    let legal: Vec<_> = (0..cases.len())
        .map_while(|index| cases.get(index).map_err(|found| fault = Some(found)).ok())
        .collect();
    let (distances, refusal) = crew.search(&legal, |count| step.advance(count))?;
    for (case, &distance) in legal.iter().zip(&distances) {
        cases.problem().write_answer(case, distance, text);
    }
    let next = distances.len();
    let refused = refusal.map(|reason| Error::Refused {
        line: cases.line(next),
        case: cases.number(next),
        reason,
    });
    refused.or(fault.map(Error::Input)).map_or(Ok(()), Err)
}
