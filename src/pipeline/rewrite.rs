//! A file's cases again, in their exact form.

use std::io::Write;

use super::{CaseFile, Error, Pipeline};
use crate::text::write::{CaseFileWriter, OutputBuffer};

/// Why the reading ended before the file did.
enum Stop {
    HasEnough,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl CaseFile<'_> {
    /// Writes a file of the first `count` cases. There must be that many.
    pub(crate) fn rewrite(
        &self,
        pipeline: &Pipeline,
        count: u64,
        mut to: impl Write + Send,
    ) -> Result<(), Error> {
        let mut write = |text: &OutputBuffer| to.write_all(text.as_bytes()).map_err(Error::Write);
        let writer = CaseFileWriter::new(self.problem(), count);
        let mut frame = OutputBuffer::default();
        writer.begin(&mut frame);
        write(&frame)?;
        let written = self.run(
            pipeline,
            |_, job, piece: &mut Piece| {
                piece.text.clear();
                piece.is_last = false;
                for index in job.cases.clone() {
                    piece.is_last = job.chunk.number(index) > count;
                    if piece.is_last {
                        break;
                    }
                    writer.full_case(&job.chunk.get(index)?, &mut piece.text);
                }
                Ok(())
            },
            |piece| {
                write(&piece.text)?;
                if piece.is_last { Err(Stop::HasEnough) } else { Ok(()) }
            },
        );
        if let Err(Stop::Failed(error)) = written {
            return Err(error);
        }
        frame.clear();
        writer.end(&mut frame);
        write(&frame)
    }
}

#[derive(Default)]
struct Piece {
    text: OutputBuffer,
    is_last: bool,
}

impl super::Buffer for Piece {
    fn held_bytes(&self) -> usize {
        self.text.held_bytes()
    }
}
