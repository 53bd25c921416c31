//! Telling the format from the first values of a file, and only where they leave no doubt.
//!
//! For a file that no format fits, the nearest is chosen, so that the reader can report the real
//! fault.

use super::format_match::{FormatMatch, Sample};
use crate::problem::{Format, Framing, Overrides, Problem};
use crate::text::{FaultKind, Note};

/// The formats that a file of numbers with no count line could be in.
const UNCOUNTED: [Format; 6] = [
    Format::SQUARE,
    Format::RECT,
    Format::GRASSHOPPER,
    Format::MARATHON,
    Format::TRIP,
    Format::CSES,
];

pub(super) struct Choice {
    pub(super) problem: Problem,
    /// Whether the sample reads without fault.
    pub(super) is_clean: bool,
    /// Whether the format was chosen for want of a better.
    pub(super) is_guess: bool,
    pub(super) has_exact_lines: bool,
    pub(super) note: Option<Note>,
}

struct Detector<'a> {
    sample: &'a Sample,
    overrides: &'a Overrides,
}

pub(super) fn choose(sample: &Sample, overrides: &Overrides) -> Result<Choice, FaultKind> {
    let detector = Detector { sample, overrides };
    let format = match overrides.format.or(overrides.map.map(|_| Format::PAIRS)) {
        Some(format) => format,
        None => detector.detect()?,
    };
    let fit = FormatMatch::new(sample, overrides.problem(format)?);
    detector.check_framing(&fit)?;
    let is_clean = fit.is_clean();
    let is_guess = overrides.format.is_none() && !is_clean && fit.line_score <= 1;
    let note = detector.weigh_grasshopper(&fit)?;
    Ok(Choice {
        problem: fit.problem,
        is_clean,
        is_guess,
        has_exact_lines: fit.has_exact_lines,
        note,
    })
}

impl Detector<'_> {
    fn fit(&self, format: Format) -> FormatMatch {
        FormatMatch::new(self.sample, self.overrides.assume(format))
    }

    fn fit_framed(&self, format: Format, framing: Framing) -> FormatMatch {
        let mut problem = self.overrides.assume(format);
        problem.framing = framing;
        FormatMatch::new(self.sample, problem)
    }

    /// The readings with no count whose lines fit: those with legal cases, if there are any.
    fn uncounted(&self) -> Vec<FormatMatch> {
        let mut fits =
            Vec::from(UNCOUNTED.map(|format| self.fit_framed(format, Framing::ToTheEnd)));
        fits.retain(|fit| fit.has_exact_lines);
        if fits.iter().any(FormatMatch::is_legal) {
            fits.retain(FormatMatch::is_legal);
        }
        fits
    }

    fn detect(&self) -> Result<Format, FaultKind> {
        let (sample, no_count) = (self.sample, self.overrides.no_count);
        match sample.squares {
            [true, _] if !no_count => return Ok(Format::UVA439),
            [true, _] | [_, true] => return Ok(Format::NAKANJ),
            _ => {}
        }
        let trip = self.fit(Format::TRIP);
        let is_signed = sample.values.iter().any(|&value| value < 0);
        let is_in_pairs =
            sample.lines.iter().filter(|&&line| line != 2).count() * 4 < sample.lines.len();
        if sample.has_end_word && (is_in_pairs || sample.values.is_empty())
            || is_signed && trip.has_exact_lines && (no_count || !sample.is_whole)
        {
            return Ok(Format::TRIP);
        }

        let mut fits = vec![self.fit(Format::SQUARE), self.fit(Format::RECT)];
        // Any two numbers make a `cses` case, so only the lines can speak for it.
        let cses = self.fit(Format::CSES);
        if !no_count
            && cses.cases > 1
            && cses.line_score * 4 >= 2 * 3 * (sample.lines.len().max(2) - 1)
        {
            fits.push(cses);
        }
        match fits.iter().filter(|fit| fit.is_clean()).max_by_key(|fit| fit.has_exact_lines) {
            Some(best) if !sample.is_flawed || best.has_exact_lines => self.confirm(best, &fits),
            _ => self.nearest(fits),
        }
    }

    /// A clean reading stands unless another has as good a claim.
    fn confirm(&self, best: &FormatMatch, fits: &[FormatMatch]) -> Result<Format, FaultKind> {
        let is_cses = best.problem.format == Format::CSES;
        let is_sure = best.has_exact_lines && !is_cses || best.cases == 0;
        let is_rival = |fit: &&FormatMatch| {
            let could_be_miscounted =
                (fit.has_exact_lines || is_cses) && fit.is_legal() && fit.cases > 0;
            let is_whole_cases = !self.sample.is_whole
                || (self.sample.values.len() - 1).is_multiple_of(fit.problem.arity);
            let has_the_lines = fit.line_score >= self.sample.lines.len().max(best.line_score + 1)
                && fit.problem.format == Format::SQUARE
                && self.sample.lines.get(1) == Some(&1)
                && fit.is_legal();
            fit.name() != best.name()
                && (fit.is_clean() || could_be_miscounted && is_whole_cases || has_the_lines)
        };
        let mut names: Vec<_> = fits.iter().filter(is_rival).map(FormatMatch::name).collect();
        // Numbers in pairs are always `trip` or `cses` without their framing, which proves nothing.
        let uncounted = self
            .uncounted()
            .into_iter()
            .filter(|fit| fit.is_clean() && fit.problem.side_count() > 0);
        names.extend(uncounted.map(|fit| fit.name()).filter(|&name| name != best.name()));
        if is_sure || names.is_empty() {
            return Ok(best.problem.format);
        }
        names.insert(0, best.name());
        Err(FaultKind::Ambiguous(names))
    }

    /// `rect` without its count differs from `grasshopper` only in its base. It stands only if the
    /// base changes no answer of a knight, which is so where no edge rule can apply.
    fn weigh_grasshopper(&self, chosen: &FormatMatch) -> Result<Option<Note>, FaultKind> {
        let Overrides { format, base, inclusive, no_count, .. } = *self.overrides;
        let is_open = no_count && format.is_none() && base.is_none() && !inclusive;
        let rival = self.fit(Format::GRASSHOPPER);
        let cases = || self.sample.values.as_chunks().0.iter();
        let is_within = |&[x, y, ..]: &[i64; 6]| x.max(y) <= Format::GRASSHOPPER.limits.1;
        let is_rect = chosen.problem.format == Format::RECT && chosen.is_clean();
        let fits_too = rival.is_clean() && rival.cases > 0 && cases().all(is_within);
        if !(is_open && is_rect && fits_too) {
            return Ok(None);
        }
        let ignores_edges = |&[x, y, a, b, c, d]: &[i64; 6]| {
            x.min(y) > 4 && (a.abs_diff(c), b.abs_diff(d)) != (1, 1)
        };
        if self.sample.is_whole && cases().all(ignores_edges) {
            Ok(Some(Note::AlsoFits { chosen: chosen.name(), rival: rival.name() }))
        } else {
            Err(FaultKind::Ambiguous(vec![chosen.name(), rival.name()]))
        }
    }

    fn nearest(&self, fits: Vec<FormatMatch>) -> Result<Format, FaultKind> {
        let uncounted: Vec<_> = self.uncounted().iter().map(FormatMatch::name).collect();
        if !fits.iter().any(|fit| fit.has_exact_lines && fit.problem.side_count() > 0)
            && !uncounted.is_empty()
        {
            let cause =
                if self.overrides.no_count { FaultKind::Ambiguous } else { FaultKind::NoCount };
            return Err(cause(uncounted));
        }
        if self.fit(Format::PAIRS).has_exact_lines
            && self.fit(Format::PAIRS).adds_up
            && self.sample.lines.len() > 2
        {
            return Err(FaultKind::NeedsMap);
        }
        let opens_with_one_side = self.sample.lines.get(1) == Some(&1);
        let claim = |fit: &FormatMatch| {
            // 0 below half of the lines, 1 from there, and 2 from nine tenths.
            let best_score = 2 * self.sample.lines.len().saturating_sub(1).max(1);
            let line_grade =
                [5, 9].iter().filter(|&&tenths| 10 * fit.line_score >= tenths * best_score).count();
            let is_square = fit.problem.format == Format::SQUARE;
            let has_right_count =
                fit.adds_up && self.sample.is_whole && fit.problem.side_count() > 0;
            (
                fit.has_exact_lines,
                line_grade,
                has_right_count,
                fit.leading_cases * usize::from(fit.problem.side_count() > 0),
                fit.line_score,
                fit.legal_cases,
                is_square == opens_with_one_side,
            )
        };
        Ok(fits.into_iter().max_by_key(claim).map_or(Format::SQUARE, |fit| fit.problem.format))
    }

    /// Finds a count that is missing or should not be there, and answers given for an input.
    fn check_framing(&self, fit: &FormatMatch) -> Result<(), FaultKind> {
        let sample = self.sample;
        if fit.problem.framing == Framing::CountFirst {
            let bare = self.fit_framed(fit.problem.format, Framing::ToTheEnd);
            if bare.has_exact_lines && (bare.is_clean() || !fit.is_clean()) {
                let mut names: Vec<_> = self.uncounted().iter().map(FormatMatch::name).collect();
                names.retain(|&name| name != fit.name());
                names.insert(0, fit.name());
                return Err(FaultKind::NoCount(names));
            }
        } else if self.fit_framed(fit.problem.format, Framing::CountFirst).has_exact_lines {
            return Err(FaultKind::UnexpectedCount);
        }
        let is_one_column = sample.lines.len() > 1 && sample.lines.iter().all(|&line| line == 1);
        let could_be_cases = fit.adds_up && sample.is_whole
            || fit.leading_cases > 2
            || fit.legal_cases * 2 > fit.cases;
        if is_one_column && !could_be_cases && !sample.is_flawed {
            return Err(FaultKind::AnswerFile);
        }
        Ok(())
    }
}
