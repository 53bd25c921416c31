//! What a scan yields: the numbers of a text, and where its lines break.

use super::Bits;

/// The values of one text, in buffers that the next text reuses.
///
/// They sit at indices `start..end`. There is room before them for the values left over from the
/// text before, so that a case which spans two texts is whole without moving the rest.
#[derive(Debug, Default)]
pub(crate) struct Values {
    /// In use unless `is_wide`. Each is at most [`Self::MAX_NARROW`].
    pub(super) narrow: Vec<u32>,
    pub(super) wide: Vec<i64>,
    pub(super) is_wide: bool,
    pub(crate) start: usize,
    pub(crate) end: usize,
    /// For each value, whether a line end comes between it and the one before. The bit at `end`
    /// says whether one follows the last value.
    pub(crate) line_starts: Bits,
    pub(crate) line_ends: u64,
}

impl Values {
    /// How many values [`Self::prepend`] can add. A multiple of 8, to start on a whole byte of bits.
    pub(crate) const HEADROOM: usize = 256;
    const MAX_NARROW: i64 = 99_999_999;
    /// Vector stores may run this far past the last value.
    const SLACK: usize = 64;

    /// Empties the values, and makes room for all that `text_bytes` of text can hold.
    pub(crate) fn reset(&mut self, text_bytes: usize, is_wide: bool) {
        let room = Self::HEADROOM + text_bytes / 2 + Self::SLACK;
        // A fresh zeroed buffer costs no memory until it is written; a resized one would.
        if is_wide && self.wide.len() < room {
            self.wide = vec![0; room + room / 8];
        } else if !is_wide && self.narrow.len() < room {
            self.narrow = vec![0; room + room / 8];
        }
        self.line_starts.make_room(room);
        self.line_starts.set(Self::HEADROOM, false);
        (self.start, self.end) = (Self::HEADROOM, Self::HEADROOM);
        (self.is_wide, self.line_ends) = (is_wide, 0);
    }

    pub(crate) fn len(&self) -> usize {
        self.end - self.start
    }

    /// The memory that the values take up.
    pub(crate) fn held_bytes(&self) -> usize {
        self.end * if self.is_wide { size_of::<i64>() } else { size_of::<u32>() }
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> i64 {
        if self.is_wide { self.wide[index] } else { self.narrow[index].into() }
    }

    /// The whole buffer, if every value has at most eight digits and no sign.
    #[inline]
    pub(crate) fn as_narrow(&self) -> Option<&[u32]> {
        (!self.is_wide).then_some(&self.narrow)
    }

    /// The whole buffer, if [`Self::as_narrow`] has none.
    #[inline]
    pub(crate) fn as_wide(&self) -> &[i64] {
        &self.wide
    }

    /// Adds a value after a wide [`Self::reset`].
    #[inline]
    pub(crate) fn push(&mut self, value: i64, starts_line: bool) {
        self.wide[self.end] = value;
        self.line_starts.set(self.end, starts_line);
        self.end += 1;
    }

    /// Adds a value before the first.
    pub(crate) fn prepend(&mut self, value: i64, starts_line: bool) {
        if !self.is_wide && !(0..=Self::MAX_NARROW).contains(&value) {
            self.wide.clear();
            let narrow = &self.narrow[..self.end + Self::SLACK - 1];
            self.wide.extend(narrow.iter().map(|&value| i64::from(value)));
            self.is_wide = true;
        }
        self.start -= 1;
        self.line_starts.set(self.start, starts_line);
        if self.is_wide {
            self.wide[self.start] = value;
        } else {
            self.narrow[self.start] = value as u32;
        }
    }
}
