//! The memory that one worker's searches share from case to case.

use super::{
    area::SearchArea,
    astar::{self, HeapSearch},
    rows::{FreeSquares, RowSearch},
    scope::Scope,
    tiles::TileSearch,
};
use crate::board::Direction;
use crate::engine::{Engine, memory::OutOfMemory};
use crate::simd::{Backend, on_backend};

/// One worker's grids and lists. Each is empty until its first search, and never cleared after it.
#[derive(Debug, Default)]
pub(in crate::engine) struct Workspace {
    pub(in crate::engine) tiles: TileSearch,
    stacks: astar::Stacks,
    pub(in crate::engine) heap: HeapSearch,
    rows: Option<Box<RowSearch>>,
}

impl Workspace {
    /// The most memory that `engine` can take on this area.
    pub(in crate::engine) fn bytes_needed(engine: Engine, area: &SearchArea<'_>) -> u128 {
        match engine {
            Engine::Astar if !area.piece.is_leaper() => HeapSearch::bytes_needed(area),
            Engine::Astar => TileSearch::bytes_needed(area, 1) + astar::Stacks::bytes_needed(area),
            _ => TileSearch::bytes_needed(area, 1),
        }
    }

    /// How often the grid has been allocated since the last call.
    pub(in crate::engine) fn take_allocations(&mut self) -> u64 {
        std::mem::take(&mut self.tiles.grid.allocations)
    }

    pub(in crate::engine) fn suits_rows(area: &SearchArea<'_>) -> bool {
        FreeSquares::of(area).is_some()
    }

    /// As [`Self::distance`], which stands in for it where the rows do not suit.
    pub(in crate::engine) fn distance_by_rows(
        &mut self,
        backend: Backend,
        engine: Engine,
        area: &SearchArea<'_>,
    ) -> Result<Option<u64>, OutOfMemory> {
        let Some(free) = FreeSquares::of(area).filter(|_| engine != Engine::Astar) else {
            return self.distance(engine, area);
        };
        let rows = self.rows.get_or_insert_with(|| {
            self.tiles.grid.allocations += 1;
            RowSearch::new()
        });
        let ends = [area.start, area.target];
        on_backend!(
            backend,
            simd => Ok(rows.search(simd, free, ends, engine == Engine::Bidirectional)),
            portable => self.distance(engine, area)
        )
    }

    /// Both squares must be free.
    pub(in crate::engine) fn distance(
        &mut self,
        engine: Engine,
        area: &SearchArea<'_>,
    ) -> Result<Option<u64>, OutOfMemory> {
        match engine {
            Engine::Astar if !area.piece.is_leaper() => self
                .heap
                .distance(area, |square| Some(area.piece.least_moves(square.span(area.target)))),
            Engine::Astar => astar::distance(&mut self.tiles, &mut self.stacks, area),
            Engine::Bfs => Ok(self
                .tiles
                .flood(area, Direction::Forward)?
                .distance(&area.ends[..1], area.ends[1])),
            _ => self.tiles.meet(area, Scope::Everywhere),
        }
    }
}
