//! The user's own solution, whose output is taken for the right one.

use std::{
    collections::HashMap,
    fs,
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

use super::{
    BuildOptions, Error, NamedFiles, Program, RunLimits, Submission, Verdict, tool::first_lines,
    workplace::Workplace,
};
use crate::os::{escape, lock, process::Bounds};

/// It may be a brute force, so it gets this many times a solution's time, and at least these.
const TIME_FACTOR: u32 = 10;
const LEAST_TIME: Duration = Duration::from_secs(20);
const LEAST_MEMORY_BYTES: u64 = 1 << 30;
const MOST_OUTPUT_BYTES: u64 = 256 << 20;
/// How much of its inputs and outputs is kept, since a whole class gets the same files.
const KEPT_BYTES: usize = 64 << 20;

pub(crate) struct Reference {
    program: Program,
    bounds: Bounds,
    files: NamedFiles,
    /// By their inputs.
    kept: Mutex<HashMap<Vec<u8>, Expected>>,
}

/// What the reference printed for one input.
#[derive(Clone, Debug)]
pub(crate) struct Expected {
    pub(crate) text: Arc<[u8]>,
    pub(crate) time: Duration,
}

impl Reference {
    /// `limits` are those that it would get as a solution.
    pub(crate) fn build(
        source: &Submission,
        limits: RunLimits,
        files: NamedFiles,
    ) -> Result<Self, Error> {
        let time = LEAST_TIME.max(limits.time * TIME_FACTOR);
        let memory_bytes = limits.memory_bytes.max(LEAST_MEMORY_BYTES);
        let options = BuildOptions { is_checked: false, memory_bytes, header: None };
        let bounds = Bounds {
            cpu_time: time,
            idle_time: time,
            memory_bytes,
            output_bytes: MOST_OUTPUT_BYTES,
        };
        Ok(Self {
            program: Program::build(source, options)?,
            bounds,
            files,
            kept: Mutex::default(),
        })
    }

    pub(super) fn answer(&self, path: &Path) -> Result<Expected, Error> {
        let input = fs::read(path).map_err(Error::Scratch)?;
        if let Some(expected) = lock(&self.kept).get(&input) {
            return Ok(expected.clone());
        }
        let expected = self.run(path)?;
        let mut kept = lock(&self.kept);
        let bytes: usize = kept.iter().map(|(input, output)| input.len() + output.text.len()).sum();
        if bytes + input.len() + expected.text.len() <= KEPT_BYTES {
            kept.insert(input, expected.clone());
        }
        Ok(expected)
    }

    /// Before a solution is blamed for differing from it, it must agree with itself.
    pub(crate) fn confirm(&self, input: &Path, expected: &Expected) -> Result<(), Error> {
        if self.run(input)?.text == expected.text {
            return Ok(());
        }
        Err(self.failure("it printed something else when run again", input, &[]))
    }

    fn run(&self, input: &Path) -> Result<Expected, Error> {
        let mut text = Vec::new();
        let workplace = Workplace::new(true, self.files.clone())?;
        let (run, _) = workplace.run(&self.program, input, &mut text, self.bounds)?;
        if let Some(verdict) = Verdict::of(run.ending) {
            return Err(self.failure(&verdict.explain(&run), input, &run.errors));
        } else if text.trim_ascii().is_empty() {
            return Err(self.failure("it printed nothing", input, &run.errors));
        }
        Ok(Expected { text: text.into(), time: run.own_time() })
    }

    fn failure(&self, cause: &str, input: &Path, errors: &[u8]) -> Error {
        let mut message = cause.to_owned();
        let input = fs::read(input).unwrap_or_default();
        for (title, text) in [("Input", &input[..]), ("Standard error", errors)] {
            if !text.is_empty() {
                message += &format!("\n{title}:\n{}", first_lines(&escape(text)));
            }
        }
        Error::Reference(self.program.source().unwrap_or(Path::new("")).to_owned(), message)
    }
}
