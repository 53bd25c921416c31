//! What the masks of a text's blocks add up to: its values, its digits and its lines.

use std::arch::x86_64::_pext_u64;

use crate::simd::Values;

/// For a byte shuffle. Each kind of white space has its own low four bits, and so finds itself here.
pub(super) const WHITE_SPACE: [u8; 16] = *b" \0\0\0\0\0\0\0\0\t\n\x0b\x0c\r\0\0";

#[derive(Clone, Copy)]
pub(super) struct Tally {
    /// The bytes of the last block that belong to values.
    last_in_value: u64,
    value_bytes: u64,
    /// Whether a line end has come since the last value began.
    line_is_new: bool,
    line_ends: u64,
    /// How many bits of `Values::line_starts` are written, and those of its last partial byte.
    bits_written: usize,
    partial_byte: u64,
}

/// One bit for each byte of a block.
pub(super) struct Edges {
    pub(super) starts: u64,
    /// The first byte after each value. Two are never adjacent.
    pub(super) ends: u64,
}

impl Tally {
    pub(super) const START: Self = Self {
        last_in_value: 0,
        value_bytes: 0,
        line_is_new: false,
        line_ends: 0,
        bits_written: Values::HEADROOM,
        partial_byte: 0,
    };

    /// Takes a block's masks, and records in `line_starts` which of its values begin a line.
    #[inline]
    #[target_feature(enable = "bmi1,bmi2,popcnt")]
    pub(super) fn add(&mut self, in_value: u64, line_ends: u64, line_starts: &mut [u8]) -> Edges {
        let after_value = in_value << 1 | self.last_in_value >> 63;
        let starts = in_value & !after_value;
        self.last_in_value = in_value;
        self.value_bytes += u64::from(in_value.count_ones());
        self.line_ends += u64::from(line_ends.count_ones());

        // A line end, added to the gap that holds it, carries into the next value's first byte.
        let (sum, carry) = (!in_value).overflowing_add(line_ends);
        let (sum, late_carry) = sum.overflowing_add(self.line_is_new.into());
        self.line_is_new = carry | late_carry;

        let (used, count) = (self.bits_written % 8, starts.count_ones() as usize);
        let word = self.partial_byte | _pext_u64(sum, starts) << used;
        line_starts[self.bits_written / 8..self.bits_written / 8 + 8]
            .copy_from_slice(&word.to_le_bytes());
        self.partial_byte = word >> ((used + count) & !7);
        self.bits_written += count;
        Edges { starts, ends: after_value & !in_value }
    }

    /// The bytes in all the values that have ended. One of over 64 bytes counts before it ends.
    pub(super) fn ended_bytes(&self) -> u64 {
        self.value_bytes - u64::from(self.last_in_value.leading_ones())
    }

    pub(super) fn finish(self, values: &mut Values) {
        values.end = self.bits_written;
        values.line_starts.set(values.end, self.line_is_new);
        values.line_ends = self.line_ends;
    }
}
