//! The flags of `knight bench`.

use std::{ffi::OsString, path::PathBuf, time::Duration};

use super::export::ExportFlags;
use crate::bench::SweptSize;
use crate::cli::{FormatFlags, InputPath, ReadFlags, SideFlags, TrustFlags, flags::engines};
use crate::engine::Engine;
use crate::units;

/// Measure throughput, and compare solutions
#[derive(clap::Args)]
#[command(after_help = "\
Exit codes: 0 measured; 1 a solution failed its check, or slowed down; 2 bad usage or bad input.

Examples:
  knight bench
  knight bench cases.in -- ./a.out
  knight bench -n 10k --solution bfs.cpp --solution formula.cpp --svg chart.svg
  knight bench --sweep side --solution bfs.cpp
  knight bench -f rect --json > old.json; knight bench -f rect --baseline old.json")]
pub(in crate::cli) struct Args {
    /// The cases to time [default: random ones]
    #[arg(conflicts_with_all = ["count", "side", "seed"])]
    pub(super) file: Option<InputPath>,

    /// Your solution, which reads standard input; its answers are checked on every run
    #[arg(last = true)]
    pub(super) command: Vec<OsString>,

    /// A source to build and compare; may be repeated
    #[arg(long = "solution", value_name = "SOURCE")]
    pub(super) solutions: Vec<PathBuf>,

    #[command(flatten)]
    pub(super) trust: TrustFlags,

    /// The engines to time, with commas between them [default: all that can answer; none
    /// beside a solution]
    #[arg(long = "engine", value_name = "ENGINE", value_delimiter = ',', value_parser = engines())]
    pub(super) engines: Vec<Engine>,

    /// The number of random cases [default: 5M; fewer where each takes a search, a grid or a table; for
    /// a solution, as many as the judge gives]
    #[arg(short = 'n', long, value_name = "N",  value_parser = units::amount_in::<1, { u64::MAX }>)]
    pub(super) count: Option<u64>,

    #[command(flatten)]
    pub(super) side: SideFlags,

    /// The seed of the random cases
    #[arg(long, value_name = "N", default_value = "1", value_parser = units::amount)]
    pub(super) seed: u64,

    /// Show how the time and memory of whole processes grow with this size
    #[arg(long, value_name = "SIZE")]
    pub(super) sweep: Option<SweptSize>,

    /// About how long to measure
    #[arg(long, value_name = "TIME", default_value = "8s", value_parser = units::duration)]
    pub(super) budget: Duration,

    /// The processor time that a solution may take over the input, before all get a sample instead
    /// [default: 10s; with no file and no -n, its share of the budget]
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    pub(super) time_limit: Option<Duration>,

    /// The resident memory that a solution may use
    #[arg(long, value_name = "SIZE", default_value = "4GiB", value_parser = units::memory)]
    pub(super) memory_limit: u64,

    /// An earlier --json of the same input; exit 1 if the solutions, or else the engines, are slower
    #[arg(long, value_name = "OLD.json", conflicts_with = "sweep")]
    pub(super) baseline: Option<PathBuf>,

    /// How much slower than the baseline is allowed, beyond the noise
    #[arg(long, value_name = "PERCENT", default_value = "10%", requires = "baseline")]
    #[arg(value_parser = units::percentage)]
    pub(super) threshold: f64,

    #[command(flatten)]
    pub(super) export: ExportFlags,
    #[command(flatten)]
    pub(super) format: FormatFlags,
    #[command(flatten)]
    pub(in crate::cli) read: ReadFlags,
}

impl Args {
    pub(super) fn program_count(&self) -> usize {
        self.solutions.len() + usize::from(!self.command.is_empty())
    }

    /// Whether every program of the user's is.
    pub(super) fn is_confined(&self) -> bool {
        !self.solutions.is_empty() && self.command.is_empty() && self.trust.confines()
    }

    pub(super) fn time_limit(&self) -> Duration {
        self.time_limit.unwrap_or(Duration::from_secs(10))
    }
}
