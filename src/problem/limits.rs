//! The limits in a statement.

use std::{fmt, ops::RangeInclusive, time::Duration};

/// The whole numbers from `min` to `max`. Never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) min: i64,
    pub(crate) max: i64,
}

impl Span {
    pub(crate) const fn new(min: i64, max: i64) -> Self {
        Self { min, max }
    }

    #[inline]
    pub(crate) fn contains(self, value: i64) -> bool {
        self.all().contains(&value)
    }

    #[inline]
    pub(crate) fn all(self) -> RangeInclusive<i64> {
        self.min..=self.max
    }

    /// The least number, and up to `more` after it.
    #[inline]
    pub(crate) fn least(self, more: i64) -> RangeInclusive<i64> {
        self.min..=self.max.min(self.min + more)
    }

    #[inline]
    pub(crate) fn greatest(self, more: i64) -> RangeInclusive<i64> {
        self.min.max(self.max - more)..=self.max
    }

    pub(crate) fn shifted(self, by: i64) -> Self {
        Self::new(self.min + by, self.max + by)
    }

    /// With no number above `max`, unless all are.
    pub(crate) fn up_to(self, max: i64) -> Self {
        Self::new(self.min, max.clamp(self.min, self.max))
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.min, self.max)
    }
}

/// `None` is no limit.
#[derive(Clone, Debug, Default)]
pub(crate) struct StatedLimits {
    pub(crate) width: Option<Span>,
    pub(crate) height: Option<Span>,
    /// On a board without sides, as the file writes them.
    pub(crate) coordinate: Option<Span>,
    /// The base in which `coordinate` was stated, whatever it has been changed to.
    pub(crate) coordinate_base: i64,
    /// Of each distance of a case's own leaper, and whether the two must differ.
    pub(crate) leap: Option<Span>,
    pub(crate) leaps_differ: bool,
    /// The targets of one case.
    pub(crate) queries: Option<Span>,
    /// Whether a case with no path is illegal.
    pub(crate) always_a_path: bool,
    /// In one file.
    pub(crate) cases: Option<Span>,
    /// Of all the boards of one file.
    pub(crate) total_area: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) memory_bytes: Option<u64>,
}

impl StatedLimits {
    /// These limits, and those of `outer` where these are silent.
    pub(crate) fn within(self, outer: &Self) -> Self {
        Self {
            width: self.width.or(outer.width),
            height: self.height.or(outer.height),
            coordinate: self.coordinate.or(outer.coordinate),
            coordinate_base: outer.coordinate_base,
            leap: self.leap.or(outer.leap),
            leaps_differ: self.leaps_differ || outer.leaps_differ,
            queries: self.queries.or(outer.queries),
            always_a_path: self.always_a_path || outer.always_a_path,
            cases: self.cases.or(outer.cases),
            total_area: self.total_area.or(outer.total_area),
            time: self.time.or(outer.time),
            memory_bytes: self.memory_bytes.or(outer.memory_bytes),
        }
    }
}

/// A subtask.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    /// Fit to be the name of a folder.
    pub(crate) name: String,
    pub(crate) limits: StatedLimits,
}
