//! Compression and text encodings, known by a file's first bytes.

use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

pub(super) type Stream<'a> = Box<dyn Read + Send + 'a>;

pub(super) const UTF_8_MARK: &[u8] = b"\xef\xbb\xbf";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wrapping {
    Gzip,
    Zstd,
    Text(&'static Encoding),
}

impl Wrapping {
    pub(super) fn of(start: &[u8]) -> Self {
        match start {
            [0x1f, 0x8b, ..] => Self::Gzip,
            // The second is a skippable frame, with which `pzstd` opens its files.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Zstd,
            [0xff, 0xfe, ..] | [b'\n'..=b'z', 0, b'\n'..=b'z', 0, ..] => Self::Text(UTF_16LE),
            [0xfe, 0xff, ..] | [0, b'\n'..=b'z', 0, b'\n'..=b'z', ..] => Self::Text(UTF_16BE),
            _ => Self::Text(UTF_8),
        }
    }
}

/// The text of a stream as UTF-8, and whether it was UTF-16.
pub(super) fn unwrap(stream: Stream<'_>) -> io::Result<(Stream<'_>, bool)> {
    let (wrapping, stream) = match sniff(stream)? {
        (Wrapping::Gzip, stream) => {
            sniff(Box::new(Explained(flate2::read::MultiGzDecoder::new(stream), "gzip")))?
        }
        (Wrapping::Zstd, stream) => {
            sniff(Box::new(Explained(zstd::Decoder::new(stream)?, "zstd")))?
        }
        text => text,
    };
    Ok(match wrapping {
        Wrapping::Text(encoding) if encoding != UTF_8 => {
            (Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(stream)), true)
        }
        _ => (stream, false),
    })
}

fn sniff(mut stream: Stream<'_>) -> io::Result<(Wrapping, Stream<'_>)> {
    let mut start = Vec::new();
    stream.by_ref().take(4).read_to_end(&mut start)?;
    let wrapping = Wrapping::of(&start);
    // A terminal reports the end of input only once, so it must not be asked again.
    let rest: Stream<'_> = if start.len() < 4 { Box::new(io::empty()) } else { stream };
    Ok((wrapping, Box::new(Cursor::new(start).chain(rest))))
}

/// A decompressor whose errors say what it is.
struct Explained<R>(R, &'static str);

impl<R: Read> Read for Explained<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.raw_os_error() {
            Some(_) => error,
            None => {
                let message = format!(
                    "the {} data is damaged or cut off ({error}); copy the file again",
                    self.1
                );
                io::Error::new(io::ErrorKind::InvalidData, message)
            }
        })
    }
}
