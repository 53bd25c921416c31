//! `knight stress` on cases of its own making.

use std::{ffi::OsString, fmt::Write, path::Path, time::Instant};

use anyhow::Result;
use indicatif::HumanCount;
use serde_json::{Value, json};

use super::Args;
use crate::cli::{
    Exit,
    console::{self, Meter, Unit},
    flags::problem_to_write,
    streams::{self, OutputPath},
};
use crate::engine::Engine;
use crate::judge::{Judge, Program, Verdict};
use crate::report::{
    BAD, BOLD, GOOD,
    mistakes::{self, End},
};
use crate::stress::{Counterexample, StressRun, Tried};
use crate::testset::{Limits, Oracle, Solved};
use crate::units::counted;

/// The most of a solution's output that goes into JSON, and of an input into a replay command.
const JSON_OUTPUT_BYTES: usize = 64 << 10;
const REPLAY_INPUT_BYTES: usize = 400;
/// A fault that needs more cases than this is more likely an array sized for the judge's files.
const FEW_CASES: usize = 10;

pub(super) fn run(args: &Args) -> Result<Exit> {
    let seed = args.seed.resolve();
    let problem = problem_to_write(&args.format.overrides()?)?;
    let pipeline = &args.pool.pipeline(args.piece.solver(Some(&problem), Engine::Auto, None)?);
    let oracle = Oracle { limits: args.side.limits(problem)?, pipeline };
    console::remark(format_args!("seed {seed}"));
    let program = args.program()?;
    let judge = Judge::new(&program, &oracle.limits.problem, args.time_limit, args.memory_limit)?;

    let (started, total) = (Instant::now(), args.budget.as_millis() as u64);
    let progress = Meter::new("stress", Unit::Share, Some(total), args.pool.quiet);
    let on_progress = &|tried: &Tried, doing| {
        let done = total.min(started.elapsed().as_millis() as u64);
        progress.show(done, format!("{doing}, {} tried", counted(tried.cases, "case")));
    };
    let (budget, cases_per_run) = (args.budget, args.cases);
    let (tried, failure) =
        StressRun { judge: &judge, oracle: &oracle, seed, budget, cases_per_run, on_progress }
            .run()?;
    drop(progress);

    let report = Report {
        args,
        seed,
        program: &program,
        oracle: &oracle,
        tried,
        seconds: started.elapsed().as_secs_f64(),
    };
    if args.json {
        console::report(format_args!("{}\n", report.json(failure.as_ref())))?;
    } else {
        console::report(
            failure
                .as_ref()
                .map_or_else(|| report.acceptance(), |failure| report.rejection(failure)),
        )?;
    }
    if let (Some(failure), Some(folder)) = (&failure, &args.save) {
        save(failure, &oracle.limits, folder)?;
    }
    Ok(Exit::verdict(failure.is_none()))
}

fn save(
    Counterexample { trial, .. }: &Counterexample,
    limits: &Limits,
    folder: &Path,
) -> Result<()> {
    let (input, expected) = Solved::texts(&trial.cases, &limits.problem);
    streams::create_folder(folder)?;
    let files = [
        ("fail.in", input.as_bytes()),
        ("fail.ans", expected.as_bytes()),
        ("fail.out", &trial.output),
    ];
    files.into_iter().try_for_each(|(name, bytes)| OutputPath::File(folder.join(name)).write(bytes))
}

struct Report<'a> {
    args: &'a Args,
    seed: u64,
    program: &'a Program,
    oracle: &'a Oracle<'a>,
    tried: Tried,
    seconds: f64,
}

impl Report<'_> {
    fn effort(&self) -> String {
        let Tried { cases, runs, .. } = self.tried;
        format!("{} in {}, {:.1} s", counted(cases, "case"), counted(runs, "run"), self.seconds)
    }

    fn covered(&self) -> String {
        let (limits, tried) = (&self.oracle.limits, &self.tried);
        let (noun, largest) = (
            if limits.has_sides() { "sides" } else { "coordinates" },
            limits.as_side(tried.largest_size),
        );
        let Some(complete) = tried.complete_size else {
            return format!("{}, with {noun} up to {largest}", counted(tried.cases, "case"));
        };
        let every = match limits.as_side(complete) {
            side if limits.has_sides() => format!("every pair up to {side}x{side}"),
            size => format!("every square up to {size}"),
        };
        if complete == limits.max() {
            return format!("{every}, which is every possible case");
        }
        let others = HumanCount(tried.cases - tried.in_order);
        format!("{every} and {others} others, with {noun} up to {largest}")
    }

    fn acceptance(&self) -> String {
        let mut text = format!(
            "{GOOD}AC{GOOD:#}: no counterexample in {}\nCovered: {}.\n",
            self.effort(),
            self.covered()
        );
        if self.tried.overloads > 0 {
            let runs = counted(self.tried.overloads, "run");
            _ = writeln!(
                text,
                "{runs} of many cases passed a limit, but no case did alone; --cases N makes that count."
            );
        }
        text
    }

    fn rejection(
        &self,
        Counterexample { trial, is_deterministic, may_shrink_further }: &Counterexample,
    ) -> String {
        let (problem, verdict) = (&self.oracle.limits.problem, trial.verdict);
        let (input, expected) = Solved::texts(&trial.cases, problem);
        let mut text = format!(
            "{BAD}{verdict}{BAD:#}: {}, after {}\n",
            verdict.explain(&trial.run),
            self.effort()
        );
        for (title, bytes) in
            [("Input", input.as_bytes()), ("Expected", expected.as_bytes()), ("Got", &trial.output)]
        {
            _ = write!(text, "{BOLD}{title}:{BOLD:#}\n{}", mistakes::excerpt(bytes, End::Head));
        }
        if !trial.run.errors.is_empty() {
            _ = write!(
                text,
                "{BOLD}Standard error:{BOLD:#}\n{}",
                mistakes::excerpt(&trial.run.errors, End::Tail)
            );
        }
        if let Some(index) = trial.first_wrong {
            let solver = self.oracle.pipeline.solver();
            text.extend(mistakes::drawing(
                index as u64 + 1,
                &trial.cases[index].case,
                problem,
                solver,
            ));
        }
        if !is_deterministic {
            text += "The solution is not deterministic: run again on this input, it did something else.\n";
        } else if trial.cases.len() > 1 && !may_shrink_further && verdict != Verdict::TimeLimit {
            text += "It fails only with these cases together: look for state left from an earlier case.\n";
            if trial.cases.len() > FEW_CASES {
                text +=
                    "If your judge allows fewer cases in a file, give that number with --cases.\n";
            }
        }
        if matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit) {
            text += "If your judge's limits differ, give them with --side, --time-limit and --memory-limit.\n";
        }
        if *may_shrink_further {
            text += "Shrinking ran out of time, so a smaller input may fail too.\n";
        }
        match self.replay(&input.to_string()) {
            Some(command) => text + &format!("{BOLD}Replay:{BOLD:#}\n  {command}\n"),
            None => {
                text + &format!(
                    "To keep the whole input, run again with --seed {} --save DIR.\n",
                    self.seed
                )
            }
        }
    }

    /// A shell command that runs the solution on the input, if that is saved or short.
    fn replay(&self, input: &str) -> Option<String> {
        let line = |words: &Vec<OsString>| {
            crate::os::shell_line(words.iter().map(|word| word.to_string_lossy()))
        };
        let mut steps: Vec<_> = self.program.by_hand.iter().map(line).collect();
        let run = steps.pop()?;
        let run = match &self.args.save {
            Some(folder) => format!("{run} < {}", line(&vec![folder.join("fail.in").into()])),
            None if input.len() > REPLAY_INPUT_BYTES => return None,
            // A first value with a minus sign would pass for an option.
            None if input.starts_with('-') => {
                format!("printf -- '{}' | {run}", input.replace('\n', "\\n"))
            }
            None => format!("printf '{}' | {run}", input.replace('\n', "\\n")),
        };
        steps.push(run);
        Some(steps.join(" && "))
    }

    fn json(&self, failure: Option<&Counterexample>) -> Value {
        let mut object = json!({
            "verdict": failure.map_or(Verdict::Accepted, |failure| failure.trial.verdict).code(),
            "seed": self.seed,
            "cases_tried": self.tried.cases,
            "runs": self.tried.runs,
            "seconds": self.seconds,
        });
        let Some(Counterexample { trial, is_deterministic, .. }) = failure else {
            object["covered"] = self.covered().into();
            return object;
        };
        let (input, expected) = Solved::texts(&trial.cases, &self.oracle.limits.problem);
        let actual =
            &trial.output[..trial.output.len().min(JSON_OUTPUT_BYTES + expected.as_bytes().len())];
        object["reason"] = trial.verdict.explain(&trial.run).into();
        object["input"] = input.to_string().into();
        object["expected"] = expected.to_string().into();
        object["actual"] = String::from_utf8_lossy(actual).into();
        object["stderr"] = String::from_utf8_lossy(&trial.run.errors).into();
        object["deterministic"] = (*is_deterministic).into();
        object["replay"] = self.replay(&input.to_string()).into();
        object
    }
}
