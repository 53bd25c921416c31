//! The search engines, and the memory that they share from case to case.

mod astar;
mod bfs;
mod bidirectional;

mod area;
mod grid;
mod prepared_map;
mod scope;
mod tile_moves;
mod wave;

pub(super) use area::SearchArea;
pub(super) use prepared_map::PreparedMap;

use super::Engine;
use crate::board::Square;
use grid::StampedGrid;
use scope::Scope;
use tile_moves::{Direction, KnightMoves, LeaperMoves};

/// The system would not give the memory for a grid.
#[derive(Debug)]
pub(super) struct OutOfMemory;

/// One worker's grid and lists. Empty until the first search, and never cleared after it.
#[derive(Debug, Default)]
pub(super) struct Workspace {
    grid: StampedGrid,
    waves: wave::Lists,
    stacks: astar::Stacks,
}

impl Workspace {
    /// The most memory that `engine` can take on this search area.
    pub(super) fn bytes_needed(engine: Engine, area: &SearchArea<'_>) -> u128 {
        let stacks = if engine == Engine::Astar { astar::Stacks::bytes_needed(area) } else { 0 };
        area.tile_count() * StampedGrid::BYTES_PER_TILE + wave::Lists::bytes_needed(area) + stacks
    }

    /// How often the grid has been allocated since the last call.
    pub(super) fn take_allocations(&mut self) -> u64 {
        std::mem::take(&mut self.grid.allocations)
    }

    pub(super) fn distance(
        &mut self,
        engine: Engine,
        area: &SearchArea<'_>,
    ) -> Result<Option<u64>, OutOfMemory> {
        match engine {
            Engine::Astar => astar::distance(self, area),
            Engine::Bfs => {
                let begin =
                    if area.is_long_trip() { StampedGrid::begin_wide } else { StampedGrid::begin };
                let (pass, lists) = (&mut begin(&mut self.grid, area)?, &mut self.waves);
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
        let (pass, lists) = (&mut self.grid.begin(area)?, &mut self.waves);
        Ok(match KnightMoves::new(area) {
            Some(knight) => bidirectional::distance(pass, lists, [&knight, &knight], scope),
            None => {
                let spreads = [Direction::Forward, Direction::Backward]
                    .map(|way| LeaperMoves::new(area, way));
                bidirectional::distance(pass, lists, spreads.each_ref(), scope)
            }
        })
    }

    /// Calls `reach` with every square that the start can reach, and its distance.
    pub(super) fn flood(
        &mut self,
        area: &SearchArea<'_>,
        reach: impl FnMut(Square, u64),
    ) -> Result<(), OutOfMemory> {
        let spread = LeaperMoves::new(area, Direction::Forward);
        bfs::flood(&mut self.grid.begin(area)?, &mut self.waves, &spread, reach);
        Ok(())
    }
}
