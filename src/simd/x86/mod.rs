//! The vector scanners: find the values first, convert them second.
//!
//! Text is taken in [`strips`] of 64-byte blocks. Each block becomes bit masks, from which the
//! [`tally`] learns where values and lines end. [`narrow`] converts values of up to eight digits,
//! many at a time, by a kernel for [`avx2`] or [`avx512`]; [`wide`] takes the rest, one at a time.

mod avx2;
mod avx512;
mod narrow;
mod strips;
mod tally;
mod wide;

use super::Values;

/// # Safety
/// The processor must have what [`has_avx2`] asks for, and [`has_avx512`] if that is to be used.
pub(super) unsafe fn scan(text: &[u8], values: &mut Values, uses_avx512: bool) -> bool {
    let kernels = if uses_avx512 { &avx512::KERNELS } else { &avx2::KERNELS };
    // SAFETY: the caller vouches for the features that these are compiled for.
    unsafe { narrow::scan(text, values, kernels) || wide::scan(text, values) }
}

pub(super) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

pub(super) fn has_avx512() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512cd")
        && is_x86_feature_detected!("avx512vbmi")
        && is_x86_feature_detected!("avx512vbmi2")
}

/// A bit for each of the bytes that equals `wanted`, the first lowest.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn equal_bits(bytes: &[u8; 64], wanted: u8) -> u64 {
    let [low, high]: [std::arch::x86_64::__m256i; 2] = bytemuck::cast(*bytes);
    avx2::bits(avx2::equal(low, wanted)) | avx2::bits(avx2::equal(high, wanted)) << 32
}
