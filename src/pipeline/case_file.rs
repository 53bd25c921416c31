//! A case file on the ordered pool: scan in parallel, join in order, work in parallel, commit in
//! order.

use std::{
    io,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use bytes::Bytes;

use super::{Error, Pool, Turn};
use crate::board::Map;
use crate::io::{Chunk, Source};
use crate::problem::{Overrides, Problem};
use crate::simd::{Backend, Values, Vectors};
use crate::text::{
    Note,
    read::{Cases, Extent, Head, MAX_HEAD_BYTES, MapReader, Sequencer, tokenize},
};

/// Told how the work is going. Called from any worker.
pub(crate) trait Progress: Sync {
    fn advance(&self, _amount: u64) {}
    fn note(&self, _note: &Note) {}
}

pub(crate) struct Silent;

impl Progress for Silent {}

/// How files are read: the same for every command.
#[derive(Debug)]
pub(crate) struct ReadOptions {
    pub(crate) overrides: Overrides,
    pub(crate) pool: Pool,
    pub(crate) backend: Backend,
    pub(crate) chunk_bytes: usize,
}

impl ReadOptions {
    /// A chunk, its values and its answers together fit a second-level cache.
    pub(crate) const DEFAULT_CHUNK_BYTES: usize = 256 << 10;

    pub(crate) fn new(overrides: Overrides, pool: Pool) -> Self {
        Self {
            overrides,
            pool,
            backend: Backend::detect(Vectors::Avx512),
            chunk_bytes: Self::DEFAULT_CHUNK_BYTES,
        }
    }

    /// Reads the top of a file, and so settles its format.
    pub(crate) fn open<'a>(
        &'a self,
        mut source: Source<'a>,
        progress: &'a dyn Progress,
    ) -> Result<CaseFile<'a>, Error> {
        let mut size = 16 << 10;
        loop {
            let (text, is_whole) = source.peek(size).map_err(Error::Read)?;
            let extent = match size {
                _ if is_whole => Extent::Whole,
                ..MAX_HEAD_BYTES => Extent::Start,
                _ => Extent::LongestStart,
            };
            if let Some(head) = Head::read(&text, extent, &self.overrides)? {
                head.notes.iter().for_each(|note| progress.note(note));
                source.skip(head.length);
                return Ok(CaseFile {
                    reader: self,
                    head_text: text.slice(..head.length),
                    head,
                    source,
                    progress,
                });
            }
            size *= 4;
        }
    }

    pub(crate) fn read_map(mut source: Source<'_>) -> Result<Map, Error> {
        let mut map = MapReader::default();
        for chunk in source.chunks(Self::DEFAULT_CHUNK_BYTES) {
            map.read(&chunk.map_err(Error::Read)?.text)?;
        }
        Ok(map.finish()?)
    }
}

/// A file whose head has been read.
pub(crate) struct CaseFile<'a> {
    pub(crate) reader: &'a ReadOptions,
    pub(crate) head: Head,
    pub(crate) head_text: Bytes,
    pub(crate) source: Source<'a>,
    progress: &'a dyn Progress,
}

/// One chunk's share of the work.
pub(crate) struct CaseChunk<'a> {
    pub(crate) cases: Cases<'a>,
    /// The text that was read for it. Its cases may begin in earlier text, and end before this does.
    pub(crate) chunk: &'a Chunk,
    progress: &'a dyn Progress,
    reported_bytes: AtomicU64,
}

impl CaseChunk<'_> {
    /// Shows progress before a slow step is over: `count` more cases are done.
    pub(super) fn advance(&self, count: usize) {
        let bytes = self.chunk.stored_bytes * count as u64 / self.cases.len().max(1) as u64;
        self.reported_bytes.fetch_add(bytes, Relaxed);
        self.progress.advance(bytes);
    }
}

/// The size of a file that was read to its end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Totals {
    pub(crate) cases: u64,
    pub(crate) bytes: u64,
}

impl CaseFile<'_> {
    pub(crate) fn problem(&self) -> &Problem {
        &self.head.problem
    }

    /// Calls `prepare` for each chunk on one of `workers` threads, then `commit` in file order.
    ///
    /// If `prepare` fails, `commit` still gets what it did up to there, and is the last to be called.
    pub(crate) fn for_each<State: Default, E: From<Error> + Send>(
        self,
        workers: usize,
        prepare: impl Fn(&mut State, &CaseChunk<'_>) -> Result<(), Error> + Sync,
        mut commit: impl FnMut(&mut State, &CaseChunk<'_>) -> Result<(), E> + Send,
    ) -> Result<Totals, E> {
        let Self { reader, head, mut source, progress, .. } = self;
        let workers = if source.ends_within(reader.chunk_bytes) { 1 } else { workers };
        let mapping = source.mapping();
        let is_cut_short = || mapping.as_ref().is_some_and(|mapping| mapping.is_cut_short());
        let mut chunks = source.chunks(reader.chunk_bytes);
        let next_chunk = || chunks.next();

        let (mut totals, mut has_noted) = (Totals { cases: 0, bytes: head.length as u64 }, false);
        let sequencer = Turn::new(Sequencer::new(&head));
        let committer =
            Turn::new(|state: &mut State, step: &CaseChunk<'_>, prepared: Result<(), Error>| {
                if let Some(note) =
                    (!has_noted && prepared.is_ok()).then(|| step.cases.note()).flatten()
                {
                    progress.note(&note);
                    has_noted = true;
                }
                commit(state, step)?;
                totals.cases += step.cases.len() as u64;
                totals.bytes += step.chunk.text.len() as u64;
                match prepared.err().or(step.cases.next_fault.clone().map(Error::Input)) {
                    // The rest of a shortened file's last page reads as zeros, with no signal.
                    Some(_) if is_cut_short() => {
                        Err(Error::Read(io::Error::other(CUT_SHORT)).into())
                    }
                    Some(error) => Err(E::from(error)),
                    None => Ok(()),
                }
            });

        reader.pool.run(
            workers,
            next_chunk,
            async |(values, state): &mut (Values, State), chunk, ticket| {
                let chunk = chunk.map_err(Error::Read)?;
                let tokenized = tokenize(&chunk.text, &head.problem, reader.backend, values);
                let admitted = sequencer
                    .take(ticket, |sequencer| {
                        Ok::<_, E>(sequencer.admit(&chunk.text, chunk.is_last, tokenized, values))
                    })
                    .await?;
                let Some(cases) = admitted else { return Ok(()) };
                let step = CaseChunk { cases, chunk: &chunk, progress, reported_bytes: 0.into() };
                let prepared = prepare(state, &step);
                committer.take(ticket, |commit| commit(state, &step, prepared)).await?;
                progress
                    .advance(chunk.stored_bytes.saturating_sub(step.reported_bytes.load(Relaxed)));
                Ok::<_, E>(())
            },
        )?;
        Ok(totals)
    }
}

pub(crate) const CUT_SHORT: &str = "the file was cut short while it was being read; run again when nothing is writing to it, or pass --no-mmap";
