//! Cases and answers to text, exactly as their judge writes them.

mod buffer;
mod case_file;

pub(crate) use buffer::OutputBuffer;
pub(crate) use case_file::CaseFileWriter;

use crate::board::{Case, Square};
use crate::problem::{MAX_ARITY, Problem, Segment, value_as_name};

/// The letter of a column, in a name such as `e2`.
pub(crate) fn column_letter(x: i64) -> u8 {
    b'a' + x as u8
}

/// Adds a number or a square's name, and the byte `end` after it.
#[inline]
fn push_value(text: &mut OutputBuffer, value: i64, end: u8) {
    match value_as_name(value) {
        Some(Square { x, y }) => {
            text.push_byte(column_letter(x));
            text.push_number(y as u64 + 1, end);
        }
        None => text.push_signed(value, end),
    }
}

impl Problem {
    #[inline(always)]
    fn write_case(&self, case: &Case, text: &mut OutputBuffer) {
        let input = &self.input;
        let values = input.encode(case);
        if input.has_names() {
            for (&value, &end) in values.iter().zip(input.separators()).take(input.arity()) {
                push_value(text, value, end);
            }
        } else {
            text.push_values(&values, input.separators(), input.arity());
        }
    }

    /// The answer to the case that stands at `number` in its file, counted from 1.
    #[inline(always)]
    pub(crate) fn write_answer(
        &self,
        number: u64,
        case: &Case,
        distance: Option<u64>,
        text: &mut OutputBuffer,
    ) {
        match distance {
            Some(moves) if self.output.is_bare() => text.push_number(moves, b'\n'),
            _ => self.write_worded_answer(number, &self.input.encode(case), distance, text),
        }
    }

    /// [`Self::write_answer`], from the values that spell the case.
    #[inline]
    pub(crate) fn write_worded_answer(
        &self,
        number: u64,
        values: &[i64; MAX_ARITY],
        distance: Option<u64>,
        text: &mut OutputBuffer,
    ) {
        let output = &self.output;
        let special_line = output.unreachable_line.as_ref().filter(|_| distance.is_none());
        for segment in &special_line.unwrap_or(&output.line).segments {
            match (segment, distance) {
                (Segment::Text(words), _) => text.push(words.as_bytes()),
                (Segment::Moves, None) => text.push(output.unreachable_text().as_bytes()),
                (Segment::Moves, Some(moves)) => text.push_digits(moves),
                (Segment::CaseNumber, _) => text.push_digits(number),
                (&Segment::Value(index), _) => {
                    push_value(text, values[index], b' ');
                    text.truncate(text.len() - 1);
                }
            }
        }
    }

    /// At most 64 answers of a problem whose output is bare. `no_path` stands for none.
    #[inline]
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub(crate) fn write_numbers(&self, answers: &[u32], no_path: u32, text: &mut OutputBuffer) {
        if text.push_short_lines(answers) {
            return;
        }
        for &answer in answers {
            if answer == no_path {
                text.push(self.output.unreachable_text().as_bytes());
                text.push_byte(b'\n');
            } else {
                text.push_number(answer.into(), b'\n');
            }
        }
    }

    /// A case on one line, with ` / ` where its lines break.
    pub(crate) fn case_in_brief(&self, case: &Case) -> String {
        let mut text = OutputBuffer::default();
        self.write_case(case, &mut text);
        text.to_string().trim_end().replace('\n', " / ")
    }
}
