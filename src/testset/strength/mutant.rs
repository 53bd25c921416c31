//! The mutants: wrong solvers, each with one bug that people really make.

use std::sync::Arc;

use super::{
    coverage::Peaks,
    query::{Effort, Examiner, MutantQuery},
    sample::CaseInFile,
    view::{View, route_length},
};
use crate::board::{Answer, Board, Case, Instance, Leap, Parameter, Piece, Question, Role, Square};
use crate::engine::Solver;
use crate::problem::{Field, Placement, Span};
use crate::testset::{
    Limits,
    edge_case::FormulaFault,
    generate::{Amount, Blocks, Choices, Ends},
};

/// An axis is 0 for x and 1 for y. A move is an index among the piece's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mutant {
    MovesEdge {
        axis: usize,
        is_far: bool,
        is_outward: bool,
    },
    HasShortArray {
        axis: usize,
    },
    HasShortList(Role),
    LacksMove(usize),
    MistypesMove(usize),
    WrongFormula(FormulaFault),
    SwapsAxes,
    SwapsOneSquare,
    IsGreedy,
    /// An A* search whose heuristic is `(|dx| + |dy|) / divisor`.
    Overestimates {
        divisor: u8,
    },
    Overflows {
        bits: u8,
        is_signed: bool,
    },
    MissesSameSquare,
    MissesNoPath,
    KeepsVisited,
    KeepsBlocks,
    IgnoresBlocks,
    IgnoresBlockedEnd(Role),
    MistakesLegs,
    NeverTurnsBack,
    StaysNear,
    GivesUp,
    IsAlwaysKnight,
    /// The solver allows this many more limited moves than the leap budget.
    MiscountsBudget(i64),
    /// The solver marks a square as visited without regard to the leap budget that is left.
    VisitsOnce,
    UsesFirstStart,
    /// Of all the leaps with the given length, the solver uses only those of one leaper.
    UsesOneLeaper,
    ListsOneSquare,
    TakesAnyRoute,
}

impl Mutant {
    /// Returns the mutants whose bug is possible in this problem.
    pub(super) fn family(limits: &Limits) -> Vec<Self> {
        let problem = &limits.problem;
        if problem.input.target == Placement::Absent {
            return Vec::new();
        }
        let has_blocks = problem.has_blocks();
        let has_own_leap = problem.input.gives_piece();
        let has_budget = problem.mover.limited.is_some();
        let has_two_ends = problem.has_two_ends();
        let is_knight = problem.piece().leaps_as_knight() && !has_own_leap && !has_budget;
        let has_many_cases = !problem.is_single_case();
        let mut family = Vec::new();
        for axis in 0..2 {
            for is_far in [false, true] {
                if limits.has_sides() || !is_far && limits.endless_board() == Some(Board::QUADRANT)
                {
                    family.extend([true, false].map(|is_outward| Self::MovesEdge {
                        axis,
                        is_far,
                        is_outward,
                    }));
                }
            }
            if problem.input.fixed_board().is_none() {
                family.push(Self::HasShortArray { axis });
            }
        }
        let is_listed = |&role: &Role| {
            problem.input.has(Field::Count(role)) && problem.limits.of(Field::Count(role)).is_some()
        };
        family.extend(Role::ALL.into_iter().filter(is_listed).map(Self::HasShortList));
        if has_blocks {
            family.extend(Role::ENDS.map(Self::IgnoresBlockedEnd));
        }
        if has_budget {
            family.extend([-1, 1, 1 << 20].map(Self::MiscountsBudget));
        }
        let moves = Vec::from_iter(problem.piece().moves());
        for index in (0..moves.len()).filter(|&index| !moves[..index].contains(&moves[index])) {
            family.extend([Self::LacksMove(index), Self::MistypesMove(index)]);
        }
        if is_knight && !has_blocks {
            family.extend(
                FormulaFault::all(!has_many_cases && problem.has_single_answers())
                    .map(Self::WrongFormula),
            );
        }
        for bits in [8, 16, 32] {
            family.extend([true, false].map(|is_signed| Self::Overflows { bits, is_signed }));
        }
        let others = [
            (Self::SwapsAxes, true),
            (Self::SwapsOneSquare, true),
            (Self::IsGreedy, has_two_ends),
            (Self::Overestimates { divisor: 1 }, has_two_ends),
            (Self::Overestimates { divisor: 2 }, has_two_ends),
            (Self::MissesSameSquare, problem.input.placement(Role::Target) != Placement::All),
            (Self::MissesNoPath, problem.allows_no_path()),
            (Self::KeepsVisited, has_many_cases),
            (Self::KeepsBlocks, has_many_cases && problem.input.gives_blocks()),
            (Self::IgnoresBlocks, has_blocks),
            (Self::MistakesLegs, has_blocks && is_knight),
            (Self::NeverTurnsBack, has_two_ends),
            (Self::StaysNear, has_two_ends && !problem.has_formula()),
            (Self::GivesUp, has_blocks),
            (Self::IsAlwaysKnight, has_own_leap),
            (Self::VisitsOnce, has_budget && has_two_ends),
            (Self::UsesFirstStart, problem.input.start == Placement::List),
            (Self::UsesOneLeaper, problem.input.has(Field::Parameter(Parameter::LeapSquared))),
            (
                Self::ListsOneSquare,
                problem.question == Question::Farthest && !problem.has_single_answers(),
            ),
            (Self::TakesAnyRoute, problem.mover.order.is_some()),
        ];
        family.extend(others.into_iter().filter(|&(_, applies)| applies).map(|(mutant, _)| mutant));
        // A reference asks for something other than a distance, but has the same special cases.
        if problem.has_reference() {
            family.retain(|mutant| {
                matches!(
                    mutant,
                    Self::MissesSameSquare | Self::MissesNoPath | Self::IgnoresBlockedEnd(_)
                )
            });
        }
        family
    }

    /// Returns the cases that are needed to show the bug. They include the previous case if the
    /// mutant keeps state.
    pub(super) fn needs(self, case: CaseInFile<'_>) -> impl Iterator<Item = &Instance> {
        let keeps_state = matches!(self, Self::KeepsVisited | Self::KeepsBlocks);
        case.previous.filter(|_| keeps_state).into_iter().chain([case.instance])
    }

    pub(super) fn fails_only_at_a_limit(self) -> bool {
        matches!(self, Self::Overflows { .. } | Self::HasShortList(_) | Self::HasShortArray { .. })
    }

    /// Whether the mutant fails on cases with these peaks. Returns `None` if its bug is not about a
    /// limit.
    pub(super) fn is_wrong_at(self, peaks: &Peaks, limits: &Limits) -> Option<bool> {
        match self {
            Self::Overflows { bits, is_signed } => {
                Some(peaks.answer >> (bits - u8::from(is_signed)) > 0)
            }
            Self::HasShortList(role) => {
                Some(peaks.lists[role as usize] as i64 == limits.span(Field::Count(role)).max)
            }
            Self::HasShortArray { axis } => Some(peaks.fills_array[axis]),
            _ => None,
        }
    }

    /// Whether a case with this board and these choices is worth making, to see if it fails at a limit.
    pub(super) fn may_fail_on(self, case: &Case, choices: &Choices, limits: &Limits) -> bool {
        match self {
            Self::Overflows { bits, is_signed } => {
                let (width, height) = case.spread();
                let moves = if limits.problem.has_formula() {
                    (width + height) as u128
                } else {
                    case.area()
                };
                let terms = if limits.problem.question == Question::Sum {
                    limits.span(Field::Count(Role::Target)).max
                } else {
                    1
                };
                matches!(choices.ends, Ends::Farthest | Ends::Across)
                    && moves.saturating_mul(terms as u128) >> (bits - u8::from(is_signed)) > 0
            }
            Self::HasShortList(Role::Start) => choices.starts == Amount::Greatest,
            Self::HasShortList(Role::Target) => choices.targets == Amount::Greatest,
            Self::HasShortList(Role::Block) => choices.blocks == Blocks::Most,
            Self::HasShortArray { axis } => limits.sizes(case)[axis] == limits.axes[axis].max,
            _ => false,
        }
    }

    /// Whether it answers a query wrongly. `None` if it is too much work to tell.
    pub(super) fn is_wrong_on(
        self,
        query: &MutantQuery<'_>,
        examiner: &mut Examiner<'_>,
        effort: &mut Effort,
    ) -> Option<bool> {
        let Examiner { limits, solver, .. } = examiner;
        let instance = &*query.instance;
        let before =
            query.previous.filter(|_| self == Self::KeepsBlocks).map(Instance::with_blocks_in_map);
        let mut view = View::of(instance);
        let mut swapped = Vec::new();
        match self {
            // These are right except on the answers named, so they need not be run.
            Self::WrongFormula(fault) => return Some(query.rules & fault.bit() != 0),
            Self::Overflows { .. } | Self::HasShortList(_) | Self::HasShortArray { .. } => {
                return self.is_wrong_at(&query.peaks, limits);
            }
            Self::MissesSameSquare => return Some(query.right.contains(&Some(0))),
            Self::MissesNoPath => return Some(query.value().is_none()),
            Self::ListsOneSquare => {
                return Some(
                    matches!(&query.summed, Some(Answer::Farthest(_, squares)) if squares.len() > 1),
                );
            }
            Self::TakesAnyRoute => return has_other_route(instance, solver, effort),
            Self::VisitsOnce => return misleads(query, &view, |moves, _, _| moves, effort),
            Self::GivesUp => {
                let (width, height) = instance.spread();
                return Some(query.longest > (width + height) as u64);
            }
            Self::IsGreedy => return misleads(query, &view, |_, hi, lo| hi * hi + lo * lo, effort),
            Self::Overestimates { divisor } => {
                let rank = |moves, hi, lo| moves * u128::from(divisor) + hi + lo;
                return misleads(query, &view, rank, effort);
            }
            Self::KeepsVisited => {
                let Some(previous) = query.previous else { return Some(false) };
                let previous = previous.with_blocks_in_map();
                let before = View::of(&previous);
                let own_target = previous.case().map(|case| case.target);
                let targets = [&query.targets[..], own_target.as_slice()].concat();
                let mut reached = before.distances(&targets, None, solver, effort)?;
                // The previous case's search stopped at its target, if it had one and found it.
                let depth = own_target.and_then(|_| reached.pop()?).unwrap_or(u64::MAX);
                let is_lost = |(before, right): (&Option<u64>, &Option<u64>)| {
                    before.is_some_and(|moves| moves <= depth)
                        && right.is_some_and(|moves| moves > 0)
                };
                return Some(reached.iter().zip(&query.right).any(is_lost));
            }

            // The remaining mutants run a correct search on a wrong view of the case.
            Self::MovesEdge { axis, is_far, is_outward } => {
                let step = if is_outward { 1 } else { -1 };
                let bounds = &mut view.bounds[axis];
                if is_far {
                    bounds.max += step;
                } else {
                    bounds.min -= step;
                }
            }
            Self::LacksMove(index) | Self::MistypesMove(index) => {
                let Some(piece) =
                    with_typo(&view.mover.piece, index, self == Self::MistypesMove(index))
                else {
                    return Some(query.longest > 0);
                };
                view.mover.piece = piece;
            }
            Self::SwapsAxes | Self::SwapsOneSquare => {
                let swap = |square: Square| Square::new(square.y, square.x);
                let is_start_given = !limits.problem.input.is_fixed(Role::Start);
                if self == Self::SwapsAxes || is_start_given {
                    view.starts.iter_mut().for_each(|start| *start = swap(*start));
                }
                if self == Self::SwapsAxes || !is_start_given {
                    swapped.extend(query.targets.iter().copied().map(swap));
                }
            }
            Self::KeepsBlocks => {
                view.maps[1] = before.as_ref().and_then(|previous| previous.blocked.as_deref())
            }
            Self::IgnoresBlocks => view.maps = [None; 2],
            Self::IgnoresBlockedEnd(role)
                if instance.squares(role).iter().all(|&end| instance.is_free(end)) =>
            {
                return Some(false);
            }
            Self::IgnoresBlockedEnd(Role::Start) => view.starts = instance.from.named().to_vec(),
            Self::IgnoresBlockedEnd(_) => view.unchecked = instance.to.named().to_vec(),
            Self::MistakesLegs => view.mover.piece.is_lame ^= true,
            Self::NeverTurnsBack => {
                let Case { start, target, .. } = instance.case()?;
                for (axis, bounds) in view.bounds.iter_mut().enumerate() {
                    let from = start.along(axis);
                    *bounds = if from <= target.along(axis) {
                        Span::new(from, bounds.max)
                    } else {
                        Span::new(bounds.min, from)
                    };
                }
            }
            Self::StaysNear => {
                let Case { start, target, .. } = instance.case()?;
                for (bounds, (a, b)) in
                    view.bounds.iter_mut().zip([(start.x, target.x), (start.y, target.y)])
                {
                    let margin = view.mover.piece.long;
                    *bounds = Span::new(
                        bounds.min.max(a.min(b) - margin),
                        bounds.max.min(a.max(b) + margin),
                    );
                }
            }
            Self::IsAlwaysKnight => view.mover.piece = Piece::KNIGHT,
            Self::MiscountsBudget(more) => {
                view.mover.set(Parameter::Budget, (i64::from(view.mover.budget()) + more).max(0))
            }
            Self::UsesFirstStart => view.starts.truncate(1),
            Self::UsesOneLeaper => {
                let Some(leap) = instance.mover.piece.moves().next() else { return Some(false) };
                view.mover.piece =
                    Piece::leaper(leap.dx.unsigned_abs() as u32, leap.dy.unsigned_abs() as u32)?;
            }
        }
        let targets = if swapped.is_empty() { &query.targets } else { &swapped };
        if let Some(found) = view.distances(targets, query.depth(), solver, effort) {
            return Some(query.is_wrong_with(found));
        }
        (query.summed.is_none() && view.falls_short(*targets.first()?, query.right[0]?))
            .then_some(true)
    }

    pub(super) fn name(self, limits: &Limits) -> String {
        const AXES: [&str; 2] = ["x", "y"];
        let piece = limits.problem.piece();
        let move_name = |index: usize| {
            let Some(Leap { dx, dy }) = piece.moves().nth(index) else { return String::new() };
            let name = format!("({dx},{dy})");
            // Where each case gives its leap, the problem's piece is the knight.
            if limits.problem.input.gives_piece() {
                name.replace('1', "short").replace('2', "long")
            } else {
                name
            }
        };
        match self {
            Self::MovesEdge { axis, is_far, is_outward } => format!(
                "the board is one too {} on the side of {} {}",
                if is_outward { "large" } else { "small" },
                if is_far { "greatest" } else { "least" },
                AXES[axis]
            ),
            Self::HasShortArray { axis } => {
                format!("the array is one too small for the greatest {}", AXES[axis])
            }
            Self::HasShortList(role) => format!("the list of {}s is one too short", role.name()),
            Self::IgnoresBlockedEnd(role) => format!("a blocked {} is not noticed", role.name()),
            Self::LacksMove(index) => format!("the move {} is missing", move_name(index)),
            Self::MistypesMove(index) => {
                format!("the move {} is mistyped, one too short", move_name(index))
            }
            Self::WrongFormula(fault) => fault.name(),
            Self::SwapsAxes => "x and y are swapped in the squares, but not in the board".into(),
            Self::SwapsOneSquare => "x and y are swapped in one square".into(),
            Self::IsGreedy => "a greedy search goes on from the square nearest the target".into(),
            Self::Overestimates { divisor: 1 } => "A* overestimates, by |dx|+|dy|".into(),
            Self::Overestimates { divisor } => {
                format!("A* overestimates, by (|dx|+|dy|)/{divisor}")
            }
            Self::Overflows { bits, is_signed } => {
                format!(
                    "moves are kept in {bits} bits, {}",
                    if is_signed { "signed" } else { "unsigned" }
                )
            }
            Self::MissesSameSquare => "start = target is not answered with 0".into(),
            Self::MissesNoPath => "a missing path is not noticed".into(),
            Self::KeepsVisited => "visited squares are left from the case before".into(),
            Self::KeepsBlocks => "blocked squares are left from the case before".into(),
            Self::IgnoresBlocks => "blocked squares are ignored".into(),
            Self::MistakesLegs if piece.is_lame => "the horse leaps over blocked squares".into(),
            Self::MistakesLegs => "the knight cannot leap over a blocked square".into(),
            Self::NeverTurnsBack => "it misses routes that must leave the rectangle between their ends, behind the start".into(),
            Self::StaysNear => {
                "the search keeps within a leap of the box around the two squares".into()
            }
            Self::GivesUp => "the search gives up after width + height moves".into(),
            Self::IsAlwaysKnight => "the piece is always a knight".into(),
            Self::MiscountsBudget(-1) => "the leap budget is one too small".into(),
            Self::MiscountsBudget(1) => "the leap budget is one too large".into(),
            Self::MiscountsBudget(_) => "the leap budget is ignored".into(),
            Self::VisitsOnce => "a square is marked visited, whatever leap budget is left".into(),
            Self::UsesFirstStart => "only the first start is used".into(),
            Self::UsesOneLeaper => "only one kind of leap of that length is used".into(),
            Self::ListsOneSquare => "only one of the farthest squares is listed".into(),
            Self::TakesAnyRoute => "the moves are tried in another order".into(),
        }
    }
}

/// Whether a best-first search by `rank` finds a route that is not the shortest.
fn misleads(
    query: &MutantQuery<'_>,
    view: &View<'_>,
    rank: impl Fn(u128, u128, u128) -> u128,
    effort: &mut Effort,
) -> Option<bool> {
    if !query.has_every_path {
        return Some(false);
    }
    Some(route_length(view, query.targets[0], rank, effort)? != query.right[0])
}

/// Whether trying the moves in reverse order gives a different shortest route.
fn has_other_route(instance: &Instance, solver: &mut Solver, effort: &mut Effort) -> Option<bool> {
    effort.spend(instance.area().saturating_mul(2))?;
    let mut reversed = instance.clone();
    Arc::make_mut(reversed.mover.order.as_mut()?).reverse();
    let [mut first, mut last] = [Answer::default(), Answer::default()];
    solver.answer(instance, Question::Route, &mut first).ok()?;
    solver.answer(&reversed, Question::Route, &mut last).ok()?;
    Some(first != last)
}

/// The piece without one move, or with its longer distance one less. `None` if it has no move left.
fn with_typo(piece: &Piece, index: usize, is_shortened: bool) -> Option<Piece> {
    let mut moves = Vec::from_iter(piece.moves());
    let Some(&Leap { dx, dy }) = moves.get(index) else { return Some(piece.clone()) };
    moves.retain(|leap| *leap != Leap { dx, dy });
    if is_shortened {
        let shorter = if dx.abs() >= dy.abs() {
            Leap { dx: dx - dx.signum(), dy }
        } else {
            Leap { dx, dy: dy - dy.signum() }
        };
        moves.extend(Some(shorter).filter(|leap| (leap.dx, leap.dy) != (0, 0)));
    }
    let mut changed = Piece::of_leaps(moves.into_iter().collect())?;
    changed.is_lame = piece.is_lame;
    Some(changed)
}
