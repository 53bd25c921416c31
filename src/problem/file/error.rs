//! What is wrong with a problem file, and where.

use std::fmt::{self, Display};

use toml::Spanned;

use crate::os::escape;

/// The value of a key and its position in the file, or `None` if the key is absent.
pub(super) type OptionalKey<T = String> = Option<Spanned<T>>;

/// An error in a problem file. Its message gives the line, the key, the cause and a hint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProblemError {
    /// The byte offset in the file, from which [`Self::in_file`] finds the line.
    at: usize,
    line: u64,
    pub(super) line_text: String,
    key: Option<String>,
    pub(super) cause: String,
    pub(super) help: String,
}

impl ProblemError {
    pub(super) fn new(at: usize, key: &str, cause: impl Display, help: impl Display) -> Self {
        let (key, cause) = (Some(shown(key)), shown(&cause.to_string()));
        Self {
            at,
            line: 0,
            line_text: String::new(),
            key,
            cause,
            help: escape(help.to_string().as_bytes()),
        }
    }

    pub(super) fn in_file(self, text: &str) -> Self {
        let lines_before = text.bytes().take(self.at).filter(|&byte| byte == b'\n').count();
        let line_text = shown(text.lines().nth(lines_before).unwrap_or_default());
        Self { line: lines_before as u64 + 1, line_text, ..self }
    }

    /// The line, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The key, if the fault is in one.
    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    pub(crate) fn with_cause(&self, cause: impl Display) -> Self {
        Self { cause: cause.to_string(), ..self.clone() }
    }

    pub(crate) fn with_help(self, help: impl Display) -> Self {
        Self { help: help.to_string(), ..self }
    }

    /// Converts an error of the TOML parser. Its message says what was found and, after a comma,
    /// what was expected.
    pub(super) fn of_toml(error: &toml::de::Error, text: &str) -> Self {
        let message = error.message().replace("unknown field", "unknown key");
        let (cause, help) = match message.split_once(", expected ") {
            Some((cause, expected)) => (cause, format!("expected {expected}")),
            None => {
                (&message[..], "a problem file is TOML, with lines such as base = 1".to_owned())
            }
        };
        let at = error.span().map_or(0, |span| span.start);
        // Text that is copied from a web page may have no-break spaces and curly quotes.
        let found = text.get(at..).and_then(|rest| rest.chars().next());
        let help = match found.filter(|found| !found.is_ascii()) {
            Some(found) => format!(
                "this line has the character U+{:04X}; type its spaces and quotes in plain ASCII",
                u32::from(found)
            ),
            None => help,
        };
        let error = Self::new(at, "", cause, help).in_file(text);
        let key = error.line_text.split_once('=').map(|(key, _)| key.trim().to_owned());
        Self { key, ..error }
    }
}

impl Display for ProblemError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, line_text, key, cause, help, .. } = self;
        write!(f, "line {line}")?;
        if let Some(key) = key {
            write!(f, ", key `{key}`")?;
        }
        write!(f, ": {cause}\n  {line} | {line_text}\nhelp: {help}")
    }
}

impl std::error::Error for ProblemError {}

fn shown(text: &str) -> String {
    const SHOWN_CHARACTERS: usize = 200;
    escape(String::from_iter(text.chars().take(SHOWN_CHARACTERS)).as_bytes())
}

pub(super) type Result<T, E = ProblemError> = std::result::Result<T, E>;

/// A key that the file has, with its value.
pub(super) struct Key<'a, T> {
    name: &'a str,
    pub(super) value: &'a T,
    at: usize,
}

impl<'a, T> Key<'a, T> {
    pub(super) fn of(name: &'a str, entry: &'a Option<Spanned<T>>) -> Option<Self> {
        entry.as_ref().map(|entry| Self::required(name, entry))
    }

    pub(super) fn required(name: &'a str, entry: &'a Spanned<T>) -> Self {
        Self { name, value: entry.get_ref(), at: entry.span().start }
    }

    pub(super) fn wrong(self, cause: impl Display, help: impl Display) -> ProblemError {
        ProblemError::new(self.at, self.name, cause, help)
    }
}

impl<T> Clone for Key<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Key<'_, T> {}
