//! The front door: any input as chunks of UTF-8 text. Mapping is an optimisation, with reading
//! behind it.

use std::{
    fs::File,
    io::{self, Read, Seek},
    ops::Range,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use bytes::{Buf, Bytes};

use super::decode::{self, Stream, UTF_8_MARK, Unwrapped, Wrapping};
use super::frames::Lookahead;
use crate::os::{files, mapping::Mapping};

/// Mapped pages are given back in runs of this size. Each run interrupts every other worker.
const RELEASE_BYTES: usize = 4 << 20;

pub(crate) struct Source<'a> {
    /// Text not yet handed out: for a mapped file, all the rest.
    pending: Bytes,
    supply: Supply<'a>,
    /// The size of the file as stored, if it is known.
    size: Option<u64>,
    /// Whether the text is UTF-16 or opens with a byte-order mark.
    is_marked: bool,
    is_compressed: bool,
    stored_bytes_reported: u64,
}

enum Supply<'a> {
    Mapped {
        mapping: Mapping,
        released: usize,
    },
    /// The stream is `None` once it has ended.
    Streamed {
        stream: Option<Stream<'a>>,
        stored_bytes: Arc<AtomicU64>,
        frames: Option<Arc<dyn Lookahead + 'a>>,
    },
}

/// Says where a chunk may end. Given some text, the size wanted and whether that text is all that is
/// left, it returns the chunk's length, or `None` if it needs more text to tell.
pub(crate) type Cutter = fn(&[u8], usize, bool) -> Option<usize>;

/// Some text that can be read with no knowledge of the text before it.
#[derive(Default)]
pub(crate) struct TextChunk {
    pub(crate) text: Bytes,
    pub(crate) is_last: bool,
    /// Its share of the file as stored, for showing progress.
    pub(crate) stored_bytes: u64,
    /// Pages well before it, to give back when it is dropped: by a worker, and under no lock.
    spent: Option<(Mapping, Range<usize>)>,
}

impl Drop for TextChunk {
    fn drop(&mut self) {
        if let Some((mapping, bytes)) = self.spent.take() {
            mapping.release(bytes);
        }
    }
}

impl Source<'static> {
    pub(crate) fn open(path: &Path, may_map: bool) -> io::Result<Self> {
        Self::from_file(File::open(path)?, may_map)
    }

    pub(crate) fn from_file(mut file: File, may_map: bool) -> io::Result<Self> {
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            let message = "this is a folder; name the files in it, as in FOLDER/*.in";
            return Err(io::Error::new(io::ErrorKind::IsADirectory, message));
        }
        let is_unread = metadata.is_file() && metadata.len() > 0 && file.stream_position()? == 0;
        let mapping = (may_map && is_unread).then(|| Mapping::new(&file).ok()).flatten();
        let size = is_unread.then_some(metadata.len());
        match mapping
            .filter(|mapping| Wrapping::of(mapping.as_ref()) == Wrapping::Text(encoding_rs::UTF_8))
        {
            Some(mapping) => {
                let text = Bytes::from_owner(mapping.clone());
                Self::new(text, Supply::Mapped { mapping, released: 0 }, size, false)
            }
            None => {
                files::widen_pipe(&file);
                Ok(Self { size, ..Self::from_reader(file)? })
            }
        }
    }
}

impl<'a> Source<'a> {
    pub(crate) fn from_reader(reader: impl Read + Send + 'a) -> io::Result<Self> {
        let stored_bytes = Arc::new(AtomicU64::new(0));
        let Unwrapped { text, is_utf_16, is_compressed, frames } =
            decode::unwrap(Box::new(Counted(reader, stored_bytes.clone())))?;
        let frames = frames.map(|frames| frames as Arc<dyn Lookahead>);
        let supply = Supply::Streamed { stream: Some(text), stored_bytes, frames };
        Ok(Self { is_compressed, ..Self::new(Bytes::new(), supply, None, is_utf_16)? })
    }

    fn new(
        pending: Bytes,
        supply: Supply<'a>,
        size: Option<u64>,
        is_marked: bool,
    ) -> io::Result<Self> {
        let mut source = Self {
            pending,
            supply,
            size,
            is_marked,
            is_compressed: false,
            stored_bytes_reported: 0,
        };
        source.fill(UTF_8_MARK.len())?;
        if source.pending.starts_with(UTF_8_MARK) {
            source.skip(UTF_8_MARK.len());
            source.is_marked = true;
        }
        Ok(source)
    }

    pub(crate) fn size(&self) -> Option<u64> {
        self.size
    }

    pub(crate) fn is_marked(&self) -> bool {
        self.is_marked
    }

    pub(crate) fn is_compressed(&self) -> bool {
        self.is_compressed
    }

    pub(crate) fn mapping(&self) -> Option<Mapping> {
        match &self.supply {
            Supply::Mapped { mapping, .. } => Some(mapping.clone()),
            Supply::Streamed { .. } => None,
        }
    }

    /// The frames of a zstd file, for the workers to decode.
    pub(crate) fn frames(&self) -> Option<Arc<dyn Lookahead + 'a>> {
        match &self.supply {
            Supply::Streamed { frames, .. } => frames.clone(),
            Supply::Mapped { .. } => None,
        }
    }

    /// Whether all that is left is pending.
    fn is_whole(&self) -> bool {
        !matches!(self.supply, Supply::Streamed { stream: Some(_), .. })
    }

    /// Whether all that is left is known to be at most `bytes` long.
    fn ends_within(&self, bytes: usize) -> bool {
        self.is_whole() && self.pending.len() <= bytes
    }

    /// Reads until `bytes` are pending, or the stream ends.
    fn fill(&mut self, bytes: usize) -> io::Result<()> {
        let Supply::Streamed { stream: slot @ Some(_), .. } = &mut self.supply else {
            return Ok(());
        };
        if let (Some(stream), missing @ 1..) =
            (slot.as_mut(), bytes.saturating_sub(self.pending.len()))
        {
            let mut buffer = Vec::with_capacity(bytes);
            buffer.extend_from_slice(&self.pending);
            if stream.take(missing as u64).read_to_end(&mut buffer)? < missing {
                *slot = None;
            }
            self.pending = buffer.into();
        }
        Ok(())
    }

    /// About `size` bytes up to where a chunk may end, and whether they are all that is left.
    pub(crate) fn peek(&mut self, size: usize, cut: Cutter) -> io::Result<(Bytes, bool)> {
        let mut wanted = size + 2;
        loop {
            self.fill(wanted)?;
            if let Some(length) = cut(&self.pending, size, self.is_whole()) {
                return Ok((self.pending.slice(..length), self.ends_within(length)));
            }
            wanted = self.pending.len() + (self.pending.len() / 2).max(80 << 10);
        }
    }

    pub(crate) fn skip(&mut self, bytes: usize) {
        self.pending.advance(bytes);
    }

    /// The next chunk, of about `size` bytes. After the last there are only empty ones.
    pub(crate) fn next_chunk(&mut self, size: usize, cut: Cutter) -> io::Result<TextChunk> {
        let (text, is_last) = self.peek(size, cut)?;
        self.skip(text.len());
        let (position, spent) = match &mut self.supply {
            Supply::Streamed { stored_bytes, .. } => (stored_bytes.load(Relaxed), None),
            Supply::Mapped { mapping, released } => {
                let position = mapping.as_ref().len() - self.pending.len();
                // A whole run is left for the workers that are still behind this one.
                let behind =
                    ((position - text.len()) / RELEASE_BYTES).saturating_sub(1) * RELEASE_BYTES;
                // One that was further behind still has touched the run before again.
                let from = std::mem::replace(released, behind);
                let spent = (from < behind)
                    .then(|| (mapping.clone(), from.saturating_sub(8 * RELEASE_BYTES)..behind));
                (position as u64, spent)
            }
        };
        let stored_bytes = position - std::mem::replace(&mut self.stored_bytes_reported, position);
        Ok(TextChunk { text, is_last, stored_bytes, spent })
    }
}

/// A reader that counts its bytes.
struct Counted<R>(R, Arc<AtomicU64>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&bytes| _ = self.1.fetch_add(bytes as u64, Relaxed))
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    /// How much of a file's mapping is in this process's memory, as the kernel counts it.
    fn resident_bytes(path: &Path) -> usize {
        let maps = std::fs::read_to_string("/proc/self/smaps").unwrap();
        let (_, entry) = maps.split_once(path.file_name().unwrap().to_str().unwrap()).unwrap();
        let size = entry.lines().find_map(|line| line.strip_prefix("Rss:")).unwrap();
        size.trim_end_matches("kB").trim().parse::<usize>().unwrap() << 10
    }

    #[test]
    fn mapped_pages_are_given_back_behind_the_reader() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, vec![b'1'; 12 * RELEASE_BYTES]).unwrap();
        let mut source = Source::open(file.path(), true).unwrap();
        loop {
            let chunk =
                source.next_chunk(1 << 20, |text, size, _| Some(size.min(text.len()))).unwrap();
            assert!(chunk.text.iter().step_by(4096).all(|&byte| byte == b'1'));
            assert!(resident_bytes(file.path()) <= 4 * RELEASE_BYTES);
            if chunk.is_last {
                break;
            }
        }
    }
}
