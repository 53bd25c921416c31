//! Plain text to numbers.
//!
//! Text is *plain* when it holds only ASCII white space and whole numbers of at most 19 digits,
//! none beyond ±10^18. A scanner checks every byte and gives up on anything else, which it leaves
//! to a slower and more forgiving reader. [`scalar`] is the specification.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod bits;
mod scalar;
mod values;

pub(crate) use bits::Bits;
pub(crate) use values::Values;

/// The largest magnitude of a value.
pub(crate) const MAX_VALUE: i64 = 1_000_000_000_000_000_000;

/// Which instructions the hot loops may use. Only [`Self::detect`] can enable AVX2, so holding
/// one that says so proves that the processor has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Backend {
    has_avx2: bool,
}

impl Backend {
    pub(crate) const PORTABLE: Self = Self { has_avx2: false };

    /// The fastest that this processor runs.
    pub(crate) fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
        {
            return Self { has_avx2: true };
        }
        Self::PORTABLE
    }

    /// Whether AVX2, BMI1, BMI2, LZCNT and POPCNT may be used.
    pub(crate) fn has_avx2(self) -> bool {
        self.has_avx2
    }

    pub(crate) fn name(self) -> &'static str {
        if self.has_avx2 { "avx2" } else { "portable" }
    }

    /// Replaces `values` by those of `text`. Returns false, leaving them unspecified, if the text
    /// is not plain.
    #[must_use]
    pub(crate) fn scan(self, text: &[u8], values: &mut Values) -> bool {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: `detect` found every feature that `avx2::scan` is compiled for.
            return unsafe { avx2::scan(text, values) };
        }
        scalar::scan(text, values)
    }
}

#[cfg(test)]
mod tests;
