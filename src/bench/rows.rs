//! The rows of the table: the ceiling, each engine, and the user's program.

use std::{
    io,
    num::NonZeroUsize,
    time::{Duration, Instant},
};

use super::{Error, Workload, ceiling::count_lines, timing::Times, workload::Portion};
use crate::board::{FullCase, Question};
use crate::engine::{Engine, Solver};
use crate::io::{Compression, Source};
use crate::judge::{FileTest, Judge, TestFiles, Trial, Verdict};
use crate::pipeline::{self, Batch, Pipeline, ReadOptions, Silent};

/// One search on a larger board could take all the time there is.
const MAX_SEARCHED_AREA: u128 = 120_000_000;
/// A sample is sized so that this many rounds fit its row's time.
const ROUNDS: u32 = 6;

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub(crate) engine: &'static str,
    /// `None` for the user's program.
    pub(crate) jobs: Option<usize>,
    pub(crate) portion: Portion,
    pub(crate) times: Times,
    /// Over one job.
    pub(crate) speed_up: Option<f64>,
    pub(crate) peak_bytes: Option<u64>,
    /// Whether the user's program got a plain copy of the file.
    pub(crate) is_on_copy: bool,
}

#[derive(Default)]
pub(crate) struct Table {
    pub(crate) rows: Vec<Row>,
    /// The engines that could not be timed, because the first board is too large to search.
    pub(crate) skipped: Vec<&'static str>,
    /// The run on which the user's program failed, in which case it has no row.
    pub(crate) failure: Option<Trial>,
}

pub(crate) struct Bench<'a> {
    pub(crate) workload: &'a Workload,
    pub(crate) reader: &'a ReadOptions,
    /// Its number of workers is the most that is tried.
    pub(crate) pipeline: &'a Pipeline,
    pub(crate) may_map: bool,
    /// For the whole table.
    pub(crate) time: Duration,
    pub(crate) judge: Option<Judge<'a>>,
    /// Told the share done, and what is being timed.
    pub(crate) on_progress: &'a dyn Fn(f64, &str),
}

impl Bench<'_> {
    pub(crate) fn run(&self) -> Result<Table, Error> {
        let engines = &self.engines();
        let parts = 1 + engines.len() as u32 + u32::from(self.judge.is_some());
        let (allowance, mut table, mut done) = (self.time / parts, Table::default(), 0);
        let mut begin = |name: &str| {
            (self.on_progress)(f64::from(done) / f64::from(parts), name);
            done += 1;
        };

        let pipelines: Vec<_> = self
            .job_counts()
            .map(|jobs| Pipeline::new(NonZeroUsize::new(jobs), Solver::default()))
            .collect();
        begin("scan");
        let whole = &self.workload.whole;
        let scan = |variant: usize| {
            timed(|| count_lines(self.open(whole)?, self.reader.chunk_bytes, &pipelines[variant]))
        };
        table.rows.extend(self.rows("scan", whole, Times::take(pipelines.len(), allowance, scan)?));
        for &engine in engines {
            begin(engine.name());
            match self.engine(engine, allowance)? {
                Some(rows) => table.rows.extend(rows),

                None => table.skipped.push(engine.name()),
            }
        }
        if let Some(judge) = &self.judge {
            begin("your program");
            match self.program(judge, allowance)? {
                Ok(row) => table.rows.push(row),
                Err(trial) => table.failure = Some(trial),
            }
        }
        Ok(table)
    }

    /// Those that can answer the problem. Where the formula cannot, `auto` stands in its place.
    fn engines(&self) -> Vec<Engine> {
        let problem = &self.workload.problem;
        let has_formula = problem.piece.leaps_as_knight() && !problem.has_own_rules();
        let mut engines =
            vec![if has_formula { Engine::Formula } else { Engine::Auto }, Engine::Bfs];
        if matches!(problem.question, Question::Moves | Question::Route) {
            engines.extend([Engine::Bidirectional, Engine::Astar]);
        }
        engines
    }

    /// 1, 2, 4 and so on, up to the most.
    fn job_counts(&self) -> impl Iterator<Item = usize> + use<> {
        let most = self.pipeline.worker_count();
        std::iter::successors(Some(1), move |&jobs| (jobs < most).then(|| most.min(2 * jobs)))
    }

    fn open(&self, portion: &Portion) -> Result<Source<'static>, pipeline::Error> {
        Source::open(&portion.path, self.may_map).map_err(pipeline::Error::Read)
    }

    fn rows(&self, engine: &'static str, portion: &Portion, times: Vec<Times>) -> Vec<Row> {
        let alone = times[0].median();
        let row = |(jobs, times): (usize, Times)| Row {
            engine,
            jobs: Some(jobs),
            portion: portion.clone(),
            speed_up: Some(alone.div_duration_f64(times.median())),
            times,
            peak_bytes: None,
            is_on_copy: false,
        };
        self.job_counts().zip(times).map(row).collect()
    }

    fn engine(&self, engine: Engine, allowance: Duration) -> Result<Option<Vec<Row>>, Error> {
        let problem = &self.workload.problem;
        let Ok(solver) = Solver::new(engine, problem.piece) else { return Ok(None) };
        let batches: Vec<_> = self
            .job_counts()
            .map(|jobs| {
                Batch::reading(self.reader.clone(), NonZeroUsize::new(jobs)).solver(solver.clone())
            })
            .collect();
        let solve = |variant: usize, portion: &Portion| {
            timed(|| {
                batches[variant].solve_source(
                    self.open(portion)?,
                    &mut io::sink(),
                    Compression::None,
                    &Silent,
                )
            })
        };
        let is_searchable = |full: &&FullCase| {
            solver.bytes_needed(&full.case).is_ok() && full.case.area() <= MAX_SEARCHED_AREA
        };
        let portion = match self.workload.leading.iter().take_while(is_searchable).count() {
            _ if matches!(engine, Engine::Formula | Engine::Auto) => self.workload.whole.clone(),
            0 => return Ok(None),
            // Each doubling of the jobs halves the time, so a round takes twice the first run at most.
            most => {
                self.sized(most, allowance / ROUNDS / 2, |portion| solve(0, portion).map(Some))?
            }
        };
        let times = Times::take(batches.len(), allowance, |variant| solve(variant, &portion))?;
        Ok(Some(self.rows(engine.name(), &portion, times)))
    }

    /// A sample of at most `most` cases over which `run` takes about `goal`, or the one on which it
    /// gives no time.
    fn sized(
        &self,
        most: usize,
        goal: Duration,
        mut run: impl FnMut(&Portion) -> Result<Option<Duration>, Error>,
    ) -> Result<Portion, Error> {
        let (mut count, mut start_up) = (1, None);
        loop {
            let portion = self.workload.sample(count)?;
            let Some(time) = run(&portion)? else { return Ok(portion) };
            let work = time.saturating_sub(*start_up.get_or_insert(time.min(goal / 2)));
            if count == most || work > goal / 2 {
                return Ok(portion);
            }
            count = most.min((count as f64 * goal.div_duration_f64(work).clamp(2.0, 8.0)) as usize);
        }
    }

    /// The user's own file is taken whole if the time limit allows, so that every answer is checked.
    fn program(&self, judge: &Judge<'_>, allowance: Duration) -> Result<Result<Row, Trial>, Error> {
        let test_of = |portion: &Portion| {
            FileTest::new(
                TestFiles { input: portion.path.clone(), answer: None },
                self.reader,
                self.pipeline,
            )
        };
        let mut portion = self.workload.whole.clone();
        if self.workload.is_generated
            || judge.try_once(&test_of(&portion)?, judge.limits)?.verdict == Verdict::TimeLimit
        {
            let most = if self.workload.problem.is_single_case() {
                1
            } else {
                self.workload.leading.len()
            };
            portion = self.sized(most, allowance / 4, |portion| {
                let trial = judge.try_once(&test_of(portion)?, judge.limits)?;
                Ok(trial.is_accepted().then_some(trial.run.wall_time))
            })?;
        }

        let test = test_of(&portion)?;
        let mut peak_bytes = 0;
        let mut failure = None;
        let times = Times::take(1, allowance, |_| {
            if failure.is_some() {
                return Ok(allowance);
            }
            let trial = judge.judge(&test)?;
            let time = trial.run.wall_time;
            peak_bytes = peak_bytes.max(trial.run.peak_bytes);
            failure = Some(trial).filter(|trial| !trial.is_accepted());
            Ok(time)
        })?;
        Ok(failure.map_or(Ok(()), Err).map(|()| Row {
            engine: "command",
            jobs: None,
            portion,
            times: times[0].clone(),
            speed_up: None,
            peak_bytes: Some(peak_bytes),
            is_on_copy: test.is_copied(),
        }))
    }
}

fn timed<T>(work: impl FnOnce() -> Result<T, pipeline::Error>) -> Result<Duration, Error> {
    let started = Instant::now();
    work()?;
    Ok(started.elapsed())
}
