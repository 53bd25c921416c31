//! A map, prepared once for one piece and shared by every worker.

use std::sync::Arc;

use super::{
    area::SearchArea,
    tiling::{COLOURS, Patch},
};
use crate::board::{Direction, Map, Piece, Square};
use crate::engine::{components::Components, memory::zeroed, shared_floods::SharedFloods};

/// For each tile and each of a horse's steps, the squares from which it may be taken.
type Exits = Vec<[u64; 8]>;

#[derive(Debug)]
pub(crate) struct PreparedMap {
    pub(in crate::engine) map: Arc<Map>,
    pub(in crate::engine) piece: Piece,
    pub(in crate::engine) bytes: u64,
    /// `None` for a piece that is not one leaper.
    pub(in crate::engine) components: Option<Components>,
    pub(in crate::engine) floods: SharedFloods,
    /// For each tile, the squares that are blocked or off the board.
    pub(super) walls: Vec<u64>,
    /// A horse's, by [`Direction`]. Other pieces may leap from anywhere.
    pub(super) exits: Option<[Exits; 2]>,
}

impl PreparedMap {
    /// `None` if it could take more memory than this, while it is made or once its floods are.
    pub(in crate::engine) fn new(map: &Arc<Map>, piece: &Piece, most_bytes: u64) -> Option<Self> {
        let area = SearchArea::of_map(map, piece, Square::ORIGIN);
        let (per_square, per_tile) = if piece.is_lame { (17, 162) } else { (4, 34) };
        let bytes = area.area() * per_square + area.tiling.tile_count() * per_tile;
        let bytes = u64::try_from(bytes + SharedFloods::bytes_needed(map) as u128)
            .ok()
            .filter(|&bytes| bytes <= most_bytes)?;

        let mut walls = zeroed(area.tiling.tile_count() as usize).ok()?;
        walls.iter_mut().enumerate().for_each(|(tile, walls)| *walls = area.walls(tile));
        let mut exits = None;
        if piece.is_lame {
            exits = Some([
                find_exits(&area, Direction::Forward)?,
                find_exits(&area, Direction::Backward)?,
            ]);
        }
        Some(Self {
            components: piece.is_leaper().then(|| Components::new(map, piece)).transpose().ok()?,
            floods: SharedFloods::new(map).ok()?,
            map: map.clone(),
            piece: piece.clone(),
            bytes,
            walls,
            exits,
        })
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
