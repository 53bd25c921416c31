//! What a source's text tells of its part in a solution, in any language and without parsing it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::Language;

/// The lines by which some files may import others, in lower case.
pub(super) struct Imports(String);

impl Imports {
    pub(super) fn of<'a>(files: impl Iterator<Item = &'a PathBuf>, language: &Language) -> Self {
        let (words, mut lines) = (language.import_words, String::new());
        for file in files {
            for line in text_of(file).to_lowercase().lines() {
                if words.is_empty() || words.iter().any(|word| has_word(line, word)) {
                    lines.extend([line, "\n"]);
                }
            }
        }
        Self(lines)
    }

    pub(super) fn mention(&self, name: &std::ffi::OsStr) -> bool {
        has_word(&self.0, &name.to_string_lossy().to_lowercase())
    }
}

/// The text of some sources, without their comments.
pub(super) struct Code(String);

impl Code {
    pub(super) fn of<'a>(
        files: impl IntoIterator<Item = &'a PathBuf>,
        language: &Language,
    ) -> Self {
        let mut code = String::new();
        for text in files.into_iter().map(|file| text_of(file)) {
            let mut rest = &text[..];
            while let Some(first) = rest.chars().next() {
                let comment = language.comments.iter().find(|[open, _]| rest.starts_with(open));
                if let Some([open, close]) = comment {
                    code.push(' ');
                    rest = rest[open.len()..].split_once(close).map_or("", |(_, after)| after);
                } else {
                    code.push(first);
                    rest = &rest[first.len_utf8()..];
                }
            }
            code.push('\n');
        }
        Self(code)
    }

    pub(super) fn has_word(&self, word: &str) -> bool {
        has_word(&self.0, word)
    }

    pub(super) fn has_main_function(&self) -> bool {
        after_word(&self.0, "main").any(|after| after.trim_start().starts_with('('))
    }

    pub(super) fn has_class(&self, name: &str) -> bool {
        let mut named = after_word(&self.0, "class").chain(after_word(&self.0, "struct"));
        named.any(|after| after.trim_start().split(|next| !is_in_word(next)).next() == Some(name))
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn has_word(text: &str, word: &str) -> bool {
    after_word(text, word).next().is_some()
}

/// What follows each place where this is a whole word.
fn after_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    let starts = text.match_indices(word).filter(move |&(at, _)| !text[..at].ends_with(is_in_word));
    starts
        .map(|(at, _)| &text[at + word.len()..])
        .filter(move |after| !after.starts_with(is_in_word))
}

/// Empty if it cannot be read, which the build then reports.
fn text_of(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned()
}
