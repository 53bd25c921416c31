//! Judging a solution on files that are there already.

use std::{
    fs,
    io::Seek,
    path::{Path, PathBuf},
    time::Duration,
};

use super::{Error, Program, Verdict, feed::Feed, trial::SPARE_OUTPUT_BYTES};
use crate::io::Source;
use crate::os::process::{Bounds, Run};
use crate::pipeline::{self, Pipeline, ReadOptions, Silent};
use crate::testset::{Checked, Failure, OutputReader, Role, check};

#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub(crate) input: PathBuf,
    pub(crate) answer: Option<PathBuf>,
}

/// Every `.in` file in a folder or below it, with its `.ans` or `.out`, in natural order.
pub(crate) fn tests_in(folder: &Path) -> Result<Vec<Test>, Error> {
    let (mut folders, mut inputs) = (vec![folder.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        let unreadable = |error| Error::Read(folder.clone(), error);
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            if entry.file_type().map_err(unreadable)?.is_dir() {
                folders.push(entry.path());
            } else if entry.path().extension().is_some_and(|end| end.eq_ignore_ascii_case("in")) {
                inputs.push(entry.path());
            }
        }
    }
    inputs.sort_by_cached_key(|path| natural_key(path));
    let test = |input: PathBuf| {
        let answers = ["ans", "out", "ANS", "OUT"].map(|end| input.with_extension(end));
        Test { answer: answers.into_iter().find(|answer| answer.exists()), input }
    };
    let tests = Some(inputs.into_iter().map(test).collect::<Vec<_>>());
    tests.filter(|tests| !tests.is_empty()).ok_or_else(|| Error::NoTests(folder.to_owned()))
}

/// Sorts `2` before `10`.
fn natural_key(path: &Path) -> Vec<(usize, Vec<u8>)> {
    let runs = path
        .as_os_str()
        .as_encoded_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_vec())).collect()
}

pub(crate) struct FileJudge<'a> {
    pub(crate) program: &'a Program,
    pub(crate) reader: &'a ReadOptions,
    pub(crate) pipeline: &'a Pipeline,
    pub(crate) time_limit: Duration,
    pub(crate) memory_bytes: u64,
}

pub(crate) struct FileTrial {
    pub(crate) verdict: Verdict,
    pub(crate) run: Run,
    pub(crate) checked: Checked,
    pub(crate) feed: Feed,
}

impl FileJudge<'_> {
    pub(crate) fn bounds(&self, input: &Path) -> Bounds {
        // The wordiest answer is seven times as long as its case.
        let output_bytes =
            16 * fs::metadata(input).map_or(0, |file| file.len()) + SPARE_OUTPUT_BYTES;
        Bounds { time: self.time_limit, memory_bytes: self.memory_bytes, output_bytes }
    }

    /// A bad input or answer file is an error, whatever the solution made of it.
    pub(crate) fn try_test(&self, test: &Test) -> Result<FileTrial, Error> {
        let bad_input = |error| Error::BadTest(test.input.clone(), error);
        let open = || {
            let source = Source::open(&test.input, false).map_err(pipeline::Error::Read);
            source.and_then(|source| self.reader.open(source, &Silent)).map_err(bad_input)
        };
        let input = open()?;
        let feed = Feed::new(&test.input, &input, self.pipeline, open)?;

        let mut output = tempfile::tempfile().map_err(Error::Scratch)?;
        let run = self.program.run(&feed.path, &mut output, self.bounds(&feed.path))?;
        let output = output.rewind().and_then(|()| Source::from_file(output, false));
        let output = OutputReader::new(output, input.problem()).map_err(Error::Scratch)?;
        let answer_path = test.answer.clone().unwrap_or_default();
        let answer = test
            .answer
            .as_ref()
            .map(|path| OutputReader::new(Source::open(path, false), input.problem()));
        let answer = answer.transpose().map_err(|error| Error::Read(answer_path.clone(), error))?;

        let checked = check(&input, self.pipeline, output, answer, false).map_err(
            |Failure(role, error)| {
                if role == Role::Answer {
                    Error::BadTest(answer_path.clone(), error)
                } else {
                    bad_input(error)
                }
            },
        )?;
        if let Some(fault) = checked.answer.first_fault() {
            return Err(Error::BadAnswer(answer_path, fault));
        }
        let by_output =
            if checked.output.is_right() { Verdict::Accepted } else { Verdict::WrongAnswer };
        Ok(FileTrial { verdict: Verdict::of(run.ending).unwrap_or(by_output), run, checked, feed })
    }
}
