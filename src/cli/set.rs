//! Working through many inputs, under one progress bar.

use std::{
    path::Path,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use anyhow::Result;

use super::{
    console, hints,
    meter::{Meter, Total},
    streams::InputPath,
};
use crate::os::{lock, shown};
use crate::pipeline::{Buffer, Pipeline, Progress};
use crate::testset::{TestFiles, find_tests};
use crate::text::Note;
use crate::units::counted;

/// The tests of a folder. Its other files are named in notes, and added to `skipped`.
pub(super) fn tests_in(folder: &Path, skipped: &mut Vec<String>) -> Result<Vec<TestFiles>> {
    let listing = find_tests(folder)?;
    skipped.extend(listing.skipped.iter().map(|path| skip(path, "it is not a test")));
    Ok(listing.found)
}

/// Names a file in a note, and returns its name for the report.
pub(super) fn skip(path: &Path, reason: &str) -> String {
    console::note(shown(path), format_args!("skipped, as {reason}"));
    path.to_string_lossy().into_owned()
}

/// Calls `work` for the files side by side. Then, in their order and clear of the bar, shows each
/// one's notes and calls `show` with its result.
pub(super) fn for_each<T: AsRef<InputPath> + Sync, R: Buffer>(
    pipeline: &Pipeline,
    files: &[T],
    work: impl Fn(&T, &dyn Progress) -> R + Sync,
    mut show: impl FnMut(&T, R) -> Result<()> + Send,
) -> Result<()> {
    let name = match files {
        [file] => file.as_ref().to_string(),
        _ => counted(files.len() as u64, "file"),
    };
    // The sizes are looked up only if there may be a bar.
    let may_draw = Meter::may_draw();
    let size_of = |file: &T| if may_draw { file.as_ref().size() } else { None };
    let meter = &Meter::new(name, Total::Bytes(files.iter().map(size_of).sum()));
    pipeline.for_each_file(
        files,
        |file| {
            let size = size_of(file);
            let part = Part { meter, size, done: 0.into(), notes: Mutex::default() };
            let result = work(file, &part);
            part.advance(size.unwrap_or(0));
            Noted(result, part.notes.into_inner().unwrap_or_default())
        },
        |file, Noted(result, notes)| {
            meter.suspend(|| {
                for note in notes {
                    console::note(file.as_ref(), note);
                }
                show(file, result)
            })
        },
    )
}

/// One file's part of the bar, which it fills just once however often it is read.
struct Part<'a> {
    meter: &'a Meter,
    size: Option<u64>,
    done: AtomicU64,
    notes: Mutex<Vec<String>>,
}

impl Progress for Part<'_> {
    fn advance(&self, amount: u64) {
        let done = self.done.fetch_add(amount, Relaxed);
        self.meter.advance(self.size.map_or(amount, |size| amount.min(size.saturating_sub(done))));
    }

    fn note(&self, note: &Note) {
        let (mut notes, note) = (lock(&self.notes), note.message().spelt(hints::flag));
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
}

struct Noted<R>(R, Vec<String>);

impl<R: Buffer> Buffer for Noted<R> {
    fn held_bytes(&self) -> usize {
        self.0.held_bytes()
    }
}
