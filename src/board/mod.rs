//! The values that every other layer speaks in: squares, boards, cases, pieces and maps.

mod case;
mod full_case;
mod grid;
mod map;
mod packed;
mod piece;

pub(crate) use case::Extent;
pub use case::{Board, Case, Square};
pub(crate) use full_case::{Answer, FullCase, Question};
pub(crate) use grid::Grid;
pub use map::Map;
pub(crate) use packed::{Column, Packing};
pub(crate) use piece::Leap;
pub use piece::{ParsePieceError, Piece};
