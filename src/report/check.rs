//! What `check` found.

use std::io::{self, Write};

use serde::Serialize;

use super::{
    BAD, GOOD, Report,
    mistakes::{self, MistakeEntry},
};
use crate::engine::Solver;
use crate::testset::{Checked, Ruling};
use crate::units::{counted, grouped};

#[derive(Serialize)]
pub(crate) struct CheckReport {
    pub(crate) verdict: Ruling,
    /// The file that the rest is about: the output, or a wrong answer of the jury's.
    file: String,
    format: String,
    cases: u64,
    wrong: u64,
    mistakes: Vec<MistakeEntry>,
    extra_output: Option<String>,
    #[serde(skip)]
    details: String,
    /// Where the failing cases were written.
    #[serde(skip)]
    pub(crate) saved_in: Option<String>,
}

impl CheckReport {
    pub(crate) fn new(checked: &Checked, output: String, answer: String, solver: &Solver) -> Self {
        let verdict = checked.ruling();
        let (file, findings) = match verdict {
            Ruling::JuryFault => (answer, &checked.answer),
            Ruling::Accepted | Ruling::WrongAnswer => (output, &checked.output),
        };
        let problem = &checked.problem;
        Self {
            verdict,
            file,
            format: problem.name.clone(),
            cases: checked.cases,
            wrong: findings.wrong,
            mistakes: mistakes::entries(findings, problem),
            extra_output: findings.surplus.clone(),
            details: mistakes::list(findings, problem)
                + &mistakes::first_drawing(findings, problem, solver),
            saved_in: None,
        }
    }
}

impl Report for CheckReport {
    fn write_text(&self, to: &mut dyn Write) -> io::Result<()> {
        let cases = counted(self.cases, "case");
        let tally = match self.wrong {
            0 => format!("more output than the {cases} should have"),
            1 => format!("1 of {cases} differs"),
            wrong => format!("{} of {cases} differ", grouped(wrong)),
        };
        match self.verdict {
            Ruling::Accepted => writeln!(to, "{GOOD}accepted{GOOD:#}: {cases}")?,
            Ruling::WrongAnswer => writeln!(to, "{BAD}wrong answer{BAD:#}: {tally}")?,
            Ruling::JuryFault => {
                writeln!(to, "{BAD}jury's fault{BAD:#}: {} is wrong: {tally}", self.file)?
            }
        }
        write!(to, "{}", self.details)?;
        match &self.saved_in {
            Some(file) => writeln!(to, "The failing cases are in {file}."),
            None => Ok(()),
        }
    }
}

/// A check that ended at a bad input or an unreadable answer.
#[derive(Serialize)]
pub(crate) struct UncheckedReport {
    verdict: Ruling,
    error: String,
}

impl UncheckedReport {
    pub(crate) fn new(error: String) -> Self {
        Self { verdict: Ruling::JuryFault, error }
    }
}

impl Report for UncheckedReport {
    fn write_text(&self, to: &mut dyn Write) -> io::Result<()> {
        writeln!(to, "jury's fault: {}", self.error)
    }
}
