//! A zstd file of many small frames, as `gen` writes it, decoded by many workers at once.
//!
//! Text is read from the frames in order, by one worker at a time. Between two reads, each worker
//! decodes some frames that are further ahead, so that the reader finds them ready.

use std::{
    cell::RefCell,
    collections::VecDeque,
    io::{self, Cursor, Read},
    sync::{Arc, Mutex, OnceLock},
};

use bytes::{Buf, Bytes};
use zstd::bulk::Decompressor;
use zstd::zstd_safe::{find_frame_compressed_size, get_frame_content_size};

use super::decode::Stream;
use crate::os::lock;

/// From the first frame that is larger, or does not state its size, the file is one stream.
const MAX_FRAME_BYTES: usize = 4 << 20;
/// How much of the file is read at a time.
const READ_BYTES: usize = 1 << 20;

/// Work on an input that any worker can do before the reader comes to it.
pub(crate) trait Lookahead: Send + Sync {
    /// Decodes about `bytes` of text, unless `most_ahead` bytes are waiting for the reader already.
    fn decode_ahead(&self, bytes: usize, most_ahead: usize);
}

/// The frames after the one that is being read.
pub(super) struct Frames<'a>(Mutex<Queue<'a>>);

struct Queue<'a> {
    ahead: VecDeque<Arc<Frame>>,
    /// What has been read of the file after those, and the rest of it.
    stored: Bytes,
    file: Option<Stream<'a>>,
    has_no_more: bool,
    /// It is reported when the reader comes to it.
    error: Option<io::Error>,
}

struct Frame {
    stored: Bytes,
    text_bytes: usize,
    text: OnceLock<Result<Bytes, String>>,
}

impl Frame {
    /// About the memory that it holds. A tiny frame counts for more, which keeps the queue short.
    fn cost(&self) -> usize {
        self.text_bytes.max(self.stored.len()).max(16 << 10)
    }

    fn text(&self) -> &Result<Bytes, String> {
        self.text.get_or_init(|| {
            let text = DECODER
                .with_borrow_mut(|decoder| decoder.decompress(&self.stored, self.text_bytes));
            text.map(Bytes::from).map_err(|error| error.to_string())
        })
    }
}

thread_local! {
    /// Making one takes a tenth of the time of a frame.
    static DECODER: RefCell<Decompressor<'static>> = RefCell::default();
}

impl<'a> Frames<'a> {
    pub(super) fn new(file: Stream<'a>) -> Self {
        let ahead = VecDeque::new();
        Self(Mutex::new(Queue {
            ahead,
            stored: Bytes::new(),
            file: Some(file),
            has_no_more: false,
            error: None,
        }))
    }
}

impl Lookahead for Frames<'_> {
    fn decode_ahead(&self, bytes: usize, most_ahead: usize) {
        let mut decoded = 0;
        while decoded < bytes {
            let mut queue = lock(&self.0);
            if queue.ahead.iter().map(|frame| frame.cost()).sum::<usize>() >= most_ahead {
                return;
            }
            let Some(frame) = queue.split_off() else { return };
            queue.ahead.push_back(frame.clone());
            drop(queue);
            frame.text();
            decoded += frame.cost();
        }
    }
}

impl Queue<'_> {
    /// The next frame of the file, if it is whole and small.
    fn split_off(&mut self) -> Option<Arc<Frame>> {
        while !self.has_no_more {
            let text_bytes = match get_frame_content_size(&self.stored) {
                Ok(Some(bytes)) if bytes <= MAX_FRAME_BYTES as u64 => bytes as usize,
                Ok(_) => break,
                Err(_) => 0,
            };
            if let Ok(length) = find_frame_compressed_size(&self.stored) {
                let stored = self.stored.split_to(length);
                return Some(Arc::new(Frame { stored, text_bytes, text: OnceLock::new() }));
            }
            if self.stored.len() > MAX_FRAME_BYTES || !self.read_more() {
                break;
            }
        }
        self.has_no_more = true;
        None
    }

    fn read_more(&mut self) -> bool {
        let Some(file) = &mut self.file else { return false };
        let mut stored = Vec::with_capacity(self.stored.len() + READ_BYTES);
        stored.extend_from_slice(&self.stored);
        match file.take(READ_BYTES as u64).read_to_end(&mut stored) {
            Ok(READ_BYTES) => {}
            Ok(_) => self.file = None,
            Err(error) => {
                self.error = Some(error);
                return false;
            }
        }
        self.stored = stored.into();
        true
    }
}

/// The text of the frames.
pub(super) struct FrameReader<'a> {
    frames: Arc<Frames<'a>>,
    text: Bytes,
    /// All that comes after the small frames, once they have ended.
    rest: Option<Stream<'a>>,
}

impl<'a> FrameReader<'a> {
    pub(super) fn new(frames: Arc<Frames<'a>>) -> Self {
        Self { frames, text: Bytes::new(), rest: None }
    }

    fn advance(&mut self) -> io::Result<()> {
        let mut queue = lock(&self.frames.0);
        if let Some(frame) = queue.ahead.pop_front().or_else(|| queue.split_off()) {
            drop(queue);
            self.text = frame.text().clone().map_err(io::Error::other)?;
        } else if let Some(error) = queue.error.take() {
            return Err(error);
        } else if queue.stored.is_empty() && queue.file.is_none() {
            self.rest = Some(Box::new(io::empty()));
        } else {
            let file = queue.file.take().unwrap_or_else(|| Box::new(io::empty()));
            let stored = Read::chain(Cursor::new(std::mem::take(&mut queue.stored)), file);
            self.rest = Some(Box::new(zstd::Decoder::new(stored)?));
        }
        Ok(())
    }
}

impl Read for FrameReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.is_empty() {
            match &mut self.rest {
                Some(rest) => return rest.read(buffer),
                None => self.advance()?,
            }
        }
        let length = buffer.len().min(self.text.len());
        self.text.copy_to_slice(&mut buffer[..length]);
        Ok(length)
    }
}
