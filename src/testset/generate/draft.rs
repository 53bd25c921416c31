//! Completes a case from a board, a start and a target, by adding parameters, lists and blocked
//! squares.
//!
//! Each part is generated within its limit, so that another attempt is seldom needed.

use std::collections::HashSet;

use super::{Amount, Blocks, Choices, Ends, Profile, blocks, rng::CaseRng};
use crate::board::{Case, Instance, Map, Mover, Role, Square};
use crate::problem::{Field, Placement, Span, WORDS};
use crate::testset::Limits;

/// What an instance is made from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Draft {
    /// If the problem has lists, this start and this target become their first entries.
    pub(super) case: Case,
    pub(super) choices: Choices,
}

impl Draft {
    pub(super) fn open(case: Case) -> Self {
        Self { case, choices: Choices::OPEN }
    }

    /// `attempt` counts the tries that gave no legal case.
    pub(super) fn complete(&self, limits: &Limits, attempt: u64, rng: &mut CaseRng) -> Instance {
        let mut case = self.near_enough(limits);
        let mover = self.mover(limits, attempt, rng);
        let map =
            blocks::pattern(limits, self.choices.blocks, &mover.piece, &mut case, attempt, rng);
        let mut instance = Instance { mover, ..limits.outline(&case) };
        for (index, value) in instance.own_values.iter_mut().enumerate() {
            *value = self.own_value(index, limits.span(Field::Own(index)), attempt, rng);
        }
        for role in Role::ENDS {
            if limits.problem.input.counts(role) {
                let map = map.as_ref().or(limits.problem.map.as_deref());
                self.fill_list(limits, role, map, &mut instance, rng);
            }
        }
        match map {
            Some(map) => blocks::give(limits, map, &mut instance, rng),
            None if limits.problem.input.has(blocks::COUNT) => {
                self.fill_list(limits, Role::Block, None, &mut instance, rng)
            }
            None => {}
        }
        instance
    }

    /// Returns the case, with the start and the target moved closer if the limit `manhattan`
    /// requires it.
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

    /// Generates the parameters of the piece. A long leap seldom has a path, so most leaps are
    /// short compared with the board.
    fn mover(&self, limits: &Limits, attempt: u64, rng: &mut CaseRng) -> Mover {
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
            let useful = span.up_to(parameter.useful_up_to(longest).max(span.min + 1));
            // An end of the range may give no legal case, so each attempt goes further from it.
            let value = rng.roll(match self.choices.parameters {
                Amount::Least => {
                    span.least(if parameter.gives_piece() { attempt as i64 } else { 0 })
                }
                Amount::Greatest if attempt < 8 => span.greatest(attempt as i64 / 2),
                Amount::Greatest | Amount::Few | Amount::Random => useful.all(),
            });
            mover.set(parameter, value);
        }
        mover
    }

    /// Generates one of the setter's own fields. Of ten random values, one is an end of the range,
    /// two are among the three nearest to 0, two are no larger than the board, and five are on a log
    /// scale.
    fn own_value(&self, index: usize, span: Span, attempt: u64, rng: &mut CaseRng) -> i64 {
        /// The chosen value may give no legal case, as when it is also the closing line.
        const ATTEMPTS_AS_CHOSEN: u64 = 64;
        let Span { min, max } = span;
        // As a number of moves, a value changes the answer most while it is no larger than a side.
        let (width, height) = self.case.spread();
        let like_side = near_zero(span, width.max(height).max(4));
        match (self.choices.fixed_field, self.choices.parameters) {
            (Some((field, value)), _) if field == index => return value,
            _ if attempt >= ATTEMPTS_AS_CHOSEN => {}
            (_, Amount::Least) => return min,
            (_, Amount::Greatest) => return max,
            (_, Amount::Few) => return rng.roll(like_side.all()),
            (_, Amount::Random) => {}
        }
        match rng.roll(0..=9) {
            0 => rng.pick(&[min, max]),
            1 | 2 => rng.roll(near_zero(span, 3).all()),
            3 | 4 => rng.roll(like_side.all()),
            _ if min >= 0 || max > 0 && rng.flip() => rng.log_roll(min.max(0)..=max),
            _ => -rng.log_roll((-max).max(1)..=-min),
        }
    }

    fn list_length(&self, limits: &Limits, role: Role, rng: &mut CaseRng) -> usize {
        let amount = match (role, self.choices.blocks) {
            (Role::Start, _) => self.choices.starts,
            (Role::Target, _) => self.choices.targets,
            (Role::Block, Blocks::Fewest) => Amount::Least,
            (Role::Block, Blocks::Most) => Amount::Greatest,
            (Role::Block, _) => Amount::Random,
        };
        let span = limits.span(Field::Count(role)).up_to(self.choices.longest_list);
        let has_targets = limits.problem.input.target != Placement::Absent;
        // With more starts than this, every distance is small.
        let useful = if role == Role::Start && has_targets && limits.has_sides() {
            self.case.area() / 16
        } else {
            u128::MAX
        };
        // A path needs two ends. In a case with no target, both are starts.
        let needed = match role {
            _ if self.choices.ends == Ends::Anywhere => 0,
            Role::Block => 0,
            Role::Start if !has_targets => 2,
            Role::Start | Role::Target => 1,
        };
        let least = needed.clamp(span.min, span.max);
        let length = match amount {
            Amount::Least => least,
            Amount::Few => rng.roll(span.least(3)).max(least),
            Amount::Random => {
                rng.log_roll(least..=span.up_to(useful.min(1 << 40) as i64).max.max(least))
            }
            Amount::Greatest => span.max,
        };
        length as usize
    }

    /// Fills the list of a role. It uses free squares of `map` if there are enough, so that the
    /// pattern does not change.
    fn fill_list(
        &self,
        limits: &Limits,
        role: Role,
        map: Option<&Map>,
        instance: &mut Instance,
        rng: &mut CaseRng,
    ) {
        let mut count = self.list_length(limits, role, rng);
        let is_distinct = limits.is_distinct(role) || role == Role::Block;
        let spans = [0, 1].map(|axis| limits.coordinates_on(instance.board, axis));
        let mut list = instance.squares(role).to_vec();
        let mut taken = HashSet::new();
        if is_distinct {
            taken.extend(limits.squares_to_avoid(role, instance));
            taken.extend(instance.ends().filter(|_| role == Role::Block));
        }
        let free_count = |map: &Map| (map.area() - map.blocked_count()) as u128;
        let least = limits.span(Field::Count(role)).min as usize;
        let needed = if self.choices.blocks == Blocks::Winding { least } else { count };
        let needed = taken.len() + if is_distinct { needed } else { 1 };
        let map =
            map.filter(|map| free_count(map) >= (needed as u128).max(map.area() as u128 / 100));
        let all = spans.iter().map(|span| (span.max - span.min + 1) as u128).product();
        let room = map.map_or(all, free_count);
        let is_allowed = |square: &Square| map.is_none_or(|map| map.is_free(*square));

        // If a large share of the squares is needed, they are shuffled and not picked one by one.
        if is_distinct && room <= 4 * (count + taken.len()) as u128 {
            let all = spans[1].all().flat_map(|y| spans[0].all().map(move |x| Square::new(x, y)));
            let mut free =
                Vec::from_iter(all.filter(|square| is_allowed(square) && !taken.contains(square)));
            rng.choose(&mut free, count.saturating_sub(list.len()));
            list.extend(free);
            count = count.min(list.len());
        }
        let is_close = matches!(self.choices.pair, Profile::Near | Profile::Same);
        let reach = if self.choices.pair == Profile::Same { 0 } else { 3 };
        let mut may_be_near = true;
        while list.len() < count {
            // Only the first few may be near by chance, or a long list would repeat them.
            let is_near = may_be_near
                && (is_close || role != Role::Start && list.len() < 100 && rng.roll(0..=3) == 0);
            let [x, y] = [0, 1].map(|axis| {
                let (Span { min, max }, start) = (spans[axis], self.case.start.along(axis));
                rng.roll(if is_near {
                    (start - reach).clamp(min, max)..=(start + reach).clamp(min, max)
                } else {
                    min..=max
                })
            });
            let square = Square::new(x, y);
            may_be_near = is_allowed(&square) && (!is_distinct || taken.insert(square));
            list.extend(may_be_near.then_some(square));
        }
        list.truncate(count);
        if let Some(old) = instance.list_mut(role) {
            *old = list;
        }
    }
}

/// Returns up to `count` values on each side of 0, or of the end of `span` that is nearer to 0. The
/// ends themselves are left out if there are other values.
fn near_zero(span: Span, count: i64) -> Span {
    let Span { min, max } =
        if span.max - span.min < 2 { span } else { Span::new(span.min + 1, span.max - 1) };
    let nearest = 0.clamp(min, max);
    Span::new(min.max(nearest - count + 1), max.min(nearest + count - 1))
}
