//! Who handed in what: each folder in a class's folder is one student, and so is each loose source.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use super::{Driver, Error, Language, Submission, submission::OwnFile};
use crate::testset::natural_order;

/// What systems, editors and build tools leave behind, besides hidden names and virtual environments.
const LITTER: [&str; 7] =
    ["__MACOSX", "__pycache__", "CMakeFiles", "desktop.ini", "node_modules", "target", "Thumbs.db"];

#[derive(Default)]
pub(crate) struct Roster {
    pub(crate) found: Vec<Submission>,
    pub(crate) unusable: Vec<Unusable>,
    /// The files that are nobody's.
    pub(crate) skipped: Vec<PathBuf>,
}

/// A student who handed in nothing that can be built.
pub(crate) struct Unusable {
    pub(crate) student: String,
    pub(crate) path: PathBuf,
    pub(crate) reason: String,
}

/// A folder, or the files that a download names after one student.
struct Student {
    name: String,
    /// Tells apart two of one name.
    id: String,
    /// The folder, or the first file.
    path: PathBuf,
    files: Vec<OwnFile>,
}

impl Roster {
    /// Each path is a source, or a class's folder. `own_paths` are the user's, and no student's.
    pub(crate) fn find(
        paths: &[PathBuf],
        own_paths: &[&PathBuf],
        driver: Option<&Driver>,
    ) -> Result<Self, Error> {
        let own_paths = Vec::from_iter(own_paths.iter().flat_map(fs::canonicalize));
        let (mut roster, mut loose, mut students) = (Self::default(), Vec::new(), Vec::new());
        let mut taken = HashSet::from_iter(own_paths.iter().cloned());
        for path in paths {
            if !path.is_dir() {
                taken.insert(source_at(path)?);
                loose.push(path.clone());
                continue;
            }
            let mut has_students = false;
            for entry in entries(path)? {
                let real = entry.canonicalize().unwrap_or(entry.clone());
                if own_paths.contains(&real) {
                    continue;
                } else if let Some(student) = Student::at(&entry) {
                    student.join(&mut students);
                } else if Language::of(&entry).is_some() {
                    loose.push(entry);
                } else {
                    roster.skipped.push(entry);
                    continue;
                }
                taken.insert(real);
                has_students = true;
            }
            if !has_students {
                return Err(Error::NoSources(path.clone()));
            }
        }

        roster.found.extend(loose.iter().map(|source| Submission::loose(source, &taken)));
        for Student { name, id, path, files } in &students {
            let has_namesake = students.iter().any(|other| other.name == *name && other.id != *id);
            let student = if has_namesake { format!("{name} ({id})") } else { name.clone() };
            match Submission::of_student(&student, files, driver) {
                Ok(submission) => roster.found.push(submission),
                Err(reason) => {
                    roster.unusable.push(Unusable { student, path: path.clone(), reason })
                }
            }
        }
        roster.found.iter_mut().for_each(|found| found.driver = driver.cloned());
        Ok(roster)
    }
}

impl Student {
    /// `None` for a file whose name is not a download's.
    fn at(path: &Path) -> Option<Self> {
        let whole = path.file_name()?.to_string_lossy();
        let parts =
            moodle_parts(&whole).or_else(|| canvas_parts(&whole).filter(|_| !path.is_dir()));
        let is_folder = path.is_dir();
        let (name, id, file_name) = match parts {
            Some((name, id, file_name)) => (name, id.to_owned(), file_name),
            None if is_folder => (&*whole, path.parent()?.display().to_string(), String::new()),
            None => return None,
        };
        let files = if is_folder {
            files_in(path)
        } else {
            vec![OwnFile::new(path.to_owned(), file_name.into())]
        };
        Some(Self { name: name.to_owned(), id, path: path.to_owned(), files })
    }

    fn join(self, students: &mut Vec<Self>) {
        match students.iter_mut().find(|other| (&other.name, &other.id) == (&self.name, &self.id)) {
            Some(same) if same.path != self.path => same.files.extend(self.files),
            Some(_) => {}
            None => students.push(self),
        }
    }
}

/// The student, the number and the file in `Name_123_assignsubmission_file_sol.cpp`. A folder's
/// name ends after `file`.
fn moodle_parts(whole: &str) -> Option<(&str, &str, String)> {
    let (student, rest) = whole.split_once("_assignsubmission_")?;
    let (name, id) =
        student.rsplit_once('_').filter(|(name, id)| !name.is_empty() && is_number(id))?;
    Some((name, id, rest.split_once('_').map_or(rest, |(_, file)| file).to_owned()))
}

/// The same in `name_123_456_sol.cpp`, `name_LATE_123_456_sol-2.cpp` or `name_123_text.html`.
fn canvas_parts(whole: &str) -> Option<(&str, &str, String)> {
    whole.match_indices('_').filter(|&(at, _)| at > 0).find_map(|(at, _)| {
        let (id, rest) = whole[at + 1..].split_once('_').filter(|(id, _)| is_number(id))?;
        let file = match rest.split_once('_') {
            Some((upload, file)) if is_number(upload) => file,
            _ => ["link.html", "text.html"].into_iter().find(|&name| name == rest)?,
        };
        // Canvas numbers a file that is handed in again, and the others import it by its old name.
        let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
        let stem =
            stem.rsplit_once('-').filter(|(_, end)| is_number(end)).map_or(stem, |(stem, _)| stem);
        let name = whole[..at].trim_end_matches("_LATE").trim_end_matches("_late");
        Some((name, id, format!("{stem}.{extension}")))
    })
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn source_at(path: &Path) -> Result<PathBuf, Error> {
    path.canonicalize().map_err(|error| match which::which(path) {
        // As in `stress python3 a.py`.
        Ok(_) => Error::UnknownLanguage(path.to_owned()),
        Err(_) => Error::Read(path.to_owned(), error),
    })
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<_> = entries.map_err(|error| Error::Read(folder.to_owned(), error))?;
    entries.retain(|path| !is_litter(path));
    entries.sort_by(|one, other| natural_order(one, other));
    Ok(entries)
}

/// Links are left out, since they may lead to another's work.
fn files_in(folder: &Path) -> Vec<OwnFile> {
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !is_litter(entry.path())).flatten() {
        if let (true, Ok(name)) = (entry.file_type().is_file(), entry.path().strip_prefix(folder)) {
            files.push(OwnFile::new(entry.path().to_owned(), name.to_owned()));
        }
    }
    files
}

fn is_litter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // A replay command makes `NAME.build`.
    name.starts_with('.')
        || name.ends_with(".build")
        || LITTER.contains(&&*name)
        || path.join("pyvenv.cfg").exists()
}
