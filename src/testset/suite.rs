//! A graded set: the sample, then files that grow harder, each within reach of a plain search.

use super::{EdgeCase, Error, Exhaustive, Limits, Oracle, Profile, Series, Solved};
use crate::board::{Board, Case, Square};

/// What one file may cost a plain search, in squares visited: about a quarter of a second in C++.
const FILE_COST: u64 = 10_000_000;
/// The side of a board that one search can cross within [`FILE_COST`].
const AFFORDABLE_SIDE: i64 = 2500;
const MAX_FILE_CASES: u64 = 1000;
/// Where a file holds one case, how many files each part of the set gets.
const SINGLE_FILES: usize = 3;

pub(crate) struct SuiteFile {
    pub(crate) folder: &'static str,
    /// Without `.in` or `.ans`.
    pub(crate) name: String,
    pub(crate) cases: Vec<Solved>,
}

pub(crate) fn suite(oracle: &Oracle<'_>, seed: u64) -> Result<Vec<SuiteFile>, Error> {
    let limits = &oracle.limits;

    let small = oracle.up_to(limits.min() + 16);
    let large = oracle.up_to(if limits.invites_search() { AFFORDABLE_SIDE } else { limits.max() });

    let mut parts = Vec::new();
    let smallest = Exhaustive::smallest(limits, 2500);
    parts.extend(smallest.map(|cases| ("exhaustive", Series::exhaustive(oracle, cases))));
    parts.push(("tricky", Series::tricky(oracle)));
    let drawn = [
        ("small", &small, Profile::Random),
        ("narrow", oracle, Profile::Narrow),
        ("near", &large, Profile::Near),
        ("corners", &large, Profile::Corners),
        ("random", &large, Profile::Random),
        ("alternating", &large, Profile::Alternating),
        ("far", &large, Profile::Far),
    ];
    let extra =
        Profile::extra_for(&limits.problem).map(|profile| (profile.name(), &large, profile));
    for (offset, (name, oracle, profile)) in (0..).zip(drawn.into_iter().chain(extra)) {
        match Series::new(oracle, profile, seed.wrapping_mul(16).wrapping_add(offset)) {
            Err(Error::NoPath(_)) => {}
            series => parts.push((name, series?)),
        }
    }
    if limits.problem.is_plain() {
        parts.push(("largest", Series::listed(oracle, in_last_corner(limits))));
    }

    let mut secret = Vec::new();
    for (name, series) in parts {
        let cases = affordable(&series)?;
        if limits.problem.is_single_case() {
            let count = if name == "tricky" { EdgeCase::COUNT } else { SINGLE_FILES };
            let cases = cases.into_iter().filter(|_| name != "exhaustive");
            secret.extend(cases.take(count).map(|case| (name, vec![case])));
        } else if cases.len() as u64 >= limits.fewest_cases() {
            secret.push((name, cases));
        }
    }
    let mut sample = oracle.solve(limits.problem.sample.clone())?;
    if (sample.len() as u64) < limits.fewest_cases() {
        let count = if limits.problem.is_single_case() { 1 } else { limits.fewest_cases().max(2) };
        sample = Series::new(&small, Profile::Random, seed)?.part(0..count)?;
    }
    let sample = SuiteFile { folder: "sample", name: "1".to_owned(), cases: sample };
    let secret = (1..).zip(secret).map(|(number, (name, cases))| SuiteFile {
        folder: "secret",
        name: format!("{number:02}-{name}"),
        cases,
    });
    Ok([sample].into_iter().chain(secret).collect())
}

/// The first case of a series, and as many of the others as fit one file.
fn affordable(series: &Series<'_>) -> Result<Vec<Solved>, Error> {
    let limits = &series.oracle.limits;
    let mut cases = Vec::new();
    let mut spent = 0;
    let mut area = 0;
    for number in 0..series.end().unwrap_or(MAX_FILE_CASES).min(10 * MAX_FILE_CASES) {
        if limits.problem.is_single_case() && cases.len() == EdgeCase::COUNT {
            break;
        }
        let fits = |case: &Case| {
            let is_cheap = (cases.len() as u64) < limits.fewest_cases()
                || spent + limits.plain_cost(case) <= FILE_COST;
            let has_room = limits.problem.is_single_case()
                || limits.has_room_for(cases.len() as u64 + 1, area + case.area());
            is_cheap && has_room
        };
        if fits(&series.candidate(number)) {
            if let Some(solved) =
                series.part(number..number + 1)?.pop().filter(|one| fits(&one.case))
            {
                spent += limits.plain_cost(&solved.case);
                area = solved.case.area().saturating_add(area).min(u128::MAX >> 1);
                cases.push(solved);
            }
        } else if series.end().is_none() {
            break;
        }
    }
    Ok(cases)
}

/// Short trips at the far end of the largest board, where an array that is too small gives way.
fn in_last_corner(limits: &Limits) -> Vec<Case> {
    if !limits.has_sides() {
        return Vec::new();
    }
    let [width, height] = limits.axes.map(|axis| axis.max);
    let last = Square::new(width - 1, height - 1);
    let trip = |(dx, dy)| {
        let near = Square::new(last.x - dx, last.y - dy);

        limits.pinned(Board::sized(width, height), near, last)
    };
    let mut cases =
        Vec::from([(1, 1), (0, 3), (3, 0), (2, 1), (1, 3), (2, 3), (4, 4), (0, 0)].map(trip));
    cases.dedup();
    cases.retain(|case| limits.allows(case));
    cases
}
