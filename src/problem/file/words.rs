//! The words of the key `input`.

use super::error::{Key, Wrong};
use crate::problem::{Field, Word};

/// As [`crate::problem::InputSpec`] holds them.
#[derive(Default)]
pub(super) struct Words {
    pub(super) words: Vec<(Word, u8)>,
    pub(super) fields: Vec<Field>,
    pub(super) lines: Vec<usize>,
}

impl Words {
    pub(super) fn parse(input: Key<'_, String>) -> Result<Self, Wrong> {
        let mut parsed = Self::default();
        let mut seen = Vec::new();
        for line in input.value.split('/') {
            let texts = Vec::from_iter(line.split_whitespace());
            let fields_before = parsed.fields.len();
            for (count, &text) in (1..).zip(&texts) {
                if seen.contains(&text) {
                    return Err(
                        input.wrong(format!("`{text}` stands twice"), "write each word once")
                    );
                }
                seen.push(text);
                let word = parsed.add(text).ok_or_else(|| unknown(input, text))?;
                if word.is_block() && texts.len() > 1 {
                    return Err(input
                        .wrong(format!("`{text}` takes lines of its own"), "set it apart with /"));
                }
                parsed.words.push((word, if count == texts.len() { b'\n' } else { b' ' }));
            }
            if texts.is_empty() {
                return Err(input.wrong("a line has no words", "put words on both sides of each /"));
            } else if parsed.fields.len() > fields_before {
                parsed.lines.push(parsed.fields.len() - fields_before);
            }
        }
        parsed.check_order(input)?;
        Ok(parsed)
    }

    fn add(&mut self, text: &str) -> Option<Word> {
        let Some(field) = Field::named(text) else { return Word::other(text) };
        self.fields.push(field);
        Some(Word::Value(self.fields.len() - 1))
    }

    pub(super) fn position(&self, word: Word) -> Option<usize> {
        self.words.iter().position(|&(other, _)| other == word)
    }

    /// A block can be read only once its size is known.
    fn check_order(&self, input: Key<'_, String>) -> Result<(), Wrong> {
        if self.position(Word::Leap(0)).is_some() != self.position(Word::Leap(1)).is_some() {
            return Err(input.wrong("a leaper has two distances", "use both `leap_a` and `leap_b`"));
        }
        match (self.position(Word::Queries), self.position(Word::Targets)) {
            (None, None) => {}
            (Some(queries), Some(targets)) if queries < targets => {}
            _ => {
                return Err(input.wrong(
                    "the targets need their number first",
                    "put `queries` before `targets`",
                ));
            }
        }
        let is_side = |&(word, _): &(Word, u8)| matches!(word, Word::Value(index) if self.fields[index].is_side());
        let first_block = self.words.iter().position(|(word, _)| word.is_block());
        if first_block.is_some_and(|block| self.words[block..].iter().any(is_side)) {
            return Err(
                input.wrong("a side comes too late", "put the sides before `grid` and `targets`")
            );
        }
        Ok(())
    }
}

fn unknown(input: Key<'_, String>, text: &str) -> Wrong {
    let known =
        [&Field::WORDS.map(|(word, _)| word)[..], &Word::OTHERS.map(|(word, _)| word)].concat();
    input.wrong(
        format!("unknown word `{text}`"),
        format!("the words are {}; / is a line break", known.join(", ")),
    )
}
