//! What the tiles of a map hold, worked out once for many searches.

use super::{
    area::{Exits, SearchArea, TiledMap},
    tiling::{COLOURS, Patch},
};
use crate::board::Direction;
use crate::engine::memory::zeroed;

impl TiledMap {
    pub(in crate::engine) fn bytes_needed(area: &SearchArea<'_>) -> u128 {
        area.tiling.tile_count() * if area.piece.is_lame { 8 + 2 * 64 } else { 8 }
    }

    pub(in crate::engine) fn new(area: &SearchArea<'_>) -> Option<Self> {
        let mut walls = zeroed(area.tiling.tile_count() as usize).ok()?;
        walls.iter_mut().enumerate().for_each(|(tile, walls)| *walls = area.walls(tile));
        let mut exits = None;
        if area.piece.is_lame {
            exits = Some([
                find_exits(area, Direction::Forward)?,
                find_exits(area, Direction::Backward)?,
            ]);
        }
        Some(Self { walls, exits })
    }
}

fn find_exits(area: &SearchArea<'_>, direction: Direction) -> Option<Exits> {
    let steps = area.piece.leaps().map(|leap| direction.step(leap));
    let mut all: Exits = zeroed(area.tiling.tile_count() as usize).ok()?;
    for (tile, exits) in all.iter_mut().enumerate() {
        for squares in COLOURS {
            for (exit, found) in
                exits.iter_mut().zip(area.exits(Patch { tile, squares }, &steps, direction))
            {
                *exit |= found & squares;
            }
        }
    }
    Some(all)
}
