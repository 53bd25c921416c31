//! A map, prepared once for one piece and shared by every worker.

use super::{area::Tiling, tile_moves::Direction};
use crate::board::{Map, Piece};
use crate::engine::components::Components;

/// For each tile and each of the eight leaps, the squares from which the leap may be made.
pub(super) type Exits = Vec<[u64; 8]>;

#[derive(Debug)]
pub(in crate::engine) struct PreparedMap {
    pub(in crate::engine) map: Map,
    pub(in crate::engine) components: Components,
    /// For each tile, the squares that are blocked or off the board.
    pub(super) walls: Vec<u64>,
    /// A horse's exits, by [`Direction`]. Other pieces may leap from anywhere.
    exits: Option<[Exits; 2]>,
}

impl PreparedMap {
    pub(in crate::engine) fn new(map: Map, piece: Piece) -> Self {
        let (width, height) = map.sides();
        let tiling = Tiling::new(width, height, piece);
        let tiles = tiling.tile_count() as usize;
        let mut walls = vec![u64::MAX; tiles];
        for patch in map.free_squares().map(|square| tiling.patch(square)) {
            walls[patch.tile] &= !patch.squares;
        }
        let exits_going = |direction: Direction| {
            let mut exits = vec![[0; 8]; tiles];
            for square in map.free_squares() {
                let patch = tiling.patch(square);
                for (exit, leap) in exits[patch.tile].iter_mut().zip(piece.leaps()) {
                    *exit |= patch.squares * u64::from(map.is_free(direction.leg(leap, square)));
                }
            }
            exits
        };
        let exits =
            piece.is_lame.then(|| [Direction::Forward, Direction::Backward].map(exits_going));
        Self { components: Components::new(&map, piece), map, walls, exits }
    }

    pub(super) fn exits(&self, direction: Direction) -> Option<&Exits> {
        self.exits.as_ref().map(|exits| &exits[direction as usize])
    }
}
