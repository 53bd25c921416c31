//! The whole cases that end in one chunk of a file, from either reader.

use std::sync::{Mutex, OnceLock};

use super::{Chunk, Error, Job, spares::Spares};
use crate::board::{Board, FullCase, Question};
use crate::io::TextChunk;
use crate::os::lock;
use crate::text::write::ChessboardAnswers;

use crate::simd::{Backend, Values};
use crate::text::Fault;
use crate::text::read::{Cases, Records};

pub(crate) enum Contents<'a> {
    /// Of a plain problem.
    Plain(Cases<'a>),
    Full(Records<'a>),
}

pub(crate) struct CaseChunk<'a> {
    pub(crate) contents: Contents<'a>,
    /// The cases may begin in earlier text, and end before this does.
    pub(crate) text: TextChunk,
    pub(crate) backend: Backend,
    /// Made when first needed, for the whole file.
    pub(super) chessboard: &'a OnceLock<Option<ChessboardAnswers>>,
    /// What stops the file right after these cases.
    pub(super) error: Mutex<Option<Error>>,
    pub(super) spare_values: &'a Spares<Values>,
}

impl CaseChunk<'_> {
    pub(crate) fn get(&self, index: usize) -> Result<FullCase, Fault> {
        match &self.contents {
            Contents::Plain(cases) => cases.get(index).map(FullCase::from),
            Contents::Full(records) => records.get(index, None),
        }
    }

    /// The number of a case in the file, counted from 1.
    pub(crate) fn number(&self, index: usize) -> u64 {
        match &self.contents {
            Contents::Plain(cases) => cases.number(index),
            Contents::Full(records) => records.number(index),
        }
    }

    /// The line on which a case begins. It may take as long as reading the chunk.
    pub(crate) fn line(&self, index: usize) -> u64 {
        match &self.contents {
            Contents::Plain(cases) => cases.line(index),
            Contents::Full(records) => records.line(index),
        }
    }
}

impl Drop for CaseChunk<'_> {
    fn drop(&mut self) {
        if let Contents::Plain(cases) = &mut self.contents {
            self.spare_values.put_back(std::mem::take(&mut cases.values));
        }
    }
}

impl Chunk for CaseChunk<'_> {
    fn case_count(&self) -> usize {
        match &self.contents {
            Contents::Plain(cases) => cases.len(),
            Contents::Full(records) => records.len(),
        }
    }

    fn is_plain(&self) -> bool {
        matches!(self.contents, Contents::Plain(_))
    }

    fn search_cost(&self, index: usize) -> u128 {
        /// A search by rows or tiles takes many squares of a grid at a time.
        const SQUARES_PER_STEP: u128 = 4;
        /// On a board this small, a case is not worth reading for an estimate.
        const SMALL_SIDE: i64 = 64;
        match &self.contents {
            Contents::Plain(cases) => {
                match cases.problem().input.fixed_board().and_then(Board::sides) {
                    Some((width @ ..=SMALL_SIDE, height @ ..=SMALL_SIDE)) => {
                        (width * height / 2) as u128
                    }
                    _ => cases.legal(index).map_or(0, |case| case.search_cost()),
                }
            }
            Contents::Full(records) if records.problem().question == Question::Moves => {
                records.outline(index).case.area() / SQUARES_PER_STEP
            }
            Contents::Full(records) => records.outline(index).case.area(),
        }
    }
}

impl Job<CaseChunk<'_>> {
    /// The job's share of the file as stored. The shares of a chunk's jobs add up exactly.
    pub(super) fn stored_bytes(&self) -> u64 {
        let bytes = self.chunk.text.stored_bytes;
        let count = self.chunk.case_count() as u64;
        if count == 0 {
            return bytes;
        }
        bytes * self.cases.end as u64 / count - bytes * self.cases.start as u64 / count
    }

    /// The job's share of the memory that its chunk holds.
    pub(crate) fn held_bytes(&self) -> usize {
        let bytes = match &self.chunk.contents {
            Contents::Plain(cases) => self.chunk.text.text.len() + cases.values.held_bytes(),
            Contents::Full(records) => records.held_bytes(),
        };
        bytes * self.cases.len().max(1) / self.chunk.case_count().max(1)
    }

    pub(super) fn error_after(&self) -> Option<Error> {
        if self.ends_chunk() { lock(&self.chunk.error).take() } else { None }
    }
}
