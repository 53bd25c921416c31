//! Numbered cases with their answers. Any part of a series can be made without the rest.

use std::ops::Range;

use super::{Error, Exhaustive, Limits, Profile, rng::CaseRng, series_input::SeriesInput, tricky};
use crate::board::Case;
use crate::engine::formula;
use crate::pipeline::{Pipeline, Worker};
use crate::problem::{Framing, Problem};
use crate::text::write::{CaseFileWriter, OutputBuffer};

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
        for (number, solved) in (1..).zip(cases) {
            problem.write_answer(number, &solved.case, solved.distance, &mut answers);
        }
        let cases = Vec::from_iter(cases.iter().map(|solved| solved.case));
        (CaseFileWriter::whole(problem, &cases), answers)
    }
}

/// Knows which cases may be asked, and their answers.
#[derive(Clone)]
pub(crate) struct Oracle<'a> {
    pub(crate) limits: Limits,
    pub(crate) pipeline: &'a Pipeline,
}

impl Oracle<'_> {
    /// The same oracle, with no size above `max` unless all are.
    pub(crate) fn up_to(&self, max: i64) -> Self {
        Self { limits: self.limits.up_to(max), pipeline: self.pipeline }
    }

    /// Without an answer for no path, a case that has none would be unfair.
    fn accepts(&self, distance: Option<u64>) -> bool {
        distance.is_some() || self.limits.problem.output.allows_no_path()
    }

    fn answer(&self, worker: Worker<'_>, cases: &[Case]) -> Result<Vec<Solved>, Error> {
        let distances = worker.distances(cases);
        if let Some(reason) = distances.refusal {
            let case = self.limits.problem.case_in_brief(&cases[distances.found.len()]);
            return Err(Error::Refused { case, reason });
        }
        let answered = cases.iter().zip(distances.found);
        Ok(answered.map(|(&case, distance)| Solved { case, distance }).collect())
    }

    /// Those of the cases that may be asked, with their answers.
    pub(crate) fn solve(
        &self,
        cases: impl IntoIterator<Item = Case>,
    ) -> Result<Vec<Solved>, Error> {
        let cases = Vec::from_iter(cases);
        let count = cases.len() as u64;
        Series::listed(self, cases).part(0..count)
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
        let problem = &self.oracle.limits.problem;
        let length = match (&self.origin, count) {
            (Origin::Drawn { .. }, Some(count)) => count,
            (Origin::Drawn { .. }, None) if problem.input.framing == Framing::One => 1,
            (Origin::Drawn { listed, .. }, None) if !listed.is_empty() => listed.len() as u64,
            (Origin::Drawn { .. }, None) => self.legal_length(DEFAULT_COUNT)?,
            (_, None) => self.end().unwrap_or(0),
            (_, Some(_)) => return Err(Error::CountedExhaustive),
        };
        if problem.input.framing == Framing::One && length != 1 {
            return Err(Error::OneCase(problem.name.clone()));
        }
        Ok(length)
    }

    /// As many of the first cases as make a legal file, and near `wanted`.
    fn legal_length(&self, wanted: u64) -> Result<u64, Error> {
        let limits = &self.oracle.limits;
        let stated = &limits.problem.limits;
        let wanted =
            stated.cases.map_or(wanted, |span| wanted.clamp(span.min as u64, span.max as u64));
        if stated.total_area.is_none() {
            return Ok(wanted);
        }
        let mut area = 0;
        let fitting = self.part(0..wanted)?.into_iter().take_while(|solved| {
            area += solved.case.area();
            limits.has_room_for(1, area)
        });
        Ok(limits.fewest_cases().max(fitting.count() as u64))
    }

    /// Whether some numbers may have no case.
    pub(super) fn may_have_gaps(&self) -> bool {
        let Oracle { limits, pipeline } = &self.oracle;
        // A knight joins any two squares of a board that is at least 4x4.
        let is_connected =
            pipeline.solver().has_formula() && (limits.min() >= 4 || !limits.has_sides());
        let has_answers = self.oracle.accepts(None) || is_connected;
        self.end().is_some() && !(has_answers && limits.allows_every_size())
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
        let mut all = Vec::new();
        self.oracle.pipeline.run(
            &SeriesInput::new(self, numbers),
            |worker, job, part: &mut Vec<Solved>| {
                *part = self.part_on(worker, job.numbers())?;
                Ok::<_, Error>(())
            },
            |part| {
                all.append(part);
                Ok(())
            },
        )?;
        Ok(all)
    }

    /// [`Self::part`], within a job of the pipeline.
    pub(super) fn part_on(
        &self,
        worker: Worker<'_>,
        numbers: Range<u64>,
    ) -> Result<Vec<Solved>, Error> {
        let oracle = &self.oracle;
        let Origin::Drawn { profile, seed, listed } = &self.origin else {
            let candidates = numbers.map(|number| self.candidate(number));
            let allowed: Vec<_> = candidates.filter(|case| oracle.limits.allows(case)).collect();
            let mut solved = oracle.answer(worker, &allowed)?;
            solved.retain(|solved| oracle.accepts(solved.distance));
            return Ok(solved);
        };
        let clip = |number: u64| number.min(listed.len() as u64) as usize;
        let mut solved = listed[clip(numbers.start)..clip(numbers.end)].to_vec();
        let drawn = numbers.start + solved.len() as u64..numbers.end;
        let draw = |number: u64, attempt: u64| {
            profile.draw(&oracle.limits, number, &mut CaseRng::new(*seed, number, attempt))
        };
        if oracle.pipeline.searches() {
            let cases = Vec::from_iter(drawn.map(|number| draw(number, 0)));
            solved.extend(oracle.answer(worker, &cases)?);
        } else {
            solved.reserve(drawn.clone().count());
            for number in drawn {
                // Not through `draw`, so that this, the hottest loop of `gen`, has it inline.
                let case =
                    profile.draw(&oracle.limits, number, &mut CaseRng::new(*seed, number, 0));
                solved.push(Solved { case, distance: formula::distance(&case) });
            }
        }

        let is_all_allowed = oracle.limits.allows_every_size();
        for (number, solved) in numbers.zip(&mut solved) {
            let mut attempt = 0;
            while !(oracle.accepts(solved.distance)
                && (is_all_allowed || oracle.limits.allows(&solved.case)))
            {
                attempt += 1;
                if attempt == MAX_ATTEMPTS {
                    return Err(Error::NoPath(*profile));
                }
                *solved = oracle.answer(worker, &[draw(number, attempt)])?[0];
            }
        }
        Ok(solved)
    }
}
