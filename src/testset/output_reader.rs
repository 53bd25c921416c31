//! A program's output, read against the right answers as a judge reads it: word by word.

use std::io;

use bytes::{Buf, Bytes};

use crate::io::Source;
use crate::os::escape;
use crate::pipeline::ReadOptions;
use crate::problem::Problem;
use crate::text::read::cut;

/// How much longer than the right word one may be. The rest is read as further words.
const SPARE_WORD_BYTES: usize = 120;
/// How many answers are read word by word before whole lines are compared again.
const CAREFUL_ANSWERS: usize = 4096;

pub(crate) struct OutputReader<'a> {
    /// `None` once its last chunk is pending.
    source: Option<Source<'a>>,
    pending: Bytes,
    /// Whether an answer may be several words, so that a wrong one runs to the end of its line.
    has_phrases: bool,
    /// The answer being read.
    answer: Vec<u8>,
}

impl<'a> OutputReader<'a> {
    /// Output that only looks compressed is a wrong answer, not a failure to read.
    pub(crate) fn new(source: io::Result<Source<'a>>, problem: &Problem) -> io::Result<Self> {
        let has_phrases = problem.output.has_phrases();
        let mut this =
            Self { source: None, pending: Bytes::new(), has_phrases, answer: Vec::new() };
        this.source = this.unless_damaged(source)?;
        Ok(this)
    }

    fn unless_damaged<T>(&mut self, result: io::Result<T>) -> io::Result<Option<T>> {
        match result {
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                self.pending = Bytes::from_static(b"(damaged-compressed-data)");
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// Reads on in the output, and calls `on_wrong` with the index of each line of `expected` that
    /// it does not match, and what it had instead: nothing, if it had ended.
    pub(crate) fn compare(
        &mut self,
        mut expected: &[u8],
        mut on_wrong: impl FnMut(usize, &[u8]),
    ) -> io::Result<()> {
        let (whole, mut counted_bytes, mut index) = (expected, 0, 0);
        while !expected.is_empty() {
            self.skip_blanks()?;
            let (ours, theirs) = matching_lines(expected, &self.pending);
            expected = &expected[ours..];
            self.pending.advance(theirs);
            let answers = if ours > 0 { 1 } else { CAREFUL_ANSWERS };
            for line in expected.split_inclusive(|&byte| byte == b'\n').take(answers) {
                if !self.read_answer(line)? {
                    let at = whole.len() - expected.len();
                    index += whole[counted_bytes..at].iter().filter(|&&byte| byte == b'\n').count();
                    counted_bytes = at;
                    on_wrong(index, self.answer.trim_ascii());
                }
                expected = &expected[line.len()..];
            }
        }
        Ok(())
    }

    /// The first word after the last answer, if there is one.
    pub(crate) fn surplus(mut self) -> io::Result<Option<String>> {
        self.answer.clear();
        self.read_word(0)?;
        Ok((!self.answer.is_empty()).then(|| escape(&self.answer)))
    }

    /// Steps over this text, if it comes next to the letter.
    pub(super) fn skips(&mut self, text: &[u8]) -> io::Result<bool> {
        self.skip_blanks()?;
        let is_next = self.pending.starts_with(text);
        self.pending.advance(if is_next { text.len() } else { 0 });
        Ok(is_next)
    }

    /// The next word, which is empty at the end.
    pub(super) fn word(&mut self) -> io::Result<&[u8]> {
        self.answer.clear();
        self.read_word(0)?;
        Ok(&self.answer)
    }

    /// What was read for the last answer or word, to show. `None` if the output had ended.
    pub(super) fn last_read(&self) -> Option<String> {
        Some(escape(self.answer.trim_ascii())).filter(|text| !text.is_empty())
    }

    /// Whether the next words are those of `line`.
    pub(super) fn read_answer(&mut self, line: &[u8]) -> io::Result<bool> {
        let is_right = self.read_words(line)?;
        if !is_right && self.has_phrases {
            self.read_until(0, |byte| matches!(byte, b'\n' | b'\r'))?;
        }
        Ok(is_right)
    }

    /// The same, but it stops at the first wrong word.
    pub(super) fn read_words(&mut self, line: &[u8]) -> io::Result<bool> {
        self.answer.clear();
        for wanted in line.split(is_blank).filter(|word| !word.is_empty()) {
            self.answer.push(b' ');
            let start = self.answer.len();
            self.read_word(wanted.len())?;
            if !is_same_value(wanted, &self.answer[start..]) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn read_word(&mut self, right_bytes: usize) -> io::Result<()> {
        self.skip_blanks()?;
        self.read_until(right_bytes, is_blank)
    }

    fn read_until(&mut self, right_bytes: usize, is_end: impl Fn(&u8) -> bool) -> io::Result<()> {
        let limit = self.answer.len() + right_bytes + SPARE_WORD_BYTES;
        loop {
            let room = &self.pending[..self.pending.len().min(limit - self.answer.len())];
            let length = room.iter().position(&is_end).unwrap_or(room.len());
            self.answer.extend_from_slice(&room[..length]);
            self.pending.advance(length);
            if !self.pending.is_empty() || !self.refill()? {
                return Ok(());
            }
        }
    }

    fn skip_blanks(&mut self) -> io::Result<()> {
        loop {
            self.pending.advance(self.pending.iter().take_while(|byte| is_blank(byte)).count());
            if !self.pending.is_empty() || !self.refill()? {
                return Ok(());
            }
        }
    }

    /// Replaces the pending text, which has run out. False at the end.
    fn refill(&mut self) -> io::Result<bool> {
        let Some(mut source) = self.source.take() else { return Ok(false) };
        if let Some(chunk) =
            self.unless_damaged(source.next_chunk(ReadOptions::DEFAULT_CHUNK_BYTES, cut))?
        {
            self.pending = chunk.text.clone();
            self.source = (!chunk.is_last).then_some(source);
        }
        Ok(true)
    }
}

/// White space as `scanf` knows it, and the Ctrl-Z that closes some files.
fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r' | 0x1a)
}

/// The length in each text of the whole lines with which both begin.
fn matching_lines(expected: &[u8], found: &[u8]) -> (usize, usize) {
    const BLOCK: usize = 512;
    let blocks = expected.chunks_exact(BLOCK).zip(found.chunks_exact(BLOCK));
    let same = blocks.take_while(|(a, b)| a == b).count() * BLOCK;
    let same =
        same + expected[same..].iter().zip(&found[same..]).take_while(|(a, b)| a == b).count();
    if let Some(end) = memchr::memrchr(b'\n', &expected[..same]) {
        return (end + 1, end + 1);
    }
    // Windows ends every line with CRLF, which is too common to leave to the slow way.
    let (mut at, mut lines) = (0, (0, 0));
    for (index, &byte) in expected.iter().enumerate() {
        let is_line_end = byte == b'\n';
        let last = at + usize::from(is_line_end);
        let first = if is_line_end { b'\r' } else { byte };
        if found.get(last) != Some(&byte) || found[at] != first {
            break;
        }
        at = last + 1;
        lines = if is_line_end { (index + 1, at) } else { lines };
    }
    lines
}

fn is_same_value(expected: &[u8], found: &[u8]) -> bool {
    let number = |word| str::from_utf8(word).ok()?.parse::<i64>().ok();
    expected == found || number(found).is_some_and(|found| Some(found) == number(expected))
}
