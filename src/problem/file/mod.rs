//! Parsing a problem file: its keys, and the checks that turn them into a [`Problem`].

mod error;
mod input;
mod limits;
mod mover;
mod output;
mod setter;

pub use error::ProblemError;

use std::{collections::BTreeMap, sync::Arc};

use self::error::{Key, OptionalKey, Result};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::{Problem, SampleText, StatedLimits};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    title: Option<String>,
    #[serde(default)]
    aliases: Vec<String>,
    input: OptionalKey,
    cases: OptionalKey,
    base: OptionalKey<Value>,
    board: OptionalKey,
    start: OptionalKey,
    target: OptionalKey,
    piece: OptionalKey,
    limited_piece: OptionalKey,
    move_names: OptionalKey<Value>,
    list_order: OptionalKey,
    answer: OptionalKey,
    output: OptionalKey,
    unreachable: OptionalKey<Value>,
    unreachable_output: OptionalKey,
    square: OptionalKey,
    separator: OptionalKey,
    cell_width: OptionalKey<Value>,
    call: OptionalKey,
    sample: OptionalKey,
    note: Option<String>,
    reference: OptionalKey,
    extra_tests: OptionalKey,
    statement: OptionalKey,
    author: Option<String>,
    license: OptionalKey,
    #[serde(default)]
    solutions: Vec<SolutionKeys>,
    #[serde(default)]
    limits: LimitKeys,
    #[serde(default)]
    groups: Vec<GroupKeys>,
    grid: Option<GridKeys>,
}

/// The keys of `[limits]` depend on the fields of `input`, so unknown keys are found later.
type LimitKeys = BTreeMap<String, Spanned<Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GroupKeys {
    name: Spanned<String>,
    points: OptionalKey<Value>,
    #[serde(default)]
    limits: LimitKeys,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SolutionKeys {
    source: Spanned<String>,
    verdict: OptionalKey,
    points: OptionalKey<Value>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct GridKeys {
    free: OptionalKey,
    blocked: OptionalKey,
    start: OptionalKey,
    target: OptionalKey,
    #[serde(default)]
    spaced: bool,
}

impl Keys {
    fn parse(text: &str) -> Result<Self, ProblemError> {
        toml::from_str(text).map_err(|error| ProblemError::of_toml(&error, text))
    }

    /// A `reference` below `[limits]` counts too, so that the error is about its place.
    fn has_reference(&self) -> bool {
        self.reference.is_some() || self.limits.contains_key("reference")
    }

    /// Adds a hint for a key that is inside a table but belongs at the top level, and for a list of
    /// tables with single brackets.
    fn find_misplaced(mut error: ProblemError) -> ProblemError {
        if error.cause.starts_with("unknown key") && Self::parse(&error.line_text).is_ok() {
            error.help = "this key belongs to no table; move it above the first [table]".to_owned();
        }
        let header = error.line_text.trim();
        if ["[solutions]", "[groups]"].contains(&header) {
            error.help = format!("write [{header}], with double brackets, above each of them");
        }
        error
    }
}

impl Problem {
    /// Parses a problem file. The cases of its sample are not read here.
    pub(crate) fn of_keys(text: &str) -> Result<Self, ProblemError> {
        let problem = |keys| of_keys(keys, text).map_err(|wrong| wrong.in_file(text));
        Keys::parse(text).and_then(problem).map_err(Keys::find_misplaced)
    }
}

fn of_keys(keys: Keys, text: &str) -> Result<Problem> {
    let (input, question) = input::parse(&keys)?;
    let (mover, move_names) = mover::parse(&keys, &input, question)?;
    let limits = limits::parse(&keys.limits, &input, &StatedLimits::default())?;
    let sample = Key::of("sample", &keys.sample).map(|key| SampleText {
        text: key.value.clone(),
        input: input.clone(),
        error: key.wrong("", "give a whole legal input, as the statement shows it").in_file(text),
    });
    let output = output::parse(&keys, &input, question, move_names)?;
    let groups = limits::parse_groups(&keys.groups, &input, &limits)?;
    let problem = Problem {
        name: "custom".to_owned(),
        output,
        files: Arc::new(setter::parse(&keys, question, &groups, text)?),
        question,
        map: None,
        mover,
        groups,
        group: None,
        limits,
        sample: sample.map(Arc::new),
        title: keys.title.clone().unwrap_or_default(),
        aliases: keys.aliases.clone(),
        note: keys.note.clone(),
        call: None,
        input,
    };
    Ok(Problem { call: output::parse_call(&keys, &problem)?, ..problem })
}
