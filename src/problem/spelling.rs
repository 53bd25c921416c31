//! How a square is written in an answer.

use super::{InputSpec, notation::Notation};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SquarePart {
    Text(String),
    Value(Notation),
}

#[derive(Clone, Debug)]
pub(crate) struct SquareSpelling(pub(crate) Vec<SquarePart>);

impl SquareSpelling {
    /// As the cases write one.
    pub(super) fn of(input: &InputSpec) -> Self {
        if let Some((_, whole)) = input
            .notations()
            .filter(|(_, notation)| notation.is_whole())
            .max_by_key(|&(_, notation)| notation == Notation::Name)
        {
            return Self(vec![SquarePart::Value(whole)]);
        }
        let first = usize::from(input.writes_y_first());
        Self(vec![coordinate(first), SquarePart::Text(" ".to_owned()), coordinate(1 - first)])
    }

    /// `None` unless the text has `{x}` and `{y}` once each, with something between them, and no other
    /// braces than doubled ones.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let part = |word: &str| ["x", "y"].iter().position(|&axis| axis == word).map(coordinate);
        let parts = split_template(text, SquarePart::Text, part).ok()?;
        let places = [0, 1].map(|axis| {
            Vec::from_iter((0..parts.len()).filter(|&at| parts[at] == coordinate(axis)))
        });
        matches!((&places[0][..], &places[1][..]), ([x], [y]) if x.abs_diff(*y) > 1)
            .then_some(Self(parts))
    }

    /// Whether some text opens or closes it.
    pub(super) fn has_brackets(&self) -> bool {
        [self.0.first(), self.0.last()].iter().any(|part| matches!(part, Some(SquarePart::Text(_))))
    }
}

fn coordinate(axis: usize) -> SquarePart {
    SquarePart::Value(Notation::Coordinate(axis))
}

/// A text as its plain stretches and the meanings of its words in braces. The error is the word that
/// means nothing, or the brace that has no partner.
pub(super) fn split_template<T>(
    template: &str,
    plain: impl Fn(String) -> T,
    meaning: impl Fn(&str) -> Option<T>,
) -> Result<Vec<T>, String> {
    let mut parts = Vec::new();
    let mut text = String::new();
    let mut rest = template;
    while let Some(at) = rest.find(['{', '}']) {
        text += &rest[..at];
        rest = &rest[at..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            text += &rest[..1];
            rest = &rest[2..];
            continue;
        }
        let placeholder = rest.strip_prefix('{').and_then(|inside| inside.split_once('}'));
        let (word, after) = placeholder.ok_or(&rest[..1])?;
        if !text.is_empty() {
            parts.push(plain(std::mem::take(&mut text)));
        }
        parts.push(meaning(word).ok_or_else(|| format!("{{{word}}}"))?);
        rest = after;
    }
    text += rest;
    parts.extend((!text.is_empty()).then(|| plain(text)));
    Ok(parts)
}
