//! Text to cases.
//!
//! [`Head`] reads the top of a file once. The rest is [`cut`] into chunks. Any thread turns a chunk
//! into values ([`tokenize`]); the [`Sequencer`] then takes the chunks in order, joins each to what
//! the one before left over, and hands back whole [`Cases`]. No case boundary is ever guessed.
//!
//! Cases whose size their text gives, such as grids, have a reader of their own in [`records`].

mod cases;
mod cut;
mod decimals;
mod detect;
mod format_match;
mod head;
mod illegal;
mod lexer;
mod map;
mod odd_lines;
mod records;
mod sequencer;
mod thousands;
mod title;
mod tokenize;

pub(crate) use cases::Cases;
pub(crate) use cut::cut;
pub(crate) use head::{Extent, Head};
pub(crate) use map::MapReader;
pub(crate) use records::{Lines, RecordFinder, Records, cut_at_line_end};
pub(crate) use sequencer::{ChunkEnd, Sequencer};
pub(crate) use tokenize::{Tokenized, tokenize};

/// The longest value, with its sign and leading zeros.
pub(super) const MAX_VALUE_BYTES: usize = 1024;
pub(super) const MAX_COMMENT_BYTES: usize = 64 << 10;
/// How much text may come before the first cases.
pub(crate) const MAX_HEAD_BYTES: usize = 16 << 20;
/// The longest line of a case whose size its text gives.
pub(super) const MAX_LINE_BYTES: usize = 64 << 20;
