//! Decimal commas, as in `1,0;2,0`. A count would expose the extra values. Without one, a line is
//! refused if it is exactly one case when its cells are read as decimal numbers.

use std::ops::Range;

use super::lexer::Lexer;

/// What a spreadsheet puts between and around its cells, where it cannot use a comma.
const CELL_BOUNDS: &[u8] = b";\t\"";

/// The first decimal number in a line that the rule above refuses.
pub(super) fn refused(line: &[u8], case_values: usize) -> Option<Range<usize>> {
    let data = &line[..memchr::memchr(b'#', line).unwrap_or(line.len())];
    let mut decimals = Vec::new();
    let mut start = 0;
    for cell in data.split(|byte| CELL_BOUNDS.contains(byte)) {
        let word = cell.trim_ascii();
        if is_decimal(word) {
            let word_start = start + cell.len() - cell.trim_ascii_start().len();
            decimals.push(word_start..word_start + word.len());
        }
        start += cell.len() + 1;
    }
    let first = decimals.first()?.clone();
    let is_one_case = Lexer::new(data).count() == case_values + decimals.len();
    (is_one_case && case_values > 1).then_some(first)
}

fn is_decimal(word: &[u8]) -> bool {
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    let Some(comma) = memchr::memchr(b',', unsigned) else { return false };
    is_digits(&unsigned[..comma]) && is_digits(&unsigned[comma + 1..])
}
