//! Publishing a tree of generated files, which replaces the tree that was published there before.
//!
//! The tree is built in a hidden folder, so that a full disk or a signal never leaves half of it. A
//! manifest lists each file that we wrote, with its hash. Only those files are ever removed.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsString,
    fs::{self, File},
    io::{self, Read},
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::os::{
    cleanup::{Scratch, guarded},
    files::{folder_of, real_folder},
    shown,
};
use crate::testset::{FolderError, find_tests};

/// The name of the manifest, which has the format that `sha256sum` writes.
const MANIFEST: &str = ".knight-manifest";
/// The name of the manifest in a package, where a judge may forbid hidden files.
const VISIBLE_MANIFEST: &str = "knight-manifest";

/// The hash of each file, by its path from the published folder.
type Manifest = BTreeMap<PathBuf, String>;

/// The files and folders directly in the published folder that are replaced as a whole.
type Parts = BTreeSet<OsString>;

pub(super) struct StagedFolder<'a> {
    folder: &'a Path,
    extra_tests: Option<&'a Path>,
    scratch: Scratch,
    manifest_name: &'static str,
}

impl<'a> StagedFolder<'a> {
    /// `parts` are some of the top-level names that the tree will have. They let us refuse a folder
    /// that cannot be replaced before any work is done. The folder may hold the setter's
    /// `extra_tests`.
    pub(super) fn new(
        folder: &'a Path,
        parts: &[&str],
        extra_tests: Option<&'a Path>,
    ) -> Result<Self> {
        if let Some(extra) = extra_tests
            && real_folder(folder).starts_with(real_folder(extra))
        {
            bail!(
                "{}: the set would be among the extra tests in {}\nhelp: name another folder",
                shown(folder),
                shown(extra)
            );
        }
        let mut nearest = folder;
        while !nearest.exists() && folder_of(nearest) != nearest {
            nearest = folder_of(nearest);
        }
        let scratch = Scratch::within(nearest).with_context(|| cannot_write(folder))?;
        let staged = Self { folder, extra_tests, scratch, manifest_name: MANIFEST };
        fs::create_dir(staged.tree()).with_context(|| cannot_write(folder))?;
        staged.inspect(&mut parts.iter().map(OsString::from).collect())?;
        Ok(staged)
    }

    pub(super) fn with_visible_manifest(self) -> Self {
        Self { manifest_name: VISIBLE_MANIFEST, ..self }
    }

    /// A folder for files that have no final name yet. Files that stay here are not published.
    pub(super) fn workroom(&self) -> &Path {
        self.scratch.path()
    }

    /// Returns the path for a file that will be published under this name, and creates its folders.
    pub(super) fn place(&self, name: impl AsRef<Path>) -> io::Result<PathBuf> {
        let path = self.tree().join(name);
        fs::create_dir_all(folder_of(&path))?;
        Ok(path)
    }

    /// The folder whose contents are published.
    pub(super) fn tree(&self) -> PathBuf {
        self.workroom().join("tree")
    }

    pub(super) fn publish(self) -> Result<()> {
        let (folder, tree) = (self.folder, self.tree());
        let manifest =
            write_manifest(&tree, self.manifest_name).with_context(|| cannot_write(folder))?;
        let mut parts = parts_of(&manifest);
        // The folder may have changed while the tree was made.
        for name in self.inspect(&mut parts)? {
            let own = folder.join(&name);
            if tree.join(&name).exists() {
                return Err(in_the_way(&own, "knight did not write this file"));
            }
            let keep =
                |kept| fs::hard_link(&own, &kept).or_else(|_| fs::copy(&own, &kept).map(drop));
            self.place(&name)
                .and_then(keep)
                .with_context(|| format!("{}: cannot keep this file", shown(&own)))?;
        }

        let old = self.workroom().join("old");
        let mut moves = Vec::new();
        if folder.exists() {
            parts.extend([MANIFEST, VISIBLE_MANIFEST].map(OsString::from));
            for part in parts {
                moves.push((folder.join(&part), old.join(&part)));
                moves.push((tree.join(&part), folder.join(&part)));
            }
            moves.retain(|(from, _)| from.symlink_metadata().is_ok());
        } else {
            moves.push((tree, folder.to_owned()));
        }
        fs::create_dir(&old)
            .and_then(|()| fs::create_dir_all(folder_of(folder)))
            .with_context(|| cannot_write(folder))?;
        // A signal waits until all the moves are made or undone.
        let (moved, _) = guarded(|| Ok(move_all(&moves)), |_| || {})?;
        match moved {
            Ok(()) => Ok(()),
            Err(MoveError { cause, is_undone: true }) => Err(cause).context(cannot_write(folder)),
            Err(MoveError { cause, is_undone: false }) => {
                let kept = shown(self.workroom());
                std::mem::forget(self);
                bail!(
                    "{}: {cause}\nhelp: the files that were moved away are in {kept}",
                    cannot_write(folder)
                )
            }
        }
    }

    /// Refuses a folder that has a test which we did not write, or a file of ours that was edited.
    /// Adds the old tree's parts to `parts`, and returns the setter's own files in all the parts.
    fn inspect(&self, parts: &mut Parts) -> Result<Vec<PathBuf>> {
        let manifest = read_manifest(self.folder)?;
        parts.extend(parts_of(&manifest));
        let present = Vec::from_iter(
            parts
                .iter()
                .map(|part| self.folder.join(part))
                .filter(|part| part.symlink_metadata().is_ok()),
        );
        if manifest.is_empty() {
            for part in present.iter().filter(|part| part.is_dir()) {
                self.refuse_foreign_tests(part, &manifest, None)?;
            }
        } else {
            // The setter's extra tests may be in the folder, but not in a part that is replaced.
            let extra = self.extra_tests.map(real_folder);
            let extra = extra
                .filter(|extra| !present.iter().any(|part| extra.starts_with(real_folder(part))));
            self.refuse_foreign_tests(self.folder, &manifest, extra.as_deref())?;
        }

        let mut others = Vec::new();
        for entry in present
            .iter()
            .flat_map(|part| WalkDir::new(part).follow_root_links(false).sort_by_file_name())
        {
            let entry = entry?;
            let (path, kind) = (entry.path(), entry.file_type());
            let name = path.strip_prefix(self.folder)?;
            // A package has links from one of its tests to another, which the setter may have removed.
            let is_our_link = kind.is_symlink() && manifest.contains_key(name);
            if kind.is_dir() || is_our_link && !path.exists() {
                continue;
            } else if !(kind.is_file() || is_our_link && path.is_file()) {
                return Err(in_the_way(
                    path,
                    "knight did not write this, and it is not a regular file",
                ));
            }
            match manifest.get(name) {
                None => others.push(name.to_owned()),
                Some(written) => {
                    if *written
                        != hash(path).with_context(|| format!("{}: cannot read", shown(path)))?
                    {
                        return Err(in_the_way(path, "this file was edited after knight wrote it"));
                    }
                }
            }
        }
        Ok(others)
    }

    /// Refuses tests that are not in the manifest, except those in the canonical folder `allowed`.
    fn refuse_foreign_tests(
        &self,
        within: &Path,
        manifest: &Manifest,
        allowed: Option<&Path>,
    ) -> Result<()> {
        let tests = match find_tests(within) {
            Err(FolderError::NoTests(_) | FolderError::Packed(..)) => return Ok(()),
            listing => listing?.found,
        };
        for test in &tests {
            let real = real_folder(folder_of(&test.input));
            if allowed.is_some_and(|allowed| real.starts_with(allowed)) {
                continue;
            }
            for file in [&test.input].into_iter().chain(&test.answer) {
                if !file.strip_prefix(self.folder).is_ok_and(|name| manifest.contains_key(name)) {
                    return Err(in_the_way(file, "knight has no record of writing this test"));
                }
            }
        }
        Ok(())
    }
}

fn cannot_write(folder: &Path) -> String {
    format!("{}: cannot write", shown(folder))
}

fn in_the_way(file: &Path, cause: &str) -> anyhow::Error {
    let is_test = file
        .extension()
        .is_some_and(|ending| ["in", "ans", "out"].iter().any(|usual| ending == *usual));
    let advice = if is_test {
        "a test of your own belongs in the problem file's `extra_tests`"
    } else {
        "to change a generated file, change the problem file"
    };
    anyhow!(
        "{}: {cause}, so nothing was replaced\nhelp: move it away, or name another folder; {advice}",
        shown(file)
    )
}

fn parts_of(manifest: &Manifest) -> Parts {
    manifest.keys().filter_map(|name| name.iter().next()).map(OsString::from).collect()
}

/// Returns an empty manifest if the folder has none.
fn read_manifest(folder: &Path) -> Result<Manifest> {
    let paths = [MANIFEST, VISIBLE_MANIFEST].map(|name| folder.join(name));
    let Some(path) = paths.into_iter().find(|path| path.symlink_metadata().is_ok()) else {
        return Ok(Manifest::new());
    };
    let damaged = || {
        anyhow!(
            "{}: this list of the files that knight wrote is damaged\nhelp: remove it with the old tests, or name another folder",
            shown(&path)
        )
    };
    if !path.is_file() {
        return Err(damaged());
    }
    let bytes = fs::read(&path).with_context(|| format!("{}: cannot read", shown(&path)))?;
    let mut manifest = Manifest::new();
    for line in String::from_utf8_lossy(&bytes).lines() {
        let (hash, name) = line.split_once("  ").ok_or_else(damaged)?;
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(damaged());
        }
        manifest.insert(name.into(), hash.to_owned());
    }
    Ok(manifest)
}

fn write_manifest(tree: &Path, manifest_name: &str) -> Result<Manifest> {
    let (mut manifest, mut text) = (Manifest::new(), String::new());
    for entry in WalkDir::new(tree).sort_by_file_name() {
        let entry = entry?;
        if entry.path().is_file() {
            let (name, hash) = (entry.path().strip_prefix(tree)?, hash(entry.path())?);
            let parts = Vec::from_iter(name.iter().map(|part| part.to_string_lossy()));
            text += &format!("{hash}  {}\n", parts.join("/"));
            manifest.insert(name.to_owned(), hash);
        }
    }
    fs::write(tree.join(manifest_name), text)?;
    Ok(manifest)
}

fn hash(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut piece) = (File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut piece)? {
            0 => return Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()),
            length => hasher.update(&piece[..length]),
        }
    }
}

struct MoveError {
    cause: io::Error,
    /// True if every earlier move was undone.
    is_undone: bool,
}

fn move_all(moves: &[(PathBuf, PathBuf)]) -> Result<(), MoveError> {
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(cause) = fs::rename(from, to) {
            let is_undone =
                moves[..done].iter().rev().all(|(from, to)| fs::rename(to, from).is_ok());
            return Err(MoveError { cause, is_undone });
        }
    }
    Ok(())
}
