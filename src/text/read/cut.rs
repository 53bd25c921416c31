//! Where a chunk may end, so that the next can be read with no knowledge of it.

use memchr::{memchr2, memrchr2};

use super::{MAX_COMMENT_BYTES, MAX_VALUE_BYTES, lexer::starts_with_separator};

/// The length of a chunk of about `size` bytes at the start of `text`, or `None` if more of the
/// text is needed to tell. `is_whole` says that there is no more.
///
/// A chunk ends after a line end. Only a very long line is cut, between two values. Where that
/// would split a comment or a value, the chunk takes enough of it to be refused as too long.
pub(crate) fn cut(text: &[u8], size: usize, is_whole: bool) -> Option<usize> {
    if text.len() <= size {
        return is_whole.then_some(text.len());
    }
    let separator_limit = size + 2 * MAX_VALUE_BYTES;
    let limit = separator_limit + MAX_COMMENT_BYTES + 1;
    let line_end_before = memrchr2(b'\n', b'\r', &text[..size]);
    // One that is far back would leave the chunk as short however large a size is asked for.
    let line_end = line_end_before
        .filter(|&at| at >= size / 2)
        .or_else(|| Some(size + memchr2(b'\n', b'\r', &text[size..text.len().min(limit)])?));
    match line_end {
        Some(at) if at + 1 == text.len() => is_whole.then_some(text.len()),
        Some(at) => Some(at + 1 + usize::from(text[at..].starts_with(b"\r\n"))),
        None if text.len() <= limit => is_whole.then_some(text.len()),
        None => {
            let is_in_comment =
                |at| memchr2(b'#', b'`', &text[line_end_before.unwrap_or(0)..at]).is_some();
            let separator = (size..separator_limit).find(|&at| starts_with_separator(&text[at..]));
            Some(separator.filter(|&at| !is_in_comment(at)).unwrap_or(limit))
        }
    }
}
