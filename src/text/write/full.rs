//! Cases with grids, leaps and targets; and lists, tables and routes.

use super::{OutputBuffer, push_value, write_line};
use crate::board::{Answer, FullCase, Square};
use crate::problem::{Legend, Problem, Word, name_as_value};

/// The most of a case that is shown on one line.
const BRIEF_BYTES: usize = 120;

impl Problem {
    pub(super) fn write_full_case(&self, full: &FullCase, text: &mut OutputBuffer) {
        let input = &self.input;
        for &(word, end) in &input.words {
            match (input.value_of(word, full), &input.legend) {
                (Some(value), _) => push_value(text, value, end),
                (None, Some(legend)) if word == Word::Grid => write_grid(legend, full, text),
                (None, _) => {
                    for target in &full.targets {
                        text.push_signed(target.x + input.base, b' ');
                        text.push_signed(target.y + input.base, b'\n');
                    }
                }
            }
        }
    }

    /// The answer to the case that stands at `number` in its file, counted from 1.
    pub(crate) fn write_full_answer(
        &self,
        number: u64,
        full: &FullCase,
        answer: &Answer,
        text: &mut OutputBuffer,
    ) {
        let value = |word| self.input.value_of(word, full).unwrap_or_default();
        match answer {
            Answer::Moves(_) | Answer::Route(_) => {
                let moves = answer.longest();
                write_line(
                    self.line_for(moves),
                    number,
                    value,
                    |text| self.push_moves(moves, text),
                    text,
                );
            }
            Answer::List(list) => {
                let push_list = |text: &mut OutputBuffer| {
                    for (index, &moves) in list.iter().enumerate() {
                        text.push(if index == 0 { b"" } else { b" " });
                        self.push_moves(moves, text);
                    }
                };
                write_line(&self.output.line, number, value, push_list, text);
            }
            Answer::Table(table) => {
                for row in table.chunks(full.case.spread().0 as usize) {
                    row.chunks(64)
                        .for_each(|distances| self.write_numbers::<b' '>(distances, text));
                    text.truncate(text.len() - 1);
                    text.push_byte(b'\n');
                }
            }
        }
        if let Answer::Route(route) = answer {
            route.iter().for_each(|&square| self.write_square(square, text));
        }
    }

    /// A square of a route, on a line of its own.
    fn write_square(&self, square: Square, text: &mut OutputBuffer) {
        let input = &self.input;
        if input.has_names() {
            return push_value(text, name_as_value(square), b'\n');
        }
        let (first, second) =
            if input.writes_y_first() { (square.y, square.x) } else { (square.x, square.y) };
        text.push_signed(first + input.base, b' ');
        text.push_signed(second + input.base, b'\n');
    }

    pub(crate) fn square_in_brief(&self, square: Square) -> String {
        let mut text = OutputBuffer::default();
        self.write_square(square, &mut text);
        text.to_string().trim_end().to_owned()
    }

    /// A case on one line, with ` / ` where its lines break, and cut short if it is long.
    pub(crate) fn case_in_brief(&self, full: &FullCase) -> String {
        let mut text = OutputBuffer::default();
        self.write_full_case(full, &mut text);
        let ending = if text.len() > BRIEF_BYTES && !self.is_plain() { "..." } else { "" };
        if !ending.is_empty() {
            text.truncate(BRIEF_BYTES);
        }
        text.to_string().trim_end().replace('\n', " / ") + ending
    }
}

/// Where a kind of square has several characters they take turns, so that a solution meets them all.
fn write_grid(legend: &Legend, full: &FullCase, text: &mut OutputBuffer) {
    let case = &full.case;
    let (width, _) = case.spread();
    for square in case.board.squares() {
        let start = legend.start.filter(|_| square == case.start);
        let target = legend.target.filter(|_| square == case.target);
        let characters = if full.is_free(square) { &legend.free } else { &legend.blocked };
        let turn = if characters.len() == 1 {
            0
        } else {
            (square.x + square.y / 2) as usize % characters.len()
        };
        text.push_byte(start.or(target).unwrap_or(characters[turn]));
        if square.x == width - 1 {
            text.push_byte(b'\n');
        } else if legend.is_spaced {
            text.push_byte(b' ');
        }
    }
}
