//! Plain loops, compiled for the widest vectors that the processor has.

/// Runs `work`, which should be `#[inline(always)]` all the way down, so that it is compiled anew
/// for each set of instructions.
#[inline]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the processor has AVX2.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// A bit for each of the bytes that equals `wanted`, the first lowest.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn equal_bits(bytes: &[u8; 64], wanted: u8) -> u64 {
    use std::arch::x86_64::{_mm_cmpeq_epi8, _mm_movemask_epi8, _mm_set1_epi8};
    let mut bits = 0;
    for (index, &sixteen) in bytes.as_chunks::<16>().0.iter().enumerate() {
        // SAFETY: every x86-64 processor has SSE2.
        let equal = unsafe {
            _mm_movemask_epi8(_mm_cmpeq_epi8(bytemuck::cast(sixteen), _mm_set1_epi8(wanted as i8)))
        };
        bits |= u64::from(equal as u16) << (16 * index);
    }
    bits
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub(crate) fn equal_bits(bytes: &[u8; 64], wanted: u8) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 1 | u64::from(byte == wanted))
}

/// The first 64 bytes of a text, with zeros past its end.
#[inline(always)]
pub(crate) fn block(text: &[u8]) -> [u8; 64] {
    if let Some(&block) = text.first_chunk() {
        return block;
    }
    let mut block = [0; 64];
    block[..text.len()].copy_from_slice(text);
    block
}
