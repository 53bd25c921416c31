//! The numbers of a series' cases, as an input of the pipeline.

use std::ops::Range;

use crate::pipeline::{Buffer, Chunk, Job};

/// The cases in one chunk, and so in one compressed piece.
const CHUNK_CASES: u64 = 8192;

/// About how many squares it takes to make the case of a number.
type Cost<'a> = &'a (dyn Fn(u64) -> u128 + Sync);

#[derive(Clone)]
pub(super) struct Numbers<'a> {
    pub(super) range: Range<u64>,
    pub(super) are_pairs: bool,
    pub(super) cost: Cost<'a>,
}

impl Numbers<'_> {
    /// An empty range is one empty chunk.
    pub(super) fn chunks(self) -> impl Iterator<Item = Self> {
        let Range { start, end } = self.range;
        let firsts = (start..end.max(start + 1)).step_by(CHUNK_CASES as usize);
        firsts.map(move |first| Self { range: first..end.min(first + CHUNK_CASES), ..self })
    }
}

impl Buffer for Numbers<'_> {}

impl Chunk for Numbers<'_> {
    fn case_count(&self) -> usize {
        (self.range.end - self.range.start) as usize
    }

    fn holds_pairs(&self) -> bool {
        self.are_pairs
    }

    fn costs(&self) -> Vec<u128> {
        self.range.clone().map(self.cost).collect()
    }
}

impl Job<Numbers<'_>> {
    /// The numbers of the job's cases in the series.
    pub(super) fn numbers(&self) -> Range<u64> {
        let first = self.chunk.range.start;
        first + self.cases.start as u64..first + self.cases.end as u64
    }
}
