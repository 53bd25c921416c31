//! The library's hints, in the words of the command line.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::engine::Refusal;
use crate::hint::{Hint, Setting};
use crate::problem::Mismatch;
use crate::text::Fault;
use crate::{
    bench, judge,
    os::{escape, shell},
    pipeline, testset,
};

/// True if the problem has a reference. The flags that change its format are then refused.
static HAS_REFERENCE: AtomicBool = AtomicBool::new(false);

pub(super) fn set_has_reference(has_reference: bool) {
    HAS_REFERENCE.store(has_reference, Relaxed);
}

/// The context of an error in one of the problem file's `extra_tests`. No flag changes how those
/// are read.
#[derive(Debug, thiserror::Error)]
#[error("an extra test cannot be used")]
pub(super) struct BadExtraTest;

pub(super) fn flag(setting: &Setting) -> String {
    let name = match setting {
        Setting::FormatNamed(name) => return format!("--format {}", shell::word(name)),
        Setting::BaseOf(base) => return format!("--base {base}"),
        Setting::Engine(name) => return format!("--engine {name}"),
        Setting::Format => "--format",
        Setting::Base => "--base",
        Setting::Inclusive => "--inclusive",
        Setting::NoCount => "--no-count",
        Setting::AnyLines => "--any-lines",
        Setting::Unreachable => "--unreachable",
        Setting::Piece => "--piece",
        Setting::Map => "--map",
        Setting::MaxMemory => "--max-memory",
        Setting::Jobs => "--jobs",
        Setting::NoMapping => "--no-mmap",
    };
    name.to_owned()
}

/// An error with its causes, and its way out as a last line. It may quote any word of the user's.
pub(super) fn message(error: &anyhow::Error) -> String {
    let mut text = format!("{error:#}");
    if let Some(hint) = error.chain().find_map(hint_of) {
        let is_format_fixed = HAS_REFERENCE.load(Relaxed) || error.is::<BadExtraTest>();
        let is_in_file = !error.is::<testset::TestsetError>();
        let help = match hint.settings().find_map(format_key) {
            Some(key) if is_format_fixed && is_in_file => {
                format!("correct this file, or the key `{key}` in the problem file")
            }
            _ => hint.spelt(flag),
        };
        text += &format!("\nhelp: {help}");
    }
    escape(text.as_bytes())
}

/// The key of a problem file that does the same as a flag for reading cases.
fn format_key(setting: &Setting) -> Option<&'static str> {
    match setting {
        Setting::Base | Setting::BaseOf(_) | Setting::Inclusive => Some("base"),
        Setting::NoCount => Some("cases"),
        _ => None,
    }
}

fn hint_of(error: &(dyn std::error::Error + 'static)) -> Option<Hint> {
    None.or_else(|| error.downcast_ref::<pipeline::Error>()?.hint())
        .or_else(|| error.downcast_ref::<testset::TestsetError>()?.hint())
        .or_else(|| error.downcast_ref::<testset::FolderError>()?.hint())
        .or_else(|| error.downcast_ref::<judge::JudgeError>()?.hint())
        .or_else(|| error.downcast_ref::<bench::BenchError>()?.hint())
        .or_else(|| error.downcast_ref::<Refusal>()?.hint())
        .or_else(|| error.downcast_ref::<Mismatch>().map(Mismatch::hint))
        .or_else(|| error.downcast_ref::<Fault>().map(Fault::hint))
}
