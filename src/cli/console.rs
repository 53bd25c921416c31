//! Talking to the user: results on standard output; errors, notes and progress on standard error.

use std::{
    fmt::Display,
    io::{self, BufWriter, IsTerminal, Write},
    sync::{
        OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use anstream::AutoStream;

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::hints;
use crate::os::{files, signals};
use crate::pipeline::Progress;
use crate::report::{BAD, BOLD, Report};
use crate::text::Note;

/// Whoever read our standard output has stopped, as `head` does. That is no error.
#[derive(Debug, thiserror::Error)]
#[error("standard output is closed")]
pub(super) struct ClosedPipe;

pub(super) fn stdout_error(error: io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe => ClosedPipe.into(),
        _ => anyhow!("standard output: cannot write: {error}"),
    }
}

/// Writes a report. If nobody reads it, the exit code must still carry its verdict.
pub(super) fn report_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let written = files::stdout().and_then(|file| {
        let mut stdout = BufWriter::new(AutoStream::auto(file));
        write(&mut stdout).and_then(|()| stdout.flush())
    });
    match written.map_err(stdout_error) {
        Err(error) if error.is::<ClosedPipe>() => Ok(()),
        other => other,
    }
}

pub(super) fn report(text: impl Display) -> Result<()> {
    report_with(|stdout| write!(stdout, "{text}"))
}

pub(super) fn show(report: &impl Report, as_json: bool) -> Result<()> {
    report_with(
        |stdout| if as_json { report.write_json(stdout) } else { report.write_text(stdout) },
    )
}

pub(super) fn note(name: impl Display, text: impl Display) {
    remark(format_args!("{BOLD}note{BOLD:#}: {name}: {text}"));
}

/// A line on standard error. If that cannot be written, there is nobody left to tell.
pub(super) fn remark(text: impl Display) {
    _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}

/// Silent while a signal is ending the process, which may be what caused the error.
pub(super) fn error(error: &anyhow::Error) {
    signals::halt_if_ending();
    remark(format_args!("{BAD}error{BAD:#}: {}", hints::message(error)));
}

/// What a progress bar counts.
#[derive(Clone, Copy)]
pub(super) enum Unit {
    Bytes,
    Cases,
    /// Any measure of which only the share done is worth showing.
    Share,
}

/// Progress and notes for one piece of work. The bar appears only on a terminal, and only once the
/// work has taken a moment.
pub(super) struct Meter {
    name: String,
    unit: Unit,
    total: Option<u64>,
    is_quiet: bool,
    may_draw: bool,
    started: Instant,
    done: AtomicU64,
    bar: OnceLock<ProgressBar>,
}

impl Meter {
    const DELAY: Duration = Duration::from_millis(100);

    pub(super) fn new(name: impl Display, unit: Unit, total: Option<u64>, is_quiet: bool) -> Self {
        let (name, may_draw) = (name.to_string(), !is_quiet && io::stderr().is_terminal());
        Self {
            name,
            unit,
            total,
            is_quiet,
            may_draw,
            started: Instant::now(),
            done: 0.into(),
            bar: OnceLock::new(),
        }
    }

    /// Drops the bar if results are scrolling past on the same terminal.
    pub(super) fn beside(self, is_on_stdout: bool) -> Self {
        Self { may_draw: self.may_draw && !(is_on_stdout && io::stdout().is_terminal()), ..self }
    }

    /// Draws the bar without the usual delay, for work that is long and reports seldom.
    pub(super) fn at_once(self) -> Self {
        if self.may_draw {
            self.bar.get_or_init(|| self.new_bar());
        }
        self
    }

    pub(super) fn show(&self, done: u64, message: String) {
        self.done.store(done, Relaxed);
        self.advance(0);
        self.bar.get().inspect(|bar| bar.set_message(message));
    }

    fn new_bar(&self) -> ProgressBar {
        let template = match (self.unit, self.total) {
            (Unit::Bytes, Some(_)) => {
                "{prefix} {wide_bar} {decimal_bytes}/{decimal_total_bytes}  {decimal_bytes_per_sec}  {eta} left"
            }
            (Unit::Bytes, None) => {
                "{prefix} {spinner} {decimal_bytes}  {decimal_bytes_per_sec}  {elapsed}"
            }
            (Unit::Cases, _) => "{prefix} {wide_bar} {human_pos}/{human_len} cases  {eta} left",
            (Unit::Share, _) => "{prefix} {bar:30} {percent}%  {wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar =
            self.total.map_or_else(ProgressBar::no_length, ProgressBar::new).with_style(style);
        let bar = bar.with_prefix(self.name.clone()).with_finish(ProgressFinish::AndClear);
        // Counting from here keeps the work before the bar appeared out of the rate.
        let bar = bar.with_position(self.done.load(Relaxed));
        bar.reset_eta();
        bar.enable_steady_tick(Self::DELAY);
        bar
    }
}

impl Progress for Meter {
    fn advance(&self, amount: u64) {
        if self.may_draw {
            let done = self.done.fetch_add(amount, Relaxed) + amount;
            if self.started.elapsed() > Self::DELAY || self.bar.get().is_some() {
                self.bar.get_or_init(|| self.new_bar()).set_position(done);
            }
        }
    }

    fn note(&self, note: &Note) {
        let say = || self::note(&self.name, note.message().spelt(hints::flag));
        match self.bar.get() {
            Some(bar) => bar.suspend(say),
            None if self.is_quiet => {}
            None => say(),
        }
    }
}
