//! The tables `[[groups]]`.

use serde::Deserialize;
use toml::Spanned;

use super::{
    error::{Key, Wrong},
    limits::LimitKeys,
};
use crate::problem::{Group, InputSpec, StatedLimits};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GroupKeys {
    name: Spanned<String>,
    #[serde(default)]
    limits: LimitKeys,
}

pub(super) fn parse(
    all: &[GroupKeys],
    input: &InputSpec,
    outer: &StatedLimits,
) -> Result<Vec<Group>, Wrong> {
    let mut groups: Vec<Group> = Vec::new();
    for keys in all {
        let key = Key::required("name", &keys.name);
        let name = key.value;
        let is_plain = |character: char| character.is_alphanumeric() || "-_".contains(character);
        if !(1..=64).contains(&name.len()) || !name.chars().all(is_plain) {
            let help = "it names a folder, so use up to 64 letters, digits, - and _";
            return Err(key.wrong("this is not the name of a group", help));
        }
        // Some file systems ignore the case of a folder's name.
        if groups.iter().any(|group| group.name.to_lowercase() == name.to_lowercase()) {
            return Err(key.wrong("an earlier group has this name", "give each its own"));
        }
        let limits = keys.limits.parse(input, outer)?;
        if let Some(help) = super::limits::lack_of_area(input, &limits) {
            return Err(key.wrong("no file of this group can meet `total_area`", help));
        }
        groups.push(Group { name: name.clone(), limits });
    }
    Ok(groups)
}
