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
use crate::problem::{Closing, InputSpec};
use crate::text::{
    Note,
    write::{CaseFileWriter, OutputBuffer},
};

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

        let unreadable = |error| Error::Read(path.into(), error);
        if !has_title && has_plain_bytes(path, &input.problem().input).map_err(unreadable)? {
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

fn has_plain_bytes(path: &Path, input: &InputSpec) -> io::Result<bool> {
    let is_plain = |byte: &u8| match byte {
        b'0'..=b'9' | b' ' | b'\t'..=b'\r' | b'+' | b'-' => true,
        b'a'..=b'z' if input.has_names() => true,
        _ => matches!(&input.closing, Some(Closing::Word(word)) if word.as_bytes().contains(byte)),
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
    let writer = CaseFileWriter::new(input.problem(), input.head.count.unwrap_or(0));
    let (mut header, mut footer) = (OutputBuffer::default(), OutputBuffer::default());
    writer.begin(&mut header);
    writer.end(&mut footer);

    write(&header)?;
    input.run(
        pipeline,
        |_, job, text: &mut OutputBuffer| {
            text.clear();
            for index in job.cases.clone() {
                writer.case(&job.chunk.cases.get(index)?, text);
            }
            Ok(())
        },
        |text| write(text),
    )?;
    write(&footer)
}
