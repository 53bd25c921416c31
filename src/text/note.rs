//! What the user should know about a file that was read all the same.

use super::OddLine;
use crate::hint::{Hint, Setting, hint};

#[derive(Clone, Debug)]
pub(crate) enum Note {
    Title { line: u64, text: String },
    OddLine { line: u64, odd: OddLine },
    AlsoFits { chosen: String, rival: String },
    UnusualLines { chosen: String },
    Unverified,
}

impl Note {
    pub(crate) fn message(&self) -> Hint {
        match self {
            Self::Title { line, text } => {
                hint![format!("line {line}: skipped the title \"{text}\"")]
            }
            Self::OddLine { line, odd } => hint![format!(
                "line {line}: {odd}; no fault came of it, so it was read as scanf would"
            )],
            Self::AlsoFits { chosen, rival } => hint![
                format!("read as `{chosen}`, though it fits `{rival}` too; "),
                Setting::Format,
                " settles it"
            ],
            Self::Unverified => hint![
                "the archive's checksum was not reached, so the error may come of damaged data"
            ],
            Self::UnusualLines { chosen } => hint![
                format!(
                    "read as `{chosen}`, though the lines are not laid out as that format's are; "
                ),
                Setting::Format,
                " settles it"
            ],
        }
    }
}
