//! Where results go. A file appears whole or not at all.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::sys::{cleanup, files, signals};

/// Dropping a sink without [`Self::commit`] leaves an earlier file as it was.
#[derive(Debug)]
pub(crate) enum Sink {
    Stdout(io::Stdout),
    /// A FIFO or a device, which a rename would replace.
    Direct(File),
    Staged {
        temporary: NamedTempFile,
        target: PathBuf,
        _on_signal: cleanup::Registration,
    },
}

impl Sink {
    pub(crate) fn stdout() -> Self {
        files::widen_pipe(&io::stdout());
        Self::Stdout(io::stdout())
    }

    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        // Opening it also refuses what we may not write, which a rename would not.
        let old = match File::options().write(true).open(path) {
            Ok(file) => match file.metadata()? {
                old if !old.is_file() => return Ok(Self::Direct(file)),
                old if files::identity(&old)
                    .is_some_and(|id| Some(id) == files::stdout_identity()) =>
                {
                    return Ok(Self::stdout());
                }
                old => Some(old),
            },
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let mut target = path.to_owned();
        // A loop of links has already failed to open.
        while let Ok(link) = fs::read_link(&target) {
            target = folder_of(&target).join(link);
        }
        // Its own error would name the temporary file, which means nothing to the user.
        let make = || {
            files::public_tempfiles()
                .tempfile_in(folder_of(&target))
                .map_err(|error| error.kind().into())
        };
        let (temporary, _on_signal) = cleanup::guarded(make, |temporary| {
            let path = temporary.path().to_owned();
            move || _ = fs::remove_file(path)
        })?;
        if let Some(old) = old {
            files::inherit(temporary.as_file(), &old)?;
        }
        Ok(Self::Staged { temporary, target, _on_signal })
    }

    pub(crate) fn commit(mut self) -> io::Result<()> {
        self.flush()?;
        signals::halt_if_ending();
        match self {
            Self::Staged { temporary, target, _on_signal } => {
                temporary.persist(target).map(drop).map_err(|error| error.error)
            }
            Self::Stdout(_) | Self::Direct(_) => Ok(()),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(stdout) => stdout,
            Self::Direct(file) => file,
            Self::Staged { temporary, .. } => temporary.as_file_mut(),
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}
