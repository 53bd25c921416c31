//! Cases and answers to text, exactly as their judge writes them.

mod buffer;
mod case_file;
mod chessboard;
mod full;

pub(crate) use buffer::OutputBuffer;
pub(crate) use case_file::CaseFileWriter;
pub(crate) use chessboard::ChessboardAnswers;

use crate::board::{Answer, Case, Square};
use crate::problem::{MAX_ARITY, Problem, Segment, Template, Word, value_as_name};
use crate::simd::{Backend, DigitRoom};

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

/// Fills in a template for the case at `number`.
#[inline]
fn write_line(
    template: &Template,
    number: u64,
    value: impl Fn(Word) -> i64,
    push_moves: impl Fn(&mut OutputBuffer),
    text: &mut OutputBuffer,
) {
    for segment in &template.segments {
        match segment {
            Segment::Text(words) => text.push(words.as_bytes()),
            Segment::Moves => push_moves(text),
            Segment::CaseNumber => text.push_digits(number),
            &Segment::Word(word) => {
                push_value(text, value(word), b' ');
                text.truncate(text.len() - 1);
            }
        }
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
            None if self.output.is_bare() => {
                self.push_moves(None, text);
                text.push_byte(b'\n');
            }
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
        let value = |word| match word {
            Word::Value(index) => values[index],
            _ => 0,
        };
        write_line(
            self.line_for(distance),
            number,
            value,
            |text| self.push_moves(distance, text),
            text,
        );
    }

    #[inline]
    fn line_for(&self, distance: Option<u64>) -> &Template {
        self.output
            .unreachable_line
            .as_ref()
            .filter(|_| distance.is_none())
            .unwrap_or(&self.output.line)
    }

    #[inline]
    pub(crate) fn push_moves(&self, distance: Option<u64>, text: &mut OutputBuffer) {
        match distance {
            Some(moves) => text.push_digits(moves),
            None => text.push(self.output.unreachable_text().as_bytes()),
        }
    }

    /// The vector formula's answers, a line each.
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

    /// At most 64 distances, each with the byte `END` after it.
    #[inline]
    pub(crate) fn write_numbers<const END: u8>(&self, answers: &[u32], text: &mut OutputBuffer) {
        if text.push_short_numbers::<END>(answers, self.output.unreachable_text()) {
            return;
        }
        for &answer in answers {
            self.push_moves((answer != Answer::NO_PATH).then_some(answer.into()), text);
            text.push_byte(END);
        }
    }
}
