//! The key `sample`: a small input, in plain words.

use super::error::{Key, Wrong};
use crate::board::{Board, Case};
use crate::problem::{Framing, InputSpec, name_as_value, parse_name};

pub(super) fn parse(key: Key<'_, String>, input: &InputSpec) -> Result<Vec<Case>, Wrong> {
    let wrong = |cause: String| key.wrong(cause, "give a whole input, as the statement shows it");
    let closing = input.closing.as_ref().map(ToString::to_string).unwrap_or_default();
    let closing = Vec::from_iter(closing.split_whitespace());
    let words = Vec::from_iter(key.value.split_whitespace());
    let words = words
        .strip_suffix(&closing[..])
        .ok_or_else(|| wrong(format!("it does not end with {}", closing.join(" "))))?;

    let mut values = Vec::new();
    for word in words {
        let name = parse_name(word.as_bytes()).filter(|_| input.has_names()).map(name_as_value);
        let number = word
            .parse()
            .ok()
            .filter(|number: &i64| number.unsigned_abs() <= Board::MAX_SIDE as u64);
        values.push(number.or(name).ok_or_else(|| wrong(format!("`{word}` is not a value")))?);
    }
    let count = match input.framing {
        Framing::Count if !values.is_empty() => values.remove(0),
        Framing::One => 1,
        _ => (values.len() / input.arity()) as i64,
    };
    if i128::from(count) * input.arity() as i128 != values.len() as i128 {
        let (found, arity) = (values.len(), input.arity());
        return Err(wrong(format!("its {found} values are not {count} cases of {arity} each")));
    }
    let mut cases = Vec::new();
    for (number, values) in (1..).zip(values.chunks(input.arity())) {
        let case = input.decode_slice(values);
        cases.push(case.ok_or_else(|| wrong(format!("its case {number} is off its board")))?);
    }
    Ok(cases)
}
