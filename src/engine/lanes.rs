//! The formula on eight cases at once, with AVX2.
//!
//! The lanes decide what the edges cannot touch. A case that is off its board, or to which an edge
//! rule might apply, goes back to the caller: few do, and the rules stay written in one place.

use std::arch::x86_64::*;

use bytemuck::cast;

use crate::board::Packed;

/// Fills `distances` from as many groups of eight cases, and sets a bit in the group's byte of
/// `undecided` for each case whose distance is not to be trusted.
#[target_feature(enable = "avx2")]
pub(crate) fn solve(cases: Packed<'_>, distances: &mut [[u32; 8]], undecided: &mut [u8]) {
    let results = distances.iter_mut().zip(undecided);
    if cases.is_square {
        for (group, (distances, undecided)) in cases.values.as_chunks::<40>().0.iter().zip(results)
        {
            let [side, ..] = columns(group, 0);
            (*distances, *undecided) = solve_group(&cases, [side, side], columns(group, 1));
        }
    } else {
        for (group, (distances, undecided)) in cases.values.as_chunks::<48>().0.iter().zip(results)
        {
            let [width, height, ..] = columns(group, 0);
            (*distances, *undecided) = solve_group(&cases, [width, height], columns(group, 2));
        }
    }
}

/// Values `first..first + 4` of eight cases, a vector for each.
#[inline]
#[target_feature(enable = "avx2")]
fn columns<const VALUES: usize>(group: &[u32; VALUES], first: usize) -> [__m256i; 4] {
    let row = |case: usize| -> __m128i {
        cast(
            *group[case * VALUES / 8 + first..]
                .first_chunk::<4>()
                .expect("a case has 4 more values"),
        )
    };
    let rows = |case| _mm256_set_m128i(row(case + 4), row(case));
    let (a, b, c, d) = (rows(0), rows(1), rows(2), rows(3));
    let (ab_low, cd_low) = (_mm256_unpacklo_epi32(a, b), _mm256_unpacklo_epi32(c, d));
    let (ab_high, cd_high) = (_mm256_unpackhi_epi32(a, b), _mm256_unpackhi_epi32(c, d));
    [
        _mm256_unpacklo_epi64(ab_low, cd_low),
        _mm256_unpackhi_epi64(ab_low, cd_low),
        _mm256_unpacklo_epi64(ab_high, cd_high),
        _mm256_unpackhi_epi64(ab_high, cd_high),
    ]
}

#[inline]
#[target_feature(enable = "avx2")]
fn solve_group(
    cases: &Packed<'_>,
    [width, height]: [__m256i; 2],
    [x0, y0, x1, y1]: [__m256i; 4],
) -> ([u32; 8], u8) {
    let all = |value: u32| _mm256_set1_epi32(value as i32);
    let (add, sub) = (|a, b| _mm256_add_epi32(a, b), |a, b| _mm256_sub_epi32(a, b));
    let (min, max) = (|a, b| _mm256_min_epi32(a, b), |a, b| _mm256_max_epi32(a, b));
    let (and, or) = (|a, b| _mm256_and_si256(a, b), |a, b| _mm256_or_si256(a, b));
    let equal = |lanes, value| _mm256_cmpeq_epi32(lanes, all(value));

    let (x_low, x_high, y_low, y_high) = (min(x0, x1), max(x0, x1), min(y0, y1), max(y0, y1));
    let (dx, dy) = (sub(x_high, x_low), sub(y_high, y_low));
    let (hi, sum) = (max(dx, dy), add(dx, dy));
    let moves = max(_mm256_srli_epi32::<1>(add(hi, all(1))), third(add(sum, all(2))));
    let moves = add(moves, and(_mm256_xor_si256(moves, sum), all(1)));
    // Side by side, and two apart on a diagonal, both take two moves more.
    let detour = or(equal(sum, 1), and(equal(hi, 2), equal(sum, 4)));
    let moves = add(moves, and(detour, all(2)));

    // The squares' least distance to an edge: negative if one is off the board.
    let last = all((cases.base + cases.extra_side).wrapping_sub(1));
    let near_gap = sub(min(x_low, y_low), all(cases.base));
    let gap = min(near_gap, add(min(sub(width, x_high), sub(height, y_high)), last));
    let narrowest = min(width, height);
    let is_narrow = _mm256_cmpgt_epi32(all(4), narrowest);
    // On wider boards both edge rules need a corner: (1,1) apart, or (3,0).
    let may_be_cornered = or(and(equal(hi, 1), equal(sum, 2)), and(equal(hi, 3), equal(sum, 3)));
    let undecided = or(or(gap, is_narrow), and(may_be_cornered, equal(gap, 0)));
    (cast(moves), _mm256_movemask_ps(_mm256_castsi256_ps(undecided)) as u8)
}

/// Each lane divided by 3, rounded down.
#[inline]
#[target_feature(enable = "avx2")]
fn third(lanes: __m256i) -> __m256i {
    // ⌈2^32 / 3⌉, which is exact for dividends below 2^31.
    let reciprocal = _mm256_set1_epi32(0x5555_5556);
    let even = _mm256_srli_epi64::<32>(_mm256_mul_epu32(lanes, reciprocal));
    let odd = _mm256_mul_epu32(_mm256_srli_epi64::<32>(lanes), reciprocal);
    _mm256_blend_epi32::<0b1010_1010>(even, odd)
}
