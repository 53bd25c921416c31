//! The file that is timed, and samples of it for what is too slow to take it whole.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::Error;
use crate::board::FullCase;
use crate::engine::Solver;
use crate::io::{Compression, Source};
use crate::os::cleanup::Scratch;
use crate::pipeline::{self, ChunkWriter, Pipeline, ReadOptions, Silent};
use crate::problem::Problem;
use crate::testset::{Series, generate};
use crate::text::write::CaseFileWriter;

/// The most cases in a sample.
const SAMPLE_CASES: usize = 500_000;
/// And about the most bits that their grids and targets may take.
const SAMPLE_GRID_SQUARES: u128 = 500_000_000;

/// A file of cases.
#[derive(Clone, Debug)]
pub(crate) struct Portion {
    pub(super) path: PathBuf,
    pub(crate) cases: u64,
    /// Of text, after any decompression.
    pub(crate) bytes: u64,
}

pub(crate) struct Workload {
    pub(crate) whole: Portion,
    pub(crate) problem: Problem,
    pub(super) is_generated: bool,
    /// The first cases.
    pub(super) leading: Vec<FullCase>,
    scratch: Scratch,
}

impl Workload {
    pub(crate) fn of_file(path: &Path, reader: &ReadOptions) -> Result<Self, Error> {
        Self::survey(path.to_owned(), Scratch::new().map_err(Error::scratch)?, reader)
    }

    /// A stream can be read only once, so it is copied to a file.
    pub(crate) fn of_stream(mut stream: impl Read, reader: &ReadOptions) -> Result<Self, Error> {
        Self::written(reader, |file| io::copy(&mut stream, file).map(drop).map_err(Error::scratch))
    }

    pub(crate) fn generated(
        series: &Series<'_>,
        count: u64,
        reader: &ReadOptions,
    ) -> Result<Self, Error> {
        let write = |file: &mut File| {
            let writer = ChunkWriter::new(file, Compression::None);
            Ok(generate(series, count, writer, None, &Silent)?)
        };
        Ok(Self { is_generated: true, ..Self::written(reader, write)? })
    }

    fn written(
        reader: &ReadOptions,
        write: impl FnOnce(&mut File) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let scratch = Scratch::new().map_err(Error::scratch)?;
        let path = scratch.path().join("whole.in");
        write(&mut File::create(&path).map_err(Error::scratch)?)?;
        Self::survey(path, scratch, reader)
    }

    /// Reads the file once, which finds any fault in it and brings it into the page cache.
    fn survey(path: PathBuf, scratch: Scratch, reader: &ReadOptions) -> Result<Self, Error> {
        let input =
            reader.open(Source::open(&path, true).map_err(pipeline::Error::Read)?, &Silent)?;
        let (problem, mut leading) = (input.problem().clone(), Vec::new());
        let mut grid_squares = 0;
        let totals = input.run(
            &Pipeline::new(None, Solver::default()),
            |_, job, wanted: &mut Vec<FullCase>| {
                for index in job.cases.clone() {
                    let case = job.chunk.get(index)?;
                    if job.chunk.number(index) <= SAMPLE_CASES as u64 {
                        wanted.push(case);
                    }
                }
                Ok(())
            },
            |wanted| {
                for full in wanted.drain(..) {
                    if grid_squares < SAMPLE_GRID_SQUARES {
                        grid_squares += full.grid.as_ref().map_or(0, |_| full.case.area())
                            + 128 * full.targets.len() as u128;
                        leading.push(full);
                    }
                }
                Ok::<_, pipeline::Error>(())
            },
        )?;
        let whole = Portion { path, cases: totals.cases, bytes: totals.bytes };
        let workload = Self { whole, problem, is_generated: false, leading, scratch };
        (totals.cases > 0).then_some(workload).ok_or(Error::NoCases)
    }

    /// The first `count` of the leading cases. It replaces the sample before it.
    pub(super) fn sample(&self, count: usize) -> Result<Portion, Error> {
        if count as u64 == self.whole.cases {
            return Ok(self.whole.clone());
        }
        let (text, path) = (
            CaseFileWriter::whole(&self.problem, &self.leading[..count]),
            self.scratch.path().join("sample.in"),
        );
        fs::write(&path, text.as_bytes()).map_err(Error::scratch)?;
        Ok(Portion { path, cases: count as u64, bytes: text.as_bytes().len() as u64 })
    }
}
