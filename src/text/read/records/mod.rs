//! The reader of cases whose size their text gives.
//!
//! Any thread finds the [`Lines`] of a chunk. The [`RecordFinder`] then takes the chunks in order, reads
//! each case's few values, and steps over its grid by counting lines. Any thread reads the grids of
//! those [`Records`].

mod finder;
mod grid;
mod lines;

pub(crate) use finder::RecordFinder;
pub(crate) use lines::{Lines, cut_at_line_end};

use super::Head;
use crate::board::{FullCase, Grid};
use crate::problem::Problem;
use crate::simd::Backend;
use crate::text::{Fault, FaultKind};
use lines::Text;

/// A case, but for its grid.
#[derive(Debug)]
struct Record {
    /// Its grid is empty, if it has one.
    outline: FullCase,
    /// The lines on which it and its grid begin, counted from 1 in the file.
    line: u64,
    grid_line: u64,
}

/// Cases that follow one another in a file. Their grids are not yet checked.
#[derive(Debug)]
pub(crate) struct Records<'a> {
    head: &'a Head,
    backend: Backend,
    text: Text,
    records: Vec<Record>,
    /// The number of cases before them in the file.
    first: u64,
}

impl<'a> Records<'a> {
    pub(crate) fn len(&self) -> usize {
        self.records.len()
    }

    pub(crate) fn problem(&self) -> &'a Problem {
        &self.head.problem
    }

    pub(crate) fn number(&self, index: usize) -> u64 {
        self.first + index as u64 + 1
    }

    pub(crate) fn line(&self, index: usize) -> u64 {
        self.records[index].line
    }

    /// The case with an empty grid, and without the squares that its grid marks.
    pub(crate) fn outline(&self, index: usize) -> &FullCase {
        &self.records[index].outline
    }

    /// The case, in the memory of `spare` if it has a grid.
    pub(crate) fn get(&self, index: usize, spare: Option<Grid>) -> Result<FullCase, Fault> {
        let record = &self.records[index];
        let mut full = record.outline.clone();
        if let Some(legend) = &self.problem().input.legend {
            let mut grid = spare.unwrap_or_default();
            let read = grid::read(
                &self.text,
                record.grid_line,
                legend,
                self.backend,
                &mut full.case,
                &mut grid,
            );
            read.map_err(|fault| fault.in_case(self.number(index)))?;
            full.grid = Some(grid);
        }
        Ok(full)
    }

    /// A fault at a case's first line.
    pub(crate) fn fault(&self, index: usize, cause: FaultKind) -> Fault {
        self.text.fault_at_line(self.line(index), cause).in_case(self.number(index))
    }

    pub(crate) fn held_bytes(&self) -> usize {
        self.text.parts.iter().map(|part| part.lines.held_bytes()).sum()
    }
}
