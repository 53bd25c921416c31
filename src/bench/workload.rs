//! The file that is timed, and samples of it for what is too slow to take it whole.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    time::Duration,
};

use super::Error;
use crate::board::Case;
use crate::io::{Compression, Source};
use crate::os::cleanup::Scratch;
use crate::pipeline::{self, CaseFile, ChunkWriter, Pipeline, ReadOptions, Silent};
use crate::problem::Problem;
use crate::testset::{Series, generate};

/// The most cases on which a search is timed.
const LEADING_CASES: u64 = 500_000;

/// A file of cases.
#[derive(Clone, Debug)]
pub(crate) struct Portion {
    pub(super) path: PathBuf,
    pub(crate) cases: u64,
    /// Of text, after any decompression.
    pub(crate) bytes: u64,
}

pub(crate) struct Workload<'a> {
    pub(crate) whole: Portion,
    pub(crate) problem: Problem,
    pub(super) reader: &'a ReadOptions,
    /// Its number of workers is the most that is tried.
    pub(super) pipeline: &'a Pipeline,
    /// The first cases, without their grids.
    pub(super) leading: Vec<Case>,
    is_generated: bool,
    scratch: Scratch,
}

impl<'a> Workload<'a> {
    pub(crate) fn of_file(
        path: &Path,
        reader: &'a ReadOptions,
        pipeline: &'a Pipeline,
    ) -> Result<Self, Error> {
        Self::survey(path.to_owned(), Scratch::new().map_err(Error::scratch)?, reader, pipeline)
    }

    /// A stream can be read only once, so it is copied to a file.
    pub(crate) fn of_stream(
        mut stream: impl Read,
        reader: &'a ReadOptions,
        pipeline: &'a Pipeline,
    ) -> Result<Self, Error> {
        let copy = |file: &mut File| io::copy(&mut stream, file).map(drop).map_err(Error::scratch);
        Self::written(copy, reader, pipeline)
    }

    pub(crate) fn generated(
        series: &Series<'_>,
        count: u64,
        reader: &'a ReadOptions,
        pipeline: &'a Pipeline,
    ) -> Result<Self, Error> {
        let write = |file: &mut File| {
            let writer = ChunkWriter::new(file, Compression::None);
            Ok(generate(series, count, writer, None, &Silent)?)
        };
        Ok(Self { is_generated: true, ..Self::written(write, reader, pipeline)? })
    }

    fn written(
        write: impl FnOnce(&mut File) -> Result<(), Error>,
        reader: &'a ReadOptions,
        pipeline: &'a Pipeline,
    ) -> Result<Self, Error> {
        let scratch = Scratch::new().map_err(Error::scratch)?;
        let path = scratch.path().join("whole.in");
        write(&mut File::create(&path).map_err(Error::scratch)?)?;
        Self::survey(path, scratch, reader, pipeline)
    }

    /// Reads the file once, which finds any fault in it and brings it into the page cache.
    fn survey(
        path: PathBuf,
        scratch: Scratch,
        reader: &'a ReadOptions,
        pipeline: &'a Pipeline,
    ) -> Result<Self, Error> {
        let input = open(&path, reader)?;
        let (leading, totals) = input.pick(pipeline, |number, instance| {
            (number <= LEADING_CASES).then(|| instance.leading_case())
        })?;
        if totals.cases == 0 {
            return Err(Error::NoCases);
        }
        let problem = input.problem().clone();
        let whole = Portion { path, cases: totals.cases, bytes: totals.bytes };
        Ok(Self { whole, problem, reader, pipeline, leading, is_generated: false, scratch })
    }

    /// How many of the cases a solution can be given. We generate many even where a file holds one.
    pub(crate) fn program_cases(&self) -> u64 {
        if self.is_generated && self.problem.is_single_case() { 1 } else { self.whole.cases }
    }

    /// The first `cases` cases. It replaces the sample before it.
    pub(crate) fn sample(&self, cases: u64) -> Result<Portion, Error> {
        if cases >= self.whole.cases {
            return Ok(self.whole.clone());
        }
        let path = self.scratch.path().join("sample.in");
        let file = File::create(&path).map_err(Error::scratch)?;
        open(&self.whole.path, self.reader)?.rewrite(self.pipeline, cases, &file)?;
        let bytes = file.metadata().map_err(Error::scratch)?.len();
        Ok(Portion { path, cases, bytes })
    }

    /// A sample of at most `most` cases over which `run` takes about `goal`, or the one on which it
    /// gives no time.
    pub(super) fn sample_taking(
        &self,
        goal: Duration,
        most: u64,
        mut run: impl FnMut(&Portion) -> Result<Option<Duration>, Error>,
    ) -> Result<Portion, Error> {
        let mut cases = 1;
        let mut start_up = None;
        loop {
            let portion = self.sample(cases)?;
            let Some(time) = run(&portion)? else { return Ok(portion) };
            let work = time.saturating_sub(*start_up.get_or_insert(time.min(goal / 2)));
            if cases == most || work > goal / 2 {
                return Ok(portion);
            }
            cases = most.min((cases as f64 * goal.div_duration_f64(work).clamp(2.0, 8.0)) as u64);
        }
    }
}

fn open<'a>(path: &Path, reader: &'a ReadOptions) -> Result<CaseFile<'a>, pipeline::Error> {
    reader.open(Source::open(path, reader.access).map_err(pipeline::Error::Read)?, &Silent)
}
