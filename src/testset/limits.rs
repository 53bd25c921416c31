//! The sizes that cases may have. They come from the statement, from `--side`, or from a default.

use super::TestsetError;
use crate::board::{Board, Case, Instance, Map, Question, Role, Square};
use crate::problem::{Field, Placement, Problem, Span};

/// The greatest size that is generated for a problem that states no limit.
const UNSTATED_SIZE: i64 = 100;
/// The longest side on which a setter could expect a search to be the solution.
const MAX_SEARCHED_SIDE: i64 = 20_000;

/// A problem, and a range of *sizes* along each axis. A size is the side of a board, in squares.
/// Where the board has no sides, it is the magnitude of a coordinate, counted from 0.
#[derive(Clone, Debug)]
pub(crate) struct Limits {
    pub(crate) problem: Problem,
    /// Along x, and along y.
    pub(crate) axes: [Span; 2],
    /// On a board without sides, the coordinates themselves, counted from 0.
    pub(super) coordinates: Span,
    has_equal_sides: bool,
    /// True if the sides come from `--side`, and not from the problem.
    pub(super) is_side_chosen: bool,
}

impl Limits {
    /// The time that a typical solution needs to read a case, measured in squares visited.
    pub(super) const READING_COST: u64 = 100;

    /// Returns the limits for generating cases. `side` replaces the statement's limits.
    pub(crate) fn new(problem: Problem, side: Option<Span>) -> Result<Self, TestsetError> {
        let longest =
            if problem.input.has_names() { 26 - problem.input.extra_side } else { UNSTATED_SIZE };
        let mut limits = Self::with_default(problem, side, longest)?;
        // A side is never generated if even the thinnest board with it exceeds `total_area`.
        if let Some(total) = limits.problem.limits.total_area {
            let total = i64::try_from(total).unwrap_or(i64::MAX);
            let [width, height] = limits.axes;
            limits.axes = if limits.has_equal_sides() {
                [width.up_to(total.isqrt()); 2]
            } else {
                [width.up_to(total / height.min), height.up_to(total / width.min)]
            };
        }
        let total = limits.problem.limits.total_area.unwrap_or(u64::MAX);
        let area = Board::sized(limits.axes[0].max, limits.axes[1].max).area().min(total.into());
        if limits.problem.input.gives_blocks()
            && (limits.max() > Map::MAX_GRID_SIDE || area > Map::MAX_SQUARES as u128)
        {
            return Err(TestsetError::GridTooLarge);
        }
        Ok(limits)
    }

    /// Returns the limits for validating cases. Anything that the statement does not limit is
    /// allowed.
    pub(crate) fn stated(problem: Problem, side: Option<Span>) -> Result<Self, TestsetError> {
        let longest = Board::MAX_SIDE - problem.input.extra_side;
        Self::with_default(problem, side, longest)
    }

    fn with_default(
        problem: Problem,
        side: Option<Span>,
        longest: i64,
    ) -> Result<Self, TestsetError> {
        let input = &problem.input;
        let stated = &problem.limits;
        let is_plane = input.fixed_board() == Some(Board::PLANE);
        let least_side =
            if input.fixed_board() == Some(Board::QUADRANT) { stated.coordinate_base } else { 1 };
        if side.is_some_and(|side| side.min < least_side) && !is_plane {
            return Err(TestsetError::SideZero(problem.name));
        }
        let mut coordinates = Span::new(0, Board::MAX_SIDE);
        let axes = match input.fixed_board().map(Board::sides) {
            Some(Some((width, height))) => {
                if side.is_some_and(|side| !side.contains(width) || !side.contains(height)) {
                    return Err(TestsetError::FixedBoard(
                        problem.name,
                        Board::sized(width, height),
                    ));
                }
                [Span::new(width, width), Span::new(height, height)]
            }
            Some(None) if is_plane => {
                let around_origin = |size: i64| Span::new(-size, size);
                coordinates = side
                    .map(|side| around_origin(side.max))
                    .or(stated.coordinate)
                    .unwrap_or(around_origin(longest));
                let Span { min, max } = coordinates;
                [side.unwrap_or(Span::new(0.clamp(min, max).abs(), min.abs().max(max.abs()))); 2]
            }
            Some(None) => {
                let written = side.or(stated.coordinate).unwrap_or(Span::new(least_side, longest));
                [written.shifted(-stated.coordinate_base); 2]
            }
            None => {
                let mut axes = [stated.width, stated.height].map(|stated| {
                    side.or(stated).unwrap_or(Span::new(1, longest)).shifted(input.extra_side)
                });
                for (axis, needed) in axes.iter_mut().zip(input.least_sides()) {
                    if axis.max > Board::MAX_SIDE {
                        return Err(TestsetError::SideTooLong);
                    } else if side.is_some() && axis.max < needed {
                        return Err(TestsetError::SideTooShort(needed));
                    } else if input.has_names() && side.is_some() && axis.max > 26 {
                        return Err(TestsetError::SideUnnamed);
                    }
                    *axis = Span::new(axis.min.max(needed), axis.max.max(needed));
                }
                axes
            }
        };
        Ok(Self {
            has_equal_sides: input.has(Field::BothSides),
            is_side_chosen: side.is_some(),
            problem,
            axes,
            coordinates,
        })
    }

    /// The least size on either axis.
    pub(crate) fn min(&self) -> i64 {
        self.axes[0].min.min(self.axes[1].min)
    }

    pub(crate) fn max(&self) -> i64 {
        self.axes[0].max.max(self.axes[1].max)
    }

    /// Converts a size to the number that the problem's limits use for it.
    pub(crate) fn as_side(&self, size: i64) -> i64 {
        match self.problem.input.fixed_board() {
            Some(Board::QUADRANT) => size + self.problem.limits.coordinate_base,
            _ => size - self.problem.input.extra_side,
        }
    }

    /// Returns these limits with the greatest size lowered to `max`, but not below the least size.
    pub(crate) fn up_to(&self, max: i64) -> Self {
        Self { axes: self.axes.map(|axis| axis.up_to(max)), ..self.clone() }
    }

    #[inline]
    pub(crate) fn has_sides(&self) -> bool {
        self.endless_board().is_none()
    }

    #[inline]
    pub(super) fn endless_board(&self) -> Option<Board> {
        self.problem.input.fixed_board().filter(|board| board.sides().is_none())
    }

    #[inline]
    pub(crate) fn has_equal_sides(&self) -> bool {
        self.has_equal_sides
    }

    pub(super) fn is_signed(&self) -> bool {
        self.endless_board() == Some(Board::PLANE)
    }

    /// Returns the *anchor* of a role: its square, if the generator cannot choose it. A table, or a
    /// case with no target, is generated like a case whose target is the origin.
    #[inline]
    pub(super) fn anchor(&self, role: Role, board: Board) -> Option<Square> {
        let input = &self.problem.input;
        if matches!(input.placement(role), Placement::All | Placement::Absent) {
            Some(Square::ORIGIN)
        } else {
            input.fixed(role, board)
        }
    }

    #[inline]
    pub(super) fn is_anchored(&self, role: Role) -> bool {
        !matches!(self.problem.input.placement(role), Placement::One | Placement::List)
    }

    #[inline]
    pub(super) fn either_anchor(&self, board: Board) -> Option<Square> {
        self.anchor(Role::Start, board).or(self.anchor(Role::Target, board))
    }

    /// How many of the start and the target each case chooses: 0, 1 or 2.
    #[inline]
    pub(super) fn free_ends(&self) -> usize {
        Role::ENDS.into_iter().filter(|&role| !self.is_anchored(role)).count()
    }

    /// Returns the case with these squares, except that an anchor replaces the square of its role.
    #[inline]
    pub(super) fn pinned(&self, board: Board, start: Square, target: Square) -> Case {
        let start = self.anchor(Role::Start, board).unwrap_or(start);
        Case { board, start, target: self.anchor(Role::Target, board).unwrap_or(target) }
    }

    /// Returns an instance that has only this board, this start and this target. A list of starts
    /// or targets gets one square.
    pub(super) fn outline(&self, case: &Case) -> Instance {
        let mut instance = Instance { board: case.board, ..self.problem.blank_instance() };
        for (role, square) in [(Role::Start, case.start), (Role::Target, case.target)] {
            if self.problem.input.counts(role)
                && let Some(list) = instance.list_mut(role)
            {
                list.push(square);
            }
            instance.squares_mut(role).fill(square);
        }
        instance
    }

    /// The sides of an instance's board or, if it has none, the [`Self::sizes`] of its first pair.
    #[inline]
    pub(crate) fn sizes_of(&self, instance: &Instance) -> [i64; 2] {
        instance.first_pair().map_or_else(|| instance.spread().into(), |case| self.sizes(&case))
    }

    /// The case's greatest size along each axis.
    #[inline]
    pub(crate) fn sizes(&self, case: &Case) -> [i64; 2] {
        if let Some((width, height)) = case.board.sides() {
            return [width, height];
        }
        let given = |role, square| if self.is_anchored(role) { Square::ORIGIN } else { square };
        let (start, target) = (given(Role::Start, case.start), given(Role::Target, case.target));
        [start.x.abs().max(target.x.abs()), start.y.abs().max(target.y.abs())]
    }

    /// The coordinates that a square may have along one axis of a board.
    pub(crate) fn coordinates_on(&self, board: Board, axis: usize) -> Span {
        match board.sides() {
            Some(sides) => Span::new(0, <[i64; 2]>::from(sides)[axis] - 1),
            None if self.is_signed() => self.coordinates,
            None => self.axes[axis],
        }
    }

    /// Returns the range in which a count or a parameter is generated.
    pub(super) fn span(&self, field: Field) -> Span {
        let usual = field.limit().map_or(Span::new(0, 0), |limit| limit.usual);
        self.problem.limits.of(field).unwrap_or(usual)
    }

    /// Whether the formula gives each case's one distance.
    pub(crate) fn follows_formula(&self) -> bool {
        self.problem.has_two_ends() && self.problem.has_formula()
    }

    /// Whether the statement could be solved by a plain search.
    pub(super) fn invites_search(&self) -> bool {
        self.max() <= MAX_SEARCHED_SIDE
    }

    /// True if the formula's exceptions are worth testing. If the problem has a reference, a
    /// solution is likely to use the formula only on a board that is too large to search.
    pub(super) fn invites_formula(&self) -> bool {
        !self.problem.has_reference() || !self.invites_search()
    }

    /// Estimates the time of a typical solution on a case, in squares visited. A search also clears
    /// its board, which is about ten times cheaper for each square.
    pub(super) fn solution_cost(&self, case: &Case) -> u64 {
        let problem = &self.problem;
        let is_open_pair = problem.has_two_ends() && !problem.has_blocks();
        let squares = match (is_open_pair && problem.mover.limited.is_none(), self.invites_search())
        {
            (true, true) => case.search_cost() + case.area() / 10,
            _ => self.own_cost(case),
        };
        Self::READING_COST + squares.min(1 << 48) as u64
    }

    /// Estimates our own time to generate and answer a case, in squares visited. Lists are not
    /// counted.
    pub(super) fn own_cost(&self, case: &Case) -> u128 {
        let problem = &self.problem;
        if !problem.has_formula() || problem.input.target == Placement::All {
            case.area()
        } else if problem.question == Question::Route {
            u128::from(case.start.span(case.target).0) + 1
        } else {
            1
        }
    }

    /// The least area of a board.
    pub(super) fn least_area(&self) -> u128 {
        if self.has_sides() { self.axes[0].min as u128 * self.axes[1].min as u128 } else { 1 }
    }

    /// The legal board of the greatest area up to `room`.
    pub(super) fn fullest_board(&self, room: u128) -> Option<Board> {
        /// How many widths are tried.
        const WIDTHS: usize = 100_000;
        let [widths, heights] = self.axes;
        let as_side = |side: u128| side.min(Board::MAX_SIDE as u128) as i64;
        let middle = as_side(room.isqrt());
        if self.has_equal_sides() {
            return self.board_with_side(0, middle.min(widths.max), room);
        }
        // The most square board is tried first. Of two boards with the same area, it has more
        // paths.
        let first = middle.max(as_side(room / heights.max.max(1) as u128));
        let first = first.min(as_side(room / heights.min.max(1) as u128));
        let tried = (first.clamp(widths.min, widths.max)..=widths.max).take(WIDTHS);
        let boards = tried.filter_map(|width| self.board_with_side(0, width, room));
        boards.min_by_key(|&board| room - board.area())
    }

    /// The largest legal board up to `room` that has this side along an axis.
    pub(super) fn board_with_side(&self, axis: usize, side: i64, room: u128) -> Option<Board> {
        if !self.has_sides() || !self.axes[axis].contains(side) {
            return None;
        }
        let others =
            if self.has_equal_sides() { Span::new(side, side) } else { self.axes[1 - axis] };
        let other = (room / side as u128).min(others.max as u128) as i64;
        let board = if axis == 0 { Board::sized(side, other) } else { Board::sized(other, side) };
        others.contains(other).then_some(board)
    }

    /// The greatest number of test files that a suite has for these limits.
    pub(crate) fn most_tests(&self) -> usize {
        let usual = if self.problem.group.is_some() { 20 } else { 40 };
        self.problem.limits.tests.unwrap_or(usual)
    }

    /// Whether the statement says how large a file may be.
    pub(crate) fn limits_a_file(&self) -> bool {
        self.problem.limits.cases.is_some() || self.problem.limits.total_area.is_some()
    }

    /// The most cases that a legal file has.
    pub(crate) fn most_cases(&self) -> u64 {
        self.problem.limits.cases.map_or(u64::MAX, |span| span.max as u64)
    }

    /// The fewest cases that a legal file has, which is at least 1.
    pub(crate) fn fewest_cases(&self) -> u64 {
        self.problem.limits.cases.map_or(1, |span| span.min.max(1) as u64)
    }
}
