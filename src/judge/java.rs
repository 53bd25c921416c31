//! The names in a Java solution. Judges rename a source after its class, so people's own file names
//! rarely match it. The compiler says what the file must be called, and the classes which to start.

use std::{fs, path::Path};

use memchr::memmem;
use walkdir::WalkDir;

/// The name to try first.
pub(super) const USUAL_FILE: &str = "Main.java";

/// The name that the compiler's complaint asks for, if it does.
pub(super) fn file_asked_for(messages: &str) -> Option<String> {
    let (_, rest) = messages.split_once("should be declared in a file named ")?;
    let name = rest.lines().next()?.trim();
    (Path::new(name).file_name() == Some(name.as_ref())).then(|| name.to_owned())
}

/// The class with a `main` that was compiled from `file`, with its package. Of several, it is the one
/// that the file is named after, or else one that is not nested.
pub(super) fn main_class(folder: &Path, file: &str) -> Option<String> {
    let stem = file.trim_end_matches(".java");
    let mut classes = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().flatten() {
        let path = entry.path();
        if path.extension().is_some_and(|end| end == "class")
            && let Ok(bytes) = fs::read(path)
            && has_constant(&bytes, "main")
            && has_constant(&bytes, file)
        {
            let relative = path.strip_prefix(folder).ok()?.with_extension("");
            classes
                .push(Vec::from_iter(relative.iter().map(|part| part.to_string_lossy())).join("."));
        }
    }
    classes
        .into_iter()
        .min_by_key(|class| (class.rsplit('.').next() != Some(stem), class.contains('$')))
}

/// Whether a class file has this text in its constant pool, where it follows a tag and its length.
fn has_constant(class: &[u8], text: &str) -> bool {
    let constant = [&[1][..], &(text.len() as u16).to_be_bytes(), text.as_bytes()].concat();
    memmem::find(class, &constant).is_some()
}
