//! Writing a series as a file, and its answers as another, on the ordered pool.

use std::{
    io::Write,
    ops::Range,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{Error, Series};
use crate::io::Compression;
use crate::pipeline::{Progress, Ticket, Turn};
use crate::text::write::OutputBuffer;

/// The cases in one job, and in one compressed piece.
const JOB_CASES: u64 = 8192;
/// The cases made at a time: few enough to stay in the first-level cache.
const STEP_CASES: u64 = 256;

pub(crate) struct Outlet<'a> {
    pub(crate) output: &'a mut (dyn Write + Send),
    pub(crate) compression: Compression,
}

/// Writes the cases numbered below `length` to the first outlet, and their answers to the second if
/// there is one. Returns how many there were.
pub(crate) fn generate(
    series: &Series<'_>,
    length: u64,
    outlets: Vec<Outlet<'_>>,
    progress: &dyn Progress,
) -> Result<u64, Error> {
    let count = if series.may_have_gaps() { count_cases(series, length)? } else { length };
    let problem = &series.oracle.limits.problem;
    let compressions: Vec<_> = outlets.iter().map(|outlet| outlet.compression).collect();
    let outlets = Turn::new(outlets);
    in_jobs(series, length, async |texts: &mut [OutputBuffer; 2], numbers, ticket| {
        let [input, answers] = texts;
        input.clear();
        answers.clear();
        if numbers.start == 0 {
            problem.write_header(count, input);
        }
        for step in split(numbers.clone(), STEP_CASES) {
            let cases = series.part(step.clone())?;
            cases.iter().for_each(|solved| problem.write_case(&solved.case, input));
            for solved in cases.iter().filter(|_| compressions.len() > 1) {
                problem.write_answer(&solved.case, solved.distance, answers);
            }
            if series.oracle.crew.needs_pool() {
                progress.advance(step.end - step.start);
            }
        }
        if numbers.end == length {
            problem.write_footer(input);
        }
        for (index, (compression, text)) in compressions.iter().zip(&mut *texts).enumerate() {
            compression.pack(text).map_err(|error| Error::Write(index, error))?;
        }
        if !series.oracle.crew.needs_pool() {
            progress.advance(numbers.end - numbers.start);
        }
        let write = |outlets: &mut Vec<Outlet<'_>>| {
            outlets.iter_mut().zip(&*texts).enumerate().try_for_each(|(index, (outlet, text))| {
                outlet.output.write_all(text.as_bytes()).map_err(|error| Error::Write(index, error))
            })
        };
        outlets.take(ticket, write).await.map(drop)
    })?;
    Ok(count)
}

/// The count comes first in the file, so a series with gaps is made twice.
fn count_cases(series: &Series<'_>, length: u64) -> Result<u64, Error> {
    let count = AtomicU64::new(0);
    in_jobs(series, length, async |(), numbers, _| {
        series.part(numbers).map(|cases| _ = count.fetch_add(cases.len() as u64, Relaxed))
    })?;
    Ok(count.into_inner())
}

fn in_jobs<State: Default>(
    series: &Series<'_>,
    length: u64,
    work: impl AsyncFn(&mut State, Range<u64>, Ticket<'_>) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let crew = series.oracle.crew;
    let workers = if crew.needs_pool() || length <= JOB_CASES { 1 } else { crew.pool().jobs() };
    let mut jobs = split(0..length, JOB_CASES);
    crew.pool().run(workers, || jobs.next(), work)
}

/// Runs of `size` numbers. An empty range is one empty run.
fn split(numbers: Range<u64>, size: u64) -> impl Iterator<Item = Range<u64>> {
    let starts = (numbers.start..numbers.end.max(numbers.start + 1)).step_by(size as usize);
    starts.map(move |start| start..numbers.end.min(start.saturating_add(size)))
}
