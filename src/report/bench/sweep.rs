//! How each program's time and memory grow.

use std::{
    fmt::{self, Display, Formatter},
    io,
};

use serde::Serialize;

use super::{
    chart,
    measurements::{FailureReport, Measurements, spread_text},
};
use crate::bench::{Curve, ProgramRow, Sweep, SweptSize};
use crate::engine::Solver;
use crate::judge::Verdict;
use crate::os::machine;
use crate::problem::Problem;
use crate::report::{
    BOLD,
    sheet::{Sheet, cell},
};
use crate::units::{counted, grouped, mebibytes};

#[derive(Serialize)]
pub(crate) struct SweepReport {
    processor: String,
    /// Whether every program of the user's was.
    pub(crate) confined: bool,
    format: String,
    sweep: SweptSize,
    /// In the largest input.
    cases: u64,
    series: Vec<SeriesReport>,
    failures: Vec<FailureReport>,
}

#[derive(Serialize)]
struct SeriesReport {
    name: String,
    points: Vec<PointReport>,
    time_exponent: Option<f64>,
    memory_exponent: Option<f64>,
    exceeded: Option<Exceeded>,
}

#[derive(Serialize)]
struct PointReport {
    size: u64,
    median_seconds: f64,
    spread: Option<f64>,
    peak_memory_bytes: u64,
}

#[derive(Serialize)]
struct Exceeded {
    size: u64,
    verdict: Verdict,
}

impl SweepReport {
    pub(crate) fn new(
        sweep: &Sweep<'_>,
        size: SweptSize,
        cases: u64,
        problem: &Problem,
        solver: &Solver,
    ) -> Self {
        let failures = sweep.failures.iter();
        Self {
            processor: machine::processor(),
            confined: false,
            format: problem.name.clone(),
            sweep: size,
            cases,
            series: sweep.curves.iter().map(SeriesReport::new).collect(),
            failures: failures
                .map(|failure| FailureReport::new(failure, problem, solver))
                .collect(),
        }
    }

    fn title(&self) -> String {
        match self.sweep {
            SweptSize::Cases => format!("{}, by the number of cases", self.format),
            SweptSize::Side => {
                format!("{}, {} at each size", self.format, counted(self.cases, "case"))
            }
        }
    }
}

impl SeriesReport {
    fn new(curve: &Curve<'_>) -> Self {
        let point = |(size, row): &(u64, ProgramRow<'_>)| PointReport {
            size: *size,
            median_seconds: row.times.median().as_secs_f64(),
            spread: row.times.spread(),
            peak_memory_bytes: row.peak_bytes,
        };
        Self {
            name: curve.entrant.name.clone(),
            points: curve.points.iter().map(point).collect(),
            time_exponent: curve.time_exponent(),
            memory_exponent: curve.memory_exponent(),
            exceeded: curve.exceeded.map(|(size, verdict)| Exceeded { size, verdict }),
        }
    }
}

impl Display for SweepReport {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let size = self.sweep.name();
        let growth = |exponent: Option<f64>| match exponent {
            Some(exponent) => format!("grows as {size}^{exponent:.2}"),
            None => "grows too little to fit".to_owned(),
        };
        writeln!(f, "Processor: {}\nInput: {}", self.processor, self.title())?;
        for series in &self.series {
            let time = growth(series.time_exponent);
            let memory = growth(series.memory_exponent);
            writeln!(f, "\n{BOLD}{}{BOLD:#}: time {time}; memory {memory}", series.name)?;
            writeln!(f, "{size:>14}{:>14}{:>8}{:>14}", "median", "spread", "peak")?;
            for point in &series.points {
                writeln!(
                    f,
                    "{:>14}{:>11.1} ms{:>8}{:>14}",
                    grouped(point.size),
                    point.median_seconds * 1e3,
                    spread_text(point.spread),
                    mebibytes(point.peak_memory_bytes)
                )?;
            }
            if let Some(Exceeded { size, verdict }) = series.exceeded {
                writeln!(f, "{:>14}{verdict:>14}", grouped(size))?;
            }
        }
        writeln!(f, "\nEach exponent is fitted to the growth over the first size.")?;
        self.failures.iter().try_for_each(|failure| failure.write_text(f))
    }
}

impl Measurements for SweepReport {
    fn sheet(&self) -> Sheet {
        let mut rows = Vec::new();
        for series in &self.series {
            for point in &series.points {
                rows.push(vec![
                    series.name.clone(),
                    point.size.to_string(),
                    cell(Some(point.median_seconds), 6),
                    cell(point.spread, 3),
                    point.peak_memory_bytes.to_string(),
                    cell(series.time_exponent, 2),
                    cell(series.memory_exponent, 2),
                ]);
            }
        }
        let size = self.sweep.name();
        let header = [
            "name",
            size,
            "median seconds",
            "spread",
            "peak bytes",
            "time exponent",
            "memory exponent",
        ];
        Sheet { header: header.map(String::from).into(), rows }
    }

    fn svg(&self) -> io::Result<String> {
        let mut times = Vec::new();
        let mut memories = Vec::new();
        for series in &self.series {
            let line = |exponent: Option<f64>, figure: fn(&PointReport) -> f64| chart::Line {
                label: match exponent {
                    Some(exponent) => format!("{}, exponent {exponent:.2}", series.name),
                    None => series.name.clone(),
                },
                points: series
                    .points
                    .iter()
                    .map(|point| (point.size as f64, figure(point)))
                    .collect(),
            };
            times.push(line(series.time_exponent, |point| point.median_seconds * 1e3));
            memories.push(line(series.memory_exponent, |point| {
                point.peak_memory_bytes as f64 / f64::from(1 << 20)
            }));
        }
        let panels = [("milliseconds", times), ("peak MiB", memories)];
        chart::lines(&self.title(), self.sweep.name(), &panels)
    }

    fn is_good(&self) -> bool {
        self.failures.is_empty()
    }
}
