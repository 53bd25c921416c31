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

pub(super) use area::Field;
pub(super) use prepared_map::Terrain;

use super::Engine;
use crate::board::Square;
use grid::Grid;
use scope::Scope;
use tile_moves::{Direction, KnightSpread, LeaperSpread};

/// The system would not give the memory for a grid.
#[derive(Debug)]
pub(super) struct OutOfMemory;

/// One worker's grid and lists. Empty until the first search, and never cleared after it.
#[derive(Debug, Default)]
pub(super) struct Workspace {
    grid: Grid,
    waves: wave::Lists,
    stacks: astar::Stacks,
}

impl Workspace {
    /// The most memory that `engine` can take on this field.
    pub(super) fn bytes_needed(engine: Engine, field: &Field<'_>) -> u128 {
        let stacks = if engine == Engine::Astar { astar::Stacks::bytes_needed(field) } else { 0 };
        field.tile_count() * Grid::BYTES_PER_TILE + wave::Lists::bytes_needed(field) + stacks
    }

    pub(super) fn distance(
        &mut self,
        engine: Engine,
        field: &Field<'_>,
    ) -> Result<Option<u64>, OutOfMemory> {
        match engine {
            Engine::Astar => astar::distance(self, field),
            Engine::Bfs => {
                let begin = if field.is_long_trip() { Grid::begin_wide } else { Grid::begin };
                let (visit, lists) = (&mut begin(&mut self.grid, field)?, &mut self.waves);
                Ok(match KnightSpread::new(field) {
                    Some(knight) => bfs::distance(visit, lists, &knight),
                    None => {
                        bfs::distance(visit, lists, &LeaperSpread::new(field, Direction::Forward))
                    }
                })
            }
            _ => self.meet(field, Scope::Everywhere),
        }
    }

    /// Searches from both ends.
    fn meet(&mut self, field: &Field<'_>, scope: Scope) -> Result<Option<u64>, OutOfMemory> {
        let (visit, lists) = (&mut self.grid.begin(field)?, &mut self.waves);
        Ok(match KnightSpread::new(field) {
            Some(knight) => bidirectional::distance(visit, lists, [&knight, &knight], scope),
            None => {
                let spreads = [Direction::Forward, Direction::Backward]
                    .map(|way| LeaperSpread::new(field, way));
                bidirectional::distance(visit, lists, spreads.each_ref(), scope)
            }
        })
    }

    /// Calls `reach` with every square that the start can reach, and its distance.
    pub(super) fn flood(
        &mut self,
        field: &Field<'_>,
        reach: impl FnMut(Square, u64),
    ) -> Result<(), OutOfMemory> {
        let spread = LeaperSpread::new(field, Direction::Forward);
        bfs::flood(&mut self.grid.begin(field)?, &mut self.waves, &spread, reach);
        Ok(())
    }
}
