//! The result of each group of a set. A group is the tests of one folder.

use std::{
    collections::HashMap,
    fmt::{self, Formatter},
    path::Path,
};

use serde::Serialize;

use super::Coloured;
use crate::judge::Verdict;
use crate::os::{files::folder_of, shown};
use crate::units::{counted, grouped};

#[derive(Serialize)]
pub(super) struct Groups(Vec<Group>);

#[derive(Serialize)]
struct Group {
    name: String,
    /// That of its first test to fail.
    verdict: Verdict,
    tests: u64,
    passed: u64,
}

impl Groups {
    pub(super) fn of<'a>(tests: impl IntoIterator<Item = (&'a Path, Verdict)>) -> Self {
        let (mut groups, mut places) = (Vec::new(), HashMap::new());
        for (input, verdict) in tests {
            let folder = folder_of(input);
            let place = *places.entry(folder).or_insert(groups.len());
            if place == groups.len() {
                let name = folder.to_string_lossy().into_owned();
                groups.push(Group { name, verdict, tests: 0, passed: 0 });
            }
            let group = &mut groups[place];
            group.tests += 1;
            group.passed += u64::from(verdict == Verdict::Accepted);
            if group.verdict == Verdict::Accepted {
                group.verdict = verdict;
            }
        }
        Self(groups)
    }

    /// Nothing for a single group, whose result is the set's. `is_quiet` leaves out those that pass.
    pub(super) fn write_text(&self, is_quiet: bool, f: &mut Formatter) -> fmt::Result {
        for Group { name, verdict, tests, passed } in &self.0 {
            if self.0.len() > 1 && !(is_quiet && passed == tests) {
                let (name, verdict) = (shown(name), Coloured(*verdict));
                let (passed, tests) = (grouped(*passed), counted(*tests, "test"));
                writeln!(f, "group {name}: {verdict}, {passed} of {tests} passed")?;
            }
        }
        Ok(())
    }
}
