//! A solution as it was handed in: a main source, and the files that are its own.
//!
//! Only these are copied to where it is built, so a neighbour's name cannot shadow a library's.

use std::{
    collections::HashSet,
    ffi::OsStr,
    path::{Path, PathBuf},
    sync::Arc,
};

use walkdir::{DirEntry, WalkDir};

use super::Driver;
use super::language::{Language, Linking};
use super::source_text::{Code, Imports};
use crate::os::{files, shown};

/// The most that a message names.
const LISTED_FILES: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Submission {
    /// `None` for a loose source, which is known by its own name.
    pub(crate) student: Option<String>,
    pub(super) main: OwnFile,
    pub(super) helpers: Vec<OwnFile>,
    pub(crate) trust: Trust,
    /// What calls it, if the problem lets it be only a function.
    pub(crate) driver: Option<Driver>,
}

#[derive(Clone, Debug)]
pub(crate) enum Trust {
    /// It is built and run with the user's rights.
    Full,
    /// It is confined, and is not run at all if its toolchain would let it read one of these files.
    Confined { secrets: Arc<[PathBuf]> },
}

#[derive(Clone, Debug)]
pub(super) struct OwnFile {
    /// As the user would name it.
    pub(super) path: PathBuf,
    /// Its place among the solution's files.
    pub(super) name: PathBuf,
    /// Whether it is a helper that the compiler must be given.
    pub(super) is_linked: bool,
}

impl Submission {
    /// A source that shares its folder. Its own files are those in or below that folder which it
    /// imports, unless they are links, or among the canonical paths that are `taken` by others.
    pub(crate) fn loose(source: &Path, taken: &HashSet<PathBuf>) -> Self {
        let main = OwnFile::new(source.to_owned(), source.file_name().unwrap_or_default().into());
        let mut own = Self::new(None, main);
        let Some(language) = Language::of(source) else { return own };
        let folder = files::folder_of(source);
        // Each new helper may import others.
        loop {
            let (imports, known) = (Imports::of(own.paths(), language), own.helpers.len());
            let is_named = |entry: &DirEntry| {
                let stem = entry.path().file_stem().unwrap_or_default();
                (imports.mention(stem) || entry.depth() > 1 && is_package_stem(stem))
                    && entry.path().canonicalize().is_ok_and(|path| !taken.contains(&path))
            };
            for entry in
                WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_named).flatten()
            {
                let name = entry.path().strip_prefix(folder).unwrap_or(entry.path());
                let is_new =
                    name != own.main.name && own.helpers.iter().all(|file| file.name != name);
                if is_new && entry.file_type().is_file() && language.may_import(name) {
                    own.helpers.push(OwnFile::new(source.with_file_name(name), name.into()));
                }
            }
            if own.helpers.len() == known {
                return own;
            }
        }
    }

    /// The one program among a student's files, with all the others of its language; or why there is none.
    pub(super) fn of_student(
        student: &str,
        all: &[OwnFile],
        driver: Option<&Driver>,
    ) -> Result<Self, String> {
        let is_source = |file: &&OwnFile| Language::of(&file.name).is_some();
        let has_more_than_tests = all.iter().filter(is_source).any(|file| !file.is_test());
        let files =
            Vec::from_iter(all.iter().filter(|file| !(has_more_than_tests && file.is_test())));
        let sources = Vec::from_iter(files.iter().copied().filter(is_source));
        let mut mains = sources.clone();
        mains.retain(|source| sources.len() == 1 || source.is_main_among(&files));
        if let (Some(driver), true) = (driver, mains.is_empty()) {
            mains.extend(sources.iter().filter(|source| source.has_word(driver.function())));
        }
        let main = match mains[..] {
            [] if files.is_empty() => return Err("no file was handed in".to_owned()),
            [] if sources.is_empty() => return Err(format!("no source among {}", listed(&files))),
            [] => return Err(format!("no main program among {}", listed(&sources))),
            [main] => main,
            _ => return Err(format!("{} main programs: {}", mains.len(), listed(&mains))),
        };

        let mut own = Self::new(Some(student.to_owned()), main.clone());
        let Some(language) = Language::of(&main.name) else { return Ok(own) };
        let is_helper = |file: &&OwnFile| file.path != main.path && language.may_import(&file.name);
        own.helpers.extend(files.into_iter().filter(is_helper).cloned());
        let imports = Imports::of(own.paths(), language);
        for helper in &mut own.helpers {
            let is_in_reach = match language.linking {
                Linking::None => false,
                Linking::Beside => helper.name.parent() == main.name.parent(),
                Linking::All => true,
            };
            // A source that is included whole is built already.
            let is_included = language.header_flag.is_some()
                && helper.name.file_name().is_some_and(|name| imports.mention(name));
            helper.is_linked = is_in_reach && is_source(&&*helper) && !is_included;
        }
        Ok(own)
    }

    fn new(student: Option<String>, main: OwnFile) -> Self {
        Self {
            student,
            main,
            helpers: Vec::new(),
            trust: Trust::Confined { secrets: Arc::default() },
            driver: None,
        }
    }

    /// The main source.
    pub(crate) fn path(&self) -> &Path {
        &self.main.path
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.main].into_iter().chain(&self.helpers).map(|file| &file.path)
    }

    pub(super) fn code(&self, language: &Language) -> Code {
        Code::of(self.paths(), language)
    }
}

impl OwnFile {
    pub(super) fn new(path: PathBuf, name: PathBuf) -> Self {
        Self { path, name, is_linked: false }
    }

    fn stem(&self) -> &OsStr {
        self.name.file_stem().unwrap_or_default()
    }

    /// As in `tests/a.py`, `test_a.py`, `a_test.go` or `ATest.java`. A plain `test.cpp` is often the solution.
    fn is_test(&self) -> bool {
        let is_test =
            |word: &str| ["test", "tests"].iter().any(|test| word.eq_ignore_ascii_case(test));
        let stem = self.stem().to_string_lossy();
        files::folder_of(&self.name).iter().any(|folder| is_test(&folder.to_string_lossy()))
            || !is_test(&stem)
                && (stem.ends_with("Test") || stem.split(['_', '-', '.']).any(is_test))
    }

    fn has_word(&self, word: &str) -> bool {
        Language::of(&self.name)
            .is_some_and(|language| Code::of([&self.path], language).has_word(word))
    }

    /// A linked language's program has a function `main`. Another's is a source that none imports.
    fn is_main_among(&self, files: &[&Self]) -> bool {
        let Some(language) = Language::of(&self.name) else { return false };
        if language.linking != Linking::None {
            return Code::of([&self.path], language).has_main_function();
        }
        let others = files
            .iter()
            .filter(|other| other.path != self.path && language.may_import(&other.name));
        let imports = Imports::of(others.map(|other| &other.path), language);
        let package =
            files::folder_of(&self.name).file_name().filter(|_| is_package_stem(self.stem()));
        self.stem() != "__init__" && !imports.mention(package.unwrap_or(self.stem()))
    }
}

/// Whether a file stands for the folder that it is in, and so is imported without being named.
fn is_package_stem(stem: &OsStr) -> bool {
    stem == "__init__" || stem == "index" || stem == "mod"
}

fn listed(files: &[&OwnFile]) -> String {
    let names = Vec::from_iter(files.iter().take(LISTED_FILES).map(|file| shown(&file.name)));
    names.join(", ") + if files.len() > LISTED_FILES { ", ..." } else { "" }
}
