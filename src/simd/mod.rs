//! Plain text to numbers.
//!
//! Text is *plain* when it holds only ASCII white space and whole numbers of at most 19 digits,
//! none beyond ±10^18. A scanner checks every byte and gives up on anything else, which it leaves
//! to a slower and more forgiving reader. [`scalar`] is the specification.

mod bits;
mod dispatch;
mod rows;
mod scalar;
mod values;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use bits::Bits;
pub(crate) use dispatch::vectorised;
pub(crate) use rows::RowLayout;
pub(crate) use values::Values;

/// The largest magnitude of a value.
pub(crate) const MAX_VALUE: i64 = 1_000_000_000_000_000_000;

/// A set of vector instructions. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Vectors {
    Portable,
    Avx2,
    Avx512,
}

impl Vectors {
    pub(crate) const ALL: [Self; 3] = [Self::Portable, Self::Avx2, Self::Avx512];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}

/// The instructions that the hot loops use. Holding one proves that the processor has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Backend(Vectors);

impl Backend {
    /// The widest that this processor runs, up to `most`.
    pub(crate) fn detect(most: Vectors) -> Self {
        #[cfg(target_arch = "x86_64")]
        if x86::has_avx2() {
            return Self(most.min(if x86::has_avx512() { Vectors::Avx512 } else { Vectors::Avx2 }));
        }
        Self(most.min(Vectors::Portable))
    }

    /// Whether AVX2, BMI1, BMI2, LZCNT and POPCNT may be used.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub(crate) fn has_avx2(self) -> bool {
        self.0 >= Vectors::Avx2
    }

    pub(crate) fn name(self) -> &'static str {
        self.0.name()
    }

    /// Replaces `values` by those of `text`. Returns false, leaving them unspecified, if the text
    /// is not plain.
    #[must_use]
    pub(crate) fn scan(self, text: &[u8], values: &mut Values) -> bool {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2() {
            // SAFETY: `detect` found these features.
            return unsafe { x86::scan(text, values, self.0 == Vectors::Avx512) };
        }
        scalar::scan(text, values)
    }
}

#[cfg(test)]
mod tests;
