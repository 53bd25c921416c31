//! The things that can be wrong with a file, each with its way out.

use std::{borrow::Cow, fmt};

use super::read::{MAX_COMMENT_BYTES, MAX_HEAD_BYTES, MAX_VALUE_BYTES};
use crate::board::Map;
use crate::problem::{Format, Framing};

/// A line that breaks the pattern of those around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OddLine {
    pub(crate) found: usize,
    pub(crate) expected: usize,
}

impl fmt::Display for OddLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { found, expected } = *self;
        let what = if found < expected { "missing" } else { "extra" };
        let amount = counted(found.abs_diff(expected) as u64, "value");
        write!(
            f,
            "this line has {} where {expected} should be ({amount} {what})",
            counted(found as u64, "value")
        )
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Something the user should know about a file that was read all the same.
#[derive(Clone, Debug)]
pub(crate) enum Note {
    Title { line: u64, text: String },
    OddLine { line: u64, odd: OddLine },
    AlsoFits { chosen: &'static str, rival: &'static str },
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Title { line, text } => write!(f, "line {line}: skipped the title \"{text}\""),
            Self::AlsoFits { chosen, rival } => {
                write!(f, "read as `{chosen}`, though it fits `{rival}` too; --format settles it")
            }
            Self::OddLine { line, odd } => {
                write!(
                    f,
                    "line {line}: {odd}; a later line makes up for it, so it was read as scanf would"
                )
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum FaultKind {
    #[error("this word is not a number")]
    StrayWord,
    #[error("this looks like a decimal number, but every value is a whole number in plain digits")]
    Decimal,
    #[error("this looks like one number with thousands separators, but a comma separates values")]
    Grouped,
    #[error("this number is too large: the limit is 10^18")]
    TooLarge,
    #[error("this value is too long: the limit is {MAX_VALUE_BYTES} bytes")]
    ValueTooLong,
    #[error("this comment is too long: the limit is {MAX_COMMENT_BYTES} bytes")]
    CommentTooLong,
    #[error("too few cases lie within the first {} MiB to show the format", MAX_HEAD_BYTES >> 20)]
    HeadTooLong,
    #[error("this looks like a binary file, or text that is neither UTF-8 nor UTF-16")]
    Binary,
    #[error("this looks like an answer file, not an input (or an input that is cut off)")]
    AnswerFile,
    #[error("this is not a square of the chessboard, a1 to h8")]
    NotASquare,
    #[error("this is a chess square, where a number should be")]
    NotANumber,
    #[error("END closes only the format `trip`")]
    MisplacedEnd,
    #[error("values follow the closing END or Ctrl-Z")]
    AfterEnd,

    #[error("{0} is negative")]
    Negative(i64),
    #[error("a board cannot have side 0")]
    SideZero,
    #[error("coordinate 0 is off the board, because coordinates start at 1")]
    BelowBase,
    #[error("{axis} = {value} is off the board: side {side} has coordinates {first}..={last}")]
    OffBoard { axis: char, value: i64, side: i64, first: i64, last: i64, is_map: bool },

    #[error("the file is empty: it holds no cases and no count")]
    Empty,
    #[error("there is no count line; the lines would fit {}", .0.join(", "))]
    NoCount(Vec<&'static str>),
    #[error("this looks like a count line, but none is expected")]
    UnexpectedCount,
    #[error("the count says {}, but the file ends after {found}", counted(*.count, "case"))]
    TooFewCases { count: u64, found: u64 },
    #[error("the count says {}, but the file holds {}", counted(*.count, "case"), .found)]
    TooManyCases { count: u64, found: Tally },
    #[error("the file is cut off: its last case has {found} of {arity} values{}", shortfall(*.count, *.whole))]
    CutOff { found: usize, arity: usize, count: Option<u64>, whole: u64 },
    #[error("the file is cut off: it ends without END")]
    MissingEnd,
    #[error("{0}")]
    OddLine(OddLine),
    #[error("the format is in doubt: the file fits {}", .0.join(" and "))]
    Ambiguous(Vec<&'static str>),
    #[error("{flag} means nothing in the format `{format}`")]
    MisplacedFlag { flag: &'static str, format: &'static str },
    #[error("the format `pairs` holds queries on a map")]
    NeedsMap,

    #[error("the map is empty")]
    EmptyMap,
    #[error("the map is ragged: this row has {found} squares, and the first has {width}")]
    RaggedMap { found: usize, width: usize },
    #[error("this is not a square of a map")]
    NotAMapSquare,
    #[error("the map is too large: the limit is {} squares", Map::MAX_SQUARES)]
    MapTooLarge,

    #[error("{noun} {value} is outside the limits {min}..{max}")]
    OutsideLimits { noun: &'static str, value: i64, min: i64, max: i64 },
    #[error("not in the exact form: found {found} where {expected} should be")]
    NotExact { found: String, expected: String },
}

/// How many cases a file holds, as far as it was counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tally {
    pub(crate) cases: u64,
    pub(crate) spare_values: u64,
    pub(crate) is_final: bool,
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_final { "" } else { "at least " }, self.cases)?;
        match self.spare_values {
            0 => Ok(()),
            spare => write!(f, " and {} more", counted(spare, "value")),
        }
    }
}

fn shortfall(count: Option<u64>, whole: u64) -> String {
    count
        .map(|count| format!("; the count says {count}, and {whole} came whole"))
        .unwrap_or_default()
}

impl FaultKind {
    pub(crate) fn hint(&self) -> Cow<'static, str> {
        Cow::Borrowed(match self {
            Self::StrayWord => {
                "correct it, or put # before a comment; only lines above the data may be titles"
            }
            Self::Decimal => "write it as a whole number, such as 3500",
            Self::Grouped => {
                "write it without commas; if they are separate values, put a space after each comma"
            }
            Self::TooLarge | Self::Negative(_) | Self::SideZero => {
                "correct it: sides run from 1 to 10^18, and only `trip` has negative values"
            }
            Self::ValueTooLong => "put white space between the values",
            Self::CommentTooLong | Self::HeadTooLong => "shorten or remove the comments",
            Self::Binary => "give a text file, plain or compressed with gzip or zstd",
            Self::AnswerFile => {
                "give the file of cases; `knight check INPUT OUTPUT` judges answers"
            }
            Self::NotASquare | Self::NotANumber | Self::MisplacedEnd => {
                "correct it, or name the right format with --format"
            }
            Self::AfterEnd => "remove the closing mark, or what follows it",
            Self::BelowBase => "if coordinates start at 0, pass --base 0",
            Self::OffBoard { value, side, first: 0, is_map, .. } if value == side => {
                if *is_map {
                    "if coordinates run 1..=L, pass --base 1"
                } else {
                    "if coordinates run 1..=L, pass --base 1; if they run 0..=L, pass --inclusive"
                }
            }
            Self::OffBoard { .. } => "correct the coordinate or the side, or check --format",
            Self::Empty => {
                "did the program that wrote it fail? If not, write the count 0, or pass --format and --no-count"
            }
            Self::NoCount(names) => return ways_without_count(names).into(),
            Self::UnexpectedCount => "remove it, or check --format and --no-count",
            Self::TooFewCases { .. } | Self::TooManyCases { .. } => {
                "correct the count, or remove it and pass --no-count"
            }
            Self::CutOff { .. } => "complete the case, or copy the file again",
            Self::MissingEnd => "add a last line END, or pass --no-count",
            Self::OddLine(_) => {
                "correct this line; every value after it would be read in the wrong place"
            }
            Self::Ambiguous(_) => {
                "name the format with --format, and pass --no-count if it lacks its count"
            }
            Self::MisplacedFlag { .. } => "drop the flag, or check --format",
            Self::NeedsMap => "give the map to `knight solve` with --map",
            Self::EmptyMap | Self::RaggedMap { .. } | Self::NotAMapSquare => {
                "a map is rows of equal length, of . for a free square and # for a blocked one"
            }
            Self::MapTooLarge => "use a smaller map",
            Self::OutsideLimits { .. } => {
                "correct it, or give your own limits with --side MIN..MAX"
            }
            Self::NotExact { .. } => {
                "--strict wants single spaces, LF after every line, and no leading zeros"
            }
        })
    }
}

fn ways_without_count(names: &[&str]) -> String {
    let flags = |format: Format| match format.framing {
        Framing::ToTheEnd => format!("`--format {format}`"),
        Framing::CountFirst | Framing::UntilEnd => format!("`--format {format} --no-count`"),
    };
    let ways: Vec<_> = names.iter().copied().filter_map(Format::named).map(flags).collect();
    format!("pass {}; without --no-count, a format needs its count or its END", ways.join(" or "))
}
