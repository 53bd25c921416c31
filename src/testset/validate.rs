//! Whether an input is legal within its limits.

use bytes::Bytes;

use super::{Coverage, Limits, exact::Exact};
use crate::pipeline::{Buffer, CaseFile, Error, Pipeline};
use crate::text::{
    Fault, FaultKind,
    write::{CaseFileWriter, OutputBuffer},
};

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

/// Reads a file to its end or its earliest fault. `is_strict` also demands the exact bytes.
pub(crate) fn validate(
    input: &CaseFile<'_>,
    pipeline: &Pipeline,
    limits: &Limits,
    is_strict: bool,
) -> Result<Coverage, Error> {
    let file = CaseFileWriter::new(&limits.problem, input.head.count.unwrap_or(0));
    let mut exact = Exact::default();
    let mut frame = OutputBuffer::default();
    if is_strict {
        if input.is_marked {
            let found = "a byte-order mark or UTF-16".to_owned();
            let cause = FaultKind::NotExact { found, expected: "plain ASCII".to_owned() };
            return Err(Fault::new(cause, 1).into());
        }
        file.begin(&mut frame);
        exact.feed(&input.head_text, frame.as_bytes())?;
    }

    let mut coverage = Coverage::default();
    input.run(
        pipeline,
        |_, job, part: &mut Part| {
            let cases = &job.chunk.cases;
            let has_text = is_strict && job.begins_chunk();
            part.found = if has_text { job.chunk.text.text.clone() } else { Bytes::new() };
            part.coverage = Coverage::default();
            part.text.clear();
            for index in job.cases.clone() {
                let case = cases.get(index)?;
                if let Some((value, cause)) = limits.objection(&case) {
                    return Err(cases.fault(index, value, cause).into());
                }
                part.coverage.add(&case, limits);
                if is_strict {
                    file.case(&case, &mut part.text);
                }
            }
            Ok(())
        },
        |part| {
            coverage.merge(&part.coverage);
            if is_strict {
                exact.feed(&std::mem::take(&mut part.found), part.text.as_bytes())?;
            }
            Ok::<_, Error>(())
        },
    )?;

    if is_strict {
        frame.clear();
        file.end(&mut frame);
        exact.feed(&[], frame.as_bytes())?;
        exact.finish()?;
    }
    Ok(coverage)
}
