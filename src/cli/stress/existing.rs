//! `knight stress --tests`

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::Args;
use crate::cli::{Exit, console};
use crate::engine::Engine;
use crate::judge::{Error, FileJudge, FileTrial, Test, Verdict, tests_in};
use crate::pipeline::ReadOptions;
use crate::report::{BAD, GOOD, mistakes};
use crate::units::{counted, mebibytes};

pub(super) fn run(args: &Args, folder: &Path) -> Result<Exit> {
    let tests = tests_in(folder)?;
    let reader = &ReadOptions::new(args.format.overrides()?);
    let solver = &args.piece.solver(reader.overrides.problem.as_ref(), Engine::Auto, None)?;
    let program = &args.program()?;
    let judge = FileJudge {
        program,
        reader,
        pipeline: &args.pool.pipeline(solver.clone()),
        time_limit: args.time_limit,
        memory_bytes: args.memory_limit,
    };

    let (mut rows, mut first_failure) = (Vec::new(), None);
    let (mut cases, mut passed, mut unjudged) = (0, 0, 0);
    for test in &tests {
        let trial = match judge.try_test(test) {
            Ok(trial) => trial,
            Err(error @ (Error::BadTest(..) | Error::BadAnswer(..) | Error::Read(..))) => {
                rows.push(json!({ "file": test.input.to_string_lossy(), "verdict": "FAIL", "error": error.to_string() }));
                console::error(&error.into());
                unjudged += 1;
                continue;
            }
            Err(error) => return Err(error.into()),
        };
        if trial.feed.is_copy() && !args.pool.quiet {
            console::note(
                test.input.display(),
                "scanf could not read this file, so the solution gets a plain copy",
            );
        }
        if args.json {
            rows.push(row_json(test, &trial))
        } else {
            console::report(row_text(test, &trial))?
        }
        cases += trial.checked.cases;
        if trial.verdict == Verdict::Accepted {
            passed += 1;
        } else {
            first_failure.get_or_insert((test, trial));
        }
    }

    let tally = format!("{passed} of {} passed", counted(tests.len() as u64, "test"));
    let verdict = first_failure
        .as_ref()
        .map_or(if unjudged > 0 { "FAIL" } else { "AC" }, |(_, trial)| trial.verdict.code());
    if args.json {
        let mut object =
            json!({ "verdict": verdict, "seed": null, "cases_tried": cases, "tests": rows });
        if let Some((_, FileTrial { checked, .. })) = &first_failure
            && let Some(mistake) = checked.output.mistakes.first()
        {
            object["input"] =
                crate::text::write::CaseFileWriter::whole(&checked.problem, &[mistake.case])
                    .to_string()
                    .into();
            object["expected"] = format!("{}\n", mistake.expected).into();
            object["actual"] =
                mistake.got.as_ref().map_or(String::new(), |got| format!("{got}\n")).into();
        }
        console::report(format_args!("{}\n", object))?;
    } else if let Some((test, trial)) = &first_failure {
        let details = mistakes::of_trial(trial, solver);
        console::report(format_args!(
            "{BAD}{verdict}{BAD:#}: {tally}; the first to fail is {}\n{details}",
            test.input.display()
        ))?;
    } else {
        let style = if unjudged > 0 { BAD } else { GOOD };
        console::report(format_args!("{style}{verdict}{style:#}: {tally}\n"))?;
    }
    Ok(if unjudged > 0 { Exit::Error } else { Exit::verdict(first_failure.is_none()) })
}

/// What went wrong, if anything did.
fn reason(FileTrial { verdict, run, checked, .. }: &FileTrial) -> Option<String> {
    match verdict {
        Verdict::Accepted => None,
        Verdict::WrongAnswer => checked.output.first_fault(),
        _ => Some(verdict.explain(run)),
    }
}

fn row_text(test: &Test, trial: &FileTrial) -> String {
    let FileTrial { verdict, run, .. } = trial;
    let style = if *verdict == Verdict::Accepted { GOOD } else { BAD };
    let (seconds, memory) = (run.time.as_secs_f64(), mebibytes(run.peak_bytes));
    let reason = reason(trial).map(|reason| format!(": {reason}")).unwrap_or_default();
    format!(
        "{style}{verdict:3}{style:#} {seconds:7.3} s {memory:>10}  {}{reason}\n",
        test.input.display()
    )
}

fn row_json(test: &Test, trial: &FileTrial) -> Value {
    json!({
        "file": test.input.to_string_lossy(),
        "verdict": trial.verdict.code(),
        "cases": trial.checked.cases,
        "seconds": trial.run.time.as_secs_f64(),
        "peak_memory_bytes": trial.run.peak_bytes,
        "reason": reason(trial),
    })
}
