//! Memory that the system may refuse.

use std::collections::TryReserveError;

/// The system would not give the memory for a search.
#[derive(Debug)]
pub(super) struct OutOfMemory;

impl From<TryReserveError> for OutOfMemory {
    fn from(_: TryReserveError) -> Self {
        Self
    }
}

/// Zeroed pages cost nothing until they are touched.
pub(super) fn zeroed<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>, OutOfMemory> {
    bytemuck::allocation::try_zeroed_vec(length).map_err(|()| OutOfMemory)
}

/// Makes a buffer at least this long. It keeps what it has, and never shrinks.
#[inline]
pub(super) fn grow<T: Clone + Default>(
    buffer: &mut Vec<T>,
    length: usize,
) -> Result<(), OutOfMemory> {
    if buffer.len() < length {
        buffer.try_reserve(length - buffer.len())?;
        buffer.resize(length, T::default());
    }
    Ok(())
}

/// Makes a buffer this long, with any contents.
pub(super) fn resize(buffer: &mut Vec<u32>, length: usize) -> Result<(), OutOfMemory> {
    if buffer.capacity() < length {
        *buffer = Vec::new();
        *buffer = zeroed(length)?;
    }
    buffer.resize(length, 0);
    Ok(())
}
