//! The grades of a whole class, as a table, as JSON or for a spreadsheet.

use std::{
    collections::BTreeSet,
    fmt::{self, Display, Formatter},
    path::Path,
};

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::{
    Score, SearchReport, SetReport,
    run::{Context, Example, RunReport},
};
use crate::judge::Verdict;
use crate::os::{escape, shown};
use crate::report::{
    BOLD,
    sheet::{Sheet, cell},
    style_of,
};
use crate::stress::Usage;
use crate::units::{counted, mebibytes};

/// The most of a counterexample that a row of the table shows, and that a cell of a spreadsheet holds.
const ROW_CHARACTERS: usize = 60;
const CELL_CHARACTERS: usize = 2000;

#[derive(Serialize)]
pub(crate) struct ClassReport {
    format: String,
    seed: Option<u64>,
    confined: bool,
    /// The right ones first, the fastest first; then the others, by their points.
    solutions: Vec<SolutionReport>,
}

#[derive(Serialize)]
pub(crate) struct SolutionReport {
    pub(super) student: String,
    source: String,
    rank: Option<usize>,
    #[serde(flatten)]
    pub(super) score: Score,
    workload_cpu_seconds: Option<f64>,
    workload_peak_memory_bytes: Option<u64>,
    /// How it had to be built.
    note: Option<String>,
    #[serde(flatten)]
    pub(super) grade: GradeReport,
    /// In the table, and in a sheet.
    #[serde(skip)]
    name: String,
    #[serde(skip)]
    shown_source: String,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum GradeReport {
    Unbuilt { verdict: Verdict, reason: String },
    Search(SearchReport),
    Set(SetReport),
}

impl SolutionReport {
    /// With no `student`, the source is a loose one, and stands for its author.
    pub(crate) fn new(
        student: Option<&str>,
        source: &Path,
        (grade, score): (GradeReport, Score),
        usage: Option<Usage>,
        note: Option<String>,
    ) -> Self {
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        Self {
            student: student.unwrap_or(&stem).to_owned(),
            source: source.to_string_lossy().into_owned(),
            rank: None,
            score,
            workload_cpu_seconds: usage.map(|usage| usage.cpu_time.as_secs_f64()),
            workload_peak_memory_bytes: usage.map(|usage| usage.peak_bytes),
            note,
            grade,
            name: student.map_or(shown(source), shown),
            shown_source: shown(source),
        }
    }

    /// Its run, or else its verdict and the reason why there was none.
    fn run(&self) -> Result<&RunReport, (Verdict, &str)> {
        match &self.grade {
            GradeReport::Unbuilt { verdict, reason } => Err((*verdict, reason)),
            GradeReport::Search(report) => Ok(&report.run),
            GradeReport::Set(report) => Ok(&report.run),
        }
    }

    pub(super) fn verdict(&self) -> Verdict {
        self.run().map_or_else(|(verdict, _)| verdict, |run| run.verdict)
    }

    /// The limits that applied, if they bear on the verdict.
    pub(super) fn limits(&self) -> Option<&str> {
        self.run().ok()?.limits.sentence.as_deref()
    }

    /// The counterexample's input, the right output and the solution's.
    pub(super) fn counterexample(&self) -> Option<[&str; 3]> {
        let Example { call, input, expected, actual } = self.run().ok()?.example.as_ref()?;
        Some([call.as_ref().unwrap_or(input), expected, actual])
    }

    fn cells(&self) -> Vec<String> {
        let texts = self.counterexample().unwrap_or_default();
        let [input, expected, actual] = texts.map(|text| on_one_line(text, CELL_CHARACTERS));
        let mut cells = vec![
            cell(self.rank.map(|rank| rank as f64), 0),
            self.shown_source.clone(),
            self.verdict().to_string(),
            cell(self.workload_cpu_seconds, 4),
            cell(self.workload_peak_memory_bytes.map(|bytes| bytes as f64), 0),
            input,
            expected,
            actual,
            on_one_line(&self.remarks().join("\n"), CELL_CHARACTERS),
            shown(&self.student),
            self.score.shown_points().unwrap_or_default(),
        ];
        cells.extend(self.score.groups.iter().map(|group| group.verdict.to_string()));
        cells
    }

    /// All else that is worth saying of it, a line each.
    pub(super) fn remarks(&self) -> Vec<String> {
        match self.run() {
            Ok(run) => self.note.clone().into_iter().chain(run.remarks()).collect(),
            Err((_, reason)) => {
                let cause = reason.lines().find(|line| line.to_ascii_lowercase().contains("error"));
                Vec::from_iter(cause.or(reason.lines().last()).map(str::to_owned))
            }
        }
    }
}

impl ClassReport {
    pub(crate) fn new(
        format: String,
        seed: Option<u64>,
        mut solutions: Vec<SolutionReport>,
        context: Context<'_>,
    ) -> Self {
        solutions.sort_by(|a, b| {
            let speed = |solution: &SolutionReport| match solution.verdict() {
                Verdict::Accepted => solution.workload_cpu_seconds.unwrap_or(f64::MAX),
                _ => 0.0,
            };
            let points = |solution: &SolutionReport| solution.score.points.unwrap_or(0.0);
            let by_points = points(b).total_cmp(&points(a));
            by_points.then(a.verdict().cmp(&b.verdict())).then(speed(a).total_cmp(&speed(b)))
        });
        for (rank, solution) in (1..).zip(&mut solutions) {
            solution.rank = (solution.verdict() == Verdict::Accepted).then_some(rank);
        }
        Self { format, seed, confined: context.is_confined, solutions }
    }

    pub(crate) fn is_all_accepted(&self) -> bool {
        self.solutions.iter().all(|solution| solution.rank.is_some())
    }

    pub(crate) fn is_all_judged(&self) -> bool {
        self.solutions.iter().all(|solution| solution.verdict() != Verdict::Unjudged)
    }

    fn group_names(&self) -> impl Iterator<Item = &str> {
        let groups = self.solutions.iter().take(1).flat_map(|first| &first.score.groups);
        groups.map(|group| group.name.as_str())
    }

    pub(crate) fn sheet(&self) -> Sheet {
        let fixed = [
            "rank",
            "solution",
            "verdict",
            "cpu_seconds",
            "peak_memory_bytes",
            "input",
            "expected",
            "actual",
            "remarks",
            "student",
            "points",
        ];
        let mut header = Vec::from(fixed.map(String::from));
        header.extend(self.group_names().map(|name| format!("group_{name}")));
        Sheet { header, rows: self.solutions.iter().map(SolutionReport::cells).collect() }
    }
}

impl Display for ClassReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let names = self.solutions.iter().map(|solution| solution.name.width());
        let width = names.fold("solution".len(), usize::max);
        let groups = String::from_iter(self.group_names().map(|name| format!("  {name:4}")));
        writeln!(
            f,
            "{BOLD}rank  {:width$}  verdict  points{groups}      time      memory  smallest counterexample{BOLD:#}",
            "solution"
        )?;
        for solution in &self.solutions {
            let verdict = solution.verdict();
            let style = style_of(verdict == Verdict::Accepted);
            let mut score = format!("{:>7}", solution.score.shown_points().unwrap_or("-".into()));
            for group in &solution.score.groups {
                let (verdict, style) =
                    (group.verdict.to_string(), style_of(group.verdict == Verdict::Accepted));
                let column = format!("{:4}", group.name).width();
                score += &format!("  {style}{verdict:column$}{style:#}");
            }
            let rank = solution.rank.map(|rank| rank.to_string()).unwrap_or_default();
            let padding = " ".repeat(width - solution.name.width());
            let time = solution
                .workload_cpu_seconds
                .map_or("-".to_owned(), |seconds| format!("{:.1} ms", seconds * 1e3));
            let memory = solution.workload_peak_memory_bytes.map_or("-".to_owned(), mebibytes);
            let mut row = format!(
                "{rank:>4}  {}{padding}  {style}{verdict:7}{style:#} {score} {time:>9} {memory:>11}",
                solution.name
            );
            if let Some([input, expected, actual]) = solution.counterexample() {
                row += &format!("  {}", on_one_line(input, ROW_CHARACTERS));
                if verdict == Verdict::WrongAnswer {
                    let [expected, actual] =
                        [expected, actual].map(|text| on_one_line(text, ROW_CHARACTERS / 2));
                    row += &format!(
                        ": expected {expected}, got {}",
                        if actual.is_empty() { "nothing" } else { &actual }
                    );
                }
            }
            if let GradeReport::Unbuilt { .. } = solution.grade {
                row += &format!("  {}", on_one_line(&solution.remarks().concat(), ROW_CHARACTERS));
            }
            writeln!(f, "{row}")?;
        }
        let accepted = self.solutions.iter().filter(|solution| solution.rank.is_some()).count();
        let solutions = counted(self.solutions.len() as u64, "solution");
        writeln!(f, "\n{accepted} of {solutions} accepted, format {}", self.format)?;
        for limits in BTreeSet::from_iter(self.solutions.iter().filter_map(SolutionReport::limits))
        {
            writeln!(f, "{limits}")?;
        }
        for solution in &self.solutions {
            for remark in solution.remarks() {
                writeln!(f, "{BOLD}{}{BOLD:#}: {remark}", solution.name)?;
            }
        }
        Ok(())
    }
}

/// Text with ` / ` for its line breaks, safe to show, and cut short if it is long.
fn on_one_line(text: &str, characters: usize) -> String {
    let line = Vec::from_iter(text.trim().lines().take(characters)).join(" / ");
    match line.char_indices().nth(characters) {
        Some((at, _)) => escape(&line.as_bytes()[..at]) + "...",
        None => escape(line.as_bytes()),
    }
}
