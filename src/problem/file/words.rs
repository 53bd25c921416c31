//! The words of the key `input`.

use super::error::{Key, ProblemError, Result};
use crate::board::Parameter;
use crate::problem::{Field, WORDS, Word};

/// Each word, with the byte that is written after it.
pub(super) fn parse(input: Key<'_, String>) -> Result<Vec<(Word, u8)>> {
    let mut words = Vec::new();
    for line in input.value.split('/') {
        let names = Vec::from_iter(line.split_whitespace());
        if names.is_empty() {
            return Err(input.wrong("a line has no words", "put words on both sides of each /"));
        }
        for (count, &name) in (1..).zip(&names) {
            let word = Word::named(name).ok_or_else(|| unknown(input, name))?;
            if words.iter().any(|&(earlier, _)| earlier == word) {
                return Err(input.wrong(format!("`{name}` stands twice"), "write each word once"));
            } else if word.field().is_none() && names.len() > 1 {
                let cause = format!("`{name}` takes lines of its own");
                return Err(input.wrong(cause, "set it apart with /"));
            }
            words.push((word, if count == names.len() { b'\n' } else { b' ' }));
        }
    }
    check_order(input, &Vec::from_iter(words.iter().map(|&(word, _)| word)))?;
    Ok(words)
}

/// A list or a grid can be read only once its size is known.
fn check_order(input: Key<'_, String>, words: &[Word]) -> Result<()> {
    let has = |parameter| words.contains(&Word::Number(Field::Parameter(parameter)));
    if has(Parameter::LeapA) != has(Parameter::LeapB) {
        return Err(input.wrong("a leaper has two distances", "use both `leap_a` and `leap_b`"));
    }
    let giving = words.iter().filter(|word| word.field().is_some_and(Field::gives_piece));
    if giving.count() > 1 + usize::from(has(Parameter::LeapA)) {
        return Err(
            input.wrong("two words give the piece", "use `leap_a leap_b` or `leap_squared`")
        );
    }
    for (index, &word) in words.iter().enumerate() {
        let (before, after) = words.split_at(index);
        if let Word::Number(Field::Count(role)) | Word::SquareList(role) = word {
            let (count, list) = (Word::Number(Field::Count(role)), Word::SquareList(role));
            if !after.contains(&list) || word == list && !before.contains(&count) {
                let (count, list) = (count.name(), list.name());
                let cause = format!("the {list} need their number first");
                return Err(input.wrong(cause, format!("put `{count}` before `{list}`")));
            }
        }
        let follows_block = before.iter().any(|word| word.field().is_none());
        if word.field().is_some_and(Field::is_side) && follows_block {
            return Err(
                input.wrong("a side comes too late", "put the sides before any grid or list")
            );
        }
    }
    Ok(())
}

fn unknown(input: Key<'_, String>, name: &str) -> ProblemError {
    let known = Vec::from_iter(WORDS.iter().map(|row| row.name)).join(", ");
    input.wrong(
        format!("unknown word `{name}`"),
        format!("the words are {known}; / is a line break"),
    )
}
