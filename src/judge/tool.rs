//! The user's own compilers and interpreters.

use std::{env, ffi::OsString, path::Path, process::Stdio, time::Duration};

use super::Error;
use crate::os::{
    escape,
    process::{self, Bounds, Ending},
};

const COMPILER_BOUNDS: Bounds =
    Bounds { time: Duration::from_secs(120), memory_bytes: 4 << 30, output_bytes: 1 << 20 };

/// A program from the environment, as `make` would find it, and its flags.
pub(super) struct Tool {
    variable: &'static str,
    /// The first that is installed is the default.
    names: &'static [&'static str],
    flags_variable: &'static str,
    /// The user's flags come after these, and so override them.
    flags: &'static [&'static str],
}

pub(super) const C: Tool = Tool {
    variable: "CC",
    names: &["gcc", "cc"],
    flags_variable: "CFLAGS",
    flags: &["-O2", "-DONLINE_JUDGE"],
};
pub(super) const CPP: Tool =
    Tool { variable: "CXX", names: &["g++", "c++"], flags_variable: "CXXFLAGS", ..C };
pub(super) const RUST: Tool = Tool {
    variable: "RUSTC",
    names: &["rustc"],
    flags_variable: "RUSTFLAGS",
    flags: &["--edition=2021", "-Copt-level=2", "--crate-name=solution"],
};
pub(super) const JAVAC: Tool = Tool {
    variable: "JAVAC",
    names: &["javac"],
    flags_variable: "JAVACFLAGS",
    flags: &["-encoding", "UTF-8"],
};
pub(super) const JAVA: Tool = Tool {
    variable: "JAVA",
    names: &["java"],
    flags_variable: "JAVAFLAGS",
    flags: &["-Xss256m", "-XX:+UseSerialGC", "-DONLINE_JUDGE=true"],
};
pub(super) const PYTHON: Tool = Tool {
    variable: "PYTHON",
    names: &["python3", "python"],
    flags_variable: "PYTHONFLAGS",
    flags: &[],
};

pub(super) fn words_in(variable: &'static str) -> Result<Vec<String>, Error> {
    shlex::split(&env::var(variable).unwrap_or_default()).ok_or(Error::BadVariable(variable))
}

impl Tool {
    pub(super) fn command(&self) -> Result<Vec<OsString>, Error> {
        let mut words = words_in(self.variable)?;
        if words.is_empty() {
            let folders = env::var_os("PATH").unwrap_or_default();
            let is_installed =
                |name: &&&str| env::split_paths(&folders).any(|at| at.join(name).is_file());
            words
                .push((*self.names.iter().find(is_installed).unwrap_or(&self.names[0])).to_owned());
        }
        let own = words_in(self.flags_variable)?;
        // `rustc` refuses a second edition, where the others take the last flag.
        let is_replaced = |flag: &str| {
            flag.starts_with("--edition") && own.iter().any(|word| word.starts_with("--edition"))
        };
        words.extend(
            self.flags.iter().filter(|flag| !is_replaced(flag)).map(|&flag| flag.to_owned()),
        );
        Ok(words.into_iter().chain(own).map(OsString::from).collect())
    }

    /// Runs the tool, and returns its complaint if it fails.
    pub(super) fn run(&self, arguments: &[OsString], source: &Path) -> Result<(), Error> {
        let (command, mut said) = ([self.command()?, arguments.to_vec()].concat(), Vec::new());
        let run =
            process::run(&command, Stdio::null(), &mut said, COMPILER_BOUNDS).map_err(|error| {
                let tool = command[0].to_string_lossy().into_owned();
                Error::NoToolchain { tool, variable: self.variable, error }
            })?;
        let complaint = match run.ending {
            Ending::Exited(0) => return Ok(()),
            Ending::Exited(_) | Ending::Signalled(_) => {
                escape([said, run.errors].concat().trim_ascii_end())
            }
            _ => "the compiler took too much time or memory".to_owned(),
        };
        Err(Error::Compile(source.to_owned(), complaint))
    }
}
