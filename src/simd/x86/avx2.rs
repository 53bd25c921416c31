//! The kernels for AVX2.
//!
//! At most four values end in any 8 bytes. Their end bits pick, from a table, the shuffle that
//! fills their four slots.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{
    narrow::{Kernel, Slots},
    strips::{BLOCK, STRIP_BLOCKS, Strip, Window, bytes_at, prefetch},
    tally::{Tally, WHITE_SPACE},
};

pub(super) static KERNELS: [Kernel; 2] = [
    Kernel { gather: gather::<4>, convert: convert_4 },
    Kernel { gather: gather::<8>, convert: convert_8 },
];

#[repr(align(32))]
struct Shuffles<const BYTES: usize>([[u8; BYTES]; 256]);

static SHUFFLES_4: Shuffles<16> = Shuffles::new();
static SHUFFLES_8: Shuffles<32> = Shuffles::new();

impl<const BYTES: usize> Shuffles<BYTES> {
    /// For each byte of end bits, the four slots' sources among those 8 bytes and the 8 before.
    const fn new() -> Self {
        let width = BYTES / 4;
        let mut table = [[0; BYTES]; 256];
        let mut pattern = 0;
        while pattern < 256 {
            let (mut ends, mut at) = (pattern, 0);
            while ends != 0 && at < BYTES {
                table[pattern][at] =
                    (8 + ends.trailing_zeros() as usize - width + at % width) as u8;
                at += 1;
                if at % width == 0 {
                    ends &= ends - 1;
                }
            }
            pattern += 1;
        }
        Self(table)
    }
}

/// A block's bytes that belong to values, and its line ends. Clears some lane of `is_plain` if
/// the block has a byte that is neither those nor white space.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn classify<const SIGNED: bool>(window: &Window, is_plain: &mut __m256i) -> (u64, u64) {
    prefetch(window);
    let mut half = |at: usize| {
        let (bytes, before): (__m256i, __m256i) =
            (cast(bytes_at::<32>(window, at)), cast(bytes_at::<32>(window, at - 1)));
        // Adding 0x46 moves the ten digits to the top of the signed range.
        let moved = _mm256_add_epi8(bytes, _mm256_set1_epi8(0x46));
        let digits = _mm256_cmpgt_epi8(moved, _mm256_set1_epi8(0x75));
        let in_value = if SIGNED { _mm256_or_si256(digits, equal(bytes, b'-')) } else { digits };
        let spaces = _mm256_cmpeq_epi8(_mm256_shuffle_epi8(cast([WHITE_SPACE; 2]), bytes), bytes);
        *is_plain = _mm256_and_si256(*is_plain, _mm256_or_si256(in_value, spaces));
        let lone_feeds = _mm256_andnot_si256(equal(before, b'\r'), equal(bytes, b'\n'));
        (bits(in_value), bits(_mm256_or_si256(lone_feeds, equal(bytes, b'\r'))))
    };
    let (low, high) = (half(BLOCK), half(BLOCK + 32));
    (low.0 | high.0 << 32, low.1 | high.1 << 32)
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn equal(bytes: __m256i, byte: u8) -> __m256i {
    _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte as i8))
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn bits(bytes: __m256i) -> u64 {
    (_mm256_movemask_epi8(bytes) as u32).into()
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn gather<const WIDTH: usize>(
    strip: Strip<'_>,
    tally: &mut Tally,
    line_starts: &mut [u8],
    slots: &mut Slots,
) -> Option<usize> {
    // Two loops, because one would run out of registers.
    let (mut ends, mut is_plain, mut sums) = ([[0; 8]; STRIP_BLOCKS], _mm256_set1_epi8(-1), *tally);
    for (window, ends) in strip.windows().zip(&mut ends) {
        let (in_value, line_ends) = classify::<false>(window, &mut is_plain);
        *ends = sums.add(in_value, line_ends, line_starts).ends.to_le_bytes();
    }
    *tally = sums;

    let mut count = 0;
    for (window, ends) in strip.windows().zip(&ends) {
        for (group, &ends) in ends.iter().enumerate() {
            let source: __m128i = cast(bytes_at::<16>(window, BLOCK + 8 * group - 8));
            // SAFETY: each group adds at most 4 to `count`, as two ends are never adjacent. Over
            // the STRIP_BLOCKS entries of `ends`, these 4 slots thus stay within `Slots`.
            unsafe {
                let slot = slots.0.as_mut_ptr().add(count * WIDTH);
                if WIDTH == 4 {
                    let gathered = _mm_shuffle_epi8(source, cast(SHUFFLES_4.0[usize::from(ends)]));
                    _mm_storeu_si128(slot.cast(), gathered);
                } else {
                    let source = _mm256_broadcastsi128_si256(source);
                    let gathered =
                        _mm256_shuffle_epi8(source, cast(SHUFFLES_8.0[usize::from(ends)]));
                    _mm256_storeu_si256(slot.cast(), gathered);
                }
            }
            count += ends.count_ones() as usize;
        }
    }
    (bits(is_plain) == 0xffff_ffff).then_some(count)
}

#[target_feature(enable = "avx2")]
fn convert_4(slots: &Slots, values: &mut [u32]) -> u64 {
    let mut foreign_bytes = _mm256_setzero_si256();
    for (eight, &slots) in values.as_chunks_mut::<8>().0.iter_mut().zip(slots.0.as_chunks::<32>().0)
    {
        let slots: __m256i = cast(slots);
        let mut foreign = blanks(slots);
        foreign = _mm256_or_si256(foreign, _mm256_srli_epi32::<8>(foreign));
        foreign = _mm256_or_si256(foreign, _mm256_srli_epi32::<16>(foreign));
        foreign_bytes = _mm256_sub_epi8(foreign_bytes, foreign);
        *eight = cast(groups_of_four(slots, foreign));
    }
    4 * values.len() as u64 - sum(foreign_bytes)
}

#[target_feature(enable = "avx2")]
fn convert_8(slots: &Slots, values: &mut [u32]) -> u64 {
    let halves = |slots: __m256i, foreign_bytes: &mut __m256i| {
        let mut foreign = blanks(slots);
        foreign = _mm256_or_si256(foreign, _mm256_srli_epi64::<8>(foreign));
        foreign = _mm256_or_si256(foreign, _mm256_srli_epi64::<16>(foreign));
        foreign = _mm256_or_si256(foreign, _mm256_srli_epi64::<32>(foreign));
        *foreign_bytes = _mm256_sub_epi8(*foreign_bytes, foreign);
        groups_of_four(slots, foreign)
    };
    let [mut in_first, mut in_second] = [_mm256_setzero_si256(); 2];
    for (eight, &slots) in values.as_chunks_mut::<8>().0.iter_mut().zip(slots.0.as_chunks::<64>().0)
    {
        let [first, second]: [__m256i; 2] = cast(slots);
        let packed =
            _mm256_packus_epi32(halves(first, &mut in_first), halves(second, &mut in_second));
        let joined = _mm256_madd_epi16(packed, _mm256_set1_epi32(1 << 16 | 10_000));
        // Packing interleaved the two vectors' 128-bit halves.
        *eight = cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(joined));
    }
    8 * values.len() as u64 - sum(in_first) - sum(in_second)
}

/// The sum of 32 counters. A byte is enough for each, as it counts once for eight slots.
#[inline]
#[target_feature(enable = "avx2")]
fn sum(counters: __m256i) -> u64 {
    const { assert!(Slots::COUNT / 8 <= u8::MAX as usize) };
    cast::<_, [u64; 4]>(_mm256_sad_epu8(counters, _mm256_setzero_si256())).iter().sum()
}

#[inline]
#[target_feature(enable = "avx2")]
fn blanks(slots: __m256i) -> __m256i {
    _mm256_cmpgt_epi8(_mm256_set1_epi8(b'0' as i8), slots)
}

/// The value of each four digits, with `foreign` bytes taken as 0.
#[inline]
#[target_feature(enable = "avx2")]
fn groups_of_four(slots: __m256i, foreign: __m256i) -> __m256i {
    let digits = _mm256_subs_epu8(slots, _mm256_or_si256(foreign, _mm256_set1_epi8(b'0' as i8)));
    let pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
    _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100))
}
