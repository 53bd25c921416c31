//! `knight gen --suite`

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::{InputPath, Meter, Total, console, package::Packer, staged::StagedFolder};
use crate::judge::Reference;
use crate::os::shown;
use crate::pipeline::{Error, Progress, ReadOptions, Silent};
use crate::testset::{
    ExtraTests, Generator, Oracle, Plan, RunReference, SetStrength, SuiteGroup, SuiteTest,
    SuiteWriter, TestSet, validate,
};
use crate::units::counted;

pub(super) struct Destination<'a> {
    pub(super) folder: &'a Path,
    /// `None` for a plain suite.
    pub(super) packer: Option<Packer<'a>>,
}

/// `groups` is empty for a problem without groups.
pub(super) fn run(
    Destination { folder, packer }: Destination<'_>,
    whole: Oracle<'_>,
    groups: Vec<Oracle<'_>>,
    extra_tests: ExtraTests,
    reference: Option<&Reference>,
    reader: &ReadOptions,
    seed: u64,
) -> Result<()> {
    let (pipeline, setter_files) = (whole.pipeline, whole.limits.problem.files.clone());
    let own_folder = setter_files.extra_tests.as_ref().map(|stated| &*stated.path);
    let staged = match packer {
        Some(_) => StagedFolder::new(folder, &[], own_folder)?.with_visible_manifest(),
        None => StagedFolder::new(folder, &["sample", "secret"], own_folder)?,
    };
    pipeline.prepare_for_files()?;
    let has_groups = !groups.is_empty();
    let plans =
        Plan::for_groups(if has_groups { groups } else { vec![whole.clone()] }, None, extra_tests)?;
    let name = shown(folder);

    let most_tests = plans.iter().map(|plan| plan.generator.limits().most_tests() as u64);
    let meter = Meter::new(&name, Total::Steps(most_tests.sum()));
    let on_test = || meter.advance(1);
    let run_reference = reference.map(|reference| {
        |test: &SuiteTest| {
            let answer = reference.answer_generated(&test.input);
            answer.with_context(|| format!("the test `{}`", test.name))
        }
    });
    let run_reference = run_reference.as_ref().map(|run| run as RunReference<'_, _>);
    let mut writer = SuiteWriter::new(staged.workroom(), run_reference, &on_test);
    let whole = &Generator::new(whole);
    let mut sample = writer.add(whole, plans[0].sample()).with_context(|| name.clone())?;
    let mut groups = Vec::new();
    for (offset, plan) in (0..).zip(&plans) {
        let seed = seed.wrapping_add(offset << 32);
        // The sample counts as one of the first group's tests.
        let most = (plan.generator.limits().most_tests() - usize::from(offset == 0)).max(1);
        groups.push(writer.add_group(plan, seed, most).with_context(|| name.clone())?);
    }
    if sample.is_none() {
        sample = writer.add(whole, whole.made_up_sample()).with_context(|| name.clone())?;
    }
    drop(meter);
    let all_tests =
        Vec::from_iter(sample.iter().chain(groups.iter().flat_map(|group| &group.tests)));
    for (plan, group) in plans.iter().zip(&groups) {
        warn_of_missing_tests(&plan.generator.oracle, group, &all_tests, reader)?;
    }

    let mut files = Vec::from_iter(sample.iter().map(|test| (PathBuf::from("sample/1"), test)));
    for (plan, group) in plans.iter().zip(&groups) {
        let inner = plan.generator.limits().problem.group.as_deref().filter(|_| has_groups);
        let inner = Path::new("secret").join(inner.unwrap_or_default());
        let digits = group.tests.len().to_string().len().max(2);
        for (number, test) in (1..).zip(&group.tests) {
            files.push((inner.join(format!("{number:0digits$}-{}", test.name)), test));
        }
    }
    let mut notes = Vec::new();
    match packer {
        Some(packer) => notes = packer.pack(&files, &staged.tree(), folder)?,
        None => place_all(&files, &staged).with_context(|| format!("{name}: cannot write"))?,
    }
    staged.publish()?;
    for note in notes {
        console::note_even_if_quiet(&name, note);
    }
    if !console::is_quiet() {
        let tests = counted(files.len() as u64, "test");
        let cases = counted(files.iter().map(|(_, test)| test.cases).sum(), "case");
        console::remark(format_args!("{name}: {tests} with {cases}"));
    }
    Ok(())
}

/// Warns if a group lacks some of the required tests, and names the wrong solvers that pass it. Any
/// of `all_tests` counts for the group if it is within the group's limits.
fn warn_of_missing_tests(
    oracle: &Oracle<'_>,
    group: &SuiteGroup,
    all_tests: &[&SuiteTest],
    reader: &ReadOptions,
) -> Result<()> {
    if group.left_out == 0 && !group.has_lost_repeat {
        return Ok(());
    }
    let (limits, mut sets) = (&oracle.limits, Vec::new());
    let group_name = limits.problem.group.as_ref();
    let place = group_name.map_or("the set".to_owned(), |name| format!("the group `{name}`"));
    ensure!(
        !group.tests.is_empty(),
        "{place} has no test that another group lacks\nhelp: widen its limits, or remove it"
    );
    let enough_tests = limits.most_tests().max(2) + group.left_out;
    // No wrong solver can tell whether the missing tests matter to a reference's question.
    if limits.problem.has_reference() {
        if group.left_out > 0 {
            let missing = counted(group.left_out as u64, "required test");
            let help = format!("help: set `tests = {enough_tests}` or more in its limits");
            console::note_even_if_quiet(place, format!("there is no room for {missing}\n{help}"));
        }
        return Ok(());
    }
    for test in all_tests {
        let file = InputPath::File(test.input.clone()).open_cases(reader, &Silent)?;
        match validate(&file, oracle.pipeline, limits, false) {
            Ok(file) if file.objection(limits).is_none() => {
                TestSet::add_file(&mut sets, limits.clone(), file);
            }
            Ok(_) | Err(Error::Input(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    let Some(set) = sets.first() else { return Ok(()) };
    let survivors = SetStrength::of(oracle, set).survivors;
    if survivors.is_empty() {
        return Ok(());
    }
    let mut text = format!(
        "{} may pass the {} within its limits",
        counted(survivors.len() as u64, "wrong solver"),
        counted(set.files, "test")
    );
    for survivor in &survivors {
        text += &format!("\n  {}", survivor.name);
    }
    text += &match group.left_out {
        0 => "\nhelp: add a test that kills them to `extra_tests`; `knight validate` shows such a case".to_owned(),
        _ => format!("\nhelp: to kill them, set `tests = {enough_tests}` in its limits"),
    };
    console::note_even_if_quiet(place, text);
    Ok(())
}

/// Moves each test to its place in the tree. The given names lack `.in` and `.ans`.
fn place_all(tests: &[(PathBuf, &SuiteTest)], staged: &StagedFolder<'_>) -> io::Result<()> {
    for (name, test) in tests {
        fs::rename(&test.input, staged.place(name.with_extension("in"))?)?;
        fs::rename(&test.answer, staged.place(name.with_extension("ans"))?)?;
    }
    Ok(())
}
