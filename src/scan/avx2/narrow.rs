//! Values of up to eight digits, without a branch per value.
//!
//! At most four values end in any 8 bytes. Their end bits pick a shuffle that copies the `WIDTH`
//! bytes before each end into a slot of its own; multiply-adds then convert eight slots at once.
//!
//! ```text
//! text    3 0 0 _ 7 _ 4 2 _
//! slots   [_ 3 0 0] [0 0 _ 7] [7 _ 4 2]     gathered
//!         [0 3 0 0] [0 0 0 7] [0 0 4 2]     all up to the last blank zeroed
//! ```
//!
//! Slots of 4 bytes take half the work of 8, so each strip of text tries them first.

use std::{arch::x86_64::*, ops::Range};

use bytemuck::cast;

use super::blocks::{BLOCK, Blocks, CONTEXT, Tally, bytes_at};
use crate::scan::Values;

/// Few enough for a strip's slots to stay in the first-level cache.
const STRIP_BLOCKS: usize = 32;
/// A value takes at least two bytes of text. The rest is for stores past the last slot.
const STRIP_SLOTS: usize = STRIP_BLOCKS * BLOCK / 2 + 8;

#[repr(align(32))]
struct Slots([u8; STRIP_SLOTS * 8]);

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

/// Returns false if the text is not plain, or has a sign or a value of more than eight digits.
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn scan(text: &[u8], values: &mut Values) -> bool {
    values.reset(text.len(), false);
    let blocks = Blocks::new(text);
    let mut slots = Slots([0; _]);
    let (mut tally, mut end, mut needs_8) = (Tally::START, values.start, false);
    for first in (0..blocks.count()).step_by(STRIP_BLOCKS) {
        let strip = first..blocks.count().min(first + STRIP_BLOCKS);
        let line_starts = &mut values.line_starts.bytes[..];
        let short = (!needs_8)
            .then(|| gather::<4>(&blocks, strip.clone(), tally, line_starts, &mut slots))
            .filter(|gathered| !gathered.exceeds_4);
        let fits_4 = short.is_some();
        let gathered =
            short.unwrap_or_else(|| gather::<8>(&blocks, strip, tally, line_starts, &mut slots));
        if !gathered.tally.is_plain || gathered.exceeds_8 {
            return false;
        }
        let room = &mut values.narrow[end..][..gathered.count.next_multiple_of(8)];
        if fits_4 {
            convert_4(&slots, room);
        } else {
            convert_8(&slots, room);
        }
        (tally, needs_8) = (gathered.tally, gathered.exceeds_4);
        end += gathered.count;
    }
    tally.finish(values);
    true
}

struct Gathered {
    tally: Tally,
    count: usize,
    /// Whether a value that ends in the strip has more than four digits, or more than eight.
    exceeds_4: bool,
    exceeds_8: bool,
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn gather<const WIDTH: usize>(
    blocks: &Blocks<'_>,
    strip: Range<usize>,
    mut tally: Tally,
    line_starts: &mut [u8],
    slots: &mut Slots,
) -> Gathered {
    assert!(strip.len() <= STRIP_BLOCKS);
    // The last bytes before the strip, for a value that began there.
    let context = bytes_at::<CONTEXT>(blocks.window(strip.start), 0);
    let is_digit = _mm256_cmpgt_epi8(cast(context), _mm256_set1_epi8(b'0' as i8 - 1));
    let mut before = (_mm256_movemask_epi8(is_digit) as u64) << 32;

    let (mut count, mut runs_of_5, mut runs_of_9) = (0, 0, 0);
    for block in strip {
        let window = blocks.window(block);
        let masks = tally.read::<false>(window, line_starts);
        // Two views that overlap by half, so that every short run lies whole in one of them.
        for digits in [masks.in_value, masks.in_value << 32 | before >> 32] {
            let pairs = digits & digits >> 1;
            let fives = pairs & pairs >> 2 & digits >> 4;
            runs_of_5 |= fives;
            if WIDTH == 8 {
                runs_of_9 |= fives & fives >> 4;
            }
        }
        before = masks.in_value;

        for group in 0..BLOCK / 8 {
            let ends = usize::from((masks.ends >> (8 * group)) as u8);
            let source: __m128i = cast(bytes_at::<16>(window, CONTEXT + 8 * group - 8));
            // SAFETY: two ends are never adjacent, so each group adds at most 4 to `count`. Over
            // the STRIP_BLOCKS asserted above, these 4 slots thus stay within STRIP_SLOTS.
            unsafe {
                let slot = slots.0.as_mut_ptr().add(count * WIDTH);
                if WIDTH == 4 {
                    let gathered = _mm_shuffle_epi8(source, cast(SHUFFLES_4.0[ends]));
                    _mm_storeu_si128(slot.cast(), gathered);
                } else {
                    let source = _mm256_broadcastsi128_si256(source);
                    let gathered = _mm256_shuffle_epi8(source, cast(SHUFFLES_8.0[ends]));
                    _mm256_storeu_si256(slot.cast(), gathered);
                }
            }
            count += ends.count_ones() as usize;
        }
    }
    Gathered { tally, count, exceeds_4: runs_of_5 != 0, exceeds_8: runs_of_9 != 0 }
}

#[target_feature(enable = "avx2")]
fn convert_4(slots: &Slots, values: &mut [u32]) {
    for (eight, &slots) in values.as_chunks_mut::<8>().0.iter_mut().zip(slots.0.as_chunks::<32>().0)
    {
        let slots: __m256i = cast(slots);
        let mut foreign = blanks(slots);
        foreign = _mm256_or_si256(foreign, _mm256_srli_epi32::<8>(foreign));
        foreign = _mm256_or_si256(foreign, _mm256_srli_epi32::<16>(foreign));
        *eight = cast(groups_of_four(slots, foreign));
    }
}

#[target_feature(enable = "avx2")]
fn convert_8(slots: &Slots, values: &mut [u32]) {
    let halves = |slots: __m256i| {
        let mut foreign = blanks(slots);
        foreign = _mm256_or_si256(foreign, _mm256_srli_epi64::<8>(foreign));
        foreign = _mm256_or_si256(foreign, _mm256_srli_epi64::<16>(foreign));
        foreign = _mm256_or_si256(foreign, _mm256_srli_epi64::<32>(foreign));
        groups_of_four(slots, foreign)
    };
    for (eight, &slots) in values.as_chunks_mut::<8>().0.iter_mut().zip(slots.0.as_chunks::<64>().0)
    {
        let [first, second]: [__m256i; 2] = cast(slots);
        let packed = _mm256_packus_epi32(halves(first), halves(second));
        let joined = _mm256_madd_epi16(packed, _mm256_set1_epi32(1 << 16 | 10_000));
        // Packing interleaved the two vectors' 128-bit halves.
        *eight = cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(joined));
    }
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
