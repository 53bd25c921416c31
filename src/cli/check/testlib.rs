//! The protocol of a checker that is written with testlib.

use std::{ffi::OsString, io::Write};

use anyhow::Result;

use crate::cli::{OutputPath, console};
use crate::testset::Ruling;

/// Whether this is `knight check --testlib`. It has to be known even if the other words are wrong.
pub(in crate::cli) fn is_wanted() -> bool {
    let mut words = std::env::args_os().skip(1);
    words.next().is_some_and(|word| word == "check") && words.any(|word| word == "--testlib")
}

/// The command line, with testlib's `-appes` as a long flag.
pub(in crate::cli) fn arguments() -> Vec<OsString> {
    let mut words = Vec::from_iter(std::env::args_os());
    if is_wanted() {
        for word in words.iter_mut().filter(|word| *word == "-appes" || *word == "-APPES") {
            *word = "--appes".into();
        }
    }
    words
}

/// Hosts read the verdict from the first words of standard error.
pub(in crate::cli) fn announce(ruling: Ruling, message: &str) {
    let words = match ruling {
        Ruling::Accepted => "ok",
        Ruling::WrongAnswer => "wrong answer",
        Ruling::JuryFault => "FAIL",
    };
    console::remark(format_args!("{words} {message}"));
}

/// The message alone, or with `-appes` the verdict too, as XML.
pub(super) fn write_report(
    file: &OutputPath,
    ruling: Ruling,
    message: &str,
    is_xml: bool,
) -> Result<()> {
    if !is_xml {
        return file.write(message);
    }
    let outcome = match ruling {
        Ruling::Accepted => "accepted",
        Ruling::WrongAnswer => "wrong-answer",
        Ruling::JuryFault => "fail",
    };
    file.create()?.finish(|sink| {
        write!(
            sink,
            r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "{outcome}">"#
        )?;
        for character in message.chars() {
            if character.is_ascii() && !"<>&\"".contains(character) {
                write!(sink, "{character}")?;
            } else {
                write!(sink, "&#{};", u32::from(character))?;
            }
        }
        writeln!(sink, "</result>")
    })
}
