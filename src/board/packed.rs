//! Many cases as plain numbers, the form in which vector code takes them.

/// Unchecked cases on rectangles, back to back: the sides, then `x y x y`.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(crate) struct Packed<'a> {
    /// Each is below 2^30, so that sums of two fit a signed lane.
    pub(crate) values: &'a [u32],
    /// Whether one number gives both sides.
    pub(crate) is_square: bool,
    /// The number of the first row and column.
    pub(crate) base: u32,
    /// How much longer a side is than its number says.
    pub(crate) extra_side: u32,
}
