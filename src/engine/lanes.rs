//! The formula on eight cases at once, with AVX2.
//!
//! [`super::formula`] is the specification. The rules for edges and narrow boards are applied only
//! to a group that has a case they might concern, which on large boards is rare.

use std::arch::x86_64::*;

use bytemuck::cast;

use crate::board::{Answer, Column, Packing};

const NO_PATH: u32 = Answer::NO_PATH;

/// Fills `distances` from as many groups of eight cases, which lie back to back in `values` with at
/// least four more values after them. Returns false if any case is illegal.
#[target_feature(enable = "avx2")]
pub(crate) fn solve(packing: &Packing, values: &[u32], distances: &mut [[u32; 8]]) -> bool {
    match packing.arity {
        1 => solve_groups::<1>(packing, values, distances),
        2 => solve_groups::<2>(packing, values, distances),
        3 => solve_groups::<3>(packing, values, distances),
        4 => solve_groups::<4>(packing, values, distances),
        5 => solve_groups::<5>(packing, values, distances),
        6 => solve_groups::<6>(packing, values, distances),
        _ => false,
    }
}

#[target_feature(enable = "avx2")]
fn solve_groups<const ARITY: usize>(
    packing: &Packing,
    values: &[u32],
    distances: &mut [[u32; 8]],
) -> bool {
    let indices = packing.columns.map(|column| column.index.min(Column::NO_VALUE));
    let offsets = packing.columns.map(|column| all(column.offset as u32));
    let min_side = all(packing.min_side);
    let mut least_gap = all(0);
    // The last stays 0, for the numbers that are constants.
    let mut columns = [all(0); Column::NO_VALUE + 1];
    for (group, distances) in distances.iter_mut().enumerate() {
        let group = &values[8 * ARITY * group..][..8 * ARITY + 4];
        columns[..4].copy_from_slice(&transpose::<ARITY>(group, 0));
        if ARITY > 4 {
            columns[4..6].copy_from_slice(&transpose::<ARITY>(group, 4)[..2]);
        }
        let number = |which: usize| add(columns[indices[which]], offsets[which]);
        let sides = [number(0), number(1)];
        let coordinates = [number(2), number(3), number(4), number(5)];
        *distances = solve_group(sides, coordinates, min_side, &mut least_gap);
    }
    !any_negative(least_gap)
}

/// Gives each lane-wise operation a short name.
macro_rules! operations {
    ($($name:ident = $instruction:ident),*) => {$(
        #[inline]
        #[target_feature(enable = "avx2")]
        fn $name(a: __m256i, b: __m256i) -> __m256i {
            $instruction(a, b)
        }
    )*};
}

operations!(
    add = _mm256_add_epi32,
    sub = _mm256_sub_epi32,
    min = _mm256_min_epi32,
    max = _mm256_max_epi32,
    and = _mm256_and_si256,
    or = _mm256_or_si256,
    same = _mm256_cmpeq_epi32
);

#[inline]
#[target_feature(enable = "avx2")]
fn all(value: u32) -> __m256i {
    _mm256_set1_epi32(value as i32)
}

#[inline]
#[target_feature(enable = "avx2")]
fn is(lanes: __m256i, value: u32) -> __m256i {
    same(lanes, all(value))
}

#[inline]
#[target_feature(enable = "avx2")]
fn any_negative(lanes: __m256i) -> bool {
    _mm256_movemask_ps(_mm256_castsi256_ps(lanes)) != 0
}

/// Values `first..first + 4` of eight cases, a vector for each.
#[inline]
#[target_feature(enable = "avx2")]
fn transpose<const ARITY: usize>(group: &[u32], first: usize) -> [__m256i; 4] {
    let row = |case: usize| -> __m128i {
        cast(
            *group[case * ARITY + first..]
                .first_chunk::<4>()
                .expect("four values follow the group"),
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

/// Lowers `least_gap` to each square's distance from an edge, which is negative off the board.
#[inline]
#[target_feature(enable = "avx2")]
fn solve_group(
    [width, height]: [__m256i; 2],
    [x0, y0, x1, y1]: [__m256i; 4],
    min_side: __m256i,
    least_gap: &mut __m256i,
) -> [u32; 8] {
    let (x_low, x_high, y_low, y_high) = (min(x0, x1), max(x0, x1), min(y0, y1), max(y0, y1));
    let (dx, dy) = (sub(x_high, x_low), sub(y_high, y_low));
    let (hi, sum) = (max(dx, dy), add(dx, dy));
    let moves = max(_mm256_srli_epi32::<1>(add(hi, all(1))), third(add(sum, all(2))));
    let moves = add(moves, and(_mm256_xor_si256(moves, sum), all(1)));

    let far_gap = sub(min(sub(width, x_high), sub(height, y_high)), all(1));
    let gap = min(min(x_low, y_low), far_gap);
    let narrowest = min(width, height);
    *least_gap = min(*least_gap, min(gap, sub(narrowest, min_side)));
    // Every exception is on a board under 3 wide, or between squares under 4 apart.
    if !any_negative(or(sub(narrowest, all(3)), sub(hi, all(4)))) {
        return cast(moves);
    }
    cast(with_rules(moves, [hi, sum], [width, height], [x0, y0, x1, y1]))
}

/// The rules, from the last to the first, so that the first that applies wins.
#[inline(never)]
#[target_feature(enable = "avx2")]
fn with_rules(
    mut moves: __m256i,
    [hi, sum]: [__m256i; 2],
    [width, height]: [__m256i; 2],
    [x0, y0, x1, y1]: [__m256i; 4],
) -> __m256i {
    let apart = |long, short| and(is(hi, long), is(sum, long + short));
    let (short, long) = (min(width, height), max(width, height));
    let on_edge = |at, side| or(is(at, 0), same(add(at, all(1)), side));
    let (x0, y0, x1, y1) =
        (on_edge(x0, width), on_edge(y0, height), on_edge(x1, width), on_edge(y1, height));
    let (corners, inner) = ([and(x0, y0), and(x1, y1)], [is(or(x0, y0), 0), is(or(x1, y1), 0)]);
    let on_middle_line =
        or(and(is(width, 3), is(or(x0, x1), 0)), and(is(height, 3), is(or(y0, y1), 0)));
    let lo = sub(sum, hi);
    let is_out_of_step = is(same(and(hi, all(3)), add(lo, lo)), 0);

    let mut rule = |applies, distance| moves = _mm256_blendv_epi8(moves, distance, applies);
    rule(apart(2, 2), all(4));
    rule(apart(1, 0), all(3));
    rule(and(and(is(short, 3), is(long, 4)), and(inner[0], inner[1])), all(5));
    rule(and(apart(2, 0), on_middle_line), all(4));
    rule(and(apart(3, 0), and(corners[0], corners[1])), all(5));
    rule(and(apart(1, 1), or(corners[0], corners[1])), all(4));
    rule(and(is(long, 3), or(inner[0], inner[1])), all(NO_PATH));
    rule(is(short, 2), or(_mm256_srli_epi32::<1>(hi), is_out_of_step));
    rule(is(short, 1), all(NO_PATH));
    rule(is(sum, 0), all(0));
    moves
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
