//! A job's cases by the vector formula, a block at a time.

use std::ops::Range;

use crate::board::Packing;
use crate::engine::lanes::{BLOCK_CASES, BLOCK_VALUES, Block};
use crate::simd::{Backend, Held};
use crate::text::read::Cases;

/// Calls `take` with each block, and the index of its first case, for as long as the vector code can
/// take them. Returns the number of their cases. This is the one test of what it can take: legal
/// cases, written as numbers within [`Packing::MAX_VALUE`].
#[inline]
pub(crate) fn solve_blocks<E>(
    backend: Backend,
    cases: &Cases<'_>,
    range: Range<usize>,
    mut take: impl FnMut(usize, &Block) -> Result<(), E>,
) -> Result<usize, E> {
    let Some(packing) = cases.problem().input.packing() else { return Ok(0) };
    let mut block = Block::new(packing);
    let mut narrowed = [0; BLOCK_VALUES];
    let mut next = range.start;
    while next + BLOCK_CASES <= range.end {
        let own = cases.value_range(next..next + BLOCK_CASES);
        let values = match cases.values.held() {
            Held::Narrow => &cases.values.as_narrow()[own.start..],
            Held::Wide if narrow(backend, &cases.values.as_wide()[own], &mut narrowed) => &narrowed,
            Held::Wide | Held::Names => break,
        };
        if !block.solve(backend, values) {
            break;
        }
        take(next, &block)?;
        next += BLOCK_CASES;
    }
    Ok(next - range.start)
}

/// Returns whether all the values were small enough.
fn narrow(backend: Backend, wide: &[i64], narrowed: &mut [u32]) -> bool {
    backend.vectorised(
        #[inline(always)]
        || {
            let mut margins = 0;
            for (narrowed, &value) in narrowed.iter_mut().zip(wide) {
                *narrowed = value as u32;
                margins |= (Packing::MAX_VALUE - value) | (Packing::MAX_VALUE + value);
            }
            margins >= 0
        },
    )
}
