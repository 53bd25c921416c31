//! Numbered cases with their answers. Any part of a series can be made without the rest.

use std::{ops::Range, sync::Arc};

use super::{
    Draft, Exhaustive, Profile, numbers::Numbers, reach::bring_targets_within_reach, rng::CaseRng,
    tricky,
};
use crate::board::{Case, Instance, Role};
use crate::pipeline::{Buffer, Job, Listed, Loan, Worker};
use crate::problem::{Framing, Placement};
use crate::testset::{Error, Oracle, Solved, oracle::Asked};
use crate::text::FaultKind;

/// How often one case is drawn: where the user asked for its profile, and where another would do.
const MOST_ATTEMPTS: u64 = 20_000;
const FEW_ATTEMPTS: u64 = 130;
/// Large grids and tables get fewer: as many as cover this many squares for each of those.
const SQUARES_PER_ATTEMPT: u128 = 1000;
const LEAST_ATTEMPTS: u64 = 4;

pub(crate) struct Series<'a> {
    pub(in crate::testset) oracle: Oracle<'a>,
    pub(super) origin: Origin<'a>,
}

pub(super) enum Origin<'a> {
    /// Endless. Opens with the listed cases.
    Drawn {
        profile: Profile,
        seed: u64,
        listed: Vec<Solved>,
        attempts: u64,
    },
    /// The others are finite. A case that may not be asked leaves a gap.
    Exhaustive(Box<Exhaustive>),
    /// Each is completed at random, in up to this many attempts.
    Drafts(Vec<Draft>, u64),
    Solved(&'a [Solved]),
}

impl<'a> Series<'a> {
    /// Fails if the profile can make no case within the limits.
    pub(crate) fn new(oracle: &Oracle<'a>, profile: Profile, seed: u64) -> Result<Self, Error> {
        let mut listed = Vec::new();
        if profile == Profile::Exhaustive {
            let series = Self::exhaustive(oracle, Exhaustive::new(&oracle.limits)?);
            return series.probe().map(|()| series);
        } else if profile == Profile::Tricky {
            listed = Self::tricky(oracle).all()?;
            if listed.is_empty() {
                return Err(Error::NothingTricky);
            }
        } else if profile.needs_grid() && !oracle.limits.problem.input.gives_blocks() {
            return Err(Error::NeedsGrid(profile.name()));
        }
        let series =
            Self::of(oracle, Origin::Drawn { profile, seed, listed, attempts: MOST_ATTEMPTS });
        // A profile that finds a case by luck alone would fail halfway through a file.
        series.part(0..2).map(|_| series)
    }

    /// Fails if a finite series has only gaps.
    fn probe(&self) -> Result<(), Error> {
        let solver = &mut self.oracle.pipeline.first_worker().solver();
        let mut cause = FaultKind::NoPath;
        for number in 0..self.end().unwrap_or(0) {
            match self.get(solver, number)? {
                Ok(_) => return Ok(()),
                Err(objection) => cause = objection,
            }
        }
        Err(Error::no_case(Profile::Exhaustive.name(), &self.oracle.limits.problem, cause))
    }

    fn of(oracle: &Oracle<'a>, origin: Origin<'a>) -> Self {
        Self { oracle: oracle.clone(), origin }
    }

    /// A drawn series that soon gives up on a case, for a caller that has other profiles to try.
    pub(crate) fn tentative(oracle: &Oracle<'a>, profile: Profile, seed: u64) -> Self {
        Self::of(
            oracle,
            Origin::Drawn { profile, seed, listed: Vec::new(), attempts: FEW_ATTEMPTS },
        )
    }

    /// Cases of the first profile that can make them, or none.
    pub(crate) fn of_any_profile(
        oracle: &Oracle<'a>,
        profiles: &[Profile],
        count: u64,
        seed: u64,
    ) -> Result<Vec<Solved>, Error> {
        for &profile in profiles {
            match Self::tentative(oracle, profile, seed).part(0..count) {
                Err(Error::NoCase(..)) => {}
                cases => return cases,
            }
        }
        Ok(Vec::new())
    }

    pub(crate) fn exhaustive(oracle: &Oracle<'a>, cases: Exhaustive) -> Self {
        Self::of(oracle, Origin::Exhaustive(cases.into()))
    }

    /// The listed tricky cases alone, answered only as they are asked for.
    pub(crate) fn tricky(oracle: &Oracle<'a>) -> Self {
        let drafts = tricky::list(&oracle.limits).into_iter().map(Draft::open);
        Self::of(oracle, Origin::Drafts(drafts.collect(), 1))
    }

    pub(super) fn drafts(oracle: &Oracle<'a>, drafts: Vec<Draft>) -> Self {
        Self::of(oracle, Origin::Drafts(drafts, FEW_ATTEMPTS))
    }

    pub(crate) fn solved(oracle: &Oracle<'a>, cases: &'a [Solved]) -> Self {
        Self::of(oracle, Origin::Solved(cases))
    }

    /// The number after the last case's, if there is a last.
    pub(crate) fn end(&self) -> Option<u64> {
        match &self.origin {
            Origin::Drawn { .. } => None,
            Origin::Exhaustive(cases) => Some(cases.len()),
            Origin::Drafts(drafts, _) => Some(drafts.len() as u64),
            Origin::Solved(cases) => Some(cases.len() as u64),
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
            area += solved.instance.area();
            limits.has_room_for(1, area)
        });
        Ok(limits.fewest_cases().max(fitting.count() as u64))
    }

    /// The board and the ends of a case, before any is left out or drawn again. It costs no search.
    pub(crate) fn candidate(&self, number: u64) -> Case {
        let index = number as usize;
        match &self.origin {
            Origin::Drawn { profile, seed, listed, .. } => match listed.get(index) {
                Some(solved) => solved.instance.leading_case(),
                None => {
                    profile.draw(&self.oracle.limits, number, &mut CaseRng::new(*seed, number, 0))
                }
            },
            Origin::Exhaustive(cases) => cases.get(number),
            Origin::Drafts(drafts, _) => drafts[index].case,
            Origin::Solved(cases) => cases[index].instance.leading_case(),
        }
    }

    /// Every case of a finite series.
    pub(crate) fn all(&self) -> Result<Vec<Solved>, Error> {
        self.part(0..self.end().unwrap_or(0))
    }

    /// The cases with these numbers, which must be before the end.
    pub(crate) fn part(&self, numbers: Range<u64>) -> Result<Vec<Solved>, Error> {
        let mut all = Vec::new();
        self.run(
            numbers,
            |worker, job, part: &mut Vec<Solved>| {
                let solver = &mut worker.solver();
                for number in job.numbers() {
                    part.extend(self.get(solver, number)?);
                }
                Ok(())
            },
            |part| {
                all.append(part);
                Ok(())
            },
        )?;
        Ok(all)
    }

    /// [`crate::pipeline::Pipeline::run`] on these numbers.
    pub(super) fn run<Output: Buffer + Default>(
        &self,
        range: Range<u64>,
        work: impl Fn(Worker<'_>, &Job<Numbers<'_>>, &mut Output) -> Result<(), Error> + Sync,
        write: impl FnMut(&mut Output) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        let are_pairs = self.oracle.limits.problem.pair_layout().is_some();
        let cost = &|number| {
            let case = self.candidate(number);
            if are_pairs { case.search_cost() } else { case.area() }
        };
        let numbers = Listed::new(Numbers { range, are_pairs, cost }.chunks(), |chunk| chunk);
        self.oracle.pipeline.run(&numbers, work, write)
    }

    /// The case with this number, or why it is a gap.
    pub(super) fn get(&self, solver: &mut Loan<'_>, number: u64) -> Result<Asked, Error> {
        let limits = &self.oracle.limits;
        match &self.origin {
            Origin::Solved(cases) => Ok(Ok(cases[number as usize].clone())),
            Origin::Drawn { listed, .. } if number < listed.len() as u64 => {
                Ok(Ok(listed[number as usize].clone()))
            }
            &Origin::Drawn { profile, seed, attempts, .. } => {
                let draft = |rng: &mut CaseRng| Draft {
                    case: profile.draw(limits, number, rng),
                    profile,
                    chosen: Vec::new(),
                };
                let drawn = self.attempt(solver, (seed, number), attempts, draft)?;
                drawn
                    .map(Ok)
                    .map_err(|cause| Error::no_case(profile.name(), &limits.problem, cause))
            }
            Origin::Drafts(drafts, attempts) => {
                // Nothing is left to chance in a pair.
                let attempts = if limits.problem.pair_layout().is_some() { 1 } else { *attempts };
                self.attempt(solver, (0, number), attempts, |_| drafts[number as usize].clone())
            }
            Origin::Exhaustive(cases) => {
                let rng = &mut CaseRng::new(0, number, 0);
                let mut instance = Draft::open(cases.get(number)).complete(limits, 0, rng);
                instance.blocked = cases.grid(number).map(Arc::new).or(instance.blocked);
                self.oracle.ask(solver, instance)
            }
        }
    }

    /// Completes drafts until one may be asked.
    fn attempt(
        &self,
        solver: &mut Loan<'_>,
        (seed, number): (u64, u64),
        attempts: u64,
        draft: impl Fn(&mut CaseRng) -> Draft,
    ) -> Result<Asked, Error> {
        let limits = &self.oracle.limits;
        let mut cause = FaultKind::NoPath;
        let mut squares = 0;
        for attempt in 0..attempts {
            let rng = &mut CaseRng::new(seed, number, attempt);
            let draft = draft(rng);
            if !draft.case.board.contains(draft.case.start)
                || !draft.case.board.contains(draft.case.target)
            {
                continue;
            }
            let mut instance = draft.complete(limits, attempt, rng);
            if self.may_move_targets(&instance) {
                bring_targets_within_reach(limits, solver, &mut instance, rng);
            }
            for role in Role::ENDS.into_iter().filter(|&role| limits.problem.input.marks(role)) {
                instance.squares_mut(role).sort_by_key(|square| (square.y, square.x));
            }
            if instance.case().is_none() || limits.problem.input.gives_blocks() {
                squares = instance.area().saturating_add(squares);
            }
            match self.oracle.ask(solver, instance)? {
                Ok(solved) => return Ok(Ok(solved)),
                Err(objection) => cause = objection,
            }
            if squares > SQUARES_PER_ATTEMPT * u128::from(attempts) && attempt >= LEAST_ATTEMPTS {
                break;
            }
        }
        Ok(Err(cause))
    }

    /// Whether targets with no path are moved. A pair is drawn again instead, which seldom fails.
    fn may_move_targets(&self, instance: &Instance) -> bool {
        let problem = &self.oracle.limits.problem;
        let is_drawn = matches!(self.origin, Origin::Drawn { .. });
        let is_movable = match problem.input.placement(Role::Target) {
            Placement::List => true,
            Placement::One => is_drawn && problem.input.gives_blocks(),
            _ => false,
        };
        is_movable
            && !problem.allows_no_path()
            && instance.ends().all(|square| instance.board.contains(square))
    }
}
