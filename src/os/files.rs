//! Files, pipes and their permissions.

use std::{
    fs::{File, Metadata},
    io,
    path::Path,
};

/// Standard input as a file, so that a redirected one can be mapped.
pub(crate) fn stdin() -> io::Result<File> {
    duplicate(io::stdin())
}

/// Standard output as a file, because [`io::stdout`] hides a descriptor that is not for writing.
pub(crate) fn stdout() -> io::Result<File> {
    duplicate(io::stdout())
}

#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// Whether the names in this folder stand for open descriptors, as `/dev/fd/3` does.
pub(crate) fn holds_descriptors(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|folder| {
        folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd")
    })
}

/// Asks for a larger buffer if this is a pipe, so that its two ends wake each other less often.
#[cfg(target_os = "linux")]
pub(crate) fn widen_pipe(pipe: &impl std::os::fd::AsRawFd) {
    // SAFETY: the descriptor is open, and on anything but a pipe the call merely fails.
    unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETPIPE_SZ, 1 << 20) };
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn widen_pipe<T>(_pipe: &T) {}

/// Whether this is a regular file, and not a pipe or a device.
pub(crate) fn is_on_disk(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file())
}

/// Waits until a read would not block. It says true wherever it cannot tell.
#[cfg(unix)]
pub(crate) fn is_readable_within(pipe: &File, patience: std::time::Duration) -> bool {
    let fd = std::os::fd::AsRawFd::as_raw_fd(pipe);
    let mut polled = libc::pollfd { fd, events: libc::POLLIN, revents: 0 };
    // SAFETY: the pointer is to one local entry.
    unsafe { libc::poll(&mut polled, 1, patience.as_millis() as i32) != 0 }
}

/// A maker of temporary files that get the permissions of any new file, not private ones.
pub(crate) fn public_tempfiles() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".knight-");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder
}

/// Gives a file the mode of the one it will replace, and its owner where that is allowed.
pub(crate) fn inherit(file: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(file, Some(old.uid()), Some(old.gid()));
    }
    file.set_permissions(old.permissions())
}

/// What tells a regular file from every other, under whatever name. `None` for anything else.
#[cfg(unix)]
pub(crate) fn identity(metadata: &Metadata) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    metadata.is_file().then(|| (metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
pub(crate) fn identity(_metadata: &Metadata) -> Option<(u64, u64)> {
    None
}

/// The identity of standard output, if that is a regular file.
pub(crate) fn stdout_identity() -> Option<(u64, u64)> {
    identity(&stdout().ok()?.metadata().ok()?)
}
