//! Text as 64-byte blocks, and each block as bit masks.

use std::arch::x86_64::*;

use bytemuck::cast;

use crate::scan::Values;

pub(super) const BLOCK: usize = 64;
/// The bytes before a block that come with it: more than the longest plain value.
pub(super) const CONTEXT: usize = 32;

/// A block behind its context.
pub(super) type Window = [u8; CONTEXT + BLOCK];

/// How far ahead to ask for text. The hardware stops looking ahead at each page border.
const PREFETCH_BYTES: usize = 2048;

/// A text as windows. Those that reach outside it are padded copies, so no load leaves the text.
pub(super) struct Blocks<'a> {
    text: &'a [u8],
    first: Window,
    last: Window,
}

impl<'a> Blocks<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        let padded = |block: usize| {
            std::array::from_fn(|at| {
                let at = (block * BLOCK + at).checked_sub(CONTEXT);
                at.and_then(|at| text.get(at)).copied().unwrap_or(b' ')
            })
        };
        Self { text, first: padded(0), last: padded(text.len() / BLOCK) }
    }

    /// The last block always ends in padding, which closes the last value.
    pub(super) fn count(&self) -> usize {
        self.text.len() / BLOCK + 1
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn window(&self, block: usize) -> &Window {
        let from = (block * BLOCK).wrapping_sub(CONTEXT);
        match self.text.get(from..).and_then(<[u8]>::first_chunk) {
            Some(window) => {
                _mm_prefetch::<_MM_HINT_T0>(window.as_ptr().wrapping_add(PREFETCH_BYTES).cast());
                window
            }
            None if block == 0 => &self.first,
            None => &self.last,
        }
    }
}

/// `N` bytes of a window. With a constant `at` this is one unchecked load.
#[inline(always)]
pub(super) fn bytes_at<const N: usize>(window: &Window, at: usize) -> [u8; N] {
    *window[at..].first_chunk().expect("the bytes are inside the window")
}

/// What the blocks so far add up to.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    /// The bytes of the last block that belong to values.
    last_in_value: u64,
    last_returns: u64,
    /// Whether a line end has come since the last value began.
    line_is_new: bool,
    line_ends: u64,
    /// How many bits of `Values::line_starts` are written, and those of its last partial byte.
    bits_written: usize,
    partial_byte: u64,
    /// Cleared by a byte that is neither white space nor part of a value.
    pub(super) is_plain: bool,
}

/// One bit for each byte of a block.
pub(super) struct Masks {
    pub(super) in_value: u64,
    /// The first byte after each value.
    pub(super) ends: u64,
    pub(super) minus_signs: u64,
    pub(super) starts: u64,
}

impl Tally {
    pub(super) const START: Self = Self {
        last_in_value: 0,
        last_returns: 0,
        line_is_new: false,
        line_ends: 0,
        bits_written: Values::HEADROOM,
        partial_byte: 0,
        is_plain: true,
    };

    /// Classifies a block, and records in `line_starts` which of its values begin a line.
    #[inline]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub(super) fn read<const SIGNED: bool>(
        &mut self,
        window: &Window,
        line_starts: &mut [u8],
    ) -> Masks {
        let halves: [__m256i; 2] = cast(bytes_at::<BLOCK>(window, CONTEXT));
        let equal = |bytes, byte: u8| _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte as i8));
        let mask = |[low, high]: [__m256i; 2]| {
            u64::from(_mm256_movemask_epi8(low) as u32) | (_mm256_movemask_epi8(high) as u64) << 32
        };
        let mask_of = |byte| mask([equal(halves[0], byte), equal(halves[1], byte)]);
        // Adding 0x46 moves the ten digits to the top of the signed range.
        let digit = |bytes| {
            let moved = _mm256_add_epi8(bytes, _mm256_set1_epi8(0x46));
            _mm256_cmpgt_epi8(moved, _mm256_set1_epi8(0x75))
        };
        // Each kind of white space has its own low four bits, so it finds itself in this table.
        let spaces: __m256i = cast([*b" \0\0\0\0\0\0\0\0\t\n\x0b\x0c\r\0\0"; 2]);
        let space = |bytes| _mm256_cmpeq_epi8(_mm256_shuffle_epi8(spaces, bytes), bytes);

        let minus_signs = if SIGNED { mask_of(b'-') } else { 0 };
        let in_value = mask([digit(halves[0]), digit(halves[1])]) | minus_signs;
        self.is_plain &= in_value | mask([space(halves[0]), space(halves[1])]) == u64::MAX;
        let after_value = in_value << 1 | self.last_in_value >> 63;
        let starts = in_value & !after_value;
        self.last_in_value = in_value;

        let returns = mask_of(b'\r');
        let line_ends = returns | mask_of(b'\n') & !(returns << 1 | self.last_returns >> 63);
        self.last_returns = returns;
        self.line_ends += u64::from(line_ends.count_ones());

        // A line end, added to the gap that holds it, carries into the next value's first byte.
        let (sum, carry) = (!in_value).overflowing_add(line_ends);
        let (sum, late_carry) = sum.overflowing_add(self.line_is_new.into());
        self.line_is_new = carry | late_carry;
        self.append(_pext_u64(sum, starts), starts.count_ones() as usize, line_starts);

        Masks { in_value, ends: after_value & !in_value, minus_signs, starts }
    }

    #[inline(always)]
    fn append(&mut self, bits: u64, count: usize, line_starts: &mut [u8]) {
        let used = self.bits_written % 8;
        let word = self.partial_byte | bits << used;
        line_starts[self.bits_written / 8..][..8].copy_from_slice(&word.to_le_bytes());
        self.partial_byte = word >> ((used + count) & !7);
        self.bits_written += count;
    }

    pub(super) fn finish(self, values: &mut Values) {
        values.end = self.bits_written;
        values.line_starts.set(values.end, self.line_is_new);
        values.line_ends = self.line_ends;
    }
}
