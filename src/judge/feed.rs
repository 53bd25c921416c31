//! The file that a solution is given. We read much that `scanf` cannot, such as gzip, a title or
//! `(3,4)`, and a solution must not be blamed for that.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
};

use super::Error;
use crate::os::cleanup::Scratch;
use crate::pipeline::{self, CaseFile, Pipeline};
use crate::problem::Framing;
use crate::text::{Note, write::OutputBuffer};

pub(crate) struct Feed {
    pub(crate) path: PathBuf,
    copy: Option<Scratch>,
}

impl Feed {
    /// The file at `path` itself if it is plain, or else its cases in their exact form. Writing
    /// those uses up an input, so it takes one from `reopen`.
    pub(super) fn new<'a>(
        path: &Path,
        input: &CaseFile<'_>,
        pipeline: &Pipeline,
        reopen: impl FnOnce() -> Result<CaseFile<'a>, Error>,
    ) -> Result<Self, Error> {
        let has_title = input.head.notes.iter().any(|note| matches!(note, Note::Title { .. }));
        let has_end_word = input.problem().format.framing == Framing::UntilEnd;
        let unreadable = |error| Error::Read(path.into(), error);
        if !has_title && has_plain_bytes(path, has_end_word).map_err(unreadable)? {
            return Ok(Self { path: path.into(), copy: None });
        }
        let scratch = Scratch::new().map_err(Error::Scratch)?;
        let copy = scratch.path().join("plain.in");
        let file = File::create(&copy).map_err(Error::Scratch)?;
        rewrite(&reopen()?, pipeline, file).map_err(|error| match error {
            pipeline::Error::Write(error) => Error::Scratch(error),
            _ => Error::BadTest(path.into(), error),
        })?;
        Ok(Self { path: copy, copy: Some(scratch) })
    }

    pub(crate) fn is_copy(&self) -> bool {
        self.copy.is_some()
    }
}

fn has_plain_bytes(path: &Path, has_end_word: bool) -> io::Result<bool> {
    let is_plain = |byte: &u8| match byte {
        b'0'..=b'9' | b'a'..=b'h' | b' ' | b'\t'..=b'\r' | b'+' | b'-' => true,
        b'E' | b'N' | b'D' => has_end_word,
        _ => false,
    };
    let mut file = BufReader::new(File::open(path)?);
    loop {
        let bytes = file.fill_buf()?;
        match bytes.len() {
            0 => return Ok(true),
            length if bytes.iter().all(is_plain) => file.consume(length),
            _ => return Ok(false),
        }
    }
}

fn rewrite(
    input: &CaseFile<'_>,
    pipeline: &Pipeline,
    mut file: File,
) -> Result<(), pipeline::Error> {
    let mut write =
        |text: &OutputBuffer| file.write_all(text.as_bytes()).map_err(pipeline::Error::Write);
    let problem = input.problem();
    let (mut header, mut footer) = (OutputBuffer::default(), OutputBuffer::default());
    problem.write_header(input.head.count.unwrap_or(0), &mut header);
    problem.write_footer(&mut footer);

    write(&header)?;
    input.run(
        pipeline,
        |_, job, text: &mut OutputBuffer| {
            text.clear();
            for index in job.cases.clone() {
                problem.write_case(&job.chunk.cases.get(index)?, text);
            }
            Ok(())
        },
        |text| write(text),
    )?;
    write(&footer)
}
