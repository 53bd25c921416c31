//! From a board and two ends to a whole instance: its parameters, its lists and its blocked squares.
//!
//! Each is built within its limit, so that drawing again is seldom needed.

use std::collections::HashSet;

use super::{Profile, blocks, rng::CaseRng};
use crate::board::{Case, Instance, Mover, Role, Square};
use crate::problem::{Field, Span, WORDS};
use crate::testset::Limits;

/// What an instance is drawn from.
#[derive(Clone, Debug)]
pub(super) struct Draft {
    /// Its ends are also the first of any list.
    pub(super) case: Case,
    pub(super) profile: Profile,
    /// Counts and parameters that are not left to chance.
    pub(super) chosen: Vec<(Field, i64)>,
}

impl Draft {
    /// With short lists, and as few blocked squares as may be.
    pub(super) fn open(case: Case) -> Self {
        Self { case, profile: Profile::Open, chosen: Vec::new() }
    }

    /// `attempt` counts the draws that were not fair.
    pub(super) fn complete(&self, limits: &Limits, attempt: u64, rng: &mut CaseRng) -> Instance {
        let mut case = self.near_enough(limits);
        let mover = self.mover(limits, rng);
        let map = blocks::draw(limits, self.profile, &mover.piece, &mut case, attempt, rng);
        let mut instance = Instance { mover, ..limits.outline(&case) };
        for role in Role::ENDS {
            if instance.list_mut(role).is_some() {
                self.fill_list(limits, role, &mut instance, rng);
            }
        }
        match map {
            Some(map) => blocks::give(limits, self.choice(blocks::COUNT), map, &mut instance, rng),
            None if limits.problem.input.has(blocks::COUNT) => {
                self.fill_list(limits, Role::Block, &mut instance, rng)
            }
            None => {}
        }
        instance
    }

    /// Its case, with one end brought towards the other as far as `manhattan` demands.
    fn near_enough(&self, limits: &Limits) -> Case {
        let Case { board, start, target } = self.case;
        let (hi, lo) = start.span(target);
        let Some(most) = limits.problem.limits.manhattan.filter(|&most| hi + lo > most) else {
            return self.case;
        };
        let (from, to) =
            if limits.is_anchored(Role::Target) { (target, start) } else { (start, target) };
        let across = (i128::from(to.x - from.x) * i128::from(most) / i128::from(hi + lo)) as i64;
        let nearer = Square::new(
            from.x + across,
            from.y + (most as i64 - across.abs()) * (to.y - from.y).signum(),
        );
        if limits.is_anchored(Role::Target) {
            limits.pinned(board, nearer, from)
        } else {
            limits.pinned(board, from, nearer)
        }
    }

    fn choice(&self, field: Field) -> Option<i64> {
        self.chosen.iter().find(|&&(chosen, _)| chosen == field).map(|&(_, value)| value)
    }

    /// A long leap seldom leads anywhere, so most are short beside the board.
    fn mover(&self, limits: &Limits, rng: &mut CaseRng) -> Mover {
        let mut mover = limits.problem.mover.clone();
        let mut longest_leap = None;
        for field in WORDS.iter().filter_map(|row| row.word.field()) {
            let Field::Parameter(parameter) = field else { continue };
            if !limits.problem.input.has(field) {
                continue;
            }
            let span = limits.span(field);
            let (width, height) = self.case.spread();
            let longest = *longest_leap.get_or_insert_with(|| {
                if rng.roll(0..=3) == 0 { width.max(height) } else { width.min(height) / 4 + 2 }
            });
            let span = span.up_to(parameter.useful_up_to(longest).max(span.min + 1));
            mover.set(parameter, self.choice(field).unwrap_or_else(|| rng.roll(span.all())));
        }
        mover
    }

    fn fill_list(&self, limits: &Limits, role: Role, instance: &mut Instance, rng: &mut CaseRng) {
        let field = Field::Count(role);
        let span = limits.span(field);
        let mut count = self.choice(field).unwrap_or_else(|| match self.profile {
            Profile::Far | Profile::Largest => span.max,
            Profile::Open | Profile::Near | Profile::Same => rng.roll(span.least(3)),
            _ => rng.roll(span.all()),
        }) as usize;
        let mut taken = HashSet::new();
        let is_distinct = limits.is_distinct(role) || role == Role::Block;
        let spans = [0, 1].map(|axis| limits.coordinates_on(instance.board, axis));
        let mut list = instance.squares(role).to_vec();
        if is_distinct {
            taken.extend(limits.squares_to_avoid(role, instance));
            taken.extend(instance.ends().filter(|_| role == Role::Block));
            let room = spans.iter().map(|span| (span.max - span.min + 1) as u128).product::<u128>();
            count = count.min(
                (room - taken.len().min(room as usize) as u128).min(u32::MAX.into()) as usize
                    + list.len(),
            );
            // Where most squares are needed, they are dealt and not drawn.
            if room <= 4 * count as u128 {
                let all =
                    spans[1].all().flat_map(|y| spans[0].all().map(move |x| Square::new(x, y)));
                let mut free = Vec::from_iter(all.filter(|square| !taken.contains(square)));
                rng.choose(&mut free, count.saturating_sub(list.len()));
                list.extend(free);
                count = count.min(list.len());
            }
        }
        let mut may_be_near = true;
        while list.len() < count {
            let is_near = may_be_near
                && (matches!(self.profile, Profile::Near | Profile::Same) || rng.roll(0..=3) == 0);
            let reach = if self.profile == Profile::Same { 0 } else { 3 };
            let [x, y] = [0, 1].map(|axis| {
                let (Span { min, max }, start) = (spans[axis], self.case.start.along(axis));
                rng.roll(if is_near {
                    (start - reach).clamp(min, max)..=(start + reach).clamp(min, max)
                } else {
                    min..=max
                })
            });
            may_be_near = !is_distinct || taken.insert(Square::new(x, y));
            list.extend(may_be_near.then_some(Square::new(x, y)));
        }
        list.truncate(count);
        instance.list_mut(role).into_iter().for_each(|old| *old = std::mem::take(&mut list));
    }
}
