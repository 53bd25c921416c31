//! The keys that name the setter's files: `reference`, `extra_tests`, `statement` and `[[solutions]]`.
//! The keys `author` and `license` are here too.

use super::{
    Keys, SolutionKeys,
    error::{Key, Result},
    limits,
};
use crate::board::Question;
use crate::problem::{Group, SetterFiles, StatedPath, StatedSolution, StatedVerdict};

/// `text` is the whole problem file.
pub(super) fn parse(
    keys: &Keys,
    question: Question,
    groups: &[Group],
    text: &str,
) -> Result<SetterFiles> {
    if let (Some(key), Question::Route) = (Key::of("reference", &keys.reference), question) {
        return Err(key.wrong(
            "`answer` asks for a route, and a right route may differ from the reference's",
            "remove `reference` or `answer`",
        ));
    }
    let license = Key::of("license", &keys.license).map(|key| license(key, keys)).transpose()?;
    let mut files = SetterFiles { author: keys.author.clone(), license, ..SetterFiles::default() };
    for (name, entry, file) in [
        ("reference", &keys.reference, &mut files.reference),
        ("extra_tests", &keys.extra_tests, &mut files.extra_tests),
        ("statement", &keys.statement, &mut files.statement),
    ] {
        *file = Key::of(name, entry).map(|key| path(key, text)).transpose()?;
    }
    for keys in &keys.solutions {
        files.solutions.push(solution(keys, groups, text)?);
    }
    Ok(files)
}

/// The licences are those that a Kattis package can name.
fn license(key: Key<'_, String>, keys: &Keys) -> Result<&'static str> {
    const PUBLIC_DOMAIN: &str = "public domain";
    const LICENSES: [&str; 6] =
        [PUBLIC_DOMAIN, "cc0", "cc by", "cc by-sa", "educational", "permission"];
    let Some(license) = LICENSES.into_iter().find(|name| name.eq_ignore_ascii_case(key.value))
    else {
        let names = LICENSES.map(|name| format!("\"{name}\"")).join(", ");
        return Err(
            key.wrong("a package cannot name this licence", format!("write one of {names}"))
        );
    };
    if license != PUBLIC_DOMAIN && keys.author.as_ref().is_none_or(|name| name.trim().is_empty()) {
        return Err(
            key.wrong("this licence needs an owner", "add a key such as author = \"Your Name\"")
        );
    }
    Ok(license)
}

fn path(key: Key<'_, String>, text: &str) -> Result<StatedPath> {
    if key.value.is_empty() {
        return Err(key.wrong("the path is empty", "name a file, or remove this key"));
    }
    Ok(StatedPath { path: key.value.into(), key: key.wrong("", "").in_file(text) })
}

fn solution(keys: &SolutionKeys, groups: &[Group], text: &str) -> Result<StatedSolution> {
    let source = Key::required("source", &keys.source);
    let verdict = Key::of("verdict", &keys.verdict).map(verdict).transpose()?;
    let points = Key::of("points", &keys.points).map(|key| points(key, groups)).transpose()?;
    if verdict.is_none() && points.is_none() {
        return Err(source.wrong(
            "this solution has no expected verdict or points",
            "add a line such as verdict = \"AC\" or points = 30",
        ));
    }
    Ok(StatedSolution { source: path(source, text)?, verdict, points })
}

fn verdict(key: Key<'_, String>) -> Result<StatedVerdict> {
    let mut all = StatedVerdict::ALL.into_iter();
    all.find(|verdict| verdict.code().eq_ignore_ascii_case(key.value)).ok_or_else(|| {
        let codes = StatedVerdict::ALL.map(StatedVerdict::code).join(", ");
        key.wrong("this is not a verdict", format!("write one of {codes}"))
    })
}

fn points(key: Key<'_, toml::Value>, groups: &[Group]) -> Result<f64> {
    let (points, total) = (limits::points(key)?, Group::total_points(groups));
    if points > total && !Group::are_same_points(points, total) {
        let help = format!("the whole problem is worth {total:.2}");
        return Err(key.wrong("no solution can get so many points", help));
    }
    Ok(points)
}
