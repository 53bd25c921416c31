//! Numbered cases with their answers. Any part of a series can be made without the rest.

use std::ops::Range;

use super::{Error, Exhaustive, Limits, Profile, rng::CaseRng, tricky};
use crate::board::Case;
use crate::engine::formula;
use crate::pipeline::Crew;
use crate::problem::Problem;
use crate::text::write::OutputBuffer;

/// How often one case is drawn again for want of a path.
const MAX_ATTEMPTS: u64 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Solved {
    pub(crate) case: Case,
    pub(crate) distance: Option<u64>,
}

impl Solved {
    /// A whole input file, and its answers.
    pub(crate) fn texts(cases: &[Self], problem: &Problem) -> (OutputBuffer, OutputBuffer) {
        let mut answers = OutputBuffer::default();
        cases.iter().for_each(|one| problem.write_answer(&one.case, one.distance, &mut answers));
        (problem.input_text(&Vec::from_iter(cases.iter().map(|one| one.case))), answers)
    }
}

/// Knows which cases may be asked, and their answers.
#[derive(Clone)]
pub(crate) struct Oracle<'a> {
    pub(crate) limits: Limits,
    pub(crate) crew: &'a Crew<'a>,
}

impl Oracle<'_> {
    /// Without an answer for no path, a case that has none would be unfair.
    fn accepts(&self, distance: Option<u64>) -> bool {
        distance.is_some() || self.limits.problem.unreachable.is_some()
    }

    fn distances(&self, cases: &[Case]) -> Result<Vec<Option<u64>>, Error> {
        match self.crew.search(cases, |_| {})? {
            (distances, None) => Ok(distances),
            (distances, Some(reason)) => {
                let case = self.limits.problem.case_in_brief(&cases[distances.len()]);
                Err(Error::Refused { case, reason })
            }
        }
    }

    /// Those of the cases that may be asked, with their answers.
    pub(crate) fn solve(
        &self,
        cases: impl IntoIterator<Item = Case>,
    ) -> Result<Vec<Solved>, Error> {
        let cases: Vec<_> = cases.into_iter().filter(|case| self.limits.allows(case)).collect();
        let solved = cases.iter().zip(self.distances(&cases)?);
        let solved = solved.map(|(&case, distance)| Solved { case, distance });
        Ok(solved.filter(|solved| self.accepts(solved.distance)).collect())
    }
}

pub(crate) struct Series<'a> {
    pub(super) oracle: Oracle<'a>,
    origin: Origin,
}

enum Origin {
    /// Endless. Opens with the listed cases.
    Drawn {
        profile: Profile,
        seed: u64,
        listed: Vec<Solved>,
    },
    /// Finite. A case that may not be asked leaves a gap.
    Exhaustive(Box<Exhaustive>),
    Listed(Vec<Case>),
}

impl<'a> Series<'a> {
    /// Fails if the profile can make no case within the limits.
    pub(crate) fn new(oracle: &Oracle<'a>, profile: Profile, seed: u64) -> Result<Self, Error> {
        let listed = match profile {
            Profile::Exhaustive => {
                return Ok(Self::exhaustive(oracle, Exhaustive::new(&oracle.limits)?));
            }
            Profile::Tricky => Some(oracle.solve(tricky::list(&oracle.limits))?)
                .filter(|listed| !listed.is_empty())
                .ok_or(Error::NothingTricky)?,
            _ => Vec::new(),
        };
        let series =
            Self { oracle: oracle.clone(), origin: Origin::Drawn { profile, seed, listed } };
        series.part(0..2).map(|_| series)
    }

    pub(crate) fn exhaustive(oracle: &Oracle<'a>, cases: Exhaustive) -> Self {
        Self { oracle: oracle.clone(), origin: Origin::Exhaustive(cases.into()) }
    }

    /// The listed tricky cases alone, answered only as they are asked for.
    pub(crate) fn tricky(oracle: &Oracle<'a>) -> Self {
        Self::listed(oracle, tricky::list(&oracle.limits))
    }

    pub(crate) fn listed(oracle: &Oracle<'a>, cases: Vec<Case>) -> Self {
        Self { oracle: oracle.clone(), origin: Origin::Listed(cases) }
    }

    /// The number after the last case's, if there is a last.
    pub(crate) fn end(&self) -> Option<u64> {
        match &self.origin {
            Origin::Drawn { .. } => None,
            Origin::Exhaustive(cases) => Some(cases.len()),
            Origin::Listed(cases) => Some(cases.len() as u64),
        }
    }

    /// How many numbers a file takes: `count`, or what is natural for the profile.
    pub(crate) fn length(&self, count: Option<u64>) -> Result<u64, Error> {
        const DEFAULT_COUNT: u64 = 100;
        match (&self.origin, count) {
            (Origin::Drawn { .. }, Some(count)) => Ok(count),
            (Origin::Drawn { listed, .. }, None) if !listed.is_empty() => Ok(listed.len() as u64),
            (Origin::Drawn { .. }, None) if self.oracle.limits.problem.format.is_single_case => {
                Ok(1)
            }
            (_, None) => Ok(self.end().unwrap_or(DEFAULT_COUNT)),
            (_, Some(_)) => Err(Error::CountedExhaustive),
        }
    }

    /// Whether some numbers may have no case.
    pub(super) fn may_have_gaps(&self) -> bool {
        let Oracle { limits, crew } = &self.oracle;
        // A knight joins any two squares of a board that is at least 4x4.
        let is_connected = crew.solver().has_formula() && (limits.min >= 4 || !limits.has_sides());
        self.end().is_some() && !self.oracle.accepts(None) && !is_connected
    }

    /// The case with this number, before any is left out or drawn again. It costs no search.
    pub(crate) fn candidate(&self, number: u64) -> Case {
        match &self.origin {
            Origin::Drawn { profile, seed, listed } => match listed.get(number as usize) {
                Some(solved) => solved.case,
                None => {
                    profile.draw(&self.oracle.limits, number, &mut CaseRng::new(*seed, number, 0))
                }
            },
            Origin::Exhaustive(cases) => cases.get(number),
            Origin::Listed(cases) => cases[number as usize],
        }
    }

    /// The cases with these numbers, which must be before the end.
    pub(crate) fn part(&self, numbers: Range<u64>) -> Result<Vec<Solved>, Error> {
        let Origin::Drawn { profile, seed, listed } = &self.origin else {
            return self.oracle.solve(numbers.map(|number| self.candidate(number)));
        };
        let oracle = &self.oracle;
        let draw = |number: u64, attempt: u64| {
            profile.draw(&oracle.limits, number, &mut CaseRng::new(*seed, number, attempt))
        };
        let clip = |number: u64| number.min(listed.len() as u64) as usize;
        let mut solved = listed[clip(numbers.start)..clip(numbers.end)].to_vec();
        let first_drawn = solved.len();
        let drawn = numbers.start + first_drawn as u64..numbers.end;
        if oracle.crew.needs_pool() {
            let cases: Vec<_> = drawn.map(|number| draw(number, 0)).collect();
            let answered = cases.iter().zip(oracle.distances(&cases)?);
            solved.extend(answered.map(|(&case, distance)| Solved { case, distance }));
        } else {
            solved.extend(drawn.map(|number| {
                let case = draw(number, 0);
                Solved { case, distance: formula::distance(&case) }
            }));
        }

        let mut unfair: Vec<_> = (first_drawn..solved.len())
            .filter(|&at| !oracle.accepts(solved[at].distance))
            .collect();
        for attempt in 1..MAX_ATTEMPTS {
            if unfair.is_empty() {
                return Ok(solved);
            }
            let cases: Vec<_> =
                unfair.iter().map(|&at| draw(numbers.start + at as u64, attempt)).collect();
            for ((&at, &case), distance) in unfair.iter().zip(&cases).zip(oracle.distances(&cases)?)
            {
                solved[at] = Solved { case, distance };
            }
            unfair.retain(|&at| !oracle.accepts(solved[at].distance));
        }
        Err(Error::NoPath(*profile))
    }
}
