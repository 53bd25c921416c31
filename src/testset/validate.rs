//! Validation: whether an input is within its limits and, in strict mode, whether it is byte for
//! byte what we would write for its cases.

use std::{
    collections::HashMap,
    fs::File,
    hash::BuildHasher,
    io::{self, BufRead, BufReader, Read},
    ops::Range,
    path::{Path, PathBuf},
};

use bytes::Bytes;

use super::{
    Limits,
    legality::Objection,
    strength::{Coverage, FileCoverage, Leading},
};
use crate::board::Question;
use crate::pipeline::{
    Buffer, CaseChunk, CaseFile, Error, Job, Loan, Pipeline, Worker, solve_blocks,
};
use crate::problem::Problem;
use crate::simd::Backend;
use crate::text::{
    Fault, FaultKind,
    read::{CaseReader, Cases},
    write::{CaseFileWriter, OutputBuffer},
};

/// What one job found in its part of the file.
#[derive(Default)]
struct JobFindings {
    coverage: Coverage,
    leading: Leading,
    /// The job's cases as we would write them. It is filled only in strict mode.
    text: OutputBuffer,
    /// The text that was read, which is compared with `text`.
    found: Bytes,
    /// The number of lines after `found` that are known to be exact. `found_after` is the text
    /// after them.
    exact_lines: u64,
    found_after: Bytes,
}

impl Buffer for JobFindings {
    fn held_bytes(&self) -> usize {
        self.text.capacity() + self.found.len() + self.found_after.len() + self.leading.held_bytes()
    }
}

/// Reads a file to its end or its first error, and returns what it covers. With `is_strict`, the
/// white space must be exact too.
pub(crate) fn validate(
    input: &CaseFile<'_>,
    pipeline: &Pipeline,
    limits: &Limits,
    is_strict: bool,
) -> Result<FileCoverage, Error> {
    let file = CaseFileWriter::new(&limits.problem, input.head.count.unwrap_or(0));
    let mut exact = Exact::new(&limits.problem);
    let mut frame = OutputBuffer::default();
    if is_strict {
        if input.is_marked {
            let (found, expected) =
                ("a byte-order mark or UTF-16".to_owned(), "plain ASCII".to_owned());
            return Err(Fault::new(FaultKind::NotExact { found, expected }, 1).into());
        }
        file.begin(&mut frame);
        exact.feed(&input.head_text, frame.as_bytes())?;
    }

    let mut contents = FileCoverage::default();
    input.run(
        pipeline,
        |worker, job, findings: &mut JobFindings| examine(worker, job, limits, is_strict, findings),
        |findings| {
            contents.coverage.merge(&findings.coverage);
            contents.leading.append(std::mem::take(&mut findings.leading));
            if is_strict {
                exact.feed(&std::mem::take(&mut findings.found), findings.text.as_bytes())?;
                exact.skip_lines(findings.exact_lines);
                exact.feed(&std::mem::take(&mut findings.found_after), &[])?;
            }
            Ok::<_, Error>(())
        },
    )?;

    if is_strict {
        frame.clear();
        file.end(&mut frame);
        exact.feed(&[], frame.as_bytes())?;
        exact.finish()?;
    }
    Ok(contents)
}

fn examine(
    worker: Worker<'_>,
    job: &Job<CaseChunk<'_>>,
    limits: &Limits,
    is_strict: bool,
    findings: &mut JobFindings,
) -> Result<(), Error> {
    let cases = &job.chunk.cases;
    findings.found =
        if is_strict && job.begins_chunk() { job.chunk.text.text.clone() } else { Bytes::new() };
    findings.text.clear();
    findings.exact_lines = 0;
    let mut validator = CaseValidator {
        limits,
        cases,
        reader: cases.reader(),
        solver: worker.solver(),
        coverage: Coverage::default(),
        next: job.cases.start,
    };
    let examined = validator.examine(job);
    let CaseValidator { coverage, mut reader, next, .. } = validator;
    findings.coverage = coverage;

    // Only the cases before a fault are written, so that the earlier of two faults is found.
    let legal = job.cases.start..if examined.is_ok() { job.cases.end } else { next };
    let mut written = if is_strict { legal.clone() } else { 0..0 };
    if is_strict
        && written == (0..cases.len())
        && let Some(middle) = ExactMiddle::of(job.chunk.backend, &findings.found, cases)
    {
        written.end = ExactMiddle::CASES_BEFORE;
        findings.exact_lines = middle.lines;
        findings.found_after = findings.found.slice(middle.bytes.end..);
        findings.found.truncate(middle.bytes.start);
    }
    for index in legal {
        let is_kept = findings.leading.wants(cases.number(index));
        if !is_kept && index >= written.end {
            break;
        }
        let instance = reader.read(index)?;
        if is_kept {
            findings.leading.push(instance);
        }
        if index < written.end {
            limits.problem.write_case(instance, &mut findings.text);
        }
    }
    examined
}

struct CaseValidator<'a> {
    limits: &'a Limits,
    cases: &'a Cases<'a>,
    reader: CaseReader<'a>,
    solver: Loan<'a>,
    coverage: Coverage,
    /// The case that is being examined.
    next: usize,
}

impl CaseValidator<'_> {
    fn examine(&mut self, job: &Job<CaseChunk<'_>>) -> Result<(), Error> {
        let first = job.cases.start + self.skip_usual_pairs(job)?;
        (first..job.cases.end).try_for_each(|index| self.add(index))
    }

    /// The fast path of `validate`. It only counts the pairs that are surely legal and add nothing
    /// to the coverage, and passes the others to [`Self::add`]. Returns the number of cases that it
    /// handled.
    fn skip_usual_pairs(&mut self, job: &Job<CaseChunk<'_>>) -> Result<usize, Error> {
        let limits = self.limits;
        if !limits.follows_formula()
            || !limits.has_sides()
            || limits.problem.limits.total_area.is_some()
            || limits.problem.limits.manhattan.is_some()
        {
            return Ok(0);
        }
        solve_blocks(&job.chunk, job.cases.clone(), |first, block| {
            let mut notable = self.coverage.notable(job.chunk.backend, block, limits);
            self.coverage.cases += u64::from(notable.count_zeros());
            while notable != 0 {
                self.add(first + notable.trailing_zeros() as usize)?;
                notable &= notable - 1;
            }
            Ok(())
        })
    }

    #[inline]
    fn add(&mut self, index: usize) -> Result<(), Error> {
        let Self { limits, cases, .. } = *self;
        self.next = index;
        let instance = self.reader.read(index)?;
        let illegal = |Objection { subject, cause }| {
            cases.fault(index, subject.value_index(&limits.problem.input, instance), cause)
        };
        limits.check(instance).map_err(illegal)?;
        // Of a route, only its length matters here.
        let question = match limits.problem.question {
            Question::Route => Question::Each,
            other => other,
        };
        let answer = match self.solver.answer(instance, question) {
            Ok(answer) => Some(answer),
            Err(reason) if limits.problem.limits.always_a_path => {
                return Err(Error::refused(cases, index, reason));
            }
            // A case is legal whether or not we can answer it.
            Err(_) => None,
        };
        answer.map_or(Ok(()), |answer| limits.check_answer(answer)).map_err(illegal)?;
        self.coverage.add(instance, answer, limits);
        Ok(())
    }
}

/// How much text may be held before its cases arrive: enough for one whole grid or list. Longer
/// text cannot be exact, so the first difference is within this much and the rest is dropped.
const MAX_PENDING_BYTES: usize = 1 << 30;
/// The same limit if a case is only a few values. It applies to the text before the last chunk.
const MAX_HELD_BYTES: usize = 64 << 10;

/// Compares two texts that arrive in pieces of different sizes.
#[derive(Debug)]
struct Exact<'a> {
    problem: &'a Problem,
    /// `found` and `wanted` both begin at the first line that is not yet matched.
    found: Vec<u8>,
    wanted: Vec<u8>,
    lines_matched: u64,
}

impl<'a> Exact<'a> {
    fn new(problem: &'a Problem) -> Self {
        Self { problem, found: Vec::new(), wanted: Vec::new(), lines_matched: 0 }
    }

    fn feed(&mut self, found: &[u8], wanted: &[u8]) -> Result<(), Fault> {
        let most =
            if self.problem.input.arity().is_some() { MAX_HELD_BYTES } else { MAX_PENDING_BYTES };
        if self.found.len() < most {
            self.found.extend_from_slice(found);
        }
        self.wanted.extend_from_slice(wanted);
        let shared = self.found.len().min(self.wanted.len());
        if self.found[..shared] != self.wanted[..shared] && self.common_length() < shared {
            return Err(self.difference());
        }
        let matched = memchr::memrchr(b'\n', &self.found[..shared]).map_or(0, |end| end + 1);
        self.lines_matched += line_ends(&self.found[..matched]);
        self.found.drain(..matched);
        self.wanted.drain(..matched);
        Ok(())
    }

    /// Skips lines that are known to be exact. All earlier text must have matched.
    fn skip_lines(&mut self, lines: u64) {
        self.lines_matched += lines;
    }

    fn finish(self) -> Result<(), Fault> {
        if self.found == self.wanted { Ok(()) } else { Err(self.difference()) }
    }

    /// Two characters of a grid that mean the same count as equal.
    fn common_length(&self) -> usize {
        let usual = |&byte: &u8| {
            self.problem.input.legend.as_ref().map_or(byte, |legend| legend.usual(byte))
        };
        self.found
            .iter()
            .zip(&self.wanted)
            .take_while(|&(a, b)| a == b || usual(a) == usual(b))
            .count()
    }

    fn difference(&self) -> Fault {
        let at = self.common_length();
        let (found, expected) = (describe(&self.found[at..]), describe(&self.wanted[at..]));
        let line = self.lines_matched + line_ends(&self.found[..at]) + 1;
        let width =
            character(&self.found[at..]).filter(|c| !"\r\n".contains(*c)).map_or(0, char::len_utf8);
        Fault::new(FaultKind::NotExact { found, expected }, line)
            .quoting(&self.found, at..at + width)
    }
}

/// The part of a chunk that is known to be exact without writing its cases again: all but the cases
/// at its two ends, which it may share with its neighbours.
struct ExactMiddle {
    bytes: Range<usize>,
    lines: u64,
}

impl ExactMiddle {
    /// The second case is wholly inside the chunk, so a comparison up to its end covers all earlier
    /// text.
    const CASES_BEFORE: usize = 2;

    fn of(backend: Backend, text: &[u8], cases: &Cases<'_>) -> Option<Self> {
        let input = &cases.problem().input;
        if cases.len() <= Self::CASES_BEFORE
            || input.closing.is_some()
            || input.has_names()
            || input.arity().is_none()
            || !cases.have_usual_lines()
            || cases.values_from_before() >= cases.value_range(0..Self::CASES_BEFORE).len()
            || !backend.is_tidy(text)
        {
            return None;
        }
        // In a tidy text, one separator follows each value.
        let middle = cases.value_range(Self::CASES_BEFORE..cases.len());
        let mut separators = memchr::memchr2_iter(b' ', b'\n', text);
        let start = separators
            .nth(middle.start - cases.values().start - cases.values_from_before() - 1)?
            + 1;
        let end = separators.nth_back(cases.values().end - middle.end)? + 1;
        let lines = (cases.len() - Self::CASES_BEFORE) * input.lines().len();
        Some(Self { bytes: start..end, lines: lines as u64 })
    }
}

fn line_ends(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}

fn character(text: &[u8]) -> Option<char> {
    String::from_utf8_lossy(&text[..text.len().min(4)]).chars().next().filter(|&c| c != '\u{fffd}')
}

fn describe(text: &[u8]) -> String {
    match character(text) {
        None if text.is_empty() => "the end of the file".to_owned(),
        None => "a byte that is not UTF-8".to_owned(),
        Some('\n') => "a line feed".to_owned(),
        Some('\r') => "a carriage return".to_owned(),
        Some(' ') => "a space".to_owned(),
        Some('\t') => "a tab".to_owned(),
        Some(other) => format!("`{}`", other.escape_default()),
    }
}

/// Finds tests that have the same bytes as another. Files are indexed by their length and the hash
/// of their first bytes, and are compared only if both are equal.
#[derive(Default)]
pub(crate) struct Repeats(HashMap<(u64, u64), Vec<PathBuf>>);

impl Repeats {
    /// The earlier file that this one repeats, if there is one. A symbolic link only gives a test a
    /// second name, as when it counts for two groups of a package.
    pub(crate) fn add(&mut self, path: &Path) -> Option<PathBuf> {
        const START_BYTES: u64 = 4096;
        let length = path.symlink_metadata().ok().filter(|metadata| metadata.is_file())?.len();
        let mut start = Vec::new();
        File::open(path).ok()?.take(START_BYTES).read_to_end(&mut start).ok()?;
        let key = (length, self.0.hasher().hash_one(start));
        let alike = self.0.entry(key).or_default();
        let earlier =
            alike.iter().find(|earlier| are_same(earlier, path).unwrap_or(false)).cloned();
        if earlier.is_none() {
            alike.push(path.to_owned());
        }
        earlier
    }
}

/// Compares two files of the same length.
fn are_same(one: &Path, other: &Path) -> io::Result<bool> {
    let (mut one, mut other) =
        (BufReader::new(File::open(one)?), BufReader::new(File::open(other)?));
    loop {
        let (ours, theirs) = (one.fill_buf()?, other.fill_buf()?);
        let length = ours.len().min(theirs.len());
        if length == 0 || ours[..length] != theirs[..length] {
            return Ok(length == 0);
        }
        one.consume(length);
        other.consume(length);
    }
}
