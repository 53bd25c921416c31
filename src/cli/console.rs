//! Talking to the user: results on standard output; errors, notes and progress on standard error.

use std::{
    fmt::{self, Display},
    io::{self, BufWriter, IsTerminal, Write},
    sync::{
        OnceLock,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use anstream::AutoStream;
use anyhow::{Result, anyhow};
use indicatif::{
    DecimalBytes, HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle,
};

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
    let write_to = |stdout: &mut dyn Write| {
        let mut stdout = BufWriter::new(stdout);
        write(&mut stdout).and_then(|()| stdout.flush())
    };
    // Only the standard library's stream can show UTF-8 on a Windows console.
    let written = if io::stdout().is_terminal() || files::is_stdout_closed() {
        write_to(&mut anstream::stdout())
    } else {
        files::stdout().and_then(|file| write_to(&mut AutoStream::auto(file)))
    };
    match written.map_err(stdout_error) {
        Err(error) if error.is::<ClosedPipe>() => Ok(()),
        other => other,
    }
}

pub(super) fn report(text: impl Display) -> Result<()> {
    report_with(|stdout| write!(stdout, "{text}"))
}

static HAS_SHOWN_JSON: AtomicBool = AtomicBool::new(false);

/// Under `--json`, an error that came before any report takes its place.
pub(super) fn show_failure(error: &anyhow::Error, as_json: bool) {
    signals::halt_if_ending();
    if as_json && !HAS_SHOWN_JSON.swap(true, Relaxed) {
        _ = report(format_args!("{}\n", serde_json::json!({ "error": hints::message(error) })));
    }
}

pub(super) fn show(report: &impl Report, as_json: bool) -> Result<()> {
    HAS_SHOWN_JSON.fetch_or(as_json, Relaxed);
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
    pub(super) may_draw: bool,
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

    /// For some bytes of input. Their sizes are looked up only if a bar may be drawn.
    pub(super) fn of_files(
        name: impl Display,
        sizes: impl Iterator<Item = Option<u64>>,
        is_quiet: bool,
    ) -> Self {
        let meter = Self::new(name, Unit::Bytes, None, is_quiet);
        Self { total: if meter.may_draw { sizes.sum() } else { None }, ..meter }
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

    /// Takes the bar off the terminal while something is printed.
    pub(super) fn suspend<R>(&self, print: impl FnOnce() -> R) -> R {
        self.advance(0);
        match self.bar.get() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    fn new_bar(&self) -> ProgressBar {
        let template = match (self.unit, self.total) {
            (Unit::Bytes, Some(_)) => {
                "{prefix} {wide_bar} {decimal_bytes}/{decimal_total_bytes}  {rate}  {rest} left"
            }
            (Unit::Bytes, None) => "{prefix} {spinner} {decimal_bytes}  {rate}  {elapsed}",
            (Unit::Cases, _) => "{prefix} {wide_bar} {human_pos}/{human_len} cases  {rest} left",
            (Unit::Share, _) => "{prefix} {bar:30} {percent}%  {wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let style = style.with_key("rate", write_rate).with_key("rest", write_time_left);
        let bar = self.total.map_or_else(ProgressBar::no_length, ProgressBar::new);
        let bar = bar.with_style(style).with_prefix(self.name.clone());
        let bar = bar.with_elapsed(self.started.elapsed()).with_finish(ProgressFinish::AndClear);
        // Ticking takes a thread, so it is only for the work that reports seldom.
        if matches!(self.unit, Unit::Share) {
            bar.enable_steady_tick(Self::DELAY);
        }
        bar
    }
}

/// The average since the work began. The bar's own estimate would take all that was done before it
/// appeared for the work of its first moment.
fn write_rate(state: &ProgressState, to: &mut dyn fmt::Write) {
    let per_second = state.pos() as f64 / state.elapsed().as_secs_f64();
    _ = write!(to, "{}/s", DecimalBytes(per_second as u64));
}

fn write_time_left(state: &ProgressState, to: &mut dyn fmt::Write) {
    let left = state.len().unwrap_or(0).saturating_sub(state.pos());
    let seconds = state.elapsed().as_secs_f64() * left as f64 / state.pos().max(1) as f64;
    _ = write!(to, "{:#}", HumanDuration(Duration::from_secs(seconds.min(1e12) as u64)));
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
        if !self.is_quiet {
            self.suspend(|| self::note(&self.name, note.message().spelt(hints::flag)));
        }
    }
}
