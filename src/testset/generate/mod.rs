//! Making cases: drawn from a seed, listed, or all that there are.

mod blocks;
mod cursor;
mod draw;
mod exhaustive;
mod extremes;
mod file;
mod numbers;
mod profile;
mod reach;
mod rng;
mod series;
mod tricky;

pub(crate) use cursor::{CaseBatch, Cursor};
use draw::Draft;
pub(crate) use exhaustive::Exhaustive;
pub(super) use extremes::{across, extremes, fullest_board, least_area};
pub(crate) use file::generate;
pub(crate) use profile::Profile;
pub(crate) use series::Series;
