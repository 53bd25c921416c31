//! The vector scanner: find the values first, convert them second.
//!
//! [`blocks`] turns each 64 bytes into bit masks, which give where the values end. [`narrow`]
//! converts values of up to eight digits, eight at a time; [`wide`] takes the rest, one at a time.

mod blocks;
mod narrow;
mod wide;

use super::Values;

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn scan(text: &[u8], values: &mut Values) -> bool {
    narrow::scan(text, values) || wide::scan(text, values)
}
