//! The shrinker makes a case smaller for as long as it still fails. It is used both for a user's
//! program and for a mutant.
//!
//! It shortens the lists, lowers the setting of each [`Step`], frees blocked squares and simplifies
//! a grid's characters, until none of that helps. Each change makes something smaller and nothing
//! larger, so the loop ends.

use std::{collections::HashSet, ops::Range, sync::Arc};

use super::Limits;
use crate::board::{Board, Instance, Map, Parameter, Role, Square};
use crate::problem::Field;

/// The result of trying a smaller case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ShrinkOutcome {
    Fails,
    Passes,
    /// The case was not tried, because the limit on the work has been reached.
    GivenUp,
}

/// Returns the smallest failing instance that it can find. `attempt` is called only with legal
/// instances.
pub(crate) fn shrink<E>(
    failing: Instance,
    limits: &Limits,
    attempt: impl FnMut(&Instance) -> Result<ShrinkOutcome, E>,
) -> Result<Instance, E> {
    let mut shrinker = CaseShrinker { best: failing, limits, attempt, has_given_up: false };
    let steps = Step::all(limits);
    loop {
        let before = shrinker.best.clone();
        shrinker.shorten_lists()?;
        for &step in &steps {
            shrinker.lower(step)?;
        }
        shrinker.free_squares()?;
        shrinker.use_first_characters()?;
        if shrinker.best == before || shrinker.has_given_up {
            return Ok(shrinker.best);
        }
    }
}

struct CaseShrinker<'a, F> {
    best: Instance,
    limits: &'a Limits,
    attempt: F,
    has_given_up: bool,
}

impl<E, F: FnMut(&Instance) -> Result<ShrinkOutcome, E>> CaseShrinker<'_, F> {
    /// Replaces the best instance with this one, if it is legal and also fails.
    fn adopts(&mut self, smaller: Instance) -> Result<bool, E> {
        if self.has_given_up || smaller == self.best || self.limits.check(&smaller).is_err() {
            return Ok(false);
        }
        let attempt = (self.attempt)(&smaller)?;
        self.has_given_up = attempt == ShrinkOutcome::GivenUp;
        if attempt == ShrinkOutcome::Fails {
            self.best = smaller;
        }
        Ok(attempt == ShrinkOutcome::Fails)
    }

    /// Finds a low setting that still fails. It tries the lowest few, and then uses binary search.
    fn lower(&mut self, step: Step) -> Result<(), E> {
        let from = self.best.clone();
        let (mut failing, lowest) = step.range(&from, self.limits);
        let mut fails_at =
            |setting| Ok(!self.has_given_up && self.adopts(step.set(&from, setting, self.limits))?);
        let mut passing = lowest - 1;
        for setting in lowest..failing.min(lowest + 3) {
            if fails_at(setting)? {
                return Ok(());
            }
            passing = setting;
        }
        // Parity matters to a knight, so one step down may pass where two do not.
        let mut has_moved = false;
        for setting in [passing + (failing - passing) / 2, failing - 1, failing - 2] {
            if !has_moved && passing < setting && setting < failing && fails_at(setting)? {
                (failing, has_moved) = (setting, true);
            }
        }
        while has_moved && failing - passing > 1 {
            let middle = passing + (failing - passing) / 2;
            if fails_at(middle)? { failing = middle } else { passing = middle }
        }
        Ok(())
    }

    fn shorten_lists(&mut self) -> Result<(), E> {
        for role in Role::ALL {
            let count = self.best.list_mut(role).map_or(0, |list| list.len());
            self.remove_runs(count, |instance, run| {
                if let Some(list) = instance.list_mut(role) {
                    list.drain(run);
                }
            })?;
        }
        Ok(())
    }

    fn free_squares(&mut self) -> Result<(), E> {
        let Some(map) =
            self.best.blocked.clone().filter(|_| self.limits.problem.input.legend.is_some())
        else {
            return Ok(());
        };
        self.remove_runs(map.blocked_count(), |instance, run| {
            let Some(map) = instance.blocked.as_mut().map(Arc::make_mut) else { return };
            let squares = Vec::from_iter(map.blocked_squares().take(run.end).skip(run.start));
            for square in squares {
                map.set(square, true);
            }
        })
    }

    /// Gives as many squares as possible the first character of their kind.
    fn use_first_characters(&mut self) -> Result<(), E> {
        let variants = self.best.blocked.iter().flat_map(|map| &map.variants);
        self.remove_runs(variants.filter(|&&variant| variant > 0).count(), |instance, run| {
            let Some(map) = instance.blocked.as_mut().map(Arc::make_mut) else { return };
            let others = map.variants.iter_mut().filter(|variant| **variant > 0);
            others.take(run.end).skip(run.start).for_each(|variant| *variant = 0);
        })
    }

    /// Tries to remove shorter and shorter ranges of the `count` items, starting from the end, as
    /// in delta debugging.
    fn remove_runs(
        &mut self,
        mut count: usize,
        remove: impl Fn(&mut Instance, Range<usize>),
    ) -> Result<(), E> {
        let mut length = count;
        while length > 0 {
            let mut end = count;
            while end > 0 && !self.has_given_up {
                let run = end.saturating_sub(length)..end;
                let mut smaller = self.best.clone();
                remove(&mut smaller, run.clone());
                if self.adopts(smaller)? {
                    count -= run.len();
                }
                end = run.start;
            }
            length = if length == 1 { 0 } else { length.div_ceil(2).min(count) };
        }
        Ok(())
    }
}

/// What stays as it is when a side shrinks.
#[derive(Clone, Copy, Debug)]
enum Keep {
    /// The offset between the start and the target, and their distance to the nearer edge.
    Steps,
    /// The first rows or columns, or the last.
    First,
    Last,
    /// Each square's distance to its own nearer edge.
    Edges,
    /// Each square's position relative to the size of the board.
    Scale,
}

/// Along x, along y, or both.
type Axes = &'static [usize];

/// A way to make an instance smaller. Its *setting* is a number that is lowered while the case fails.
#[derive(Clone, Copy, Debug)]
enum Step {
    Side(Keep, Axes),
    /// Moves the squares of these roles together, towards 0.
    Shift(&'static [Role], Axes),
    Parameter(Parameter),
    /// Brings one of the setter's own fields towards 0, by multiples of `stride`.
    Own {
        index: usize,
        stride: i64,
    },
}

impl Step {
    /// Returns the steps in order: the board first, then the coordinates and the parameters.
    fn all(limits: &Limits) -> Vec<Self> {
        const BOTH: Axes = &[0, 1];
        const EACH: [Axes; 3] = [BOTH, &[0], &[1]];
        let input = &limits.problem.input;
        let mut steps = Vec::new();
        let mut keeps = vec![Keep::Steps, Keep::Edges, Keep::Scale];
        if input.gives_blocks() {
            keeps.extend([Keep::First, Keep::Last]);
        }
        for keep in keeps.into_iter().filter(|_| input.fixed_board().is_none()) {
            let axes = if limits.has_equal_sides() { &EACH[..1] } else { &EACH };
            steps.extend(axes.iter().map(|axes| Self::Side(keep, axes)));
        }
        let roles: [&[Role]; 3] = [&Role::ENDS, &[Role::Start], &[Role::Target]];
        for roles in roles.into_iter().skip(usize::from(!limits.has_sides())) {
            steps.extend(
                EACH[usize::from(limits.has_sides())..].iter().map(|axes| Self::Shift(roles, axes)),
            );
        }
        for field in input.fields() {
            if let Field::Parameter(parameter) = field {
                steps.push(Self::Parameter(parameter));
            }
        }
        // A failure often depends on a number's parity, which the first of these keeps.
        for stride in [2, 1] {
            steps.extend((0..input.own_names.len()).map(|index| Self::Own { index, stride }));
        }
        steps
    }

    /// Returns the current setting and the lowest possible one.
    fn range(self, instance: &Instance, limits: &Limits) -> (i64, i64) {
        let least_size =
            |axes: Axes| axes.iter().map(|&axis| limits.axes[axis].min).max().unwrap_or(0);
        match self {
            Self::Side(_, axes) => {
                let sides = <[i64; 2]>::from(instance.spread());
                (axes.iter().map(|&axis| sides[axis]).max().unwrap_or(0), least_size(axes))
            }
            Self::Shift(roles, axes) => {
                let gaps = axes.iter().map(|&axis| gap(instance, roles, axis).abs());
                (gaps.max().unwrap_or(0), if limits.has_sides() { 0 } else { least_size(axes) })
            }
            Self::Parameter(parameter) => {
                (instance.mover.get(parameter), limits.span(Field::Parameter(parameter)).min)
            }
            Self::Own { index, stride } => {
                let span = limits.span(Field::Own(index));
                (
                    instance.own_values[index].abs() / stride,
                    0.clamp(span.min, span.max).abs() / stride,
                )
            }
        }
    }

    /// The instance at a lower setting. It may be illegal.
    fn set(self, instance: &Instance, setting: i64, limits: &Limits) -> Instance {
        let mut smaller = instance.clone();
        match self {
            Self::Side(keep, axes) => smaller = cropped(instance, keep, axes, setting, limits),
            Self::Shift(roles, axes) => {
                for &axis in axes {
                    let gap = gap(instance, roles, axis);
                    for &role in roles.iter().filter(|&&role| !limits.is_anchored(role)) {
                        for square in smaller.squares_mut(role) {
                            *square.along_mut(axis) -= gap - gap.clamp(-setting, setting);
                        }
                    }
                }
            }
            Self::Parameter(parameter) => smaller.mover.set(parameter, setting),
            Self::Own { index, stride } => {
                let value = instance.own_values[index];
                smaller.own_values[index] = setting * stride * value.signum() + value % stride;
            }
        }
        smaller
    }
}

/// The coordinate nearest to 0 among the squares of these roles.
fn gap(instance: &Instance, roles: &[Role], axis: usize) -> i64 {
    let squares = roles.iter().flat_map(|&role| instance.squares(role));
    squares.map(|square| square.along(axis)).min_by_key(|at| at.abs()).unwrap_or(0)
}

/// One axis of a board that is being shortened.
#[derive(Clone, Copy)]
struct Crop {
    keep: Keep,
    old: i64,
    new: i64,
    /// How many of the first rows or columns are removed, in the modes that keep the rest together.
    offset: i64,
}

impl Crop {
    fn new(instance: &Instance, keep: Keep, axis: usize, new: i64) -> Self {
        let old = <[i64; 2]>::from(instance.spread())[axis];
        let coordinates = instance.ends().map(|square| square.along(axis));
        let (low, high) = (coordinates.clone().min().unwrap_or(0), coordinates.max().unwrap_or(0));
        let offset = match keep {
            Keep::Steps if low <= old - 1 - high => (high - (new - 1)).clamp(0, low),
            Keep::Steps => (old - new).min(low),
            Keep::Last => old - new,
            Keep::First | Keep::Edges | Keep::Scale => 0,
        };
        Self { keep, old, new, offset }
    }

    /// Maps a coordinate from a side of length `from` to one of length `to`. The result may be off
    /// the board.
    fn carry(self, at: i64, from: i64, to: i64, offset: i64) -> i64 {
        match self.keep {
            Keep::Edges if at > from - 1 - at => at + to - from,
            Keep::Scale => {
                (i128::from(at) * i128::from(to - 1) / i128::from((from - 1).max(1))) as i64
            }
            _ => at + offset,
        }
    }

    fn moved(self, at: i64) -> i64 {
        self.carry(at, self.old, self.new, -self.offset).clamp(0, self.new - 1)
    }

    fn source(self, at: i64) -> i64 {
        self.carry(at, self.new, self.old, self.offset)
    }
}

/// Shrinks the board, and moves the starts, the targets and the blocked squares with it.
fn cropped(instance: &Instance, keep: Keep, axes: Axes, side: i64, limits: &Limits) -> Instance {
    let [across, down] = [0, 1].map(|axis| {
        let old = <[i64; 2]>::from(instance.spread())[axis];
        Crop::new(instance, keep, axis, if axes.contains(&axis) { side.min(old) } else { old })
    });
    let board = Board::sized(across.new, down.new);
    let mut smaller = Instance { board, ..instance.clone() };
    let whole = instance.with_blocks_in_map();
    // A start or a target that was free stays free.
    let mut free_ends = HashSet::new();
    for role in Role::ENDS {
        for square in smaller.squares_mut(role) {
            let was_free = whole.is_free(*square);
            *square = limits
                .anchor(role, board)
                .unwrap_or(Square::new(across.moved(square.x), down.moved(square.y)));
            if was_free {
                free_ends.insert(*square);
            }
        }
    }
    smaller.listed.retain_mut(|square| {
        let old =
            std::mem::replace(square, Square::new(across.moved(square.x), down.moved(square.y)));
        Square::new(across.source(square.x), down.source(square.y)) == old
            && !free_ends.contains(square)
    });
    if let Some(old) = &instance.blocked {
        let source = |Square { x, y }| Square::new(across.source(x), down.source(y));
        let mut map = Map::from_fn(board, |square| old.is_free(source(square)));
        map.variants = board.squares().map_while(|square| old.variant(source(square))).collect();
        for square in free_ends {
            map.set(square, true);
        }
        smaller.blocked = Some(Arc::new(map));
    }
    smaller
}
