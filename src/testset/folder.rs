//! Finding the tests in a folder, by the names that judges give to an input and its answer.

use std::{
    cmp::Ordering,
    collections::{HashMap, HashSet},
    io,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use crate::hint::{Hint, hint};
use crate::io::UnsupportedArchive;
use crate::os::{files, shown};

#[derive(Debug, thiserror::Error)]
pub(crate) enum FolderError {
    #[error("{}: cannot read: {}", shown(.0), .1)]
    Read(PathBuf, io::Error),
    #[error("{}: holds no .in files, and no input under another usual name", shown(.0))]
    NoTests(PathBuf),
    #[error("{}: {}", shown(.0), .1)]
    Packed(PathBuf, UnsupportedArchive),
    #[error("{}: this link forms a loop; remove it", shown(.0))]
    Loop(PathBuf),
    #[error("{} and {} would both be answered in {}; rename or remove one", shown(.0), shown(.1), shown(.2))]
    SharedAnswer(PathBuf, PathBuf, PathBuf),
}

impl FolderError {
    pub(crate) fn hint(&self) -> Option<Hint> {
        let Self::NoTests(_) = self else { return None };
        Some(hint!["`knight gen` writes a set, with --suite"])
    }
}

#[derive(Clone, Debug)]
pub(crate) struct TestFiles {
    pub(crate) input: PathBuf,
    pub(crate) answer: Option<PathBuf>,
}

/// What was found in a folder, and what was not used.
pub(crate) struct Listing<T> {
    pub(crate) found: Vec<T>,
    pub(crate) skipped: Vec<PathBuf>,
}

/// Lists all files under a folder in natural order, and follows symbolic links. A broken link is
/// listed, and fails when it is opened. Hidden files, such as macOS's `._1.in`, are left out.
fn list_files(folder: &Path) -> Result<Listing<PathBuf>, FolderError> {
    let is_visible = |entry: &walkdir::DirEntry| entry.depth() == 0 || !is_hidden(entry.path());
    let mut listing = Listing { found: Vec::new(), skipped: Vec::new() };
    for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_visible) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.file_type().is_file() => listing.found.push(entry.into_path()),
            Ok(entry) => listing.skipped.push(entry.into_path()),
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let is_inner = error.depth() > 0;
                match error.into_io_error() {
                    _ if is_inner && is_hidden(&path) => {}
                    None => return Err(FolderError::Loop(path)),
                    _ if files::final_target(&path).is_none() => {
                        return Err(FolderError::Loop(path));
                    }
                    Some(error) if is_inner && error.kind() == io::ErrorKind::NotFound => {
                        listing.found.push(path);
                    }
                    Some(error) => return Err(FolderError::Read(path, error)),
                }
            }
        }
    }
    listing.found.sort_unstable_by(|one, other| natural_order(one, other));
    Ok(listing)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Indexes the files by [`plain_name`]. If two have the same plain name, the first one is kept.
fn by_plain_name<'a>(
    files: impl DoubleEndedIterator<Item = &'a PathBuf>,
) -> HashMap<PathBuf, &'a PathBuf> {
    files.rev().map(|path| (plain_name(path), path)).collect()
}

/// Finds the tests in a folder. Any file may be compressed, and an answer may be missing.
pub(crate) fn find_tests(folder: &Path) -> Result<Listing<TestFiles>, FolderError> {
    let Listing { found: files, mut skipped } = list_files(folder)?;
    let beside = match answer_folder(folder).filter(|beside| beside.is_dir()) {
        Some(beside) => list_files(&beside)?.found,
        None => Vec::new(),
    };
    let inputs = inputs_among(&files, &beside);
    let is_input: HashSet<_> = inputs.iter().map(|&(input, _)| input).collect();
    let answers =
        by_plain_name(files.iter().chain(&beside).filter(|file| !is_input.contains(file)));
    let (mut tests, mut owners) = (Vec::new(), HashMap::new());
    for (input, names) in inputs {
        let answer = names.paths.iter().find_map(|name| answers.get(name)).copied();
        let name = answer.map_or(names.usual().clone(), |answer| plain_name(answer));
        if let Some(other) = owners.insert(name.clone(), input) {
            return Err(FolderError::SharedAnswer(other.clone(), input.clone(), name));
        }
        tests.push(TestFiles { input: input.clone(), answer: answer.cloned() });
    }
    if tests.is_empty() {
        let packed = files.iter().find_map(|file| Some((file, UnsupportedArchive::by_name(file)?)));
        return Err(match packed {
            Some((file, archive)) => FolderError::Packed(file.clone(), archive),
            None => FolderError::NoTests(folder.to_owned()),
        });
    }
    let used: HashSet<_> =
        tests.iter().flat_map(|test| test.answer.iter().chain([&test.input])).collect();
    // In an ICPC package, each folder of tests may have its settings in this file.
    let is_unused = |file: &&PathBuf| !used.contains(file) && !file.ends_with("testdata.yaml");
    skipped.extend(files.iter().filter(is_unused).cloned());
    Ok(Listing { found: tests, skipped })
}

/// Returns the inputs, each with the names that its answer may have. A file in `in/` with an
/// unusual name is an input if `out/` has a file of that name, or if its folder has no input with a
/// usual name.
fn inputs_among<'a>(files: &'a [PathBuf], beside: &[PathBuf]) -> Vec<(&'a PathBuf, AnswerNames)> {
    let mut inputs =
        Vec::from_iter(files.iter().filter_map(|file| Some((file, AnswerNames::of(file)?))));
    let all = by_plain_name(files.iter().chain(beside));
    let clear = inputs.iter().filter(|(_, names)| names.is_clear());
    let usual_folders: HashSet<_> = clear.map(|&(file, _)| file.parent()).collect();
    inputs.retain(|(file, names)| {
        names.is_clear()
            || all.contains_key(names.usual())
            || !usual_folders.contains(&file.parent())
    });
    // An answer such as `out/01` is named like an input, but is not one.
    let answers: HashSet<_> = inputs.iter().flat_map(|(_, names)| names.paths.clone()).collect();
    inputs.retain(|(file, _)| !answers.contains(&plain_name(file)));
    inputs
}

/// Returns the plain name of each test's answer. A missing answer is named like the first existing
/// answer in the same naming scheme.
pub(crate) fn answer_names(tests: &[TestFiles]) -> Vec<PathBuf> {
    let mut conventions = HashMap::new();
    for TestFiles { input, answer } in tests {
        if let (Some(names), Some(answer)) =
            (AnswerNames::of(input), answer.as_deref().map(plain_name))
        {
            let convention = names.paths.iter().position(|name| *name == answer);
            conventions.entry(names.kind).or_insert(convention);
        }
    }
    let name_of = |TestFiles { input, answer }: &TestFiles| {
        let names = AnswerNames::of(input).expect("a test has an input's name");
        match (answer, conventions.get(&names.kind)) {
            (Some(answer), _) => plain_name(answer),
            (None, Some(&Some(convention))) => names.paths[convention].clone(),
            (None, _) => names.usual().clone(),
        }
    };
    tests.iter().map(name_of).collect()
}

/// Finds a program's output for each test of `folder`, in a `tree` with the same structure. If some
/// outputs end in `.out`, a file that ends in `.ans` is taken to be the jury's answer and not an
/// output. The exception is when every output has the same extension as its test's answer.
pub(crate) fn find_outputs(
    folder: &Path,
    tests: &[TestFiles],
    tree: &Path,
) -> Result<Listing<Option<PathBuf>>, FolderError> {
    let Listing { found: files, mut skipped } = list_files(tree)?;
    let outputs = by_plain_name(files.iter());
    let output_of = |test: &TestFiles| {
        let input = tree.join(test.input.strip_prefix(folder).ok()?);
        let names = AnswerNames::of(&input)?.of_output().filter(|name| outputs.contains_key(name));
        names.min_by_key(|name| ends_in(name, "ans"))
    };
    let mut names = Vec::from_iter(tests.iter().map(output_of));
    let is_as_the_answers = names.iter().zip(answer_names(tests)).all(|(name, answer)| {
        name.as_ref().is_none_or(|name| name.extension() == answer.extension())
    });
    if !is_as_the_answers && names.iter().flatten().any(|name| ends_in(name, "out")) {
        for name in &mut names {
            name.take_if(|name| ends_in(name, "ans"));
        }
    }
    let found = Vec::from_iter(names.into_iter().map(|name| Some(outputs[&name?].clone())));
    let used: HashSet<_> = found.iter().flatten().collect();
    skipped.extend(files.iter().filter(|file| !used.contains(file)).cloned());
    Ok(Listing { found, skipped })
}

/// Whether the extension starts with `ending`. A number may follow, as in `out1`.
fn ends_in(name: &Path, ending: &str) -> bool {
    name.extension().is_some_and(|end| end.as_encoded_bytes().starts_with(ending.as_bytes()))
}

/// Sorts `2` before `10`.
pub(crate) fn natural_order(one: &Path, other: &Path) -> Ordering {
    /// Each run of digits with its length, and the text between them.
    fn runs(path: &Path) -> impl Iterator<Item = (usize, &[u8])> {
        let bytes = path.as_os_str().as_encoded_bytes();
        let runs = bytes.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run))
    }
    runs(one).cmp(runs(other))
}

/// How a test is named. All tests of one scheme list the possible names of their answers in the
/// same order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct NamingScheme {
    host: NamingStyle,
    /// Whether the input is in `in/` or `input/`.
    is_apart: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum NamingStyle {
    /// `NAME.in`
    Icpc,
    /// `NAME.in1`
    Hydro,
    /// `input1.txt`
    Cms,
    /// `01`
    Polygon,
    /// Any name in `in/`
    AtCoder,
}

/// The paths that the answer to an input may have, as plain names.
pub(super) struct AnswerNames {
    input: PathBuf,
    pub(super) kind: NamingScheme,
    pub(super) paths: Vec<PathBuf>,
}

impl AnswerNames {
    /// Returns `None` if the file is not named like an input.
    pub(super) fn of(input: &Path) -> Option<Self> {
        let input = plain_name(input);
        let apart = answer_folder(input.parent()?);
        let (host, mut paths) = match (Self::beside(&input), &apart) {
            (Some(found), _) => found,
            (None, Some(_)) => (NamingStyle::AtCoder, Vec::new()),
            (None, None) => return None,
        };
        if let Some(folder) = &apart {
            let names = paths.iter().filter_map(|path| path.file_name());
            let names = input.file_name().into_iter().chain(names);
            paths.extend(Vec::from_iter(names.map(|name| folder.join(name))));
        }
        Some(Self { kind: NamingScheme { host, is_apart: apart.is_some() }, input, paths })
    }

    /// Returns the style of the input's name, and the names that its answer may have in the same
    /// folder.
    fn beside(input: &Path) -> Option<(NamingStyle, Vec<PathBuf>)> {
        let name = input.file_name()?.to_string_lossy();
        let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        Some(match input.extension().unwrap_or_default().to_str()? {
            "txt" => {
                let answer = format!("output{}", name.strip_prefix("input")?);
                (NamingStyle::Cms, vec![input.with_file_name(answer)])
            }
            "" if is_number(&name) => (NamingStyle::Polygon, vec![input.with_extension("a")]),
            extension => {
                let number = extension.strip_prefix("in").filter(|rest| is_number(rest))?;
                let paths =
                    ["ans", "out"].map(|end| input.with_extension(format!("{end}{number}")));
                (
                    if number.is_empty() { NamingStyle::Icpc } else { NamingStyle::Hydro },
                    paths.into(),
                )
            }
        })
    }

    /// Whether the name alone shows that the file is an input, in whatever folder.
    pub(super) fn is_clear(&self) -> bool {
        self.kind.host != NamingStyle::AtCoder
    }

    /// Returns the name that is usual for the answer in this style.
    pub(super) fn usual(&self) -> &PathBuf {
        let is_ans = self.kind == NamingScheme { host: NamingStyle::Icpc, is_apart: false };
        &self.paths[if is_ans { 0 } else { self.paths.len() - 1 }]
    }

    /// Returns the names that a program's output may have. They include `NAME.out`, unless several
    /// inputs would share that name.
    pub(super) fn of_output(self) -> impl Iterator<Item = PathBuf> {
        let out = (self.kind.host != NamingStyle::Hydro).then(|| self.input.with_extension("out"));
        out.into_iter().chain(self.paths)
    }
}

/// The path without the ending of any compression, and with its extension in lower case.
pub(crate) fn plain_name(path: &Path) -> PathBuf {
    let extension = |path: &Path| path.extension().unwrap_or_default().to_ascii_lowercase();
    let path = match extension(path).to_str() {
        Some("gz" | "zst" | "xz" | "bz2") => path.with_extension(""),
        _ => path.to_owned(),
    };
    path.with_extension(extension(&path))
}

/// Returns the folder of the answers: `out` for `in`, and `output` for `input`.
pub(crate) fn answer_folder(inputs: &Path) -> Option<PathBuf> {
    // A path such as `.` does not show the folder's name.
    let inputs = match inputs.file_name() {
        Some(_) => inputs,
        None => &inputs.join("..").join(inputs.canonicalize().ok()?.file_name()?),
    };
    let end = inputs.file_name()?.to_str()?.strip_prefix("in")?;
    matches!(end, "" | "put" | "puts").then(|| inputs.with_file_name(format!("out{end}")))
}

/// Whether a file of this name would be found as the input's answer.
pub(crate) fn is_answer_name(input: &Path, answer: &Path) -> bool {
    AnswerNames::of(input).is_some_and(|names| names.paths.contains(&plain_name(answer)))
}
