//! The portable scanner, a byte at a time. The vector scanner must match it on every text.

use super::{MAX_VALUE, Values};

/// As many as [`MAX_VALUE`] has, and as many as a `u64` always holds.
const MAX_DIGITS: usize = 19;

pub(super) fn scan(text: &[u8], values: &mut Values) -> bool {
    values.reset(text.len(), true);
    let (mut at, mut starts_line, mut line_ends) = (0, false, 0);
    while let Some(&byte) = text.get(at) {
        if byte > b' ' {
            let Some((value, length)) = leading_number(&text[at..]) else { return false };
            values.push(value, starts_line);
            starts_line = false;
            at += length;
            continue;
        }
        match byte {
            b' ' | b'\t' | 0x0b | 0x0c => {}
            b'\n' | b'\r' => {
                line_ends += u64::from(byte == b'\r' || at == 0 || text[at - 1] != b'\r');
                starts_line = true;
            }
            _ => return false,
        }
        at += 1;
    }
    values.line_starts.set(values.end, starts_line);
    values.line_ends = line_ends;
    true
}

/// The plain number that `text` starts with, and its length.
#[inline]
pub(super) fn leading_number(text: &[u8]) -> Option<(i64, usize)> {
    let sign = usize::from(text[0] == b'-');
    let (mut length, mut magnitude) = (sign, 0_u64);
    while let Some(digit @ b'0'..=b'9') = text.get(length) {
        magnitude = magnitude.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
        length += 1;
    }
    let is_plain = (1..=MAX_DIGITS).contains(&(length - sign))
        && magnitude <= MAX_VALUE as u64
        && text.get(length).is_none_or(|&next| next <= b' ');
    is_plain.then(|| (if sign == 1 { -(magnitude as i64) } else { magnitude as i64 }, length))
}
