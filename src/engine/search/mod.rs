//! The search engines, and the memory that they share from case to case.

mod astar;
mod bfs;
mod bidirectional;
mod field;
mod grid;
mod spread;
mod terrain;
mod wave;

pub(super) use field::Field;
pub(super) use terrain::Terrain;

use super::Engine;
use crate::board::Square;
use grid::Grid;
use spread::{Direction, KnightSpread, LeaperSpread};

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
        let lists = match engine {
            Engine::Astar => astar::Stacks::bytes_needed(field),
            _ => wave::Lists::bytes_needed(field),
        };
        field.tile_count() * Grid::BYTES_PER_TILE + lists
    }

    pub(super) fn distance(
        &mut self,
        engine: Engine,
        field: &Field<'_>,
    ) -> Result<Option<u64>, OutOfMemory> {
        let mut visit = self.grid.begin(field)?;
        let (visit, lists) = (&mut visit, &mut self.waves);
        let leaper = |direction| LeaperSpread::new(field, direction);
        Ok(match (engine, KnightSpread::new(field)) {
            (Engine::Astar, _) => astar::distance(visit, &mut self.stacks),
            (Engine::Bfs, Some(knight)) => bfs::distance(visit, lists, &knight),
            (Engine::Bfs, None) => bfs::distance(visit, lists, &leaper(Direction::Forward)),
            (_, Some(knight)) => bidirectional::distance(visit, lists, [&knight, &knight]),
            (_, None) => {
                let spreads = [&leaper(Direction::Forward), &leaper(Direction::Backward)];
                bidirectional::distance(visit, lists, spreads)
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
