//! The verdicts, and their words.

use std::fmt;

use crate::os::process::{self, Ending, Run};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    CompileError,
    /// A test is at fault, so the solution cannot be judged.
    Unjudged,
}

impl Verdict {
    /// The verdict that an ending settles, whatever the output was.
    pub(super) fn of(ending: Ending) -> Option<Self> {
        match ending {
            Ending::Exited(0) => None,
            Ending::Exited(_) | Ending::Signalled(_) => Some(Self::RuntimeError),
            Ending::OutOfTime | Ending::IdleTooLong => Some(Self::TimeLimit),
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
            Self::CompileError => "CE",
            Self::Unjudged => "FAIL",
        }
    }

    /// The verdict of a run in words, with how it ended.
    pub(super) fn explain(self, run: &Run) -> String {
        let Run { cpu_time, wall_time, .. } = run;
        let times = format!("{cpu_time:.1?} of processor time, {wall_time:.1?} by the clock");
        match run.ending {
            Ending::Exited(0) if self == Self::Accepted => "accepted".to_owned(),
            Ending::Exited(0) => "wrong answer".to_owned(),
            Ending::Exited(code) => format!("runtime error (exit code {code})"),
            Ending::Signalled(signal) => {
                format!("runtime error ({})", process::signal_name(signal))
            }
            Ending::OutOfTime => format!("time limit exceeded ({times})"),
            Ending::IdleTooLong => format!("time limit exceeded while asleep or blocked ({times})"),
            Ending::OutOfMemory => {
                format!("memory limit exceeded ({} MiB resident)", run.peak_bytes >> 20)
            }
            Ending::TooMuchOutput => "output limit exceeded".to_owned(),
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
