//! A route whose squares follow its first line, each on a line of its own.

use std::io;

use super::{Matching, OutputReader, difference::Difference, pattern, steps::Steps};
use crate::board::{Instance, Square};
use crate::problem::Problem;

pub(super) struct RouteReader<'r, 'o> {
    output: &'r mut OutputReader<'o>,
    problem: &'r Problem,
    instance: &'r Instance,
    /// The line of one square.
    pattern: Vec<u8>,
    /// Whether its squares are lines that cannot be taken for the line before them. A wrong route
    /// then ends with the last such line, however long it should have been.
    is_in_lines: bool,
}

impl<'r, 'o> RouteReader<'r, 'o> {
    /// The output has been read past `heading`, or what stood for it.
    pub(super) fn new(
        output: &'r mut OutputReader<'o>,
        problem: &'r Problem,
        instance: &'r Instance,
        heading: &[u8],
    ) -> io::Result<Self> {
        let pattern = [&pattern::of_square(problem)[..], b"\n"].concat();
        let is_in_lines = is_square(output.next_line()?, &pattern) && !is_square(heading, &pattern);
        Ok(Self { output, problem, instance, pattern, is_in_lines })
    }

    /// Reads a route that should be as long as this right one.
    pub(super) fn check(&mut self, right: &[Square]) -> io::Result<Option<Difference>> {
        let mut steps = Steps::new(self.problem, self.instance, right);
        for left in (1..=right.len()).rev() {
            let place = self.output.place()?;
            let taken = match self.read_square()? {
                Some(square) => steps.take(square),
                None => {
                    Err(Difference::new(Some(steps.place()), "a square", self.output.last_read()))
                }
            };
            if let Err(wrong) = taken {
                self.output.go_back(place);
                self.skip(left)?;
                return Ok(Some(wrong));
            }
        }
        Ok(None)
    }

    /// Steps over the rest of a wrong route, which should have this many more squares.
    pub(super) fn skip(&mut self, squares: usize) -> io::Result<()> {
        while self.is_in_lines && is_square(self.output.next_line()?, &self.pattern) {
            self.output.skip_line()?;
        }
        let mut left = if self.is_in_lines { 0 } else { squares };
        while left > 0 && self.read_square()?.is_some() {
            left -= 1;
        }
        Ok(())
    }

    fn read_square(&mut self) -> io::Result<Option<Square>> {
        let mut values = Vec::new();
        let fits = self.output.read_pattern(&self.pattern, &mut values)?;
        Ok(pattern::squares(&values, self.problem, self.instance.board).next().filter(|_| fits))
    }
}

fn is_square(line: &[u8], pattern: &[u8]) -> bool {
    let words =
        Vec::from_iter(line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).take(3));
    pattern::fits(
        pattern.trim_ascii_end(),
        &words.join(&b' '),
        Matching::default(),
        &mut Vec::new(),
    )
}
