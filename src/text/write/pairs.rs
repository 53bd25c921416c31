//! Writes pairs and their answers for the fast paths, which build no `Instance`.

use super::{OutputBuffer, answer::write_line, buffer::Padded};
use crate::board::{Answer, Case};
use crate::problem::{PAIR_VALUES, PairLayout, Problem, Segment};
use crate::simd::{Backend, DigitRoom, SHORT_BLOCK};

impl PairLayout {
    #[inline(always)]
    pub(crate) fn write(&self, case: &Case, text: &mut OutputBuffer) {
        let values = self.encode(case);
        if self.has_names() {
            for (&value, &end) in values.iter().zip(&self.separators).take(self.arity) {
                text.push_value(value, end);
            }
        } else {
            text.push_values(&values, &self.separators, self.arity);
        }
    }

    /// True if [`Self::write_block`] can write cases of this layout.
    pub(crate) fn has_block_writer(&self) -> bool {
        !self.has_names() && self.arity >= 4
    }

    /// Writes a block of cases, which has a column for each of a case's six numbers. The caller must
    /// check [`Self::has_block_writer`] first. Writes nothing and returns false unless vector code
    /// can spell every value.
    pub(crate) fn write_block(
        &self,
        backend: Backend,
        block: &[[u32; SHORT_BLOCK]; 6],
        text: &mut OutputBuffer,
    ) -> bool {
        match self.arity {
            4 => self.write_rows::<4>(backend, block, text),
            5 => self.write_rows::<5>(backend, block, text),
            6 => self.write_rows::<6>(backend, block, text),
            _ => false,
        }
    }

    fn write_rows<const ARITY: usize>(
        &self,
        backend: Backend,
        block: &[[u32; SHORT_BLOCK]; 6],
        text: &mut OutputBuffer,
    ) -> bool {
        let mut rows = [[0; ARITY]; SHORT_BLOCK];
        let columns: [_; ARITY] = std::array::from_fn(|value| {
            let number = self.numbers[value];
            (&block[number], self.written_offset(number) as i32)
        });
        backend.vectorised(
            #[inline(always)]
            || {
                for (case, row) in rows.iter_mut().enumerate() {
                    for (value, (column, offset)) in row.iter_mut().zip(columns) {
                        *value = column[case].cast_signed() + offset;
                    }
                }
            },
        );
        let ends: [[u8; ARITY]; SHORT_BLOCK] =
            [std::array::from_fn(|value| self.separators[value]); _];
        let length = text.len();
        for (values, ends) in
            rows.as_flattened().as_chunks().0.iter().zip(ends.as_flattened().as_chunks().0)
        {
            if !text.push_by_vectors(backend, values, ends) {
                text.truncate(length);
                return false;
            }
        }
        true
    }
}

impl Problem {
    /// Writes the answer to the pair with this case number. `values` returns the pair's values as
    /// the input has them.
    #[inline(always)]
    pub(crate) fn write_pair_answer(
        &self,
        number: u64,
        values: impl Fn() -> [i64; PAIR_VALUES],
        distance: Option<u64>,
        text: &mut OutputBuffer,
    ) {
        match distance {
            Some(moves) if self.output.is_bare() => text.push_number(moves, b'\n'),
            _ => {
                let value = |field| self.input.position(field).map_or(0, |index| values()[index]);
                let line = self.output.line_for(distance);
                write_line(
                    &line.segments,
                    number,
                    value,
                    |segment, text| self.push_distance(segment, distance, text),
                    text,
                );
            }
        }
    }

    /// Writes a block of answers from the vector formula, one on each line.
    #[inline]
    pub(crate) fn write_block(
        &self,
        backend: Backend,
        answers: &[u32; 64],
        room: &mut DigitRoom,
        text: &mut OutputBuffer,
    ) {
        if text.push_short_numbers::<b'\n'>(answers, self.output.unreachable_text()) {
            return;
        }
        if answers.contains(&Answer::NO_PATH) {
            self.write_numbers::<b'\n'>(answers, text);
        } else {
            text.push(backend.spell_lines(answers, room));
        }
    }
}

impl Problem {
    /// Writes a block of answers such as `Case #17: 5`, where `first` is the number of the first
    /// case. Each line takes a few wide copies. All the answers must be short, and the template
    /// must be a short text (perhaps with `{case}`), then `{moves}`, then a text. Otherwise it
    /// writes nothing and returns false.
    #[inline]
    pub(crate) fn write_worded_block(
        &self,
        first: u64,
        answers: &[u32],
        text: &mut OutputBuffer,
    ) -> bool {
        let segments = &self.output.line.segments[..];
        let [before @ .., Segment::Moves, after @ Segment::Text(_)] = segments else {
            return false;
        };
        let after_number = match before {
            [] | [Segment::Text(_)] => None,
            [Segment::CaseNumber, Segment::Text(words)]
            | [Segment::Text(_), Segment::CaseNumber, Segment::Text(words)] => Some(words.len()),
            _ => return false,
        };
        // Only the last two digits of the case number change, except at each multiple of 100.
        let (early, late) = answers.split_at(answers.len().min(100 - (first % 100) as usize));
        let numbers = [first, first + early.len() as u64];
        let (Some(early_text), Some(late_text), Some(ending)) = (
            padded(before, numbers[0], text),
            padded(before, numbers[1], text),
            padded(std::slice::from_ref(after), 0, text),
        ) else {
            return false;
        };
        if first < 10 || !OutputBuffer::are_short(answers) {
            return false;
        }
        for (answers, opening, number) in
            [(early, early_text, numbers[0]), (late, late_text, numbers[1])]
        {
            let counter =
                after_number.map(|length| (opening.length - length - 2, (number % 100) as usize));
            text.push_between(&opening, counter, answers, &ending);
        }
        true
    }
}

/// Formats the segments, and uses the end of `text` as temporary space. Returns `None` if the
/// result is too long.
fn padded(segments: &[Segment], number: u64, text: &mut OutputBuffer) -> Option<Padded> {
    let start = text.len();
    write_line(segments, number, |_| 0, |_, _| {}, text);
    let mut padded = Padded { bytes: [0; _], length: text.len() - start };
    let fits = padded
        .bytes
        .get_mut(..padded.length)
        .map(|room| room.copy_from_slice(&text.as_bytes()[start..]));
    text.truncate(start);
    fits.map(|()| padded)
}
