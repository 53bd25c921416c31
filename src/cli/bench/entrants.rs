//! The programs that are timed whole: ourselves, and the user's.

use std::{ffi::OsString, time::Duration};

use anyhow::{Context, Result};

use super::Settings;
use crate::bench::Entrant;
use crate::cli::console;
use crate::engine::Engine;
use crate::judge::{BuildOptions, Driver, Judge, NamedFiles, Program, RunLimits, Submission};
use crate::os::shown;
use crate::problem::Problem;

pub(super) struct Lineup {
    ours: Vec<(String, Program)>,
    theirs: Vec<(String, Program)>,
    jobs: usize,
    limits: RunLimits,
}

impl Lineup {
    /// Builds the sources. We enter once with each of `engines`.
    pub(super) fn new(
        settings: &Settings<'_>,
        problem: &Problem,
        engines: &[Engine],
    ) -> Result<Self> {
        let args = settings.args;
        let jobs = settings.pipeline.worker_count();
        let mut ours = Vec::new();
        for &engine in engines {
            let name =
                if engine == Engine::Auto { "knight".into() } else { format!("knight {engine}") };
            ours.push((name, Program::command(our_command(settings, problem, engine)?)));
        }
        let mut theirs = Vec::new();
        let taken = args.solutions.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let mut sources =
            Vec::from_iter(args.solutions.iter().map(|path| Submission::loose(path, &taken)));
        args.trust.apply(&mut sources, Vec::new(), args.solutions.len() > 1)?;
        for submission in &mut sources {
            submission.driver = Driver::of(problem, None);
            let source = submission.path();
            settings.show_progress(0, 1, format_args!("building {}", shown(source)));
            let options =
                BuildOptions { is_checked: false, memory_bytes: args.memory_limit, header: None };
            let program = Program::build(submission, options)?;
            if let Some(note) = program.note() {
                console::note(shown(source), note);
            }
            theirs.push((shown(source), program));
        }
        if !args.command.is_empty() {
            theirs.push(("command".to_owned(), Program::command(args.command.clone())));
        }
        Ok(Self {
            ours,
            theirs,
            jobs,
            limits: RunLimits::new(args.time_limit(), args.memory_limit),
        })
    }

    /// In a table, the limits are for the user's programs: ours has just been timed without any.
    pub(super) fn without_our_limits(&self) -> Result<Vec<Entrant<'_>>> {
        let mut entrants = self.entrants()?;
        for entrant in &mut entrants[..self.ours.len()] {
            entrant.judge.limits = RunLimits::new(Duration::from_secs(u32::MAX.into()), u64::MAX);
        }
        Ok(entrants)
    }

    pub(super) fn entrants(&self) -> Result<Vec<Entrant<'_>>> {
        let mut entrants = Vec::new();
        for (programs, our_jobs) in [(&self.ours, Some(self.jobs)), (&self.theirs, None)] {
            for (name, program) in programs {
                let judge = Judge::new(program, self.limits, NamedFiles::default())?;
                entrants.push(Entrant { name: name.clone(), our_jobs, judge });
            }
        }
        Ok(entrants)
    }
}

/// `knight solve`, reading as this run of `bench` does.
fn our_command(
    settings: &Settings<'_>,
    problem: &Problem,
    engine: Engine,
) -> Result<Vec<OsString>> {
    let args = settings.args;
    let ourselves = std::env::current_exe().context("cannot find this program's own file")?;
    let format = args.format.word().unwrap_or(problem.name.as_ref());
    let mut command = vec![ourselves.into(), "solve".into(), "--quiet".into()];
    command.push(["--format=".as_ref(), format].into_iter().collect());
    let mut words = args.format.words();
    words.extend(args.read.words());
    words.push(format!("--engine={engine}"));
    words.push(format!("--jobs={}", settings.pipeline.worker_count()));
    command.extend(words.into_iter().map(OsString::from));
    Ok(command)
}
