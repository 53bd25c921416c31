//! The kinds of case on which solutions go wrong, and the faults that a formula can have.

use super::Limits;
use crate::board::{Case, Instance, Square};
use crate::engine::formula::{self, Rule};

/// One row of [`KINDS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EdgeCase(usize);

struct EdgeCaseRow {
    /// Its name in JSON.
    key: &'static str,
    words: &'static str,
    /// The rule of the formula that handles this case, and the name of that rule.
    rule: Option<(Rule, &'static str)>,
    /// A solution may have the rule in one orientation, and lack it in another.
    orientations: &'static [&'static str],
}

const fn plain(key: &'static str, words: &'static str) -> EdgeCaseRow {
    EdgeCaseRow { key, words, rule: None, orientations: &[] }
}

const fn exception(
    key: &'static str,
    words: &'static str,
    rule: (Rule, &'static str),
    orientations: &'static [&'static str],
) -> EdgeCaseRow {
    EdgeCaseRow { key, words, rule: Some(rule), orientations }
}

const ALONG_AN_AXIS: &[&str] =
    &["on which x rises", "on which x falls", "on which y rises", "on which y falls"];
const NARROW_AXIS: &[&str] = &["along x", "along y"];
const DIAGONALS: &[&str] = &[
    "on which x and y rise",
    "on which x falls and y rises",
    "on which x rises and y falls",
    "on which x and y fall",
];
const CORNERS: &[&str] = &[
    "from the corner of least x and least y",
    "to the corner of least x and least y",
    "from the corner of greatest x and least y",
    "to the corner of greatest x and least y",
    "from the corner of least x and greatest y",
    "to the corner of least x and greatest y",
    "from the corner of greatest x and greatest y",
    "to the corner of greatest x and greatest y",
];
const SIDES: &[&str] = &[
    "on which x rises, along the side of least y",
    "on which x rises, along the side of greatest y",
    "on which x falls, along the side of least y",
    "on which x falls, along the side of greatest y",
    "on which y rises, along the side of least x",
    "on which y rises, along the side of greatest x",
    "on which y falls, along the side of least x",
    "on which y falls, along the side of greatest x",
];

#[rustfmt::skip]
const KINDS: [EdgeCaseRow; EdgeCase::COUNT] = [
    plain("smallest", "the smallest board"),
    plain("largest", "the largest board"),
    plain("opposite_corners", "opposite corners"),
    plain("same_square", "start = target"),
    exception("adjacent", "squares side by side",
        (Rule::Adjacent, "the rule for squares side by side"), ALONG_AN_AXIS),
    exception("two_diagonal", "two apart on a diagonal",
        (Rule::TwoDiagonal, "the rule for two apart on a diagonal"), DIAGONALS),
    exception("corner_rule", "the corner rule: a corner and its diagonal neighbour",
        (Rule::CornerDiagonal, "the corner rule"), CORNERS),
    exception("side_of_4", "the two corners of a side of length 4",
        (Rule::SideOfFour, "the rule for a side of 4"), SIDES),
    exception("middle_line", "two apart on the middle line of width 3",
        (Rule::MiddleLine, "the rule for the middle line of width 3"), ALONG_AN_AXIS),
    exception("centre_of_3x4", "the two central squares of 3x4",
        (Rule::CentreOf3x4, "the rule for the centre of 3x4"), ALONG_AN_AXIS),
    exception("centre_of_3x3", "the centre of 3x3",
        (Rule::CentreOf3x3, "the rule for the centre of 3x3"), &["from the centre", "to the centre"]),
    exception("width_2", "a board of width 2",
        (Rule::WidthTwo, "the rule for a side of 2"), NARROW_AXIS),
    exception("width_1", "two squares on a board of width 1",
        (Rule::WidthOne, "the rule for a side of 1"), NARROW_AXIS),
];

impl EdgeCase {
    pub(super) const COUNT: usize = 13;
    const SMALLEST: Self = Self(0);
    pub(crate) const LARGEST: Self = Self(1);
    const OPPOSITE_CORNERS: Self = Self(2);
    const SAME_SQUARE: Self = Self(3);

    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self)
    }

    #[inline]
    pub(super) fn of(instance: &Instance, limits: &Limits) -> impl Iterator<Item = Self> + use<> {
        Self::of_sizes_and_pair(limits.sizes_of(instance), instance.case(), limits)
    }

    /// Like [`Self::of`], for an incomplete case that has only a board, a first start and a first
    /// target.
    pub(super) fn of_outline(case: &Case, limits: &Limits) -> impl Iterator<Item = Self> + use<> {
        Self::of_sizes_and_pair(
            limits.sizes(case),
            limits.problem.has_two_ends().then_some(*case),
            limits,
        )
    }

    #[inline]
    fn of_sizes_and_pair(
        sizes: [i64; 2],
        pair: Option<Case>,
        limits: &Limits,
    ) -> impl Iterator<Item = Self> + use<> {
        let follows_formula = limits.follows_formula() && limits.invites_formula();
        let by_rule = match pair.as_ref().map(formula::rule) {
            Some(Rule::SameSquare) => Some(Self::SAME_SQUARE),
            Some(rule) if follows_formula => Self::of_rule(rule),
            _ => None,
        };
        let in_opposite_corners = pair.is_some_and(|Case { board, start, target }| {
            board.is_corner(start)
                && board.is_corner(target)
                && start.x != target.x
                && start.y != target.y
        });
        [
            (sizes == limits.axes.map(|axis| axis.min)).then_some(Self::SMALLEST),
            (sizes == limits.axes.map(|axis| axis.max)).then_some(Self::LARGEST),
            (in_opposite_corners && follows_formula).then_some(Self::OPPOSITE_CORNERS),
            by_rule,
        ]
        .into_iter()
        .flatten()
    }

    #[inline]
    fn of_rule(rule: Rule) -> Option<Self> {
        KINDS.iter().position(|kind| kind.rule.is_some_and(|(own, _)| own == rule)).map(Self)
    }

    pub(super) fn is_of_size(self) -> bool {
        self == Self::SMALLEST || self == Self::LARGEST
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0
    }

    /// Its name in JSON.
    pub(crate) fn key(self) -> &'static str {
        KINDS[self.0].key
    }

    pub(crate) fn words(self, has_sides: bool) -> &'static str {
        match self {
            Self::SMALLEST if !has_sides => "the smallest coordinates",
            Self::LARGEST if !has_sides => "the largest coordinates",
            _ => KINDS[self.0].words,
        }
    }
}

/// The differences between two close squares. A formula can easily be wrong for just one of them.
const NEAR: [(u64, u64); 12] = [
    (1, 1),
    (2, 0),
    (2, 1),
    (3, 0),
    (3, 1),
    (3, 2),
    (3, 3),
    (4, 0),
    (4, 1),
    (4, 2),
    (4, 3),
    (4, 4),
];

/// One bug that a formula can have: it fails for one entry of [`NEAR`], or it lacks one rule in one
/// orientation. The bugs are numbered in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FormulaFault(u8);

impl FormulaFault {
    /// Lists the bugs. If a file has only one answer, each bug needs its own file, so the rarer
    /// bugs are left out.
    pub(super) fn all(has_one_answer: bool) -> impl Iterator<Item = Self> {
        let oriented: usize = KINDS.iter().map(|kind| kind.orientations.len()).sum();
        let near = if has_one_answer { 3 } else { NEAR.len() };
        (0..near).chain(NEAR.len()..NEAR.len() + oriented).map(|number| Self(number as u8))
    }

    /// The fault that would give this case a wrong answer.
    #[inline]
    pub(super) fn exposed_by(case: &Case, distance: Option<u64>) -> Option<Self> {
        let (hi, lo) = case.start.span(case.target);
        if distance != Some(formula::least_moves(hi, lo)) {
            return Self::lack_of_rule(case);
        }
        NEAR.iter().position(|&near| near == (hi, lo)).map(|number| Self(number as u8))
    }

    fn lack_of_rule(case: &Case) -> Option<Self> {
        let Case { board, start, target } = *case;
        let rule = formula::rule(case);
        let along_axis = if start.y == target.y {
            u8::from(target.x < start.x)
        } else {
            2 + u8::from(target.y < start.y)
        };
        let quarter =
            |from: Square, to: Square| u8::from(to.x < from.x) + 2 * u8::from(to.y < from.y);
        let (width, height) = case.spread();
        let orientation = match rule {
            Rule::CornerDiagonal if board.is_corner(start) => 2 * quarter(start, target),
            Rule::CornerDiagonal => 2 * quarter(target, start) + 1,
            Rule::SideOfFour => {
                2 * along_axis + u8::from(if along_axis < 2 { start.y } else { start.x } > 0)
            }
            Rule::Adjacent | Rule::MiddleLine | Rule::CentreOf3x4 => along_axis,
            Rule::TwoDiagonal => quarter(start, target),
            Rule::CentreOf3x3 => u8::from(target == Square::new(1, 1)),
            Rule::WidthOne | Rule::WidthTwo => u8::from(height < width),
            Rule::SameSquare | Rule::Open => return None,
        };
        let before = KINDS[..EdgeCase::of_rule(rule)?.0].iter().map(|kind| kind.orientations.len());
        Some(Self((NEAR.len() + before.sum::<usize>()) as u8 + orientation))
    }

    /// Returns the bit that stands for this bug in a bit set.
    pub(super) fn bit(self) -> u64 {
        1 << self.0
    }

    pub(super) fn name(self) -> String {
        let near = NEAR
            .iter()
            .map(|(hi, lo)| format!("the formula is wrong only for squares ({lo},{hi}) apart"));
        let rules = KINDS.iter().flat_map(|kind| {
            let rule = kind.rule.map_or("", |(_, name)| name);
            kind.orientations.iter().map(move |way| format!("{rule} is missing for a route {way}"))
        });
        near.chain(rules).nth(self.0.into()).unwrap_or_default()
    }
}
