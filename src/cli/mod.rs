//! The command line: flags, progress bars, messages and exit codes. A file for each subcommand.

mod console;
mod flags;
mod paths;
mod solve;
mod units;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::{batch::CUT_SHORT, sys::signals};

/// The fewest knight moves between two squares: solve, generate, check and stress-test judge files
#[derive(Parser)]
#[command(name = "knight", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Exit codes: 0 success; 1 a negative verdict; 2 bad usage, bad input or an I/O error.

Examples:
  knight solve cases.in -o cases.out
  knight gen -f rect -n 1M --seed 7 -o big.in --answers big.out
  knight stress solution.cpp
  knight path 8 a1 h8";

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Success = 0,
    /// Wrong, invalid, no path, or a counterexample was found.
    Negative = 1,
    Error = 2,
    /// testlib's code for a fault in the input or the jury's answer.
    JuryFault = 3,
    KattisAccepted = 42,
    KattisRejected = 43,
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let exit = run(Cli::parse().command).unwrap_or_else(|error| {
        if error.is::<console::ClosedPipe>() {
            return Exit::Success;
        }
        console::error(&error);
        Exit::Error
    });
    ExitCode::from(exit as u8)
}

fn run(command: Command) -> Result<Exit> {
    signals::install(|| {
        console::error(&anyhow::anyhow!("{}: {CUT_SHORT}", paths::mapped_names()));
        std::process::exit(Exit::Error as i32)
    })?;
    match command {
        Command::Solve(args) => solve::run(args),
    }
}
