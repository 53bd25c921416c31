//! One job's cases to the text of their answers.

use std::{convert::Infallible, ops::Range, sync::atomic::Ordering::Relaxed};

use super::{CaseChunk, Contents, Error, Job, Worker, solve_blocks, solvers::Solvers};
use crate::board::{Answer, FullCase};
use crate::engine::{Engine, formula};
use crate::simd::{DigitRoom, Held};
use crate::text::{
    read::{Cases, Records},
    write::{ChessboardAnswers, OutputBuffer},
};

/// Replaces `text` by the answers. On an error it holds those before the bad case.
pub(crate) fn answer(
    worker: Worker<'_>,
    job: &Job<CaseChunk<'_>>,
    text: &mut OutputBuffer,
) -> Result<(), Error> {
    let cases = match &job.chunk.contents {
        Contents::Plain(cases) => cases,
        Contents::Full(records) => {
            text.clear();
            return answer_each(worker, records, job.cases.clone(), |index, full, answer| {
                records.problem().write_full_answer(records.number(index), full, &answer, text);
            });
        }
    };
    let pipeline = worker.pipeline;
    let answered = answer_by(&pipeline.solvers, worker, job, cases, text);
    let Some(checkers) = &pipeline.checkers else { return answered };

    let mut checker_text = OutputBuffer::default();
    let checked = answer_by(checkers, worker, job, cases, &mut checker_text);
    let mut agreed_bytes = 0;
    let mut disagreement = None;
    for (index, (ours, theirs)) in job.cases.clone().zip(text.lines().zip(checker_text.lines())) {
        if ours != theirs {
            let claims = [claim(&pipeline.solvers, ours), claim(checkers, theirs)];
            disagreement = Some(disagree(cases, index, claims));
            break;
        }
        agreed_bytes += ours.len();
    }
    let has_checker_stopped_first = agreed_bytes < text.len();
    text.truncate(agreed_bytes);
    match disagreement {
        Some(error) => Err(error),
        None if has_checker_stopped_first => checked,
        None => answered,
    }
}

/// Calls `take` with the index of each of these cases, the case and its answer.
pub(crate) fn answer_each(
    worker: Worker<'_>,
    records: &Records<'_>,
    range: Range<usize>,
    mut take: impl FnMut(usize, &FullCase, Answer),
) -> Result<(), Error> {
    let problem = records.problem();
    let outlines = || range.clone().map(|index| records.outline(index));
    let pipeline = worker.pipeline;
    let mut loan = pipeline.solvers.borrow_for(worker.index, outlines(), problem.question);
    let mut checker = pipeline
        .checkers
        .as_ref()
        .map(|checkers| checkers.borrow_for(worker.index, outlines(), problem.question));
    let mut spare_grid = None;
    for index in range.clone() {
        let full = records.get(index, spare_grid)?;
        let (line, case) = (records.line(index), records.number(index));
        let refused = |reason| Error::Refused { line, case, reason };
        let answer = loan.solver().answer(&full, problem.question).map_err(refused)?;
        if let Some(checker) = &mut checker
            && checker.solver().answer(&full, problem.question).map_err(refused)? != answer
        {
            return Err(Error::Disagreement {
                line,
                case,
                details: format!("`{}`", problem.case_in_brief(&full)),
            });
        }
        take(index, &full, answer);
        spare_grid = full.grid;
    }
    Ok(())
}

fn claim(solvers: &Solvers, line: &[u8]) -> String {
    format!("{} says {}", solvers.model().engine(), line.trim_ascii().escape_ascii())
}

fn disagree(cases: &Cases<'_>, index: usize, [ours, theirs]: [String; 2]) -> Error {
    match cases.get(index) {
        Ok(case) => Error::Disagreement {
            line: cases.line(index),
            case: cases.number(index),
            details: format!("`{}`: {ours}, {theirs}", cases.problem().case_in_brief(&case.into())),
        },
        Err(fault) => fault.into(),
    }
}

fn answer_by(
    solvers: &Solvers,
    worker: Worker<'_>,
    job: &Job<CaseChunk<'_>>,
    cases: &Cases<'_>,
    text: &mut OutputBuffer,
) -> Result<(), Error> {
    text.clear();
    if solvers.model().engine() != Engine::Formula {
        return by_search(solvers, worker, cases, job.cases.clone(), text);
    }
    let vector_cases = match cases.values.held() {
        Held::Names => by_chessboard(job, cases, text),
        Held::Narrow | Held::Wide => by_vector_formula(job, cases, text),
    };
    worker.pipeline.vector_cases.fetch_add(vector_cases as u64, Relaxed);
    for index in job.cases.start + vector_cases..job.cases.end {
        let case = cases.get(index)?;
        cases.problem().write_answer(cases.number(index), &case, formula::distance(&case), text);
    }
    Ok(())
}

/// Answers as many of the first cases as the vector code can take, and returns their number.
fn by_vector_formula(
    job: &Job<CaseChunk<'_>>,
    cases: &Cases<'_>,
    text: &mut OutputBuffer,
) -> usize {
    let problem = cases.problem();
    let mut room = [0; size_of::<DigitRoom>()];
    let Ok(count) = solve_blocks(job.chunk.backend, cases, job.cases.clone(), |first, block| {
        if problem.output.is_bare() {
            problem.write_block(job.chunk.backend, &block.distances, &mut room, text);
            return Ok::<_, Infallible>(());
        }
        for (index, &moves) in (first..).zip(&block.distances) {
            let distance = (moves != Answer::NO_PATH).then_some(moves.into());
            problem.write_worded_answer(
                cases.number(index),
                &cases.values_of(index),
                distance,
                text,
            );
        }
        Ok(())
    });
    count
}

/// The same for cases that are two names.
fn by_chessboard(job: &Job<CaseChunk<'_>>, cases: &Cases<'_>, text: &mut OutputBuffer) -> usize {
    let answers = job.chunk.chessboard;
    if answers.get().is_none() && job.cases.len() < ChessboardAnswers::MIN_CASES {
        return 0;
    }
    let answers =
        answers.get_or_init(|| ChessboardAnswers::new(cases.problem(), formula::distance));
    let names = &cases.values.as_narrow()[cases.value_range(job.cases.clone())];
    answers.as_ref().map_or(0, |answers| answers.write(names.as_chunks().0, text))
}

fn by_search(
    solvers: &Solvers,
    worker: Worker<'_>,
    cases: &Cases<'_>,
    range: Range<usize>,
    text: &mut OutputBuffer,
) -> Result<(), Error> {
    let mut legal = Vec::with_capacity(range.len());
    for index in range.clone() {
        let Some(case) = cases.legal(index) else { break };
        legal.push(case);
    }
    let distances = solvers.distances(worker.index, &legal);
    for (index, (case, &distance)) in range.clone().zip(legal.iter().zip(&distances.found)) {
        cases.problem().write_answer(cases.number(index), case, distance, text);
    }
    let next = range.start + distances.found.len();
    if let Some(reason) = distances.refusal {
        return Err(Error::Refused { line: cases.line(next), case: cases.number(next), reason });
    }
    if next < range.end {
        cases.get(next)?;
    }
    Ok(())
}
