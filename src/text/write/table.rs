//! A table of distances, a line for each row.

use std::io::Write;

use super::buffer::OutputBuffer;
use crate::board::Answer;
use crate::os::cores;
use crate::problem::Problem;

impl Problem {
    pub(super) fn write_table(&self, table: &[u32], width: usize, text: &mut OutputBuffer) {
        for row in table.chunks(width) {
            let Some(cell_width) = self.output.cell_width else {
                row.chunks(64).for_each(|distances| self.write_numbers::<b' '>(distances, text));
                text.set(text.len() - 1, b'\n');
                continue;
            };
            for &entry in row {
                let end = text.len() + cell_width;
                self.push_moves(Answer::distance(entry), text);
                // A value that fills its cell is still kept apart from the next.
                (text.len()..end.max(text.len() + 1)).for_each(|_| text.push_byte(b' '));
            }
            text.push_byte(b'\n');
        }
    }

    /// The same by several threads. Most of the time goes to the first touch of the text's memory, so each
    /// band is written twice: to learn its place, and then for that place.
    pub(crate) fn write_large_table(
        &self,
        table: &[u32],
        width: usize,
        threads: usize,
        text: &mut OutputBuffer,
    ) {
        let each_row = |band: &[u32], take: &mut dyn FnMut(&[u8])| {
            let mut line = OutputBuffer::default();
            for row in band.chunks(width) {
                line.clear();
                self.write_table(row, width, &mut line);
                take(line.as_bytes());
            }
        };
        let bands = table.chunks(Answer::band(width));
        let mut lengths = vec![0; bands.len()];
        cores::share(threads, bands.clone().zip(&mut lengths), |(band, length)| {
            each_row(band, &mut |line| *length += line.len());
        });
        let mut room = text.push_untouched(lengths.iter().sum());
        let places = lengths.iter().map_while(|&length| room.split_off_mut(..length));
        cores::share(threads, bands.zip(places), |(band, mut place)| {
            each_row(band, &mut |line| _ = place.write(line));
        });
    }
}
