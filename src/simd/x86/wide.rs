//! Signed and long values: the 16 bytes before each end, converted by multiply-add.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{
    avx2::{bits, classify, equal},
    strips::{self, BLOCK, Window, bytes_at},
    tally::Tally,
};
use crate::simd::{Values, scalar};

/// The 16 bytes from index `n` on, subtracted with saturation, leave the last `n` digits.
static KEEP_LAST: [u8; 32] =
    *b"\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff0000000000000000";

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn scan(text: &[u8], values: &mut Values) -> bool {
    values.reset(text.len(), true);
    let (mut tally, mut end) = (Tally::START, values.start);
    let is_plain = strips::all(text, |strip| {
        let (mut is_plain, mut inner_signs) = (_mm256_set1_epi8(-1), 0);
        // Locals, so that storing a value cannot be thought to change them.
        let (wide, line_starts) = (&mut values.wide[..], &mut values.line_starts.bytes[..]);
        let (mut sums, mut next) = (tally, end);
        for window in strip.windows() {
            let (in_value, line_ends) = classify::<true>(window, &mut is_plain);
            let edges = sums.add(in_value, line_ends, line_starts);
            let signs = |at| bits(equal(cast(bytes_at::<32>(window, at)), b'-'));
            inner_signs |= (signs(BLOCK) | signs(BLOCK + 32) << 32) & !edges.starts;
            let mut ends = edges.ends;
            while ends != 0 {
                let end = BLOCK + ends.trailing_zeros() as usize;
                wide[next] = match value_before(window, end) {
                    Some(value) => value,
                    None => {
                        let Some(value) = unusual_value_before(window, end) else { return false };
                        value
                    }
                };
                next += 1;
                ends &= ends - 1;
            }
        }
        (tally, end) = (sums, next);
        bits(is_plain) == 0xffff_ffff && inner_signs == 0
    });
    tally.finish(values);
    is_plain
}

/// A value of 1 to 15 digits.
#[inline]
#[target_feature(enable = "avx2,lzcnt")]
fn value_before(window: &Window, end: usize) -> Option<i64> {
    // This changes nothing, but shows the compiler that every index below is in bounds.
    let end = BLOCK + end % BLOCK;
    let bytes: __m128i = cast(bytes_at::<16>(window, end - 16));
    let others = _mm_movemask_epi8(_mm_cmpgt_epi8(_mm_set1_epi8(b'0' as i8), bytes)) as u16;
    let length = others.leading_zeros() as usize;
    if !(1..16).contains(&length) {
        return None;
    }
    let keep: [u8; 16] = *KEEP_LAST[length..].first_chunk()?;
    let digits = _mm_subs_epu8(bytes, cast(keep));
    let pairs = _mm_maddubs_epi16(digits, _mm_set1_epi16(1 << 8 | 10));
    let fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
    let eights = _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10_000));
    let both = _mm_cvtsi128_si64(eights);
    // A byte that is no digit gives nonsense here, and the strip is then refused.
    let magnitude = (both & 0xffff_ffff) * 100_000_000 + (both >> 32);
    let sign = -i64::from(window[end - length - 1] == b'-');
    Some((magnitude ^ sign) - sign)
}

/// A value of 16 digits or more, or a lone minus sign.
#[cold]
fn unusual_value_before(window: &Window, end: usize) -> Option<i64> {
    let start = window[..end].iter().rposition(|&byte| byte <= b' ')? + 1;
    scalar::leading_number(&window[start..end]).map(|(value, _)| value)
}
