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

/// A word as a shell must be given it.
#[cfg(feature = "cli")]
pub(crate) fn shell_word(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "-_=.,/+".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into)
}

/// Words as one line for a shell.
#[cfg(feature = "cli")]
pub(crate) fn shell_line(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    Vec::from_iter(words.into_iter().map(|word| shell_word(word.as_ref()))).join(" ")
}
