//! Whether an input is legal within its limits.

use super::{Coverage, Limits, exact::Exact};
use crate::pipeline::{CaseFile, Error};
use crate::text::{Fault, FaultKind, write::OutputBuffer};

/// One chunk's findings.
#[derive(Default)]
struct Part {
    coverage: Coverage,
    /// Its cases in their exact form, if that is wanted.
    text: OutputBuffer,
}

/// Reads a file to its end or its earliest fault. `is_strict` also demands the exact bytes.
pub(crate) fn validate(
    input: CaseFile<'_>,
    limits: &Limits,
    is_strict: bool,
) -> Result<Coverage, Error> {
    let (problem, mut exact, mut frame) =
        (&limits.problem, Exact::default(), OutputBuffer::default());
    if is_strict {
        if input.source.is_marked() {
            let found = "a byte-order mark or UTF-16".to_owned();
            let cause = FaultKind::NotExact { found, expected: "plain ASCII".to_owned() };
            return Err(Fault::new(cause, 1).into());
        }
        problem.write_header(input.head.count.unwrap_or(0), &mut frame);
        exact.feed(&input.head_text, frame.as_bytes())?;
    }

    let (mut coverage, workers) = (Coverage::default(), input.reader.pool.jobs());
    input.for_each(
        workers,
        |part: &mut Part, step| {
            part.coverage = Coverage::default();
            part.text.clear();
            for index in 0..step.cases.len() {
                let case = step.cases.get(index)?;
                if let Some((value, cause)) = limits.objection(&case) {
                    return Err(step.cases.fault(index, value, cause).into());
                }
                part.coverage.add(&case, limits);
                if is_strict {
                    problem.write_case(&case, &mut part.text);
                }
            }
            Ok(())
        },
        |part, step| {
            coverage.merge(&part.coverage);
            if is_strict {
                exact.feed(&step.chunk.text, part.text.as_bytes())?;
            }
            Ok::<_, Error>(())
        },
    )?;

    if is_strict {
        frame.clear();
        problem.write_footer(&mut frame);
        exact.feed(&[], frame.as_bytes())?;
        exact.finish()?;
    }
    Ok(coverage)
}
