//! Cases and answers to text, exactly as their judge writes them.

mod buffer;

pub(crate) use buffer::OutputBuffer;

use crate::board::{Case, Square};
use crate::problem::{Framing, Geometry, Problem, Wording};

/// The name of a chess square, such as `e2`.
pub(crate) fn square_name(Square { x, y }: Square) -> [u8; 2] {
    [b'a' + x as u8, b'1' + y as u8]
}

impl Problem {
    /// What comes before `count` cases.
    pub(crate) fn write_header(&self, count: u64, text: &mut OutputBuffer) {
        if self.framing == Framing::CountFirst {
            text.push_number(count, b'\n');
        }
    }

    /// What comes after the cases.
    pub(crate) fn write_footer(&self, text: &mut OutputBuffer) {
        if self.framing == Framing::UntilEnd {
            text.push(b"END\n");
        }
    }

    #[inline]
    pub(crate) fn write_case(&self, case: &Case, text: &mut OutputBuffer) {
        if self.format.geometry == Geometry::Chessboard {
            let ([a, b], [c, d]) = (square_name(case.start), square_name(case.target));
            return text.push(&[a, b, b' ', c, d, b'\n']);
        }
        text.push_values(&self.encode(case), &self.separators, self.arity);
    }

    #[inline(always)]
    pub(crate) fn write_answer(&self, case: &Case, distance: Option<u64>, text: &mut OutputBuffer) {
        match (self.format.wording, distance) {
            (Wording::Number, Some(moves)) => text.push_number(moves, b'\n'),
            _ => self.write_worded_answer(case, distance, text),
        }
    }

    /// At most 64 answers in a format that words them as numbers. `no_path` stands for none.
    #[inline]
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub(crate) fn write_numbers(&self, answers: &[u32], no_path: u32, text: &mut OutputBuffer) {
        if text.push_short_lines(answers) {
            return;
        }
        for &answer in answers {
            if answer == no_path {
                text.push(self.unreachable_text().as_bytes());
                text.push(b"\n");
            } else {
                text.push_number(answer.into(), b'\n');
            }
        }
    }

    fn write_worded_answer(&self, case: &Case, distance: Option<u64>, text: &mut OutputBuffer) {
        let is_sentence = self.format.wording == Wording::Sentence;
        if is_sentence {
            let mut opening = *b"To get from .. to .. takes ";
            opening[12..14].copy_from_slice(&square_name(case.start));
            opening[18..20].copy_from_slice(&square_name(case.target));
            text.push(&opening);
        }
        match distance {
            Some(moves) => text.push(itoa::Buffer::new().format(moves).as_bytes()),
            None => text.push(self.unreachable_text().as_bytes()),
        }
        text.push(if is_sentence { b" knight moves.\n" } else { b"\n" });
    }

    /// A whole input file.
    pub(crate) fn input_text(&self, cases: &[Case]) -> OutputBuffer {
        let mut text = OutputBuffer::default();
        self.write_header(cases.len() as u64, &mut text);
        cases.iter().for_each(|case| self.write_case(case, &mut text));
        self.write_footer(&mut text);
        text
    }

    /// A case on one line, with ` / ` where its lines break.
    pub(crate) fn case_in_brief(&self, case: &Case) -> String {
        let mut text = OutputBuffer::default();
        self.write_case(case, &mut text);
        text.to_string().trim_end().replace('\n', " / ")
    }
}
