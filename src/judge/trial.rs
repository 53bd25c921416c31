//! One run of a solution on some cases, and its verdict.

use std::{fmt, fs, io, time::Duration};

use super::{Error, Program};
use crate::io::Source;
use crate::os::{
    cleanup::Scratch,
    process::{self, Bounds, Ending, Run},
};
use crate::problem::Problem;
use crate::testset::{OutputReader, Solved};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
}

impl Verdict {
    /// The verdict that an ending settles, whatever the output was.
    pub(crate) fn of(ending: Ending) -> Option<Self> {
        match ending {
            Ending::Exited(0) => None,
            Ending::Exited(_) | Ending::Signalled(_) => Some(Self::RuntimeError),
            Ending::OutOfTime => Some(Self::TimeLimit),
            Ending::OutOfMemory => Some(Self::MemoryLimit),
            Ending::TooMuchOutput => Some(Self::OutputLimit),
        }
    }

    /// Whether a right solution would get it too, if only it were given enough cases.
    pub(crate) fn is_about_size(self) -> bool {
        matches!(self, Self::TimeLimit | Self::MemoryLimit | Self::OutputLimit)
    }

    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::RuntimeError => "RE",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
        }
    }

    /// The verdict in words, with how the run ended.
    pub(crate) fn explain(self, run: &Run) -> String {
        match (self, run.ending) {
            (Self::Accepted, _) => "accepted".to_owned(),
            (Self::WrongAnswer, _) => "wrong answer".to_owned(),
            (_, Ending::Exited(code)) => format!("runtime error (exit code {code})"),
            (_, Ending::Signalled(signal)) => {
                format!("runtime error ({})", process::signal_name(signal))
            }
            (_, Ending::OutOfTime) => {
                format!("time limit exceeded (stopped after {:.1?})", run.time)
            }
            (_, Ending::OutOfMemory) => {
                format!("memory limit exceeded ({} MiB resident)", run.peak_bytes >> 20)
            }
            (_, Ending::TooMuchOutput) => "output limit exceeded".to_owned(),
        }
    }
}

impl serde::Serialize for Verdict {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// Room for debugging prints, which should be a wrong answer that can be read, not a flood.
pub(super) const SPARE_OUTPUT_BYTES: u64 = 8 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Trial {
    pub(crate) cases: Vec<Solved>,
    pub(crate) verdict: Verdict,
    pub(crate) run: Run,
    pub(crate) output: Vec<u8>,
    /// The index of the first case with a wrong answer.
    pub(crate) first_wrong: Option<usize>,
}

pub(crate) struct Judge<'a> {
    program: &'a Program,
    problem: &'a Problem,
    pub(crate) time_limit: Duration,
    memory_bytes: u64,
    scratch: Scratch,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(
        program: &'a Program,
        problem: &'a Problem,
        time_limit: Duration,
        memory_bytes: u64,
    ) -> Result<Self, Error> {
        let scratch = Scratch::new().map_err(Error::Scratch)?;
        Ok(Self { program, problem, time_limit, memory_bytes, scratch })
    }

    /// Runs the solution on these cases, for at most `time`.
    pub(crate) fn try_cases(&self, cases: &[Solved], time: Duration) -> Result<Trial, Error> {
        let (input, expected) = Solved::texts(cases, self.problem);
        let path = self.scratch.path().join("cases.in");
        // Rewriting a file in place makes some file systems flush it.
        _ = fs::remove_file(&path);
        fs::write(&path, input.as_bytes()).map_err(Error::Scratch)?;
        let output_bytes = 2 * expected.as_bytes().len() as u64 + SPARE_OUTPUT_BYTES;
        let (bounds, mut output) =
            (Bounds { time, memory_bytes: self.memory_bytes, output_bytes }, Vec::new());
        let run = self.program.run(&path, &mut output, bounds)?;

        let mut first_wrong = None;
        let mut compare = || -> io::Result<Verdict> {
            let mut submission = OutputReader::new(Source::from_reader(&output[..]), self.problem)?;
            submission
                .compare(expected.as_bytes(), |index, _| _ = first_wrong.get_or_insert(index))?;
            let is_right = first_wrong.is_none() && submission.surplus()?.is_none();
            Ok(if is_right { Verdict::Accepted } else { Verdict::WrongAnswer })
        };
        let verdict =
            Verdict::of(run.ending).map_or_else(&mut compare, Ok).map_err(Error::Scratch)?;
        Ok(Trial { cases: cases.to_vec(), verdict, run, output, first_wrong })
    }
}
