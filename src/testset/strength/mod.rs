//! The strength of a test set, measured by mutation: which wrong solvers does it fail to expose?
//!
//! Each [`Mutant`] is tried on a [`Sample`] of the set, cheapest case first, until one kills it. For
//! those that survive, [`killers`] looks for a small legal input that would. One for which it finds
//! none may be right within the limits, and is not counted.
//!
//! `gen --suite` writes the killers, so changing what is found here changes generated files.

mod best_first;
mod edge_rule;
mod effort;
mod killers;
mod mutant;
mod query;
mod sample;
mod view;

pub(crate) use sample::Sample;
pub(super) use sample::{Leading, RareCases};

use super::Oracle;
use crate::board::FullCase;
use effort::Effort;
use mutant::Mutant;
use query::Examiner;

pub(crate) struct Strength {
    pub(crate) killed: usize,
    pub(crate) survivors: Vec<Survivor>,
    /// Whether a survivor was spared some of the cases, which might have killed it.
    pub(crate) is_bounded: bool,
}

pub(crate) struct Survivor {
    pub(crate) name: String,
    /// One case, or two in a row where the fault is in what the first leaves behind.
    pub(crate) killer: Vec<FullCase>,
    mutant: Mutant,
}

/// A mutant that no case has killed so far.
struct Living {
    mutant: Mutant,
    effort: Effort,
}

/// A case, and the one before it in its file.
type InTurn<'a> = (Option<&'a FullCase>, &'a FullCase);

impl Strength {
    pub(crate) fn measure(oracle: &Oracle<'_>, sample: &Sample) -> Self {
        let mut examiner = Examiner::new(oracle);
        let family = Mutant::family(&oracle.limits);
        let mut cases = Vec::from_iter(sample.cases());
        cases.sort_by_cached_key(|(_, full)| examiner.cost(full));
        let mut killed = 0;
        let living = hunt(&mut examiner, &family, cases.iter().copied(), |_, _| killed += 1);
        let has_skipped = examiner.effort.is_reached || sample.is_partial();

        let mutants = Vec::from_iter(living.iter().map(|living| living.mutant));
        let mut strength = Self { killed, survivors: Vec::new(), is_bounded: false };
        for (Living { mutant, effort }, killer) in
            living.into_iter().zip(killers::find(oracle, &mutants))
        {
            let Some(killer) = killer else { continue };
            // The effort may have run out before the very case was reached.
            if cases.iter().any(|&turn| killer == killers::needed(mutant, turn)) {
                strength.killed += 1;
                continue;
            }
            strength.is_bounded |= has_skipped || effort.is_reached;
            strength.survivors.push(Survivor { name: mutant.name(&oracle.limits), killer, mutant });
        }
        strength
    }

    /// Enough of the survivors' killers to kill them all. Where the effort ran out, each survivor
    /// keeps its own, because a later measure may recognise no other.
    pub(super) fn into_killers(self, oracle: &Oracle<'_>) -> Vec<Vec<FullCase>> {
        let mut mutants = Vec::from_iter(self.survivors.iter().map(|survivor| survivor.mutant));
        let mut chosen = Vec::new();
        for Survivor { killer, mutant, .. } in self.survivors {
            if mutants.contains(&mutant) || self.is_bounded && !chosen.contains(&killer) {
                let turns = sample::in_turn(&killer);
                let living = hunt(&mut Examiner::new(oracle), &mutants, turns, |_, _| {});
                mutants = living.into_iter().map(|living| living.mutant).collect();
                chosen.push(killer);
            }
        }
        chosen
    }
}

/// Tries the mutants on each case, and returns those that survive them all.
fn hunt<'a>(
    examiner: &mut Examiner<'_>,
    mutants: &[Mutant],
    cases: impl Iterator<Item = InTurn<'a>>,
    mut on_kill: impl FnMut(Mutant, InTurn<'a>),
) -> Vec<Living> {
    let effort = Effort::for_each_of(mutants.len());
    let mut living = Vec::from_iter(mutants.iter().map(|&mutant| Living { mutant, effort }));
    for turn in cases {
        if living.is_empty() {
            break;
        }
        let Some(query) = examiner.query(turn) else { continue };
        living.retain_mut(|Living { mutant, effort }| {
            let is_killed = mutant.is_wrong_on(&query, examiner, effort) == Some(true);
            if is_killed {
                on_kill(*mutant, turn);
            }
            !is_killed
        });
    }
    living
}
