//! Text as strips of whole blocks. Those that reach outside it are padded copies, so that no load
//! leaves the text and no inner loop has an edge case.

use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

pub(super) const BLOCK: usize = 64;
/// Few enough for all that a strip yields to stay in the first-level cache.
pub(super) const STRIP_BLOCKS: usize = 32;
const STRIP_BYTES: usize = STRIP_BLOCKS * BLOCK;

/// A block behind the block before it, where a value may have begun.
pub(super) type Window = [u8; 2 * BLOCK];

/// One to [`STRIP_BLOCKS`] blocks, behind the block before them.
#[derive(Clone, Copy)]
pub(super) struct Strip<'a>(&'a [u8]);

impl<'a> Strip<'a> {
    #[inline]
    pub(super) fn windows(self) -> impl Iterator<Item = &'a Window> {
        (0..self.0.len() / BLOCK - 1).map_while(move |block| self.0[block * BLOCK..].first_chunk())
    }
}

/// Asks for the text a strip ahead. The hardware stops looking ahead at each page border.
#[inline(always)]
pub(super) fn prefetch(window: &Window) {
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address cannot fault.
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(window.as_ptr().wrapping_add(STRIP_BYTES + BLOCK).cast())
    };
}

/// `N` bytes of a window. With a constant `at` this is one unchecked load.
#[inline(always)]
pub(super) fn bytes_at<const N: usize>(window: &Window, at: usize) -> [u8; N] {
    *window[at..].first_chunk().expect("the bytes are inside the window")
}

/// Whether `read` accepts every strip. The last ends in padding, which closes the last value.
#[inline]
pub(super) fn all(text: &[u8], mut read: impl FnMut(Strip<'_>) -> bool) -> bool {
    (0..=text.len()).step_by(STRIP_BYTES).all(|start| {
        let mut padded;
        read(Strip(match text.get(start.wrapping_sub(BLOCK)..start + STRIP_BYTES) {
            Some(inside) => inside,
            None => {
                let (before, own) = (start.min(BLOCK), STRIP_BYTES.min(text.len() - start));
                padded = [b' '; BLOCK + STRIP_BYTES];
                padded[BLOCK - before..BLOCK + own]
                    .copy_from_slice(&text[start - before..start + own]);
                &padded[..BLOCK + STRIP_BYTES.min((own + 1).next_multiple_of(BLOCK))]
            }
        }))
    })
}
