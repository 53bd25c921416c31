//! Where bytes come from and go to: sources, compression, and files that appear whole or not at all.

mod decode;
mod encode;
mod frames;
mod sink;
mod source;

pub(crate) use encode::Compression;
pub(crate) use sink::Sink;
pub(crate) use source::{Source, TextChunk};
