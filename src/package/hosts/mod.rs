//! The judges that a package can be made for. Each has a file here that lays one out.

mod dmoj;
mod hydro;
mod kattis;
mod luogu;

pub(crate) use kattis::group_folder as kattis_group_folder;

use std::path::Path;

use super::{Package, PackageError, Subtask, layout::Layout};

/// The most squares of a map, which the statement and the programs have to spell out.
const MAX_MAP_SQUARES: u128 = 100_000;

#[derive(
    Clone, Copy, PartialEq, Eq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Host {
    /// Kattis and DOMjudge, and BAPCtools after `bt upgrade`
    Kattis,
    /// DMOJ
    Dmoj,
    /// Hydro
    Hydro,
    /// Luogu
    Luogu,
}

impl Host {
    /// Whether a package has a place for a solution that is accepted, or for one that is not.
    pub(crate) fn takes_solution(self, is_accepted: bool) -> bool {
        self == Self::Kattis || self == Self::Hydro && is_accepted
    }

    /// Whether each group may have a time limit and a memory limit of its own.
    pub(super) fn has_group_limits(self) -> bool {
        matches!(self, Self::Hydro | Self::Luogu)
    }
}

impl Package {
    /// Writes the package into an empty folder. Returns what the setter still has to know or to do.
    pub(crate) fn lay_out(&self, folder: &Path) -> Result<Vec<String>, PackageError> {
        if self.problem().map.as_ref().is_some_and(|map| map.board().area() > MAX_MAP_SQUARES) {
            let cause = format!("a package can hold a map of at most {MAX_MAP_SQUARES} squares");
            return Err(PackageError::refused(cause, "use a smaller map, or a `grid` in `input`"));
        }
        let mut layout = Layout::new(folder);
        note_unstated_limits(self, &mut layout);
        note_merged_limits(self, &mut layout);
        match self.host {
            Host::Kattis => kattis::lay_out(self, &mut layout)?,
            Host::Dmoj => dmoj::lay_out(self, &mut layout)?,
            Host::Hydro => hydro::lay_out(self, &mut layout)?,
            Host::Luogu => luogu::lay_out(self, &mut layout)?,
        }
        Ok(layout.notes)
    }
}

fn note_unstated_limits(package: &Package, layout: &mut Layout<'_>) {
    let mut stated = package.subtasks.iter().map(|subtask| &subtask.limits.problem.limits);
    if stated.clone().any(|limits| limits.time.is_none()) {
        layout.note(format!("[limits] has no `time`, so it is {:?}", super::USUAL_TIME));
    }
    if stated.any(|limits| limits.memory_bytes.is_none()) {
        let mebibytes = super::USUAL_MEMORY_BYTES >> 20;
        layout.note(format!("[limits] has no `memory`, so it is {mebibytes}MiB"));
    }
}

fn note_merged_limits(package: &Package, layout: &mut Layout<'_>) {
    let is_lower = |subtask: &Subtask| {
        subtask.time() < package.time() || subtask.mebibytes() < package.mebibytes()
    };
    if !package.host.has_group_limits() && package.subtasks.iter().any(is_lower) {
        layout.note("this host has no limits for a group, so all get the most `time` and `memory`");
    }
}

fn require_whole_points(package: &Package, host: &str) -> Result<(), PackageError> {
    let Some(subtask) = package.subtasks.iter().find(|subtask| subtask.points.fract() != 0.0)
    else {
        return Ok(());
    };
    let (name, points) = (subtask.name().unwrap_or_default(), subtask.points);
    let cause = format!("{host} takes whole points, and the group `{name}` has {points:.2}");
    Err(PackageError::refused(cause, "give each group a whole number of `points`"))
}
