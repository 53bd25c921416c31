//! Whether an input is legal within its limits.

use std::ops::Range;

use bytes::Bytes;

use super::{Coverage, Limits, exact::Exact};
use crate::engine::formula;
use crate::pipeline::{Buffer, CaseFile, Contents, Error, Pipeline, Worker, answer_each};
use crate::text::read::{Cases, Records};
use crate::text::write::{CaseFileWriter, OutputBuffer};
use crate::text::{Fault, FaultKind};

/// One job's findings.
#[derive(Default)]
struct Part {
    coverage: Coverage,
    /// Its cases in their exact form, if that is wanted.
    text: OutputBuffer,
    /// The text that was read, to compare that with.
    found: Bytes,
}

impl Buffer for Part {
    fn held_bytes(&self) -> usize {
        self.text.capacity() + self.found.len()
    }
}

struct Validator<'a> {
    limits: &'a Limits,
    /// `None` unless the exact form is wanted.
    file: Option<CaseFileWriter<'a>>,
    is_by_formula: bool,
}

/// Reads a file to its end or its earliest fault. `is_strict` also demands the exact bytes.
pub(crate) fn validate(
    input: &CaseFile<'_>,
    pipeline: &Pipeline,
    limits: &Limits,
    is_strict: bool,
) -> Result<Coverage, Error> {
    let file =
        is_strict.then(|| CaseFileWriter::new(&limits.problem, input.head.count.unwrap_or(0)));
    let mut exact = Exact::new(&limits.problem);
    let mut frame = OutputBuffer::default();
    if let Some(file) = file {
        if input.is_marked {
            let found = "a byte-order mark or UTF-16".to_owned();
            return Err(Fault::new(
                FaultKind::NotExact { found, expected: "plain ASCII".to_owned() },
                1,
            )
            .into());
        }
        file.begin(&mut frame);
        exact.feed(&input.head_text, frame.as_bytes())?;
    }

    let validator = Validator { limits, file, is_by_formula: !pipeline.searches() };
    let mut coverage = Coverage::default();
    input.run(
        pipeline,
        |worker, job, part: &mut Part| {
            let has_text = is_strict && job.begins_chunk();
            part.found = if has_text { job.chunk.text.text.clone() } else { Bytes::new() };
            part.coverage = Coverage::default();
            part.text.clear();
            match &job.chunk.contents {
                Contents::Plain(cases) => validator.plain(worker, cases, job.cases.clone(), part),
                Contents::Full(records) => validator.full(worker, records, job.cases.clone(), part),
            }
        },
        |part| {
            coverage.merge(&part.coverage);
            if is_strict {
                exact.feed(&std::mem::take(&mut part.found), part.text.as_bytes())?;
            }
            Ok::<_, Error>(())
        },
    )?;

    if let Some(file) = file {
        frame.clear();
        file.end(&mut frame);
        exact.feed(&[], frame.as_bytes())?;
        exact.finish()?;
    }
    Ok(coverage)
}

impl Validator<'_> {
    fn plain(
        &self,
        worker: Worker<'_>,
        cases: &Cases<'_>,
        range: Range<usize>,
        part: &mut Part,
    ) -> Result<(), Error> {
        for index in range {
            let case = cases.get(index)?;
            if let Some((value, cause)) = self.limits.objection(&case) {
                return Err(cases.fault(index, value, cause).into());
            }
            let distance = if self.is_by_formula {
                formula::distance(&case)
            } else {
                let answer = worker.answer(&case.into(), self.limits.problem.question);
                let refused = |reason| Error::Refused {
                    line: cases.line(index),
                    case: cases.number(index),
                    reason,
                };
                answer.map_err(refused)?.longest()
            };
            part.coverage.add(&case, distance, self.limits);
            if let Some(file) = self.file {
                file.case(&case, &mut part.text);
            }
        }
        Ok(())
    }

    fn full(
        &self,
        worker: Worker<'_>,
        records: &Records<'_>,
        range: Range<usize>,
        part: &mut Part,
    ) -> Result<(), Error> {
        for index in range {
            // Before the case is answered, which may be refused on a board that is too large.
            if let Some((_, cause)) = self.limits.objection(&records.outline(index).case) {
                return Err(records.fault(index, cause).into());
            }
            let mut objection = None;
            answer_each(worker, records, index..index + 1, |_, full, answer| {
                objection = self.limits.objection_to_rest(full);
                part.coverage.add(&full.case, answer.longest(), self.limits);
                if let Some(file) = self.file {
                    file.full_case(full, &mut part.text);
                }
            })?;
            if let Some(cause) = objection {
                return Err(records.fault(index, cause).into());
            }
        }
        Ok(())
    }
}
