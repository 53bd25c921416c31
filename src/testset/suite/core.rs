//! The cases that a solution must pass to be called right. They follow from the problem alone.

use std::collections::HashSet;

use super::{
    largest::largest_files,
    pack::{TestFile, pack, singly},
};
use crate::testset::{
    Account, Error, Exhaustive, Oracle, Profile, Series, Solved, generate::extremes,
    strength::Sample,
};

/// How many cases of the smallest boards are taken.
const SMALLEST_CASES: u64 = 2500;
/// Where a problem keeps its files short, the smallest and the tricky cases get only so many.
/// The killers make up for what is left out.
const SMALLEST_FILES: usize = 3;
const TRICKY_FILES: usize = 6;
/// The same, where a file holds one case.
const TRICKY_SINGLE_FILES: usize = 24;

#[derive(Default)]
pub(crate) struct Core {
    /// The statement's own, if it has one within the limits.
    pub(crate) sample: Option<Vec<Solved>>,
    /// Small before large.
    pub(crate) files: Vec<TestFile>,
}

impl Core {
    /// Fails if the limits allow no case, or if one at their ends cannot be answered.
    pub(crate) fn of(oracle: &Oracle<'_>) -> Result<Self, Error> {
        let mut smallest = Vec::new();
        if let Some(cases) = Exhaustive::smallest(&oracle.limits, SMALLEST_CASES) {
            let count = cases.len().min(SMALLEST_CASES);
            if cases.len() <= 4 * SMALLEST_CASES {
                smallest = Series::exhaustive(oracle, cases).part(0..count)?;
            }
        }
        let is_single_case = oracle.limits.problem.is_single_case();
        let parts = [
            ("smallest", smallest, SMALLEST_FILES),
            (
                "tricky",
                Series::tricky(oracle).all()?,
                if is_single_case { TRICKY_SINGLE_FILES } else { TRICKY_FILES },
            ),
            ("limits", extremes(oracle)?, usize::MAX),
        ];
        let mut files = Vec::new();
        let mut taken = HashSet::new();
        for (name, mut cases, most_files) in parts {
            let mut seen = HashSet::new();
            cases.retain(|Solved { instance, .. }| {
                !taken.contains(instance) && seen.insert(instance.clone())
            });
            for file in pack(oracle, name, singly(cases))?.into_iter().take(most_files) {
                taken.extend(file.cases.iter().map(|solved| solved.instance.clone()));
                files.push(file);
            }
        }
        if files.is_empty() {
            let drawn =
                Series::new(oracle, Profile::Random, 0)?.part(0..oracle.limits.fewest_cases())?;
            let objection =
                oracle.limits.objection_to_file(drawn.len() as u64, Solved::area_of(&drawn));
            if let Some(cause) = objection {
                return Err(Error::no_case(Profile::Random.name(), &oracle.limits.problem, cause));
            }
            files.push(TestFile { name: "random", cases: drawn });
        }

        let first_dear = files.iter().position(|file| file.name == "limits").unwrap_or(files.len());
        files.splice(first_dear..first_dear, killers(oracle, &files)?);
        files.extend(largest_files(oracle)?);
        Ok(Self { sample: oracle.sample()?, files })
    }
}

/// Files that kill each mutant which these leave alive.
fn killers(oracle: &Oracle<'_>, files: &[TestFile]) -> Result<Vec<TestFile>, Error> {
    let mut sample = Sample::default();
    files.iter().for_each(|file| sample.add_cases(&file.cases));
    let mut runs = Vec::new();
    for killer in Account::killers(oracle, &sample) {
        let solved = killer.into_iter().filter_map(|instance| oracle.solve(instance).transpose());
        runs.push(solved.collect::<Result<_, _>>()?);
    }
    pack(oracle, "killers", runs)
}
