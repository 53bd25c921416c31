//! The problem file's `extra_tests`, read and validated.

use std::{fs, path::Path, sync::Arc};

use anyhow::{Context, Result, bail};

use super::{InputPath, hints::BadExtraTest, set};
use crate::judge::{FileTest, Reference};
use crate::os::shown;
use crate::pipeline::{Error, Pipeline, ReadOptions, Silent};
use crate::problem::{Overrides, Problem, Span};
use crate::testset::{ExtraTest, ExtraTests, FolderError, Limits, find_tests, validate};

/// Loads the extra tests. `overrides` must have the whole problem, and not one group of it. If a
/// test has an answer file, that is checked too.
pub(super) fn load(
    overrides: &Overrides,
    side: Option<Span>,
    pipeline: &Pipeline,
    reference: Option<&Reference>,
) -> Result<ExtraTests> {
    let mut extra = ExtraTests { tests: Vec::new(), side };
    let Some(problem) = &overrides.problem else { return Ok(extra) };
    let Some(folder) = &problem.files.extra_tests else { return Ok(extra) };
    let listing = match find_tests(&folder.path) {
        Err(error @ FolderError::NoTests(_)) => {
            let error = folder.wrong(error, "add an input such as 1.in, or remove this key");
            return Err(error).context(problem.name.clone());
        }
        listing => listing?,
    };
    for path in &listing.skipped {
        set::skip(path, "it is not a test");
    }

    // The extra tests are in the problem file's own format. The flags change only the generated
    // files.
    let mut as_stated =
        Overrides { base: None, inclusive: false, no_count: false, ..overrides.clone() };
    as_stated.keep_variants();
    let is_rewritten = overrides.base.is_some() || overrides.inclusive || overrides.no_count;
    let problem = &as_stated.apply(problem)?;
    let limits = &Limits::stated(problem.clone(), None)?;
    let reader = &ReadOptions::new(as_stated);
    for files in listing.found {
        let mut test = read(&files.input, limits, reader, pipeline)
            .map_err(|error| InputPath::File(files.input.clone()).blame(error))
            .context(BadExtraTest)?;
        refuse_outside_groups(&test, problem, pipeline)?;
        if files.answer.is_some() {
            FileTest::new(files, reader, pipeline, reference)?;
        }
        if is_rewritten {
            test.exact_text = None;
        }
        extra.tests.push(Arc::new(test));
    }
    Ok(extra)
}

fn read(
    path: &Path,
    limits: &Limits,
    reader: &ReadOptions,
    pipeline: &Pipeline,
) -> Result<ExtraTest, Error> {
    let input = InputPath::File(path.to_owned());
    let open = || input.open_cases(reader, &Silent);
    if let Some(fault) = validate(&open()?, pipeline, limits, false)?.objection(limits) {
        return Err(fault.into());
    }
    let (cases, _) = open()?.pick(pipeline, |_, case| Some(case.clone()))?;
    let is_exact = !input.open(reader.access)?.is_compressed()
        && validate(&open()?, pipeline, limits, true).is_ok();
    let exact_text = if is_exact { Some(fs::read(path).map_err(Error::Read)?) } else { None };
    Ok(ExtraTest { path: path.to_owned(), cases, exact_text })
}

fn refuse_outside_groups(test: &ExtraTest, problem: &Problem, pipeline: &Pipeline) -> Result<()> {
    let mut last = None;
    for group in &problem.groups {
        let Some(cause) = test.objection(&problem.of_group(group), None, pipeline)? else {
            return Ok(());
        };
        last = Some((&group.name, cause));
    }
    let Some((name, cause)) = last else { return Ok(()) };
    bail!(
        "{}: this extra test is not within the limits of any group; for the group `{name}`, {cause}\n\
         help: correct it, or widen the limits of a group",
        shown(&test.path)
    )
}
