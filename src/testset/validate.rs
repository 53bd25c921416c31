//! Whether an input is legal within its limits.

use super::{Limits, Strength, exact::Exact};
use crate::pipeline::{Error, Input};
use crate::text::{Cause, Fault, write::Text};

/// One chunk's findings.
#[derive(Default)]
struct Part {
    strength: Strength,
    /// Its cases in their exact form, if that is wanted.
    text: Text,
}

/// Reads a file to its end or its earliest fault. `is_strict` also demands the exact bytes.
pub(crate) fn validate(
    input: Input<'_>,
    limits: &Limits,
    is_strict: bool,
) -> Result<Strength, Error> {
    let (dialect, mut exact, mut frame) = (&limits.dialect, Exact::default(), Text::default());
    if is_strict {
        if input.source.is_marked() {
            let found = "a byte-order mark or UTF-16".to_owned();
            let cause = Cause::NotExact { found, expected: "plain ASCII".to_owned() };
            return Err(Fault::new(cause, 1).into());
        }
        dialect.write_header(input.head.count.unwrap_or(0), &mut frame);
        exact.feed(&input.head_text, frame.as_bytes())?;
    }

    let (mut strength, workers) = (Strength::default(), input.reader.pool.jobs());
    input.for_each(
        workers,
        |part: &mut Part, step| {
            part.strength = Strength::default();
            part.text.clear();
            for index in 0..step.cases.len() {
                let case = step.cases.get(index)?;
                if let Some((value, cause)) = limits.objection(&case) {
                    return Err(step.cases.fault(index, value, cause).into());
                }
                part.strength.add(&case, limits);
                if is_strict {
                    dialect.write_case(&case, &mut part.text);
                }
            }
            Ok(())
        },
        |part, step| {
            strength.merge(&part.strength);
            if is_strict {
                exact.feed(&step.chunk.text, part.text.as_bytes())?;
            }
            Ok::<_, Error>(())
        },
    )?;

    if is_strict {
        frame.clear();
        dialect.write_footer(&mut frame);
        exact.feed(&[], frame.as_bytes())?;
        exact.finish()?;
    }
    Ok(strength)
}
