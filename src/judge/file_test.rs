//! A test that is a file: either the user's own file, or one that was generated for this run.
//!
//! We can read many things that `scanf` cannot, such as gzip, a title line or `(3,4)`. A solution
//! must not be blamed for those, so it gets a plain copy of such a file.

use std::{
    fs::File,
    io::{self, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use super::{Expected, JudgeError, Reference, Test};
use crate::board::Instance;
use crate::io::Source;
use crate::os::cleanup::Scratch;
use crate::pipeline::{self, CaseFile, Pipeline, ReadOptions, Silent, answer};
use crate::problem::{Closing, InputSpec, Problem};
use crate::testset::{
    self, CheckFailure, FileRole, Findings, Generator, OutputReader, Recipe, TestFiles, Written,
    check,
};
use crate::text::Note;
use crate::text::write::OutputBuffer;

pub(crate) struct FileTest<'a> {
    pub(crate) files: TestFiles,
    pub(crate) problem: Problem,
    pub(crate) cases: u64,
    /// The greatest side or coordinate of a generated test.
    pub(crate) largest_size: i64,
    /// The output of the reference solution. If present, it replaces our own answers.
    pub(crate) expected: Option<Expected>,
    reference: Option<Reference>,
    answer_bytes: u64,
    plain_copy: Option<(PathBuf, Scratch)>,
    /// A copy in the problem's exact format, for a reference that relies on the exact lines.
    exact_copy: Option<(PathBuf, Scratch)>,
    options: &'a ReadOptions,
    pipeline: &'a Pipeline,
}

impl<'a> FileTest<'a> {
    /// Checks the test before any solution runs. A bad input file or answer file is an error.
    pub(crate) fn new(
        files: TestFiles,
        options: &'a ReadOptions,
        pipeline: &'a Pipeline,
        reference: Option<&Reference>,
    ) -> Result<Self, JudgeError> {
        let path = &files.input;
        let file = open(path, options)?;
        let mut answer_bytes = 0;
        let add_length = |text: &mut OutputBuffer| {
            answer_bytes += text.len() as u64;
            Ok(())
        };
        let totals = match reference {
            Some(_) => file.pick(pipeline, |_, _| None::<()>).map(|(_, totals)| totals),
            None => file.run(pipeline, answer, add_length),
        };
        let totals = totals.map_err(|error| JudgeError::BadTest(path.clone(), error))?;

        let has_title = file.head.notes.iter().any(|note| matches!(note, Note::Title { .. }));
        let is_plain = has_plain_bytes(path, &file.problem().input)
            .map_err(|error| JudgeError::Read(path.clone(), error))?;
        let plain_copy = if has_title || !is_plain {
            Some(copy(path, totals.cases, options, pipeline)?)
        } else {
            None
        };
        let problem = file.problem().clone();
        let exact_copy = if reference.is_some() && plain_copy.is_none() {
            Some(copy(path, totals.cases, options, pipeline)?)
        } else {
            None
        };
        let test = Self {
            files,
            problem,
            cases: totals.cases,
            largest_size: 0,
            expected: None,
            reference: None,
            answer_bytes,
            plain_copy,
            exact_copy,
            options,
            pipeline,
        };
        let test = test.answered_by(reference, Reference::answer)?;
        if let Some(path) = &test.files.answer {
            let answer = Source::with_fatal_damage(Source::open(path, options.access));
            let findings = test.findings(answer, path)?;
            if let Some(fault) = findings.first_fault() {
                return Err(match reference {
                    Some(_) => JudgeError::NotReferenceAnswer(path.clone(), fault),
                    None => JudgeError::BadAnswer(path.clone(), fault),
                });
            }
        }
        Ok(test)
    }

    /// Generates the file of a recipe, in a temporary folder. Returns `None` if the limits rule the
    /// recipe out.
    pub(crate) fn generated(
        generator: &Generator<'a>,
        recipe: &Recipe,
        options: &'a ReadOptions,
        reference: Option<&Reference>,
    ) -> Result<Option<Self>, JudgeError> {
        let scratch = Scratch::new().map_err(JudgeError::Scratch)?;
        let input = scratch.path().join("test.in");
        let mut file = File::create(&input).map_err(JudgeError::Scratch)?;
        let written = match generator.write(recipe, &mut file, &mut io::sink()) {
            Err(testset::TestsetError::Write(_, error)) => return Err(JudgeError::Scratch(error)),
            written => written?,
        };
        let Some(Written { cases, largest_size, answer_bytes, .. }) = written else {
            return Ok(None);
        };
        let test = Self {
            files: TestFiles { input: input.clone(), answer: None },
            problem: generator.limits().problem.clone(),
            cases,
            largest_size,
            expected: None,
            reference: None,
            answer_bytes,
            plain_copy: Some((input, scratch)),
            exact_copy: None,
            options,
            pipeline: generator.oracle.pipeline,
        };
        test.answered_by(reference, Reference::answer_generated).map(Some)
    }

    fn answered_by(
        mut self,
        reference: Option<&Reference>,
        answer: fn(&Reference, &Path) -> Result<Expected, JudgeError>,
    ) -> Result<Self, JudgeError> {
        if let Some(reference) = reference {
            let expected = if self.cases == 0 {
                [].into()
            } else {
                answer(reference, self.reference_input())?
            };
            self.answer_bytes = expected.len() as u64;
            self.expected = Some(expected);
            self.reference = Some(reference.clone());
        }
        Ok(self)
    }

    pub(crate) fn reference_input(&self) -> &Path {
        self.exact_copy.as_ref().map_or(self.input(), |(path, _)| path)
    }

    /// The cases with these ascending numbers, each with the line on which it begins.
    pub(crate) fn cases_at(
        &self,
        numbers: &[u64],
    ) -> Result<Vec<(u64, Instance)>, pipeline::Error> {
        let source =
            Source::open(&self.files.input, self.options.access).map_err(pipeline::Error::Read)?;
        let mut all = Vec::new();
        self.options.open(source, &Silent)?.run(
            self.pipeline,
            |_, job, found: &mut Vec<(u64, Instance)>| {
                let cases = &job.chunk.cases;
                let mut reader = cases.reader();
                for index in job.cases.clone() {
                    if numbers.binary_search(&cases.number(index)).is_ok() {
                        found.push((cases.line(index), reader.read(index)?.clone()));
                    }
                }
                Ok(())
            },
            |found| {
                all.append(found);
                Ok::<_, pipeline::Error>(())
            },
        )?;
        Ok(all)
    }

    /// Compares an output with what the reference printed. Also returns the numbers of the wrong cases.
    pub(crate) fn compare_with_reference(
        &self,
        output: OutputReader<'_>,
    ) -> io::Result<(Findings, Vec<u64>)> {
        let (reference, expected) =
            self.reference.as_ref().zip(self.expected.as_ref()).expect("the test has a reference");
        let cases_at = &|numbers: &[u64]| self.cases_at(numbers).unwrap_or_default();
        reference.compare(output, expected, (&self.problem, self.cases), cases_at)
    }

    pub(crate) fn is_copied(&self) -> bool {
        self.plain_copy.is_some()
    }

    pub(crate) fn write_answers(&self, to: &mut (impl Write + Send)) -> Result<(), JudgeError> {
        let path = &self.files.input;
        if let Some(expected) = &self.expected {
            return to
                .write_all(expected)
                .map_err(|error| JudgeError::BadTest(path.clone(), pipeline::Error::Write(error)));
        }
        let write =
            |text: &mut OutputBuffer| to.write_all(text.as_bytes()).map_err(pipeline::Error::Write);
        let written = open(path, self.options)?.run(self.pipeline, answer, write);
        written.map(drop).map_err(|error| JudgeError::BadTest(path.clone(), error))
    }

    fn findings(
        &self,
        output: io::Result<Source<'_>>,
        name: &Path,
    ) -> Result<Findings, JudgeError> {
        let output = OutputReader::new(output, &self.problem)
            .map_err(|error| JudgeError::Read(name.to_owned(), error))?;
        let input = &self.files.input;
        if self.expected.is_some() {
            let (findings, _) = self
                .compare_with_reference(output)
                .map_err(|error| JudgeError::Read(name.to_owned(), error))?;
            return Ok(findings);
        }
        match check(&open(input, self.options)?, self.pipeline, output, None, false) {
            Ok(checked) => Ok(checked.output),
            Err(CheckFailure(FileRole::Output, error)) => {
                Err(JudgeError::BadTest(name.to_owned(), error))
            }
            Err(CheckFailure(_, error)) => Err(JudgeError::BadTest(input.clone(), error)),
        }
    }
}

impl Test for FileTest<'_> {
    fn input(&self) -> &Path {
        self.plain_copy.as_ref().map_or(&self.files.input, |(path, _)| path)
    }

    fn answer_bytes(&self) -> u64 {
        self.answer_bytes
    }

    fn compare(&self, output: io::Result<Source<'_>>) -> Result<Findings, JudgeError> {
        self.findings(output, Path::new("the solution's output"))
    }
}

fn open<'a>(path: &Path, options: &'a ReadOptions) -> Result<CaseFile<'a>, JudgeError> {
    let source = Source::open(path, options.access).map_err(pipeline::Error::Read);
    source
        .and_then(|source| options.open(source, &Silent))
        .map_err(|error| JudgeError::BadTest(path.to_owned(), error))
}

fn has_plain_bytes(path: &Path, input: &InputSpec) -> io::Result<bool> {
    let is_plain = |byte: &u8| match byte {
        b'0'..=b'9' | b' ' | b'\t'..=b'\r' | b'+' | b'-' => true,
        b'a'..=b'z' if input.has_names() => true,
        _ if input.legend.as_ref().is_some_and(|legend| legend.mark(*byte).is_some()) => true,
        _ => matches!(&input.closing, Some(Closing::Word(word)) if word.as_bytes().contains(byte)),
    };
    for byte in BufReader::new(File::open(path)?).bytes() {
        if !is_plain(&byte?) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Writes the file's cases in the problem's exact format, to a temporary folder.
fn copy(
    path: &Path,
    cases: u64,
    options: &ReadOptions,
    pipeline: &Pipeline,
) -> Result<(PathBuf, Scratch), JudgeError> {
    let scratch = Scratch::new().map_err(JudgeError::Scratch)?;
    let copy = scratch.path().join("plain.in");
    let file = File::create(&copy).map_err(JudgeError::Scratch)?;
    open(path, options)?.rewrite(pipeline, cases, file).map_err(|error| match error {
        pipeline::Error::Write(error) => JudgeError::Scratch(error),
        _ => JudgeError::BadTest(path.to_owned(), error),
    })?;
    Ok((copy, scratch))
}
