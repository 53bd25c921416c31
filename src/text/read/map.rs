//! A map: rows of `.` and `#`.

use super::lexer::line_around;
use crate::board::Map;
use crate::text::{Fault, FaultKind};

/// Builds a map from its text, piece by piece. Blank lines may only follow the last row, because
/// rows are counted from the first line.
#[derive(Debug, Default)]
pub(crate) struct MapReader {
    blocked: Vec<bool>,
    /// Known once the first row has ended.
    width: Option<usize>,
    /// The squares of the current line, and whether white space has come after them.
    in_line: usize,
    is_line_done: bool,
    line_ends: u64,
    follows_return: bool,
    first_blank_line: Option<u64>,
}

impl MapReader {
    pub(crate) fn read(&mut self, text: &[u8]) -> Result<(), Fault> {
        for (at, &byte) in text.iter().enumerate() {
            let follows_return = std::mem::replace(&mut self.follows_return, byte == b'\r');
            let step = match byte {
                b'\n' if follows_return => Ok(()),
                b'\n' | b'\r' => self.end_line(),
                b' ' | b'\t' | 0x1a => {
                    self.is_line_done = self.in_line > 0;
                    Ok(())
                }
                b'.' | b'#' if !self.is_line_done => {
                    if let Some(line) = self.first_blank_line {
                        let cause = self.width.map_or(FaultKind::EmptyMap, |width| {
                            FaultKind::RaggedMap { found: 0, width }
                        });
                        return Err(Fault::new(cause, line));
                    }
                    self.in_line += 1;
                    self.push(byte == b'#')
                }
                _ => Err(FaultKind::NotAMapSquare),
            };
            step.map_err(|cause| {
                let character =
                    text[at..].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
                let span = match cause {
                    FaultKind::RaggedMap { .. } => line_around(text, at),
                    _ => at..at + character.map_or(1, char::len_utf8),
                };
                Fault::new(cause, self.line_ends + 1).quoting(text, span)
            })?;
        }
        Ok(())
    }

    fn push(&mut self, is_blocked: bool) -> Result<(), FaultKind> {
        if self.blocked.len() == Map::MAX_SQUARES {
            return Err(FaultKind::MapTooLarge);
        }
        self.blocked.try_reserve(1).map_err(|_| FaultKind::OutOfMemory)?;
        self.blocked.push(is_blocked);
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), FaultKind> {
        match (std::mem::take(&mut self.in_line), self.width) {
            (0, _) => _ = self.first_blank_line.get_or_insert(self.line_ends + 1),
            (found, Some(width)) if found != width => {
                return Err(FaultKind::RaggedMap { found, width });
            }
            (found, _) => self.width = Some(found),
        }
        self.is_line_done = false;
        self.line_ends += 1;
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<Map, Fault> {
        self.end_line().map_err(|cause| Fault::new(cause, self.line_ends + 1))?;
        Map::new(self.width.unwrap_or(0), self.blocked)
            .ok_or_else(|| Fault::new(FaultKind::EmptyMap, 1))
    }
}
