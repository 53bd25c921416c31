//! A suite as a package for a judge, with a statement, a validator and a checker that need nothing
//! of ours.
//!
//! A [`Package`] is the same for every host. Each file in `hosts/` says where its parts go.

mod checker;
mod cpp;
mod hosts;
mod layout;
mod statement;
mod tex;
mod validator;

use std::{io, path::PathBuf, time::Duration};

use crate::judge::Verdict;
use crate::problem::{Group, Problem, ProblemError};
use crate::testset::{self, Limits};

pub(crate) use hosts::{Host, kattis_group_folder};

/// The limits of a problem that states none. Every host allows them.
const USUAL_TIME: Duration = Duration::from_secs(1);
const USUAL_MEMORY_BYTES: u64 = 256 << 20;

pub(crate) struct Package {
    host: Host,
    /// The name of its folder, by which a host knows it.
    pub(crate) name: String,
    /// One line of printable text.
    title: String,
    /// Those of the whole problem, as `validate` demands them.
    limits: Limits,
    /// One for each group, or else one for the whole problem.
    subtasks: Vec<Subtask>,
    /// The sample comes first.
    tests: Vec<PackageTest>,
    solutions: Vec<Solution>,
}

pub(crate) struct Subtask {
    pub(crate) limits: Limits,
    pub(crate) points: f64,
    /// The indices of all the tests that keep its limits, whichever group they were made for.
    pub(crate) tests: Vec<usize>,
}

pub(crate) struct PackageTest {
    /// Its name within its group, as in `03-largest`.
    pub(crate) name: String,
    /// The index of the subtask that it was made for. The sample has none.
    pub(crate) subtask: Option<usize>,
    pub(crate) input: PathBuf,
    pub(crate) answer: PathBuf,
    pub(crate) cases: u64,
}

/// One of the setter's solutions, and how it does on the tests.
pub(crate) struct Solution {
    pub(crate) source: PathBuf,
    /// The files in or below the source's folder that it imports.
    pub(crate) helpers: Vec<PathBuf>,
    /// For Java, the class that has `main`.
    pub(crate) main_class: Option<String>,
    pub(crate) standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Accepted,
    /// It passes some of the groups.
    Partial,
    /// It passes no group.
    Rejected(Verdict),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum PackageError {
    /// The host would not take this package.
    #[error("{cause}\nhelp: {help}")]
    Refused { cause: String, help: String },
    /// A file that the problem names is of no use.
    #[error(transparent)]
    Key(#[from] ProblemError),
    #[error(transparent)]
    Limits(#[from] testset::TestsetError),
    #[error("cannot write: {0}")]
    Write(#[from] io::Error),
}

impl PackageError {
    fn refused(cause: impl ToString, help: impl ToString) -> Self {
        Self::Refused { cause: cause.to_string(), help: help.to_string() }
    }
}

impl Package {
    /// Its title is the problem's, or else its name.
    pub(crate) fn new(
        host: Host,
        name: String,
        limits: Limits,
        subtasks: Vec<Subtask>,
        tests: Vec<PackageTest>,
        solutions: Vec<Solution>,
    ) -> Self {
        let titles = [&limits.problem.title, &name].map(|text| one_line(text));
        let title = titles.into_iter().find(|title| !title.is_empty());
        let title = title.unwrap_or_else(|| "Untitled".to_owned());
        Self { host, name, title, limits, subtasks, tests, solutions }
    }

    fn problem(&self) -> &Problem {
        &self.limits.problem
    }

    fn has_groups(&self) -> bool {
        !self.problem().groups.is_empty()
    }

    fn total_points(&self) -> f64 {
        Group::total_points(&self.problem().groups)
    }

    /// The index of the sample, if there is one.
    fn sample(&self) -> Option<usize> {
        self.tests.iter().position(|test| test.subtask.is_none())
    }

    /// The greatest limit of any subtask.
    fn time(&self) -> Duration {
        self.subtasks.iter().map(Subtask::time).max().unwrap_or(USUAL_TIME)
    }

    /// The greatest limit of any subtask.
    fn mebibytes(&self) -> u64 {
        self.subtasks.iter().map(Subtask::mebibytes).max().unwrap_or_default()
    }

    /// The size of the longest answer.
    fn answer_bytes(&self) -> io::Result<u64> {
        let mut most = 0;
        for test in &self.tests {
            most = most.max(test.answer.metadata()?.len());
        }
        Ok(most)
    }

    /// A name for a test that no other test has, whatever its group.
    fn flat_name(&self, test: usize) -> String {
        let PackageTest { name, subtask, .. } = &self.tests[test];
        match subtask {
            None => "sample".to_owned(),
            Some(index) if self.has_groups() => format!("g{}-{}", index + 1, file_name(name)),
            Some(_) => file_name(name),
        }
    }
}

impl Subtask {
    /// `None` if it is the whole problem.
    fn name(&self) -> Option<&str> {
        self.limits.problem.group.as_deref()
    }

    pub(crate) fn time(&self) -> Duration {
        self.limits.problem.limits.time.unwrap_or(USUAL_TIME)
    }

    /// The time limit, rounded up.
    fn milliseconds(&self) -> u128 {
        self.time().as_nanos().div_ceil(1_000_000)
    }

    /// The memory limit, rounded up.
    pub(crate) fn mebibytes(&self) -> u64 {
        self.limits.problem.limits.memory_bytes.unwrap_or(USUAL_MEMORY_BYTES).div_ceil(1 << 20)
    }
}

/// With one space for each run of white space, or of characters that YAML forbids.
fn one_line(text: &str) -> String {
    let is_gap = |character: char| {
        character.is_whitespace()
            || character.is_control()
            || matches!(character, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    Vec::from_iter(text.split(is_gap).filter(|word| !word.is_empty())).join(" ")
}

/// The name with `_` for each character that some host forbids there.
fn file_name(name: &str) -> String {
    let mut safe = String::new();
    for character in name.chars() {
        let is_safe =
            character.is_ascii_alphanumeric() || "-.".contains(character) && !safe.is_empty();
        safe.push(if is_safe { character } else { '_' });
    }
    safe
}
