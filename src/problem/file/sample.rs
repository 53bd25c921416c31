//! The key `sample`: a small input, in plain words.

use super::error::{Key, Wrong};
use crate::board::{Board, FullCase, Grid, Square};
use crate::problem::{
    Framing, InputSpec, Legend, MAX_ARITY, Mark, Word, name_as_value, parse_name,
};

pub(super) fn parse(key: Key<'_, String>, input: &InputSpec) -> Result<Vec<FullCase>, Wrong> {
    cases(key.value, input)
        .map_err(|cause| key.wrong(cause, "give a whole input, as the statement shows it"))
}

fn cases(text: &str, input: &InputSpec) -> Result<Vec<FullCase>, String> {
    let closing = input.closing.as_ref().map(ToString::to_string).unwrap_or_default();
    let words = Vec::from_iter(text.split_whitespace());
    let words = words.strip_suffix(&Vec::from_iter(closing.split_whitespace())[..]);
    let mut sample =
        Sample { words: words.ok_or(format!("it does not end with {closing}"))?, input };
    let count = match input.framing {
        Framing::Count => Some(sample.value()?),
        Framing::One => Some(1),
        Framing::Eof | Framing::Until => None,
    };
    let mut cases = Vec::new();
    while !sample.words.is_empty() {
        let case =
            sample.case().map_err(|cause| format!("in its case {}, {cause}", cases.len() + 1))?;
        cases.push(case);
    }
    match count {
        Some(count) if count != cases.len() as i64 => {
            Err(format!("it has {} cases, not {count}", cases.len()))
        }
        _ => Ok(cases),
    }
}

/// The words that are left.
struct Sample<'a> {
    words: &'a [&'a str],
    input: &'a InputSpec,
}

impl<'a> Sample<'a> {
    fn word(&mut self) -> Result<&'a str, String> {
        self.words.split_off_first().copied().ok_or("the text ends too soon".to_owned())
    }

    fn value(&mut self) -> Result<i64, String> {
        let word = self.word()?;
        let name =
            parse_name(word.as_bytes()).filter(|_| self.input.has_names()).map(name_as_value);
        let number = word
            .parse()
            .ok()
            .filter(|number: &i64| number.unsigned_abs() <= Board::MAX_SIDE as u64);
        number.or(name).ok_or(format!("`{word}` is not a value"))
    }

    fn case(&mut self) -> Result<FullCase, String> {
        const OFF_BOARD: &str = "a square is off its board";
        let input = self.input;
        let mut values = [0; MAX_ARITY];
        let mut leap = None;
        let mut queries = 0;
        let mut targets = Vec::new();
        let mut marks = Vec::new();
        for &(word, _) in &input.words {
            match (word, &input.legend) {
                (Word::Value(index), _) => values[index] = self.value()?,
                (Word::Leap(index), _) => {
                    leap.get_or_insert([0; 2])[index] =
                        self.value()?.try_into().or(Err("a leap is out of range"))?;
                }
                (Word::Queries, _) => queries = self.value()?,
                (Word::Targets, _) => {
                    for _ in 0..queries {
                        targets.push(Square::new(
                            self.value()? - input.base,
                            self.value()? - input.base,
                        ));
                    }
                }
                (Word::Grid, Some(legend)) => {
                    marks = self.grid(legend, input.board_of(&values).ok_or(OFF_BOARD)?)?
                }
                (Word::Grid, None) => {}
            }
        }
        let mut case = input.decode(&values).ok_or(OFF_BOARD)?;
        if !targets.iter().all(|&target| case.board.contains(target)) {
            return Err(OFF_BOARD.to_owned());
        }
        let mut grid = None;
        if let Some(legend) = &input.legend {
            for (character, mark, square) in [
                (legend.start, Mark::Start, &mut case.start),
                (legend.target, Mark::Target, &mut case.target),
            ] {
                let marked = case.board.squares().zip(&marks).filter(|&(_, &other)| other == mark);
                match (character, &Vec::from_iter(marked)[..]) {
                    (None, _) => {}
                    (Some(_), &[(only, _)]) => *square = only,
                    (Some(character), _) => {
                        return Err(format!(
                            "the grid has not exactly one `{}`",
                            char::from(character)
                        ));
                    }
                }
            }
            let mut marks = marks.iter();
            grid = Some(Grid::from_fn(case.board, |_| marks.next() != Some(&Mark::Blocked)));
        }
        Ok(FullCase { case, leap, grid, targets })
    }

    /// The squares, row by row.
    fn grid(&mut self, legend: &Legend, board: Board) -> Result<Vec<Mark>, String> {
        let (width, height) = board.sides().unwrap_or_default();
        let (word_count, word_length) =
            if legend.is_spaced { (width.saturating_mul(height), 1) } else { (height, width) };
        let mut marks = Vec::new();
        for _ in 0..word_count {
            let word = self.word()?;
            let row: Option<Vec<_>> = word.bytes().map(|byte| legend.mark(byte)).collect();
            marks.extend(
                row.filter(|row| row.len() as i64 == word_length)
                    .ok_or(format!("`{word}` does not fit the grid"))?,
            );
        }
        Ok(marks)
    }
}
