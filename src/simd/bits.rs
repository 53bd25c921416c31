//! A row of bits that is written and read many at a time, at any offset.

/// Bytes past the last bit, so that a wide read or write never needs a shorter form.
const SLACK_BYTES: usize = 24;

#[derive(Debug, Default)]
pub(crate) struct Bits {
    pub(super) bytes: Vec<u8>,
}

impl Bits {
    /// Makes room for `bits` bits. Old ones stay, to be overwritten.
    pub(super) fn make_room(&mut self, bits: usize) {
        let bytes = bits / 8 + SLACK_BYTES;
        if self.bytes.len() < bytes {
            self.bytes.resize(bytes, 0);
        }
    }

    #[inline]
    pub(crate) fn get(&self, at: usize) -> bool {
        self.bytes[at / 8] >> (at % 8) & 1 == 1
    }

    #[inline]
    pub(crate) fn set(&mut self, at: usize, bit: bool) {
        let byte = &mut self.bytes[at / 8];
        *byte = *byte & !(1 << (at % 8)) | u8::from(bit) << (at % 8);
    }

    /// The 64 bits from `at` on, the first lowest.
    #[inline]
    pub(crate) fn word(&self, at: usize) -> u64 {
        let bytes = self.bytes[at / 8..].first_chunk().expect("slack follows the last bit");
        (u128::from_le_bytes(*bytes) >> (at % 8)) as u64
    }
}
