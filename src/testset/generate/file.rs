//! Writing a series as a file, and its answers as another.

use std::{collections::BTreeMap, ops::Range};

use super::{Profile, Series, profile::random_pairs, rng::CaseRng, series::SeriesSource};
use crate::board::{Board, Case, Square};
use crate::engine::formula;
use crate::pipeline::{Buffer, ChunkWriter, JobText, Progress};
use crate::problem::{Closing, Distinct, PairLayout, Span};
use crate::simd::{Backend, MAX_SPELT, SHORT_BLOCK};
use crate::testset::{Generated, Limits, Solved, TestsetError};
use crate::text::write::{CaseFileWriter, OutputBuffer};

#[derive(Default)]
struct GeneratedTexts {
    cases: JobText,
    answers: JobText,
}

impl Buffer for GeneratedTexts {
    fn held_bytes(&self) -> usize {
        self.cases.held_bytes() + self.answers.held_bytes()
    }
}

/// Writes the cases with numbers below `length`, and their answers if there is an `answer_writer`.
pub(crate) fn generate(
    series: &Series<'_>,
    length: u64,
    mut case_writer: ChunkWriter<'_>,
    mut answer_writer: Option<ChunkWriter<'_>>,
    progress: &dyn Progress,
) -> Result<(), TestsetError> {
    let cases_before =
        if series.end().is_some() { count_cases(series, length)? } else { BTreeMap::new() };
    let cases_before = |number: u64| cases_before.get(&number).copied().unwrap_or(number);
    let problem = &series.oracle.limits.problem;
    let file = CaseFileWriter::new(problem, cases_before(length));
    let case_compression = case_writer.compression;
    let answer_compression = answer_writer.as_ref().map(|writer| writer.compression);
    let pairs = Pairs::of(series);
    let in_cases = |error| TestsetError::Write(Generated::Cases, error);
    let in_answers = |error| TestsetError::Write(Generated::Answers, error);

    series.run(
        0..length,
        |worker, job, texts: &mut GeneratedTexts| {
            let numbers = job.numbers();
            // A job that fails leaves no text, so that no count is written without its cases.
            let mut cases = std::mem::take(&mut texts.cases);
            let mut answers = std::mem::take(&mut texts.answers);
            cases.text.clear();
            answers.text.clear();
            if numbers.start == 0 {
                file.begin(&mut cases.text);
            }
            let mut case_number = cases_before(numbers.start);
            let solver = &mut worker.solver();
            let mut next = numbers.start;
            while next < numbers.end {
                if let Some(pairs) = &pairs {
                    let answers = answer_compression.map(|_| &mut answers.text);
                    next = pairs.write(next..numbers.end, &mut cases.text, answers);
                    case_number = next;
                }
                if next < numbers.end
                    && let Ok(Solved { instance, answer }) = series.get(solver, next)?
                {
                    case_number += 1;
                    problem.write_case(&instance, &mut cases.text);
                    if answer_compression.is_some() {
                        problem.write_answer(case_number, &instance, &answer, &mut answers.text);
                    }
                }
                next += 1;
            }
            if numbers.end == length {
                file.end(&mut cases.text);
            }
            cases.seal(job, case_compression).map_err(in_cases)?;
            if let Some(compression) = answer_compression {
                answers.seal(job, compression).map_err(in_answers)?;
            }
            *texts = GeneratedTexts { cases, answers };
            progress.advance(numbers.end - numbers.start);
            Ok(())
        },
        |texts| {
            case_writer.write(&texts.cases).map_err(in_cases)?;
            match &mut answer_writer {
                Some(writer) => writer.write(&texts.answers).map_err(in_answers),
                None => Ok(()),
            }
        },
    )
}

/// The fast path of `gen`. It generates and writes pairs for a knight without building an
/// `Instance`.
struct Pairs<'a> {
    limits: &'a Limits,
    layout: PairLayout,
    profile: Profile,
    seed: u64,
    /// The number of the first random case. The cases before it come from a list.
    first: u64,
    /// Whether every generated pair is within the size limits.
    always_fits: bool,
    allows_no_path: bool,
    /// True if most blocks of cases can be generated and written with vector code.
    has_short_blocks: bool,
    backend: Backend,
}

impl<'a> Pairs<'a> {
    fn of(series: &'a Series<'_>) -> Option<Self> {
        let (limits, problem) = (&series.oracle.limits, &series.oracle.limits.problem);
        let SeriesSource::Generated { choices, seed, ref listed, .. } = series.origin else {
            return None;
        };
        let profile = choices.pair;
        let may_close = matches!(problem.input.closing, Some(Closing::Numbers(_)));
        let is_sized_only = !may_close
            && problem.limits.distinct != Distinct::All
            && problem.limits.manhattan.is_none();
        let layout = problem.pair_layout().filter(|_| problem.has_formula() && is_sized_only)?;
        let always_fits =
            limits.has_sides() && limits.free_ends() == 2 && problem.limits.total_area.is_none();
        let backend = Backend::widest();
        // A block is generated again, case by case, if one of its cases has a side of five digits or
        // no path. Blocks save time only if both are rare.
        let suits = |axis: &Span| {
            let sides = axis.max - axis.min + 1;
            let too_long = (axis.max - i64::from(MAX_SPELT)).max(0);
            let too_narrow = if problem.allows_no_path() { 0 } else { (4 - axis.min).max(0) };
            too_long + too_narrow <= sides / (4 * SHORT_BLOCK as i64)
        };
        let has_short_blocks = profile == Profile::Random
            && always_fits
            && backend.has_vectors()
            && layout.has_block_writer()
            && limits.axes.iter().all(suits);
        Some(Self {
            limits,
            layout,
            profile,
            seed,
            first: listed.len() as u64,
            always_fits,
            allows_no_path: problem.allows_no_path(),
            has_short_blocks,
            backend,
        })
    }

    /// Writes cases for as long as the first attempt at each is legal. Returns the number of the
    /// next case.
    fn write(
        &self,
        numbers: Range<u64>,
        cases: &mut OutputBuffer,
        mut answers: Option<&mut OutputBuffer>,
    ) -> u64 {
        let Self { limits, profile, seed, ref layout, .. } = *self;
        let mut number = numbers.start;
        while (self.first..numbers.end).contains(&number) {
            let end = numbers.end.min(number + SHORT_BLOCK as u64);
            if self.has_short_blocks
                && end - number == SHORT_BLOCK as u64
                && self.write_block(number, cases, answers.as_deref_mut())
            {
                number = end;
            }
            while number < end {
                let case = profile.generate(limits, number, &mut CaseRng::new(seed, number, 0));
                if !self.always_fits && !limits.has_sizes_for(&case) || !self.may_ask(&case) {
                    return number;
                }
                layout.write(&case, cases);
                if let Some(answers) = &mut answers {
                    self.write_answer(number, &case, answers);
                }
                number += 1;
            }
        }
        number
    }

    /// Writes a block of cases with vector code. Writes nothing and returns false if a case is illegal
    /// or has a long number.
    #[inline(never)]
    fn write_block(
        &self,
        first: u64,
        cases: &mut OutputBuffer,
        answers: Option<&mut OutputBuffer>,
    ) -> bool {
        let block = self.backend.vectorised(
            #[inline(always)]
            || random_pairs(self.limits.axes, self.limits.has_equal_sides(), self.seed, first),
        );
        let Some(block) = &block else { return false };
        let case = |index: usize| {
            let [width, height, sx, sy, tx, ty] =
                block.each_ref().map(|column| i64::from(column[index]));
            Case {
                board: Board::sized(width, height),
                start: Square::new(sx, sy),
                target: Square::new(tx, ty),
            }
        };
        let has_narrow_board =
            block[..2].as_flattened().iter().fold(false, |has, &side| has | (side < 4));
        if has_narrow_board && !(0..SHORT_BLOCK).all(|index| self.may_ask(&case(index)))
            || !self.layout.write_block(self.backend, block, cases)
        {
            return false;
        }
        if let Some(answers) = answers {
            for index in 0..SHORT_BLOCK {
                self.write_answer(first + index as u64, &case(index), answers);
            }
        }
        true
    }

    /// On a board with both sides of 4 or more, a knight reaches every square.
    #[inline(always)]
    fn may_ask(&self, case: &Case) -> bool {
        case.board.sides().is_none_or(|(width, height)| width.min(height) >= 4)
            || self.allows_no_path
            || formula::distance(case).is_some()
    }

    #[inline(always)]
    fn write_answer(&self, number: u64, case: &Case, answers: &mut OutputBuffer) {
        let distance = formula::distance(case);
        self.limits.problem.write_pair_answer(
            number + 1,
            || self.layout.encode(case),
            distance,
            answers,
        );
    }
}

/// Counts the cases before the first number of each job, and before `length`. A series with gaps
/// has to be generated twice, because the count comes first in the file and answers may be
/// numbered.
fn count_cases(series: &Series<'_>, length: u64) -> Result<BTreeMap<u64, u64>, TestsetError> {
    let mut cases_before = BTreeMap::new();
    let mut total = 0;
    series.run(
        0..length,
        |worker, job, count: &mut JobCount| {
            let (solver, mut cases) = (&mut worker.solver(), 0);
            for number in job.numbers() {
                cases += u64::from(series.get(solver, number)?.is_ok());
            }
            *count = JobCount { end: job.numbers().end, cases };
            Ok::<_, TestsetError>(())
        },
        |count| {
            total += count.cases;
            cases_before.insert(count.end, total);
            Ok(())
        },
    )?;
    Ok(cases_before)
}

#[derive(Default)]
struct JobCount {
    /// The number after the job's last.
    end: u64,
    cases: u64,
}

impl Buffer for JobCount {}
