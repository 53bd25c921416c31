//! Showing text that came from a user.

/// Bytes as text for a terminal: tabs become spaces, and control and invalid bytes are spelt out.
pub(crate) fn escape(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\t' => text.push(' '),
                '\n' => text.push('\n'),
                '\0'..='\x7f' if character.is_control() => {
                    text += &(character as u8).escape_ascii().to_string();
                }
                _ if character.is_control() => text.extend(character.escape_unicode()),
                _ => text.push(character),
            }
        }
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}

/// A word as a shell must be given it. Control characters and bytes that are not UTF-8 are written
/// as escapes, so that the word is safe to show and still names the same file.
#[cfg(feature = "cli")]
pub(crate) fn shell_word(word: impl AsRef<std::ffi::OsStr>) -> String {
    let word = word.as_ref();
    let is_plain = |character: char| character.is_alphanumeric() || "-_=.,/+:".contains(character);
    match word.to_str().filter(|text| !text.contains(char::is_control)) {
        Some(text) if !text.is_empty() && text.chars().all(is_plain) => text.to_owned(),
        Some(text) => shlex::try_quote(text).map_or_else(|_| text.to_owned(), Into::into),
        None => {
            let octal = word.as_encoded_bytes().iter().map(|byte| format!("\\{byte:03o}"));
            format!("\"$(printf '{}')\"", String::from_iter(octal))
        }
    }
}

/// Words as one line for a shell.
#[cfg(feature = "cli")]
pub(crate) fn shell_line(words: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>) -> String {
    Vec::from_iter(words.into_iter().map(shell_word)).join(" ")
}

/// A file's name as text for a terminal, on one line.
pub(crate) fn shown(path: impl AsRef<std::path::Path>) -> String {
    let pieces = path.as_ref().as_os_str().as_encoded_bytes().split(|&byte| byte == b'\t');
    Vec::from_iter(pieces.map(escape)).join("\\t").replace('\n', "\\n")
}
