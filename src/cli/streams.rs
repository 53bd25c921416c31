//! The files named on the command line, where `-` is standard input or output.

use std::{
    collections::HashMap,
    ffi::OsString,
    fmt, fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Mutex,
    thread::{self, ThreadId},
};

use anyhow::{Result, anyhow, bail};
use clap::builder::{OsStringValueParser, TypedValueParser};

use super::{
    console,
    meter::{Meter, Total},
};
use crate::board::Map;
use crate::io::{Access, Compression, Foreign, Sink, Source};
use crate::os::{
    files::{self, Identity},
    lock, shown,
};
use crate::pipeline::{Error, ReadOptions};

/// The inputs that each thread opened last, to name if one is cut short while it is mapped.
static RECENT: Mutex<Vec<(ThreadId, String)>> = Mutex::new(Vec::new());

pub(super) fn mapped_names() -> String {
    Vec::from_iter(lock(&RECENT).iter().map(|(_, name)| name.as_str())).join(" or ")
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum InputPath {
    Stdin,
    File(PathBuf),
}

impl From<OsString> for InputPath {
    fn from(word: OsString) -> Self {
        if word == "-" { Self::Stdin } else { Self::File(word.into()) }
    }
}

impl fmt::Display for InputPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdin => f.write_str("standard input"),
            Self::File(path) => f.write_str(&shown(path)),
        }
    }
}

impl AsRef<Self> for InputPath {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl InputPath {
    /// The files, or standard input if there are none.
    pub(super) fn or_stdin(files: Vec<Self>) -> Vec<Self> {
        if files.is_empty() { vec![Self::Stdin] } else { files }
    }

    /// For a report, which escapes it as its own form requires.
    pub(super) fn name(&self) -> String {
        match self {
            Self::Stdin => self.to_string(),
            Self::File(path) => path.to_string_lossy().into_owned(),
        }
    }

    pub(super) fn folder(&self) -> Option<&Path> {
        match self {
            Self::File(path) if path.is_dir() => Some(path),
            _ => None,
        }
    }

    /// For what stands where a folder should.
    pub(super) fn refuse_archive(&self) -> Result<()> {
        let Self::File(path) = self else { return Ok(()) };
        Foreign::by_name(path).map_or(Ok(()), |foreign| bail!("{self}: {foreign}"))
    }

    /// As stored, unless it is a pipe or the like.
    pub(super) fn size(&self) -> Option<u64> {
        let metadata = match self {
            Self::Stdin => files::stdin().ok().filter(files::is_on_disk)?.metadata(),
            Self::File(path) => path.metadata(),
        };
        metadata.ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len())
    }

    pub(super) fn meter(&self) -> Meter {
        Meter::new(self, Total::Bytes(self.size()))
    }

    /// Opens the only input that this thread is reading.
    pub(super) fn open(&self, access: Access) -> Result<Source<'static>, Error> {
        lock(&RECENT).retain(|&(reader, _)| reader != thread::current().id());
        self.open_too(access).map_err(Error::Read)
    }

    /// Opens an input that is read beside the last.
    pub(super) fn open_too(&self, access: Access) -> io::Result<Source<'static>> {
        lock(&RECENT).push((thread::current().id(), self.to_string()));
        match self {
            Self::Stdin => files::stdin().and_then(|file| Source::from_file(file, access)),
            Self::File(path) => Source::open(path, access),
        }
    }

    pub(super) fn read_map(&self, access: Access) -> Result<Map> {
        self.open(access)
            .and_then(|source| ReadOptions::read_map(source, &self.meter()))
            .map_err(|error| self.blame(error))
    }

    /// An error, under this file's name.
    pub(super) fn blame(&self, error: Error) -> anyhow::Error {
        if matches!(error, Error::Input(_)) && self.is_problem_file() {
            return anyhow!(
                "{self}: this is no file of cases\nhelp: a problem file goes after --format"
            );
        }
        anyhow::Error::new(error).context(self.to_string())
    }

    /// Whether it is TOML with the key `input`, as no file of cases is.
    fn is_problem_file(&self) -> bool {
        const MOST_BYTES: u64 = 1 << 20;
        let Self::File(path) = self else { return false };
        path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MOST_BYTES)
            && fs::read_to_string(path).is_ok_and(|text| {
                text.parse::<toml::Table>().is_ok_and(|keys| keys.contains_key("input"))
            })
    }

    fn identity(&self) -> Option<Identity> {
        match self {
            Self::Stdin => files::identity(&files::stdin().ok()?),
            Self::File(path) => files::identity_at(path),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum OutputPath {
    #[default]
    Stdout,
    File(PathBuf),
}

impl From<OsString> for OutputPath {
    fn from(word: OsString) -> Self {
        if word == "-" { Self::Stdout } else { Self::File(word.into()) }
    }
}

impl fmt::Display for OutputPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdout => f.write_str("standard output"),
            Self::File(path) => f.write_str(&shown(path)),
        }
    }
}

impl OutputPath {
    /// For a report, which escapes it as its own form requires.
    pub(super) fn name(&self) -> String {
        match self {
            Self::Stdout => self.to_string(),
            Self::File(path) => path.to_string_lossy().into_owned(),
        }
    }

    pub(super) fn create(&self) -> Result<Sink> {
        match self {
            Self::Stdout => Sink::stdout().map_err(console::stdout_error),
            Self::File(path) => Sink::create(path).map_err(|error| self.blame(error)),
        }
    }

    pub(super) fn compression(&self) -> Compression {
        match self {
            Self::Stdout => Compression::None,
            Self::File(path) => Compression::by_name(path),
        }
    }

    pub(super) fn commit(&self, sink: Sink) -> Result<()> {
        sink.commit().map_err(|error| self.blame(error))
    }

    pub(super) fn write_with(&self, write: impl FnOnce(&mut Sink) -> io::Result<()>) -> Result<()> {
        let mut sink = self.create()?;
        write(&mut sink).map_err(|error| self.blame(error))?;
        self.commit(sink)
    }

    pub(super) fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(|sink| sink.write_all(bytes.as_ref()))
    }

    /// A write error, under this file's name.
    pub(super) fn blame(&self, error: io::Error) -> anyhow::Error {
        match self {
            Self::Stdout => console::stdout_error(error),
            Self::File(_) => anyhow!("{self}: {}", Error::Write(error)),
        }
    }

    fn identity(&self) -> Option<Identity> {
        match self {
            Self::Stdout => files::stdout_identity(),
            Self::File(path) => files::identity_at(path),
        }
    }

    /// Whether both name one file, which need not exist yet.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        let resolved = |out: &Self| match out {
            Self::Stdout => None,
            Self::File(path) => {
                let path = std::path::absolute(path).ok()?;
                Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
            }
        };
        let is_special = matches!(self, Self::File(path) if path.exists() && !path.is_file());
        !is_special
            && (self == other
                || self.identity().is_some_and(|id| Some(id) == other.identity())
                || resolved(self).is_some_and(|path| Some(path) == resolved(other)))
    }
}

/// For an output that cannot share standard output with the report.
pub(super) fn named_file() -> impl TypedValueParser<Value = OutputPath> {
    OsStringValueParser::new().try_map(|word| match OutputPath::from(word) {
        OutputPath::Stdout => Err("the report goes to standard output; name a file"),
        file => Ok(file),
    })
}

pub(super) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path)
        .map_err(|error| anyhow!("{}: cannot make this folder: {error}", shown(path)))
}

/// Refuses an output that is one of the inputs, under any name.
pub(super) fn refuse_overlap<'a>(
    inputs: impl IntoIterator<Item = &'a InputPath>,
    outputs: impl IntoIterator<Item = &'a OutputPath>,
) -> Result<()> {
    let inputs: HashMap<_, _> =
        inputs.into_iter().filter_map(|input| Some((input.identity()?, input))).collect();
    for output in outputs {
        if let Some(input) = output.identity().and_then(|id| inputs.get(&id)) {
            bail!(
                "{output}: the output is the same file as the input {input}; write to another file"
            );
        }
    }
    Ok(())
}
