//! Text as lines, and lines as the rows of a grid, by comparing 64 bytes at a time.

use fearless_simd::{prelude::*, u8x64};

use super::{Backend, on_backend};

/// A way to get a bit for each of 64 bytes that equals one byte, the first lowest.
trait Compare: Copy {
    fn equal(self, bytes: &[u8; 64], wanted: u8) -> u64;
}

#[derive(Clone, Copy)]
struct ByVectors<S>(S);

impl<S: Simd> Compare for ByVectors<S> {
    #[inline(always)]
    fn equal(self, bytes: &[u8; 64], wanted: u8) -> u64 {
        u8x64::from_slice(self.0, bytes).simd_eq(wanted).to_bitmask()
    }
}

/// The scalar twin.
#[derive(Clone, Copy)]
struct ByWords;

impl Compare for ByWords {
    #[inline(always)]
    fn equal(self, bytes: &[u8; 64], wanted: u8) -> u64 {
        const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        let mut bits = 0;
        for (index, &eight) in bytes.as_chunks::<8>().0.iter().enumerate() {
            let differences = u64::from_le_bytes(eight) ^ u64::from_le_bytes([wanted; 8]);
            let zero_bytes = !(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
            // The product gathers the top bit of each byte into the top byte.
            bits |= (zero_bytes >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * index);
        }
        bits
    }
}

/// The usual characters of a grid's rows, and their layout.
#[derive(Clone, Copy)]
pub(crate) struct RowLayout {
    pub(crate) width: usize,
    /// From the start of one row to that of the next.
    pub(crate) stride: usize,
    pub(crate) free: u8,
    pub(crate) blocked: u8,
}

impl Backend {
    /// Adds the position after each line end, which is LF, CRLF or CR.
    pub(crate) fn line_starts(self, text: &[u8], starts: &mut Vec<u32>) {
        on_backend!(
            self,
            simd => line_starts(ByVectors(simd), text, starts),
            portable => line_starts(ByWords, text, starts)
        );
    }

    /// Fills `words`, which is whole rows, with a bit for each free character. Adds the position of
    /// each byte in a row that is neither that nor the blocked one to `others`.
    pub(crate) fn grid_rows(
        self,
        text: &[u8],
        layout: RowLayout,
        words: &mut [u64],
        others: &mut Vec<usize>,
    ) {
        on_backend!(
            self,
            simd => grid_rows(ByVectors(simd), text, layout, words, others),
            portable => grid_rows(ByWords, text, layout, words, others)
        );
    }
}

/// Applies `read` to the 64 bytes from `at` on, with zeros past the end of the text.
#[inline(always)]
fn with_block<R>(text: &[u8], at: usize, read: impl Fn(&[u8; 64]) -> R) -> R {
    let rest = &text[at..];
    let mut padded;
    read(match rest.first_chunk() {
        Some(block) => block,
        None => {
            padded = [0; 64];
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        }
    })
}

#[inline(always)]
fn line_starts(compare: impl Compare, text: &[u8], starts: &mut Vec<u32>) {
    for at in (0..text.len()).step_by(64) {
        let (mut ends, returns) = with_block(
            text,
            at,
            #[inline(always)]
            |block| (compare.equal(block, b'\n'), compare.equal(block, b'\r')),
        );
        if returns != 0 {
            let feeds_after = ends >> 1 | u64::from(text.get(at + 64) == Some(&b'\n')) << 63;
            ends |= returns & !feeds_after;
        }
        // Two entries are always written, since the number of ends is too irregular for a branch.
        let length = starts.len() + ends.count_ones() as usize;
        let mut next = || {
            let start = at as u32 + ends.trailing_zeros() + 1;
            ends &= ends.wrapping_sub(1);
            start
        };
        starts.extend_from_slice(&[next(), next()]);
        while starts.len() < length {
            starts.push(next());
        }
        starts.truncate(length);
    }
}

#[inline(always)]
fn grid_rows(
    compare: impl Compare,
    text: &[u8],
    layout: RowLayout,
    words: &mut [u64],
    others: &mut Vec<usize>,
) {
    let words_per_row = layout.width.div_ceil(64);
    // One word position at a time, so that the inner loop is long.
    for position in 0..words_per_row {
        let in_row = u64::MAX >> 64_usize.saturating_sub(layout.width - 64 * position);
        let mut at = 64 * position;
        for word in words[position..].iter_mut().step_by(words_per_row) {
            let (free, blocked) = with_block(
                text,
                at,
                #[inline(always)]
                |block| (compare.equal(block, layout.free), compare.equal(block, layout.blocked)),
            );
            *word = free & in_row;
            let mut rest = in_row & !(free | blocked);
            while rest != 0 {
                others.push(at + rest.trailing_zeros() as usize);
                rest &= rest - 1;
            }
            at += layout.stride;
        }
    }
}
