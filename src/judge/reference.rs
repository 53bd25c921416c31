//! The user's own solution, whose output is taken for the right one.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use super::{
    BuildOptions, ChosenLimits, JudgeError, NamedFiles, Program, Submission, Verdict,
    toolchain::first_lines, workplace::Workplace,
};
use crate::board::{Instance, Role};
use crate::os::{cleanup::Scratch, escape, process::Bounds, shown};
use crate::problem::{Field, Placement, Problem};
use crate::testset::{CasesAt, Findings, OutputReader, ReferenceOutput};
use crate::text::write::CaseFileWriter;

/// It may be a brute force, so it gets this many times a solution's time, and at least these.
const TIME_FACTOR: u32 = 10;
const LEAST_TIME: Duration = Duration::from_secs(20);
const LEAST_MEMORY_BYTES: u64 = 1 << 30;
const MOST_OUTPUT_BYTES: u64 = 256 << 20;

#[derive(Clone)]
pub(crate) struct Reference {
    pub(crate) program: Arc<Program>,
    bounds: Bounds,
    files: NamedFiles,
    /// True if a case may have an empty list of targets, and so no answer to print.
    may_print_nothing: bool,
}

/// What the reference printed for one input.
pub(crate) type Expected = Arc<[u8]>;

impl Reference {
    pub(crate) fn build(
        source: &Submission,
        problem: Option<&Problem>,
        chosen: ChosenLimits,
        files: NamedFiles,
    ) -> Result<Self, JudgeError> {
        let limits = chosen.resolve(problem, Some(source.path()));
        let time = LEAST_TIME.max(limits.time * TIME_FACTOR);
        let memory_bytes = limits.memory_bytes.max(LEAST_MEMORY_BYTES);
        let options = BuildOptions { is_checked: false, memory_bytes, header: None };
        let bounds = Bounds {
            cpu_time: time,
            idle_time: time,
            memory_bytes,
            output_bytes: MOST_OUTPUT_BYTES,
        };
        let may_print_nothing = problem.is_some_and(|problem| {
            let targets = problem.limits.of(Field::Count(Role::Target));
            problem.input.target == Placement::List && targets.is_some_and(|span| span.min == 0)
        });
        let program = Arc::new(Program::build(source, options)?);
        Ok(Self { program, bounds, files, may_print_nothing })
    }

    /// Before a solution is blamed for differing from it, it must agree with itself.
    pub(crate) fn confirm(&self, input: &Path, expected: &Expected) -> Result<(), JudgeError> {
        if self.answer(input)? == *expected {
            return Ok(());
        }
        Err(self.failure("it printed something else when run again", input, &[]))
    }

    pub(crate) fn answer(&self, input: &Path) -> Result<Expected, JudgeError> {
        self.run(input, self.may_print_nothing)
    }

    fn run(&self, input: &Path, may_print_nothing: bool) -> Result<Expected, JudgeError> {
        let mut text = Vec::new();
        let workplace = Workplace::new(true, self.files.clone())?;
        let (run, _) = workplace.run(&self.program, input, &mut text, self.bounds)?;
        if let Some(verdict) = Verdict::of(run.ending) {
            return Err(self.failure(&verdict.explain(&run), input, &run.errors));
        } else if text.trim_ascii().is_empty() && !may_print_nothing {
            return Err(self.failure("it printed nothing", input, &run.errors));
        }
        Ok(text.into())
    }

    /// Compares `output` with `expected`, which the reference printed for a file of so many `cases`.
    /// Also returns the numbers of the wrong cases.
    pub(super) fn compare(
        &self,
        output: OutputReader<'_>,
        expected: &[u8],
        (problem, cases): (&Problem, u64),
        cases_at: CasesAt<'_>,
    ) -> io::Result<(Findings, Vec<u64>)> {
        let rerun = &|cases: &[Instance]| {
            let scratch = Scratch::new().ok()?;
            let input = scratch.path().join("part.in");
            fs::write(&input, CaseFileWriter::whole(problem, cases).as_bytes()).ok()?;
            self.run(&input, true).ok()
        };
        let may_be_empty = self.may_print_nothing;
        ReferenceOutput { text: expected, cases, may_be_empty, cases_at, rerun }.compare(output)
    }

    /// For an input that will be removed. If it breaks the reference and is too long to show, it is kept.
    pub(crate) fn answer_generated(&self, input: &Path) -> Result<Expected, JudgeError> {
        let mut answer = self.answer(input);
        if let Err(JudgeError::Reference(_, message)) = &mut answer
            && let Some(copy) = keep_if_long(input)
        {
            *message += &format!("\nThe whole input is in {}", shown(copy));
        }
        answer
    }

    fn failure(&self, cause: &str, input: &Path, errors: &[u8]) -> JudgeError {
        let mut message = cause.to_owned();
        let input = fs::read(input).unwrap_or_default();
        for (title, text) in [("Input", &input[..]), ("Standard error", errors)] {
            if !text.is_empty() {
                message += &format!("\n{title}:\n{}", first_lines(&escape(text)));
            }
        }
        JudgeError::Reference(self.program.source().unwrap_or(Path::new("")).to_owned(), message)
    }
}

fn keep_if_long(input: &Path) -> Option<PathBuf> {
    let text = fs::read_to_string(input).ok()?;
    if first_lines(&text) == text.trim_end() {
        return None;
    }
    let mut copy =
        tempfile::Builder::new().prefix("knight-reference-").suffix(".in").tempfile().ok()?;
    copy.write_all(text.as_bytes()).ok()?;
    copy.into_temp_path().keep().ok()
}
