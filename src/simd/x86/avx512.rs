//! The kernels for AVX-512 with its byte permutations.
//!
//! One instruction lists the positions at which a block's values end. Each position is repeated
//! across its slot, counted back from, and used to pick bytes from the window.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{
    narrow::{Kernel, Slots},
    strips::{BLOCK, Strip, bytes_at, prefetch},
    tally::{Tally, WHITE_SPACE},
};

pub(super) static KERNELS: [Kernel; 2] = [
    Kernel { gather: gather::<4>, convert: convert_4 },
    Kernel { gather: gather::<8>, convert: convert_8 },
];

#[inline]
fn lanes(byte: impl Fn(usize) -> usize) -> __m512i {
    cast::<[u8; 64], _>(std::array::from_fn(|at| byte(at) as u8))
}

#[target_feature(enable = "avx512bw,avx512vbmi,avx512vbmi2,bmi1,bmi2,popcnt")]
fn gather<const WIDTH: usize>(
    strip: Strip<'_>,
    tally: &mut Tally,
    line_starts: &mut [u8],
    slots: &mut Slots,
) -> Option<usize> {
    let all = |byte: u8| _mm512_set1_epi8(byte as i8);
    let (positions, steps_back) = (lanes(|at| BLOCK + at), lanes(|at| WIDTH - at % WIDTH));
    let (mut count, mut strays, mut sums) = (0, 0, *tally);
    for window in strip.windows() {
        prefetch(window);
        let [before, shifted, bytes] =
            [0, BLOCK - 1, BLOCK].map(|at| cast(bytes_at::<BLOCK>(window, at)));
        let digits = _mm512_cmplt_epu8_mask(_mm512_sub_epi8(bytes, all(b'0')), all(10));
        let as_space = _mm512_shuffle_epi8(cast([WHITE_SPACE; 4]), bytes);
        strays |= _mm512_cmpneq_epi8_mask(as_space, bytes) ^ digits;
        let lone_feeds = _mm512_mask_cmpneq_epi8_mask(
            _mm512_cmpeq_epi8_mask(bytes, all(b'\n')),
            shifted,
            all(b'\r'),
        );
        let line_ends = lone_feeds | _mm512_cmpeq_epi8_mask(bytes, all(b'\r'));
        let ends = sums.add(digits, line_ends, line_starts).ends;

        // A block holds at most 32 values. Filling that many slots is cheaper than a branch.
        let listed = _mm512_mask_compress_epi8(positions, ends, positions);
        let room = slots.0[count * WIDTH..][..32 * WIDTH].as_chunks_mut::<BLOCK>().0;
        for (vector, room) in room.iter_mut().enumerate() {
            let repeated =
                _mm512_permutexvar_epi8(lanes(|at| (BLOCK * vector + at) / WIDTH), listed);
            *room = cast(_mm512_permutex2var_epi8(
                before,
                _mm512_sub_epi8(repeated, steps_back),
                bytes,
            ));
        }
        count += ends.count_ones() as usize;
    }
    *tally = sums;
    (strays == 0).then_some(count)
}

#[target_feature(enable = "avx512bw,avx512cd")]
fn convert_4(slots: &Slots, values: &mut [u32]) -> u64 {
    let mut digit_bits = _mm512_setzero_si512();
    for (sixteen, &slots) in
        values.as_chunks_mut::<16>().0.iter_mut().zip(slots.0.as_chunks::<64>().0)
    {
        let bits = _mm512_lzcnt_epi32(blanks(cast(slots)));
        digit_bits = _mm512_add_epi32(digit_bits, bits);
        *sixteen = cast(groups_of_four(cast(slots), _mm512_srlv_epi32(_mm512_set1_epi8(-1), bits)));
    }
    _mm512_reduce_add_epi32(digit_bits) as u64 / 8
}

#[target_feature(enable = "avx512bw,avx512cd")]
fn convert_8(slots: &Slots, values: &mut [u32]) -> u64 {
    let mut digit_bits = _mm512_setzero_si512();
    for (eight, &slots) in values.as_chunks_mut::<8>().0.iter_mut().zip(slots.0.as_chunks::<64>().0)
    {
        let bits = _mm512_lzcnt_epi64(blanks(cast(slots)));
        digit_bits = _mm512_add_epi64(digit_bits, bits);
        let halves = groups_of_four(cast(slots), _mm512_srlv_epi64(_mm512_set1_epi8(-1), bits));
        let high = _mm512_mul_epu32(halves, _mm512_set1_epi64(10_000));
        *eight =
            cast(_mm512_cvtepi64_epi32(_mm512_add_epi64(high, _mm512_srli_epi64::<32>(halves))));
    }
    _mm512_reduce_add_epi64(digit_bits) as u64 / 8
}

/// The top bit of each byte that is no digit. A slot's last byte is its highest, so the zeros
/// above the first such bit are its value's digits.
#[inline]
#[target_feature(enable = "avx512bw")]
fn blanks(slots: __m512i) -> __m512i {
    _mm512_and_si512(
        _mm512_sub_epi8(slots, _mm512_set1_epi8(b'0' as i8)),
        _mm512_set1_epi8(i8::MIN),
    )
}

/// The value of each four digits, with `foreign` bytes taken as 0.
#[inline]
#[target_feature(enable = "avx512bw")]
fn groups_of_four(slots: __m512i, foreign: __m512i) -> __m512i {
    let digits = _mm512_andnot_si512(foreign, _mm512_sub_epi8(slots, _mm512_set1_epi8(b'0' as i8)));
    let pairs = _mm512_maddubs_epi16(digits, _mm512_set1_epi16(1 << 8 | 10));
    _mm512_madd_epi16(pairs, _mm512_set1_epi32(1 << 16 | 100))
}
