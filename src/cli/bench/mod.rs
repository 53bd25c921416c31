//! `knight bench`

mod args;
mod entrants;
mod export;
mod settings;
mod sweep;
mod table;

use anyhow::Result;

use super::{Exit, streams::InputPath};
use settings::Settings;

pub(super) use args::Args;

pub(super) fn run(args: &Args) -> Result<Exit> {
    let others = args.solutions.iter().chain(&args.baseline).cloned().map(InputPath::File);
    let inputs = Vec::from_iter(others.chain(args.file.clone()).chain(args.format.file()));

    let exports = args.export.create(&inputs)?;

    let settings = Settings::new(args)?;
    let is_confined =
        !args.solutions.is_empty() && args.command.is_empty() && args.trust.confines();
    match args.sweep {
        Some(size) => {
            let mut report = sweep::run(&settings, size)?;
            report.confined = is_confined;
            drop(settings);
            exports.finish(&report)
        }
        None => {
            let mut report = table::run(&settings)?;
            report.confined = is_confined;
            drop(settings);
            exports.finish(&report)
        }
    }
}
