//! Whole processes on ever larger inputs, and the power of the size with which they grow.

use super::{Entrant, Error, Failure, Portion, ProgramRow, Programs};
use crate::judge::Verdict;

/// How many sizes follow the least.
const STEPS: i32 = 5;
/// A figure must be this many times that of the least size, to stand clear of the noise in it.
const MIN_GROWTH: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SweptSize {
    /// The number of cases
    Cases,
    /// The side of the boards
    Side,
}

impl SweptSize {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Cases => "cases",
            Self::Side => "side",
        }
    }

    /// `least`, and then sizes that grow by one factor up to `most`.
    pub(crate) fn sizes(self, least: u64, most: u64) -> Vec<u64> {
        let factor: f64 = match self {
            Self::Cases => 3.0,
            Self::Side => 2.0,
        };
        let mut sizes = vec![least];
        for step in (1..STEPS).rev() {
            sizes.push(least.max((most as f64 / factor.powi(step)) as u64));
        }
        sizes.push(most);
        sizes.dedup();
        sizes
    }
}

/// One program's rows, by size.
pub(crate) struct Curve<'a> {
    pub(crate) entrant: &'a Entrant<'a>,
    pub(crate) points: Vec<(u64, ProgramRow<'a>)>,
    /// The size at which it exceeded a limit, and so left the sweep.
    pub(crate) exceeded: Option<(u64, Verdict)>,
}

impl Curve<'_> {
    pub(crate) fn time_exponent(&self) -> Option<f64> {
        self.exponent(|row| row.times.median().as_secs_f64())
    }

    pub(crate) fn memory_exponent(&self) -> Option<f64> {
        self.exponent(|row| row.peak_bytes as f64)
    }

    fn exponent(&self, figure: impl Fn(&ProgramRow<'_>) -> f64) -> Option<f64> {
        exponent(&Vec::from_iter(self.points.iter().map(|(size, row)| (*size as f64, figure(row)))))
    }
}

pub(crate) struct Sweep<'a> {
    pub(crate) curves: Vec<Curve<'a>>,
    pub(crate) failures: Vec<Failure<'a>>,
}

impl<'a> Sweep<'a> {
    pub(crate) fn new(entrants: &'a [Entrant<'a>]) -> Self {
        let curve = |entrant| Curve { entrant, points: Vec::new(), exceeded: None };
        Self { curves: entrants.iter().map(curve).collect(), failures: Vec::new() }
    }

    /// Times the programs that are left on the input of the next size.
    pub(crate) fn add(
        &mut self,
        size: u64,
        programs: &Programs<'_>,
        portion: Portion,
    ) -> Result<(), Error> {
        let running = self.curves.iter().filter(|curve| curve.exceeded.is_none());
        let race = programs.race(running.map(|curve| curve.entrant), portion)?;
        for row in race.rows {
            let index = self.index_of(row.entrant);
            self.curves[index].points.push((size, row));
        }
        for failure in race.failures {
            let index = self.index_of(failure.entrant);
            let curve = &mut self.curves[index];
            if failure.trial.verdict.is_about_size() && !curve.points.is_empty() {
                curve.exceeded = Some((size, failure.trial.verdict));
            } else {
                self.curves.remove(index);
                self.failures.push(failure);
            }
        }
        Ok(())
    }

    fn index_of(&self, entrant: &Entrant<'_>) -> usize {
        let index = self.curves.iter().position(|curve| std::ptr::eq(curve.entrant, entrant));
        index.expect("only a program with a curve is run")
    }
}

/// The `k` of `figure = first figure + c * size^k`, by least squares on the logarithms. The first
/// point stands for what does not grow, such as starting up. `None` if too little grew to tell.
fn exponent(points: &[(f64, f64)]) -> Option<f64> {
    let &(_, fixed) = points.first()?;
    let grown = points.iter().rev().take_while(|&&(_, figure)| figure > MIN_GROWTH * fixed);
    let logarithms = Vec::from_iter(grown.map(|(size, figure)| (size.ln(), (figure - fixed).ln())));
    if logarithms.len() < 2 {
        return None;
    }
    let mean_x = logarithms.iter().map(|(x, _)| x).sum::<f64>() / logarithms.len() as f64;
    let covariance: f64 = logarithms.iter().map(|(x, y)| (x - mean_x) * y).sum();
    let variance: f64 = logarithms.iter().map(|(x, _)| (x - mean_x).powi(2)).sum();
    Some(covariance / variance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn starting_up_does_not_flatten_the_exponent() {
        let fitted = |figure: fn(f64) -> f64| {
            let sizes = SweptSize::Side.sizes(1, 320).into_iter().map(|size| size as f64);
            let points = Vec::from_iter(sizes.map(|size| (size, figure(size))));
            exponent(&points).map(|exponent| format!("{exponent:.1}"))
        };
        assert_eq!(fitted(|side| 9000.0 + side * side).unwrap(), "2.0");
        assert_eq!(fitted(|side| 100.0 + side).unwrap(), "1.0");
        assert_eq!(fitted(|side| 100.0 + side.sin()), None);
    }
}
