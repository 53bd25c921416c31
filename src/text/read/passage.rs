//! The values and the grids of some cases in a row, and how one case is decoded from them.

use std::{ops::Range, sync::Arc};

use super::{decoder::Decoder, grid::GridReader, head::Head, lines::Lines, origins::Origins};
use crate::board::{Map, Role, Square};
use crate::problem::{Field, Word};
use crate::simd::{Backend, Values};
use crate::text::{Fault, FaultKind};

/// Where the rows of one case's grid are.
#[derive(Debug)]
pub(super) struct GridRows {
    pub(super) width: usize,
    pub(super) first_line: u64,
    /// The rows in earlier chunks, whose text is gone; or their first fault.
    pub(super) earlier: Option<Result<Box<GridReader>, Fault>>,
    /// The others, among the passage's lines.
    pub(super) lines: Range<usize>,
    /// How many are still to come.
    pub(super) missing: usize,
}

/// A value's index counts from the passage's first.
#[derive(Debug)]
pub(super) struct Passage<'a> {
    pub(super) head: &'a Head,
    pub(super) backend: Backend,
    pub(super) values: Values,
    /// The number of values before them in the file, the count aside.
    pub(super) first_value: u64,
    /// How many of them came before the latest chunk.
    pub(super) held_values: usize,
    pub(super) origins: Origins,
    /// One for each case, if the problem has a grid; and the chunk that they end in.
    pub(super) grids: Vec<GridRows>,
    pub(super) lines: Lines,
}

impl<'a> Passage<'a> {
    pub(super) fn new(head: &'a Head, backend: Backend) -> Self {
        Self {
            head,
            backend,
            values: Values::wide(),
            first_value: 0,
            held_values: 0,
            origins: Origins::default(),
            grids: Vec::new(),
            lines: Lines::default(),
        }
    }

    #[inline]
    pub(super) fn value(&self, index: usize) -> Option<i64> {
        (index < self.values.len()).then(|| self.values.get(self.values.start + index))
    }

    /// Whether a line end comes before a value or, for the index past the last, after that.
    #[inline]
    pub(super) fn starts_line(&self, index: usize) -> bool {
        self.values.line_starts.get(self.values.start + index)
    }

    /// Takes as long as reading the value's chunk.
    pub(super) fn line(&self, index: usize) -> u64 {
        self.origins.line(self.head, self.first_value + index as u64)
    }

    pub(super) fn fault(&self, index: usize, cause: FaultKind) -> Fault {
        self.origins.fault(self.head, Some(self.first_value + index as u64), cause)
    }

    /// A fault at the start of the case that has this place among the values, and among the cases.
    pub(super) fn fault_at_case(&self, at: usize, case: usize, cause: FaultKind) -> Fault {
        match self.grids.get(case).filter(|_| self.head.problem.input.words[0].0 == Word::Grid) {
            Some(rows) => Fault::new(cause, rows.first_line),
            None => self.fault(at, cause),
        }
    }

    /// Decodes the case that has this place among the values, and among the cases, or as much of it
    /// as is there. The fault is its first.
    #[inline]
    pub(super) fn decode(
        &self,
        first: usize,
        case: usize,
        decoder: &mut Decoder<'_>,
        grid: &mut GridReader,
    ) -> Result<(), Fault> {
        decoder.begin(|index| self.value(first + index));
        let mut counts = [0; Role::COUNT];
        let mut at = first;
        for &(word, _) in &self.head.problem.input.words {
            match word {
                Word::Number(field) => {
                    let Some(value) = self.value(at) else { break };
                    decoder.number(field, value).map_err(|cause| self.fault(at, cause))?;
                    if let Field::Count(role) = field {
                        counts[role as usize] = value as usize;
                    }
                    at += 1;
                }
                _ if word.blocks_squares() && !Map::can_cover(decoder.instance.board) => {
                    return Err(self.fault(first, FaultKind::GridTooLarge));
                }
                Word::SquareList(role) => {
                    let end = at + 2 * counts[role as usize];
                    self.decode_list(at..end.min(self.values.len()), role, decoder)?;
                    if end > self.values.len() {
                        break;
                    }
                    at = end;
                }
                Word::Grid => {
                    let Some(rows) = self.grids.get(case) else { break };
                    self.read_rows(rows, grid)?;
                    if rows.missing > 0 {
                        break;
                    }
                    self.place_grid(rows, grid, decoder)?;
                }
            }
        }
        Ok(())
    }

    fn decode_list(
        &self,
        values: Range<usize>,
        role: Role,
        decoder: &mut Decoder<'_>,
    ) -> Result<(), Fault> {
        let mut list = std::mem::take(decoder.list(role));
        list.try_reserve(values.len() / 2)
            .map_err(|_| self.fault(values.start, FaultKind::OutOfMemory))?;
        let first_axis = usize::from(self.head.problem.input.lists_y_first);
        let mut square = Square::ORIGIN;
        for (offset, at) in values.enumerate() {
            let axis = (offset + first_axis) % 2;
            let value = self.values.get(self.values.start + at);
            *square.along_mut(axis) =
                decoder.coordinate(axis, value).map_err(|cause| self.fault(at, cause))?;
            if axis != first_axis {
                list.push(square);
            }
        }
        *decoder.list(role) = list;
        Ok(())
    }

    fn read_rows(&self, rows: &GridRows, grid: &mut GridReader) -> Result<(), Fault> {
        match &rows.earlier {
            None => grid.begin(rows.width, rows.first_line),
            Some(Ok(earlier)) => grid.clone_from(earlier),
            Some(Err(fault)) => return Err(fault.clone()),
        }
        let legend = self.head.problem.input.legend.as_ref().expect("a grid has a legend");
        grid.read(&self.lines, rows.lines.clone(), legend, self.backend)
    }

    /// Gives the instance a whole grid, and the squares that it marks.
    fn place_grid(
        &self,
        rows: &GridRows,
        grid: &mut GridReader,
        decoder: &mut Decoder<'_>,
    ) -> Result<(), Fault> {
        let instance = &mut decoder.instance;
        let legend = self.head.problem.input.legend.as_ref();
        for role in Role::ENDS {
            let Some(character) = legend.and_then(|legend| legend.character_of(role)) else {
                continue;
            };
            if let Some(list) = instance.list_mut(role) {
                list.clone_from(&grid.marks[role as usize]);
                continue;
            }
            let no_mark = || Fault::new(FaultKind::NoMark(character.into()), rows.first_line);
            instance.squares_mut(role)[0] =
                *grid.marks[role as usize].first().ok_or_else(no_mark)?;
        }
        // The reader gets the last case's map in return, unless that is still in use.
        match instance.blocked.as_mut().and_then(Arc::get_mut) {
            Some(map) => std::mem::swap(map, &mut grid.map),
            None => {
                instance.blocked = Some(Arc::new(std::mem::replace(&mut grid.map, Map::unread())))
            }
        }
        Ok(())
    }
}
