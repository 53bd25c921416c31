//! The one writer of case files.

use super::OutputBuffer;
use crate::board::{Instance, Role};
use crate::problem::{Framing, Legend, Problem, Word};

/// The most of a case that is shown on one line.
const BRIEF_BYTES: usize = 120;

/// Writes a file of a known number of cases, whole or in pieces that are joined afterwards.
#[derive(Clone, Copy)]
pub(crate) struct CaseFileWriter<'a> {
    problem: &'a Problem,
    count: u64,
}

impl<'a> CaseFileWriter<'a> {
    pub(crate) fn new(problem: &'a Problem, count: u64) -> Self {
        Self { problem, count }
    }

    pub(crate) fn whole<'c>(
        problem: &Problem,
        cases: impl IntoIterator<Item = &'c Instance, IntoIter: ExactSizeIterator>,
    ) -> OutputBuffer {
        let cases = cases.into_iter();
        let writer = CaseFileWriter::new(problem, cases.len() as u64);
        let mut text = OutputBuffer::default();
        writer.begin(&mut text);
        for case in cases {
            problem.write_case(case, &mut text);
        }
        writer.end(&mut text);
        text
    }

    pub(crate) fn begin(self, text: &mut OutputBuffer) {
        if self.problem.input.framing == Framing::Count {
            text.push_number(self.count, b'\n');
        }
    }

    pub(crate) fn end(self, text: &mut OutputBuffer) {
        let input = &self.problem.input;
        if let (Framing::Until, Some(closing)) = (input.framing, &input.closing) {
            text.push(format!("{closing}\n").as_bytes());
        }
    }
}

impl Problem {
    pub(crate) fn write_case(&self, instance: &Instance, text: &mut OutputBuffer) {
        let input = &self.input;
        for &(word, end) in &input.words {
            match word {
                Word::Number(field) => text.push_value(input.value_of(field, instance), end),
                Word::SquareList(role) => {
                    for square in instance.squares(role) {
                        let first = usize::from(input.lists_y_first);
                        text.push_signed(square.along(first) + input.base, b' ');
                        text.push_signed(square.along(1 - first) + input.base, b'\n');
                    }
                }
                Word::Grid => {
                    write_grid(input.legend.as_ref().expect("a grid has a legend"), instance, text)
                }
            }
        }
    }

    /// A case on one line, with ` / ` where its lines break, and cut short if it is long.
    pub(crate) fn case_in_brief(&self, instance: &Instance) -> String {
        let mut text = OutputBuffer::default();
        self.write_case(instance, &mut text);
        let ending = if text.len() > BRIEF_BYTES { "..." } else { "" };
        text.truncate(BRIEF_BYTES);
        text.to_string().trim_end().replace('\n', " / ") + ending
    }
}

/// Writes a grid. If free or blocked squares have several characters and the case does not say
/// which, they are used in turn, so that a solution sees them all.
fn write_grid(legend: &Legend, instance: &Instance, text: &mut OutputBuffer) {
    let (width, _) = instance.spread();
    let (first, square_bytes) = (text.len(), 1 + usize::from(legend.is_spaced));
    for square in instance.board.squares() {
        let characters = if instance.blocked.as_ref().is_none_or(|map| map.is_free(square)) {
            &legend.free
        } else {
            &legend.blocked
        };
        text.push_byte(match characters[..] {
            [only] => only,
            _ => {
                let variant = instance.blocked.as_ref().and_then(|map| map.variant(square));
                let in_turn = (square.x + square.y / 2) as usize;
                characters[variant.map_or(in_turn, usize::from) % characters.len()]
            }
        });
        if square.x == width - 1 {
            text.push_byte(b'\n');
        } else if legend.is_spaced {
            text.push_byte(b' ');
        }
    }
    let row_bytes = width as usize * square_bytes + usize::from(!legend.is_spaced);
    for role in Role::ENDS {
        for (square, mark) in
            instance.squares(role).iter().zip(legend.character_of(role).into_iter().cycle())
        {
            text.set(
                first + square.y as usize * row_bytes + square.x as usize * square_bytes,
                mark,
            );
        }
    }
}
