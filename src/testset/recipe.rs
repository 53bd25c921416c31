//! A recipe says how to make one test file, and a generator makes it, one case at a time.

use std::{
    collections::VecDeque,
    hash::{DefaultHasher, Hasher},
    io::{self, Seek, Write},
    ops::Range,
    sync::{Arc, OnceLock},
};

use tempfile::SpooledTempFile;

use super::{
    Exhaustive, ExtraTest, Generated, Limits, Oracle, Series, Solved, TestsetError,
    generate::{Choices, Size, tricky_cases},
};
use crate::board::{Board, Instance};
use crate::pipeline::Loan;
use crate::problem::{Placement, Problem, Span};
use crate::text::write::{CaseFileWriter, OutputBuffer};

/// The most cases that a generated file has, and about the most bytes, unless one case needs more.
pub(super) const MAX_FILE_CASES: u64 = 1_000_000;
pub(super) const MAX_FILE_BYTES: u128 = 32 << 20;
/// The length of the list of all possible cases is capped here. No time budget is likely to reach
/// it.
const MAX_EXHAUSTIVE_CASES: u64 = 200_000_000;
/// How much of a file is kept in memory while it is made.
const BUFFERED_BYTES: usize = 1 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    /// What the file is for.
    pub(crate) name: &'static str,
    pub(super) cases: CaseSource,
    /// Another seed gives other cases or, where they are fixed, another order.
    pub(super) seed: u64,
}

/// Where the cases of a file come from.
#[derive(Clone, Debug)]
pub(super) enum CaseSource {
    /// Up to `count` cases within these sizes. After the first, a case is left out if a typical
    /// solution would then visit more than `cost` squares in the whole file.
    Generated {
        choices: Choices,
        sizes: [Span; 2],
        count: u64,
        cost: u64,
    },
    /// Cases on the largest boards, and then on ever smaller ones, until this area is used up.
    Filling {
        choices: Choices,
        area: u128,
    },
    /// The cases with these indices in the list of all possible cases.
    Exhaustive(Range<u64>),
    /// The cases with these indices in the list of tricky cases. `cost` means the same as in
    /// `Generated`.
    Tricky {
        numbers: Range<u64>,
        cost: u64,
    },
    /// Small cases. Those of one inner list must follow each other.
    Listed(Arc<[Vec<Instance>]>),
    Sample,
    /// One of the setter's own tests.
    Extra(Arc<ExtraTest>),
}

impl Recipe {
    pub(super) fn new(name: &'static str, cases: CaseSource) -> Self {
        Self { name, cases, seed: 0 }
    }

    /// Gives the recipe a seed that no variant of a recipe with another `number` has.
    pub(super) fn with_seed(self, number: u64) -> Self {
        Self { seed: number << 32, ..self }
    }

    /// The same kind of file with other contents, if there can be one.
    pub(crate) fn variant(&self) -> Self {
        Self { seed: self.seed.wrapping_add(1), ..self.clone() }
    }

    /// The name of the test, with the name of the setter's file or field that it is for.
    pub(super) fn test_name(&self, problem: &Problem) -> String {
        match &self.cases {
            CaseSource::Extra(test) => format!("{}-{}", self.name, test.name()),
            CaseSource::Generated {
                choices: Choices { fixed_field: Some((index, _)), .. },
                ..
            } => {
                format!("{}-{:.40}", self.name, problem.input.own_names[*index])
            }
            _ => self.name.to_owned(),
        }
    }

    /// Returns a sort key that puts files of small cases before files of large ones.
    pub(crate) fn weight(&self) -> u128 {
        match &self.cases {
            CaseSource::Generated { sizes, .. } => {
                sizes.iter().map(|span| span.max as u128).product()
            }
            CaseSource::Filling { .. } => u128::MAX,
            CaseSource::Extra(test) => test.cases.iter().map(Instance::area).max().unwrap_or(0),
            CaseSource::Exhaustive(_)
            | CaseSource::Tricky { .. }
            | CaseSource::Listed(_)
            | CaseSource::Sample => 0,
        }
    }

    /// True if a variant has new cases, and not only the same cases in another order.
    pub(super) fn is_random(&self) -> bool {
        matches!(self.cases, CaseSource::Generated { .. } | CaseSource::Filling { .. })
    }

    pub(crate) fn extra_test(&self) -> Option<&ExtraTest> {
        match &self.cases {
            CaseSource::Extra(test) => Some(test),
            _ => None,
        }
    }

    /// Returns the indices that the recipe takes from the list of all possible cases.
    pub(crate) fn exhaustive_numbers(&self) -> Option<Range<u64>> {
        match &self.cases {
            CaseSource::Exhaustive(numbers) => Some(numbers.clone()),
            _ => None,
        }
    }
}

/// What was written for a recipe.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Written {
    pub(crate) cases: u64,
    /// The greatest side or, on a board without sides, the greatest coordinate.
    pub(crate) largest_size: i64,
    pub(crate) answer_bytes: u64,
    pub(crate) input_hash: u64,
    pub(crate) answer_hash: u64,
}

/// Makes the files of one problem within its limits.
pub(crate) struct Generator<'a> {
    pub(crate) oracle: Oracle<'a>,
    /// Every case from the smallest board up, if they can be listed.
    pub(super) exhaustive: Option<Series<'a>>,
    /// The number of different cases that the problem has, if `exhaustive` lists them all.
    pub(super) different_cases: Option<u64>,
    /// The tricky cases. The first `cheap_tricky` are on small boards, or need no search.
    pub(super) tricky: Series<'a>,
    pub(super) cheap_tricky: u64,
    /// The smallest case. It is used to pad a file that has too few cases.
    filler: OnceLock<Option<Solved>>,
}

impl<'a> Generator<'a> {
    pub(crate) fn new(oracle: Oracle<'a>) -> Self {
        /// On a board of this size, a search costs no more than reading a few cases.
        const CHEAP_AREA: u128 = 1000;
        let limits = &oracle.limits;
        let mut tricky = tricky_cases(limits);
        let is_cheap = |case: &_| limits.solution_cost(case) < 2 * CHEAP_AREA as u64;
        tricky.sort_by_key(|case| !is_cheap(case));
        let exhaustive = Exhaustive::smallest(limits, MAX_EXHAUSTIVE_CASES);
        Self {
            different_cases: exhaustive.as_ref().and_then(|list| list.different_cases(limits)),
            exhaustive: exhaustive.map(|list| Series::exhaustive(&oracle, list)),
            cheap_tricky: tricky.partition_point(is_cheap) as u64,
            tricky: Series::listed(&oracle, tricky),
            filler: OnceLock::new(),
            oracle,
        }
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.oracle.limits
    }

    /// Returns the greatest size whose cases are all among the first `number` in the list of all
    /// possible cases.
    pub(crate) fn complete_size(&self, number: u64) -> Option<i64> {
        let listed = self.exhaustive.as_ref()?.end()?;
        if !Exhaustive::is_complete(self.limits()) {
            return None;
        }
        Exhaustive::complete_size(self.limits(), number.min(listed))
    }

    /// The cases of a file, all in memory. There are none if the limits rule the recipe out.
    pub(crate) fn cases(&self, recipe: &Recipe) -> Result<Vec<Arc<Solved>>, TestsetError> {
        Ok(self.some_cases(recipe, 0, u64::MAX)?.0)
    }

    /// About as many consecutive cases of a file as fit in `most_bytes`. They begin as early as they
    /// can and still include the case at index `needed`. Also returns true if they are the whole file.
    pub(crate) fn some_cases(
        &self,
        recipe: &Recipe,
        needed: usize,
        most_bytes: u64,
    ) -> Result<(Vec<Arc<Solved>>, bool), TestsetError> {
        let (mut cases, mut bytes, mut count) = (VecDeque::<Arc<Solved>>::new(), 0, 0);
        let is_legal = self.make(recipe, &mut |solved| {
            let index = count;
            if index <= needed || bytes < most_bytes {
                bytes += solved.held_bytes();
                cases.push_back(Arc::new(solved));
            }
            while index < needed && bytes > most_bytes {
                bytes -= cases.pop_front().map_or(0, |oldest| oldest.held_bytes());
            }
            count += 1;
            Ok(())
        })?;
        let is_whole = cases.len() == count;
        Ok((if is_legal { cases.into() } else { Vec::new() }, is_whole))
    }

    /// Writes a file and its answers. `None` if the limits rule the recipe out.
    pub(crate) fn write(
        &self,
        recipe: &Recipe,
        input: &mut dyn Write,
        answers: &mut dyn Write,
    ) -> Result<Option<Written>, TestsetError> {
        let in_cases = |error| TestsetError::Write(Generated::Cases, error);
        let (limits, problem) = (self.limits(), &self.limits().problem);
        // The count comes first in the file but is known last, so the cases are buffered.
        let mut body = io::BufWriter::new(SpooledTempFile::new(BUFFERED_BYTES));
        let (mut written, mut text) = (Written::default(), OutputBuffer::default());
        let (mut input_hash, mut answer_hash) = (DefaultHasher::new(), DefaultHasher::new());
        let is_legal = self.make(recipe, &mut |Solved { instance, answer }| {
            written.cases += 1;
            let [width, height] = limits.sizes_of(&instance);
            written.largest_size = written.largest_size.max(width).max(height);
            text.clear();
            problem.write_case(&instance, &mut text);
            input_hash.write(text.as_bytes());
            body.write_all(text.as_bytes()).map_err(in_cases)?;
            text.clear();
            problem.write_answer(written.cases, &instance, &answer, &mut text);
            answer_hash.write(text.as_bytes());
            written.answer_bytes += text.len() as u64;
            answers
                .write_all(text.as_bytes())
                .map_err(|error| TestsetError::Write(Generated::Answers, error))
        })?;
        if !is_legal {
            return Ok(None);
        }
        let file = CaseFileWriter::new(problem, written.cases);
        let write_input = || {
            if let Some(text) = recipe.extra_test().and_then(|test| test.exact_text.as_ref()) {
                return input.write_all(text);
            }
            let mut body = body.into_inner()?;
            text.clear();
            file.begin(&mut text);
            input.write_all(text.as_bytes())?;
            body.rewind()?;
            io::copy(&mut body, input)?;
            text.clear();
            file.end(&mut text);
            input.write_all(text.as_bytes())
        };
        write_input().map_err(in_cases)?;
        Ok(Some(Written {
            input_hash: input_hash.finish(),
            answer_hash: answer_hash.finish(),
            ..written
        }))
    }

    /// Calls `take` with each case. Returns whether they make a legal file.
    fn make(&self, recipe: &Recipe, take: &mut Take<'_>) -> Result<bool, TestsetError> {
        let limits = self.limits();
        if let CaseSource::Sample = recipe.cases {
            let cases = self.oracle.sample()?.unwrap_or_default();
            let is_legal = !cases.is_empty();
            return cases.into_iter().try_for_each(take).map(|()| is_legal);
        }
        if let CaseSource::Extra(test) = &recipe.cases {
            let solver = &mut self.oracle.pipeline.first_worker().solver();
            for instance in &test.cases {
                let answer = self.oracle.answer(solver, instance)?.clone();
                take(Solved { instance: instance.clone(), answer })?;
            }
            return Ok(true);
        }
        let mut file = FileSoFar { size: self.empty_file()?, bytes: 0, cost: 0, take };
        let solver = &mut self.oracle.pipeline.first_worker().solver();
        let turned = |numbers: &Range<u64>| {
            let first = numbers.start + recipe.seed % (numbers.end - numbers.start).max(1);
            (first..numbers.end).chain(numbers.start..first)
        };
        match &recipe.cases {
            CaseSource::Generated { choices, sizes, count, cost } => {
                let series = self.series(*choices, *sizes, recipe.seed);
                // A case that is too large for the room that is left does not count.
                file.add_from(&series, 0..2 * count + 100, (*count, *cost), solver)?;
            }
            CaseSource::Filling { choices, area } => {
                while let Some(board) = limits.fullest_board(file.size.room(*area)) {
                    let (before, room) = (file.size.cases, file.size.room(*area));
                    let count = (room / board.area())
                        .min((limits.most_cases().min(MAX_FILE_CASES) - before).into())
                        as u64;
                    let series = self.series(*choices, sizes_of(board), recipe.seed);
                    file.add_from(
                        &series,
                        before..before + count,
                        (before + count, u64::MAX),
                        solver,
                    )?;
                    if file.size.cases == before {
                        break;
                    }
                }
            }
            CaseSource::Exhaustive(numbers) => {
                if let Some(series) = &self.exhaustive {
                    file.add_from(series, turned(numbers), (u64::MAX, u64::MAX), solver)?;
                }
            }
            CaseSource::Tricky { numbers, cost } => {
                file.add_from(&self.tricky, turned(numbers), (u64::MAX, *cost), solver)?;
            }
            CaseSource::Listed(runs) => {
                for instance in turned(&(0..runs.len() as u64)).flat_map(|run| &runs[run as usize])
                {
                    if let Ok(solved) = self.oracle.ask(solver, instance.clone())? {
                        file.add(solved)?;
                    }
                }
            }
            CaseSource::Sample | CaseSource::Extra(_) => {}
        }
        if let Some(Some(filler)) = self.filler.get().filter(|_| file.size.cases > 0) {
            for _ in file.size.cases..limits.fewest_cases() {
                file.add(filler.clone())?;
            }
        }
        Ok(file.size.cases >= limits.fewest_cases())
    }

    pub(super) fn series(&self, choices: Choices, sizes: [Span; 2], seed: u64) -> Series<'a> {
        let mut oracle = self.oracle.clone();
        oracle.limits.axes = sizes;
        Series::generated(&oracle, choices, seed)
    }

    /// The size of a file that has no case yet.
    pub(super) fn empty_file(&self) -> Result<FileSize<'_>, TestsetError> {
        let limits = self.limits();
        if limits.fewest_cases() > 1 && self.filler.get().is_none() {
            let smallest = Choices { size: Size::Smallest, ..Choices::OPEN };
            let solver = &mut self.oracle.pipeline.first_worker().solver();
            _ = self.filler.set(self.series(smallest, limits.axes, 0).get(solver, 0)?.ok());
        }
        let filler_area =
            self.filler.get().and_then(Option::as_ref).map_or(0, |filler| filler.instance.area());
        Ok(FileSize { limits, filler_area, cases: 0, area: 0 })
    }
}

/// The sizes that allow only this board.
pub(super) fn sizes_of(board: Board) -> [Span; 2] {
    <[i64; 2]>::from(board.sides().unwrap_or_default()).map(|side| Span::new(side, side))
}

/// The number of cases and the area that a file has used so far. It reserves room for the cases
/// that the file still needs to be legal.
#[derive(Clone, Copy)]
pub(super) struct FileSize<'a> {
    limits: &'a Limits,
    filler_area: u128,
    pub(super) cases: u64,
    area: u128,
}

impl FileSize<'_> {
    /// Returns the area that the next case may have, if the whole file may have `total`.
    pub(super) fn room(&self, total: u128) -> u128 {
        let owed = self.limits.fewest_cases().saturating_sub(self.cases + 1);
        total.saturating_sub(self.area).saturating_sub(self.filler_area.saturating_mul(owed.into()))
    }

    pub(super) fn fits(&self, area: u128) -> bool {
        let total = self.limits.problem.limits.total_area;
        self.cases < self.limits.most_cases()
            && total.is_none_or(|total| area <= self.room(total.into()))
    }

    /// Counts a case, if it fits.
    pub(super) fn add(&mut self, area: u128) -> bool {
        let fits = self.fits(area);
        if fits {
            self.cases += 1;
            self.area = self.area.saturating_add(area);
        }
        fits
    }
}

type Take<'a> = dyn FnMut(Solved) -> Result<(), TestsetError> + 'a;

struct FileSoFar<'a, 't> {
    size: FileSize<'a>,
    /// The estimated size of the input and the answers.
    bytes: u128,
    /// The number of squares that a typical solution visits.
    cost: u64,
    take: &'a mut Take<'t>,
}

impl FileSoFar<'_, '_> {
    /// Adds the cases with these numbers, until the file has `count` or is full.
    fn add_from(
        &mut self,
        series: &Series<'_>,
        numbers: impl Iterator<Item = u64>,
        (count, most_cost): (u64, u64),
        solver: &mut Loan<'_>,
    ) -> Result<(), TestsetError> {
        let limits = self.size.limits;
        for number in numbers {
            if self.size.cases >= count.min(limits.most_cases()) || self.bytes > MAX_FILE_BYTES {
                break;
            }
            let case = series.candidate(number);
            let cost = self.cost.saturating_add(limits.solution_cost(&case));
            let is_needed = self.size.cases < limits.fewest_cases();
            if cost > most_cost && !is_needed || !self.size.fits(case.area()) {
                continue;
            }
            match series.get(solver, number) {
                Ok(Ok(solved)) => self.add(solved)?,
                Ok(Err(_)) => {}
                // These choices seldom give a legal case.
                Err(TestsetError::NoCase(..)) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn add(&mut self, solved: Solved) -> Result<(), TestsetError> {
        let (limits, instance) = (self.size.limits, &solved.instance);
        if !self.size.add(instance.area()) {
            return Ok(());
        }
        let listed = instance.ends().count() + instance.listed.len();
        let input = &limits.problem.input;
        let is_written = input.legend.is_some() || input.target == Placement::All;
        let bytes = 8 * listed as u128 + if is_written { instance.area() } else { 0 };
        self.bytes += bytes + solved.answer.held_bytes() as u128 / 2;
        let search_cost = match instance.first_pair() {
            Some(case) => limits.solution_cost(&case),
            None => Limits::READING_COST + instance.area().min(1 << 48) as u64,
        };
        let cost = search_cost + listed as u64;
        self.cost = self.cost.saturating_add(cost);
        (self.take)(solved)
    }
}
