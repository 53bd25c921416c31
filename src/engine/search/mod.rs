//! The search engines, and the memory that they share from case to case.
//!
//! There are three ways to hold the squares. Tiles of 8x8 suit one leaper on a board of any size.
//! Whole [`rows`] are quicker for a knight on a small board. Single [`squares`] take any piece.

mod area;
mod astar;
mod bfs;
mod bidirectional;
mod grid;
mod prepared_map;
mod rows;
mod scope;
mod squares;
mod tile_moves;
mod wave;

use std::collections::TryReserveError;

pub(super) use area::SearchArea;
pub(super) use prepared_map::PreparedMap;

use super::Engine;
use crate::board::{Grid, Square};
use crate::simd::{Backend, on_backend};
use grid::StampedGrid;
use rows::{Floor, RowSearch};
use scope::Scope;
use squares::SquareSearch;
use tile_moves::{Direction, KnightMoves, LeaperMoves};

/// The system would not give the memory for a search.
#[derive(Debug)]
pub(super) struct OutOfMemory;

impl From<TryReserveError> for OutOfMemory {
    fn from(_: TryReserveError) -> Self {
        Self
    }
}

/// Zeroed pages cost nothing until they are touched.
pub(super) fn zeroed<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>, OutOfMemory> {
    bytemuck::allocation::try_zeroed_vec(length).map_err(|()| OutOfMemory)
}

/// What blocks squares of a board.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Obstacles<'a> {
    None,
    Map(&'a PreparedMap),
    Grid(&'a Grid),
}

impl Obstacles<'_> {
    /// Whether a square of the board is blocked.
    #[inline]
    pub(crate) fn blocks(self, square: Square) -> bool {
        match self {
            Self::None => false,
            Self::Map(prepared) => !prepared.map.is_free(square),
            Self::Grid(grid) => !grid.is_free(square),
        }
    }
}

/// One worker's grids and lists. Each is empty until its first search, and never cleared after it.
#[derive(Debug, Default)]
pub(super) struct Workspace {
    grid: StampedGrid,
    waves: wave::Lists,
    stacks: astar::Stacks,
    squares: SquareSearch,
    rows: Option<Box<RowSearch>>,
}

impl Workspace {
    /// The most memory that `engine` can take on this area.
    pub(super) fn bytes_needed(engine: Engine, area: &SearchArea<'_>) -> u128 {
        if !area.suits_tiles() {
            return SquareSearch::bytes_needed(area);
        }
        let stacks = if engine == Engine::Astar { astar::Stacks::bytes_needed(area) } else { 0 };
        area.tile_count() * StampedGrid::BYTES_PER_TILE + wave::Lists::bytes_needed(area) + stacks
    }

    /// How often the grid has been allocated since the last call.
    pub(super) fn take_allocations(&mut self) -> u64 {
        std::mem::take(&mut self.grid.allocations)
    }

    pub(super) fn suits_rows(area: &SearchArea<'_>) -> bool {
        Floor::of(area).is_some()
    }

    /// As [`Self::distance`], which stands in for it where the rows do not suit.
    pub(super) fn distance_by_rows(
        &mut self,
        backend: Backend,
        engine: Engine,
        area: &SearchArea<'_>,
    ) -> Result<Option<u64>, OutOfMemory> {
        let Some(floor) = Floor::of(area).filter(|_| engine != Engine::Astar) else {
            return self.distance(engine, area);
        };
        let rows = self.rows.get_or_insert_with(|| {
            self.grid.allocations += 1;
            RowSearch::new()
        });
        let ends = [area.start, area.target];
        on_backend!(
            backend,
            simd => Ok(rows.search(simd, floor, ends, engine == Engine::Bidirectional)),
            portable => self.distance(engine, area)
        )
    }

    /// By tiles or by squares. Both squares must be free.
    pub(super) fn distance(
        &mut self,
        engine: Engine,
        area: &SearchArea<'_>,
    ) -> Result<Option<u64>, OutOfMemory> {
        match engine {
            _ if !area.suits_tiles() => self.squares.distance(engine, area),
            Engine::Astar => astar::distance(self, area),
            Engine::Bfs => {
                let pass = &mut if area.is_long_trip() {
                    self.grid.begin_wide(area)?
                } else {
                    self.grid.begin(area)?
                };
                let lists = &mut self.waves;
                Ok(match KnightMoves::new(area) {
                    Some(knight) => bfs::distance(pass, lists, &knight),
                    None => bfs::distance(pass, lists, &LeaperMoves::new(area, Direction::Forward)),
                })
            }
            _ => self.meet(area, Scope::Everywhere),
        }
    }

    /// Searches from both ends.
    fn meet(&mut self, area: &SearchArea<'_>, scope: Scope) -> Result<Option<u64>, OutOfMemory> {
        let pass = &mut self.grid.begin(area)?;
        let lists = &mut self.waves;
        Ok(match KnightMoves::new(area) {
            Some(knight) => bidirectional::distance(pass, lists, [&knight, &knight], scope),
            None => {
                let moves = [Direction::Forward, Direction::Backward]
                    .map(|way| LeaperMoves::new(area, way));
                bidirectional::distance(pass, lists, moves.each_ref(), scope)
            }
        })
    }
}
