//! Which cases a statement allows.

use super::Error;
use crate::board::{Board, Case, FullCase, Grid, Question, Square};
use crate::problem::{Closing, Field, Problem, Span, Word};
use crate::text::FaultKind;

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
}

impl Limits {
    /// For making cases. `side` replaces the statement's limits.
    pub(crate) fn new(problem: Problem, side: Option<Span>) -> Result<Self, Error> {
        let longest =
            if problem.input.has_names() { 26 - problem.input.extra_side } else { UNSTATED_SIZE };
        let mut limits = Self::with_default(problem, side, longest)?;
        // A side that even the thinnest board cannot have is never drawn.
        if let Some(total) = limits.problem.limits.total_area {
            let total = i64::try_from(total).unwrap_or(i64::MAX);
            let [width, height] = limits.axes;
            limits.axes = if limits.has_equal_sides() {
                [width.up_to(total.isqrt()); 2]
            } else {
                [width.up_to(total / height.min), height.up_to(total / width.min)]
            };
        }
        if limits.problem.input.legend.is_some()
            && !Grid::can_cover(Board::sized(limits.axes[0].max, limits.axes[1].max))
        {
            return Err(Error::GridTooLarge);
        }
        Ok(limits)
    }

    /// For validating cases: what the statement leaves open is allowed.
    pub(crate) fn stated(problem: Problem, side: Option<Span>) -> Result<Self, Error> {
        let longest = Board::MAX_SIDE - problem.input.extra_side;
        Self::with_default(problem, side, longest)
    }

    fn with_default(problem: Problem, side: Option<Span>, longest: i64) -> Result<Self, Error> {
        let input = &problem.input;
        let stated = &problem.limits;
        let is_plane = input.fixed_board() == Some(Board::PLANE);
        let least_side =
            if input.fixed_board() == Some(Board::QUADRANT) { stated.coordinate_base } else { 1 };
        if side.is_some_and(|side| side.min < least_side) && !is_plane {
            return Err(Error::SideZero(problem.name));
        }
        let mut coordinates = Span::new(0, Board::MAX_SIDE);
        let axes = match input.fixed_board().map(Board::sides) {
            Some(Some((width, height))) => {
                if side.is_some_and(|side| !side.contains(width) || !side.contains(height)) {
                    return Err(Error::FixedBoard(problem.name, Board::sized(width, height)));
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
                        return Err(Error::SideTooLong);
                    } else if side.is_some() && axis.max < needed {
                        return Err(Error::SideTooShort(needed));
                    } else if input.has_names() && side.is_some() && axis.max > 26 {
                        return Err(Error::SideUnnamed);
                    }
                    *axis = Span::new(axis.min.max(needed), axis.max.max(needed));
                }
                axes
            }
        };
        Ok(Self { problem, axes, coordinates })
    }

    /// The least size on either axis.
    pub(crate) fn min(&self) -> i64 {
        self.axes[0].min.min(self.axes[1].min)
    }

    pub(crate) fn max(&self) -> i64 {
        self.axes[0].max.max(self.axes[1].max)
    }

    /// A size as the problem's limits count it.
    pub(crate) fn as_side(&self, size: i64) -> i64 {
        match self.problem.input.fixed_board() {
            Some(Board::QUADRANT) => size + self.problem.limits.coordinate_base,
            _ => size - self.problem.input.extra_side,
        }
    }

    /// The same limits, with no size above `max` unless all are.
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
        self.problem.input.has_one_side()
    }

    pub(super) fn is_signed(&self) -> bool {
        self.endless_board() == Some(Board::PLANE)
    }

    /// How many of the two squares each case gives.
    #[inline]
    pub(super) fn free_squares(&self) -> usize {
        let input = &self.problem.input;
        usize::from(input.start.is_none()) + usize::from(input.target.is_none())
    }

    /// The case with the squares that the problem fixes, and otherwise these.
    #[inline]
    pub(crate) fn pinned(&self, board: Board, start: Square, target: Square) -> Case {
        let input = &self.problem.input;
        Case { board, start: input.start.unwrap_or(start), target: input.target.unwrap_or(target) }
    }

    /// Whether every case that is drawn or listed within the sizes is allowed.
    pub(super) fn allows_every_size(&self) -> bool {
        let is_lopsided = self.is_signed() && self.coordinates.min != -self.coordinates.max;
        let is_near_origin = self.has_sides()
            || self.free_squares() == 1
                && self.problem.input.start.or(self.problem.input.target) == Some(Square::ORIGIN);
        self.problem.is_plain()
            && is_near_origin
            && !is_lopsided
            && self.free_squares() > 0
            && self.problem.limits.total_area.is_none()
            && !matches!(self.problem.input.closing, Some(Closing::Numbers(_)))
    }

    /// The case's greatest size along each axis.
    #[inline]
    pub(crate) fn sizes(&self, case: &Case) -> [i64; 2] {
        if let Some((width, height)) = case.board.sides() {
            return [width, height];
        }
        let input = &self.problem.input;
        let start = if input.start.is_none() { case.start } else { Square::ORIGIN };
        let target = if input.target.is_none() { case.target } else { Square::ORIGIN };
        [start.x.abs().max(target.x.abs()), start.y.abs().max(target.y.abs())]
    }

    /// Whether the case can be written in a legal file.
    pub(crate) fn allows(&self, case: &Case) -> bool {
        let Case { board, start, target } = *case;
        self.pinned(board, start, target) == *case
            && Case::new(board, start, target).is_some()
            && self.problem.input.fixed_board().is_none_or(|fixed| fixed == board)
            && self.objection(case).is_none()
            && self.has_room_for(1, case.area())
            && !self.problem.input.closes_file(&FullCase::from(*case))
    }

    pub(crate) fn allows_full(&self, full: &FullCase) -> bool {
        let Case { start, target, .. } = full.case;
        let legend = self.problem.input.legend.as_ref();
        let needs_two_marks =
            legend.is_some_and(|legend| legend.start.is_some() && legend.target.is_some());
        self.allows(&full.case)
            && full.is_free(start)
            && (full.is_free(target) || !self.has_target())
            && !(needs_two_marks && start == target)
            && full.leap != Some([0, 0])
            && self.objection_to_rest(full).is_none()
            && !self.problem.input.closes_file(full)
    }

    pub(super) fn has_target(&self) -> bool {
        matches!(self.problem.question, Question::Moves | Question::Route)
    }

    /// What the statement has against a case with this answer.
    pub(super) fn objection_to_answer(&self, distance: Option<u64>) -> Option<FaultKind> {
        (distance.is_none() && self.problem.limits.always_a_path).then_some(
            FaultKind::AgainstStatement("this case has no path, and the problem promises one"),
        )
    }

    /// What the statement has against a case's leap, grid or targets.
    pub(super) fn objection_to_rest(&self, full: &FullCase) -> Option<FaultKind> {
        let Problem { input, limits: stated, .. } = &self.problem;
        let outside = |noun, value: i64, span: Option<Span>| {
            let Span { min, max } = span.filter(|span| !span.contains(value))?;
            Some(FaultKind::OutsideLimits { noun, value, min, max })
        };
        let mut fixed = input.start.into_iter().chain(input.target.filter(|_| self.has_target()));
        if fixed.any(|square| !full.is_free(square)) {
            return Some(FaultKind::AgainstStatement("a square that the problem fixes is blocked"));
        } else if stated.leaps_differ && full.leap.is_some_and(|[a, b]| a == b) {
            return Some(FaultKind::AgainstStatement("the two distances of the leap must differ"));
        }
        let leap = full
            .leap
            .iter()
            .flatten()
            .find_map(|&distance| outside("leap", distance.into(), stated.leap));
        let queries = outside("the number of targets", full.targets.len() as i64, stated.queries);
        let target = full.targets.iter().find_map(|target| {
            let [x, y] = [0, 1]
                .map(|axis| Some(self.coordinates_on(full.case.board, axis).shifted(input.base)));
            outside("coordinate", target.x + input.base, x).or(outside(
                "coordinate",
                target.y + input.base,
                y,
            ))
        });
        leap.or(queries.filter(|_| input.has(Word::Queries))).or(target)
    }

    /// The coordinates that a square may have along one axis of a board.
    pub(super) fn coordinates_on(&self, board: Board, axis: usize) -> Span {
        match board.sides() {
            Some(sides) => Span::new(0, <[i64; 2]>::from(sides)[axis] - 1),
            None if self.is_signed() => self.coordinates,
            None => self.axes[axis],
        }
    }

    /// The distances of a leaper that are generated.
    pub(super) fn leap(&self) -> Span {
        self.problem.limits.leap.unwrap_or(Span::new(1, 5))
    }

    /// The numbers of targets that are generated.
    pub(super) fn queries(&self) -> Span {
        self.problem.limits.queries.unwrap_or(Span::new(1, UNSTATED_SIZE))
    }

    /// Whether the formula gives each case's one answer.
    pub(super) fn follows_formula(&self) -> bool {
        let problem = &self.problem;
        self.has_target() && problem.piece.leaps_as_knight() && !problem.has_own_rules()
    }

    /// The index of the first of a case's values that is outside the limits, and why.
    #[inline]
    pub(super) fn objection(&self, case: &Case) -> Option<(usize, FaultKind)> {
        if let Some((width, height)) = case.board.sides()
            && self.axes[0].contains(width)
            && self.axes[1].contains(height)
        {
            return None;
        }
        let mut fields = self.problem.input.fields.iter().enumerate();
        fields.find_map(|(index, &field)| Some((index, self.objection_to(field, case)?)))
    }

    fn objection_to(&self, field: Field, case: &Case) -> Option<FaultKind> {
        let (axis, value) = match (field, case.board.sides()) {
            (Field::Side | Field::Width, Some((width, _))) => (0, width),
            (Field::Height, Some((_, height))) => (1, height),
            (Field::StartX, None) => (0, case.start.x),
            (Field::StartY, None) => (1, case.start.y),
            (Field::TargetX, None) => (0, case.target.x),
            (Field::TargetY, None) => (1, case.target.y),
            _ => return None,
        };
        let (noun, value, span) = if !self.axes[axis].contains(value.abs()) {
            let noun = if field.is_side() { "side" } else { "a coordinate of size" };
            (noun, value.abs(), self.axes[axis])
        } else if !self.coordinates.contains(value) && !field.is_side() {
            ("coordinate", value, self.coordinates)
        } else {
            return None;
        };
        let [value, min, max] = [value, span.min, span.max].map(|size| self.as_side(size));
        Some(FaultKind::OutsideLimits { noun, value, min, max })
    }

    /// Whether the statement could be solved by a plain search.
    pub(super) fn invites_search(&self) -> bool {
        self.max() <= MAX_SEARCHED_SIDE
    }

    /// About how long a plain solution takes over a case, in squares visited. A search also clears
    /// its board, which is some ten times cheaper a square.
    pub(crate) fn plain_cost(&self, case: &Case) -> u64 {
        const READING: u64 = 100;
        let search =
            || u64::try_from(case.search_cost() + case.area() / 10).unwrap_or(u64::MAX >> 16);
        if !self.problem.is_plain() {
            return READING + case.area().min(1 << 48) as u64;
        }
        READING + if self.invites_search() { search() } else { 0 }
    }

    /// Whether a legal file can hold this many cases, of this area in all.
    pub(crate) fn has_room_for(&self, cases: u64, area: u128) -> bool {
        let stated = &self.problem.limits;
        stated.cases.is_none_or(|span| cases <= span.max as u64)
            && stated.total_area.is_none_or(|total| area <= total.into())
    }

    /// The fewest cases that a legal file with any has.
    pub(crate) fn fewest_cases(&self) -> u64 {
        self.problem.limits.cases.map_or(1, |span| span.min.max(1) as u64)
    }
}
