//! Values of up to eight digits, without a branch per value.
//!
//! A kernel copies the bytes before each value's end into a slot of its own, and then converts a
//! vector of slots at a time by multiply-add.
//!
//! ```text
//! text    3 0 0 _ 7 _ 4 2 _
//! slots   [_ 3 0 0] [0 0 _ 7] [7 _ 4 2]     gathered
//!         [0 3 0 0] [0 0 0 7] [0 0 4 2]     all up to the last blank zeroed
//! ```
//!
//! Slots of 4 bytes take half the work of 8, so they are tried first. No value was too long for its
//! slot if the slots hold as many digits as the text.

use super::{
    strips::{self, BLOCK, STRIP_BLOCKS, Strip},
    tally::Tally,
};
use crate::simd::Values;

#[repr(align(64))]
pub(super) struct Slots(pub(super) [u8; Self::COUNT * 8]);

impl Slots {
    /// A value takes at least two bytes of text. The rest is for stores past the last slot.
    pub(super) const COUNT: usize = (STRIP_BLOCKS + 1) * BLOCK / 2;
    /// The most slots that a kernel converts at once.
    const LANES: usize = 16;
}

/// The two steps for one width of slot, in one set of instructions.
pub(super) struct Kernel {
    /// Adds a strip to the tally and the line starts, and fills a slot for each value that ends in
    /// it. Returns their number, or `None` if the strip has more than digits and white space.
    pub(super) gather: unsafe fn(Strip<'_>, &mut Tally, &mut [u8], &mut Slots) -> Option<usize>,
    /// Fills a multiple of 16 values from as many slots, and returns the number of their digits.
    pub(super) convert: unsafe fn(&Slots, &mut [u32]) -> u64,
}

/// Returns false if the text is not plain, or has a sign or a value of more than eight digits.
///
/// # Safety
/// The processor must be able to run the kernels, which are for slots of 4 bytes and of 8.
pub(super) unsafe fn scan(text: &[u8], values: &mut Values, kernels: &[Kernel; 2]) -> bool {
    values.reset(text.len(), false);
    let (mut slots, mut tally, mut end) = (Slots([0; _]), Tally::START, values.start);
    // While short slots keep failing, they are tried less and less often.
    let (mut pause, mut next_pause) = (0_usize, 0);
    let is_narrow = strips::all(text, |strip| {
        let mut read = |kernel: &Kernel, width: usize| {
            let mut after = tally;
            // SAFETY: the caller vouches for the kernels.
            let count = unsafe {
                (kernel.gather)(strip, &mut after, &mut values.line_starts.bytes, &mut slots)
            }?;
            slots.0[count * width..][..Slots::LANES * 8].fill(b' ');
            let room = &mut values.narrow[end..][..count.next_multiple_of(Slots::LANES)];
            // SAFETY: as above.
            let digits = unsafe { (kernel.convert)(&slots, room) };
            (digits == after.ended_bytes() - tally.ended_bytes())
                .then(|| (tally, end) = (after, end + count))
        };
        if pause > 0 {
            pause -= 1;
        } else if read(&kernels[0], 4).is_some() {
            next_pause = 0;
            return true;
        } else {
            (pause, next_pause) = (next_pause, 4 * next_pause + 1);
        }
        read(&kernels[1], 8).is_some()
    });
    tally.finish(values);
    is_narrow
}
