//! Things to undo if a signal ends the process, when no destructor runs.

use std::{
    collections::BTreeMap,
    io,
    sync::{Mutex, MutexGuard},
};

type Chores = BTreeMap<u64, Box<dyn FnOnce() + Send>>;

static CHORES: Mutex<Chores> = Mutex::new(BTreeMap::new());

fn chores() -> MutexGuard<'static, Chores> {
    super::lock(&CHORES)
}

/// Withdraws its chore when dropped.
#[derive(Debug)]
pub(crate) struct Registration(u64);

impl Drop for Registration {
    fn drop(&mut self) {
        chores().remove(&self.0);
    }
}

/// Makes a thing and registers how to undo it, as one step that no cleanup can come between.
pub(crate) fn guarded<T, Undo: FnOnce() + Send + 'static>(
    make: impl FnOnce() -> io::Result<T>,
    undo: impl FnOnce(&T) -> Undo,
) -> io::Result<(T, Registration)> {
    let mut chores = chores();
    let thing = make()?;
    let id = chores.last_key_value().map_or(0, |(id, _)| id + 1);
    chores.insert(id, Box::new(undo(&thing)));
    Ok((thing, Registration(id)))
}

/// Does every chore, the newest first. Nothing can be registered afterwards.
#[cfg_attr(not(unix), allow(dead_code))]
pub(super) fn run() {
    let mut chores = chores();
    std::mem::take(&mut *chores).into_values().rev().for_each(|chore| chore());
    std::mem::forget(chores);
}

/// A private temporary folder that is removed on a signal too.
#[derive(Debug)]
pub(crate) struct Scratch {
    folder: tempfile::TempDir,
    _on_signal: Registration,
}

impl Scratch {
    pub(crate) fn new() -> io::Result<Self> {
        let make = || tempfile::TempDir::with_prefix("knight-");
        let (folder, _on_signal) = guarded(make, |folder| {
            let path = folder.path().to_owned();
            move || _ = std::fs::remove_dir_all(path)
        })?;
        Ok(Self { folder, _on_signal })
    }

    pub(crate) fn path(&self) -> &std::path::Path {
        self.folder.path()
    }
}
