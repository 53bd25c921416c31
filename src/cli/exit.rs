//! The exit codes.

use crate::judge::Verdict;
use crate::testset::Ruling;

/// How a command ended. Of the endings of many files, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    Success = 0,
    /// Wrong, invalid, no path, or a counterexample was found.
    Negative = 1,
    Error = 2,
    /// A fault in the input or the jury's answer.
    JuryFault = 3,
    KattisAccepted = 42,
    KattisRejected = 43,
}

impl Exit {
    pub(super) fn verdict(is_positive: bool) -> Self {
        if is_positive { Self::Success } else { Self::Negative }
    }

    /// The same outcome as a Kattis validator reports it, if `is_wanted`.
    pub(super) fn for_kattis(self, is_wanted: bool) -> Self {
        match self {
            Self::Success if is_wanted => Self::KattisAccepted,
            Self::Negative if is_wanted => Self::KattisRejected,
            other => other,
        }
    }
}

impl From<Ruling> for Exit {
    fn from(ruling: Ruling) -> Self {
        match ruling {
            Ruling::Accepted => Self::Success,
            Ruling::WrongAnswer => Self::Negative,
            Ruling::JuryFault => Self::JuryFault,
        }
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Success,
            Verdict::Unjudged => Self::Error,
            _ => Self::Negative,
        }
    }
}
