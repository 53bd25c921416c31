//! A map, prepared once for one piece and shared by every worker.

use std::sync::Arc;

use super::{
    components::Components,
    search::{SearchArea, TileSearch, TiledMap},
    shared_floods::SharedFloods,
};
use crate::board::{Map, Piece, Square};

#[derive(Debug)]
pub(super) struct PreparedMap {
    pub(super) map: Arc<Map>,
    pub(super) piece: Piece,
    pub(super) bytes: u64,
    pub(super) tiled: TiledMap,
    /// `None` for a piece that is not one leaper.
    pub(super) components: Option<Components>,
    pub(super) floods: SharedFloods,
}

impl PreparedMap {
    /// `None` if it could take more memory than this, while it is made or once its floods are.
    pub(super) fn new(map: &Arc<Map>, piece: &Piece, most_bytes: u64) -> Option<Self> {
        let area = SearchArea::of_map(map, piece, Square::ORIGIN);
        let labels =
            area.area() * if piece.is_lame { 18 } else { 4 } + TileSearch::bytes_needed(&area, 1);
        let bytes =
            labels + TiledMap::bytes_needed(&area) + SharedFloods::bytes_needed(map) as u128;
        Some(Self {
            bytes: u64::try_from(bytes).ok().filter(|&bytes| bytes <= most_bytes)?,
            tiled: TiledMap::new(&area)?,
            components: piece.is_leaper().then(|| Components::new(map, piece)).transpose().ok()?,
            floods: SharedFloods::new(map).ok()?,
            map: map.clone(),
            piece: piece.clone(),
        })
    }
}
