//! Each exception to the knight's formula, in each orientation.

use crate::board::{Case, Square};
use crate::engine::formula::{self, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct EdgeRule {
    /// The index in [`RULES`].
    rule: u8,
    /// The index among that rule's orientations.
    orientation: u8,
}

const ALONG_AN_AXIS: [&str; 4] = ["as x rises", "as x falls", "as y rises", "as y falls"];
const NARROW_AXIS: [&str; 2] = ["along x", "along y"];

/// Each rule, what it is called, and what its orientations are called.
const RULES: [(Rule, &str, &[&str]); 9] = [
    (
        Rule::CornerDiagonal,
        "the corner rule",
        &[
            "from the corner of least x and least y",
            "to the corner of least x and least y",
            "from the corner of greatest x and least y",
            "to the corner of greatest x and least y",
            "from the corner of least x and greatest y",
            "to the corner of least x and greatest y",
            "from the corner of greatest x and greatest y",
            "to the corner of greatest x and greatest y",
        ],
    ),
    (
        Rule::SideOfFour,
        "the rule for a side of 4",
        &[
            "as x rises on the side of least y",
            "as x rises on the side of greatest y",
            "as x falls on the side of least y",
            "as x falls on the side of greatest y",
            "as y rises on the side of least x",
            "as y rises on the side of greatest x",
            "as y falls on the side of least x",
            "as y falls on the side of greatest x",
        ],
    ),
    (Rule::Adjacent, "the rule for squares side by side", &ALONG_AN_AXIS),
    (
        Rule::TwoDiagonal,
        "the rule for two apart on a diagonal",
        &["as x and y rise", "as x falls and y rises", "as x rises and y falls", "as x and y fall"],
    ),
    (Rule::MiddleLine, "the rule for the middle line of width 3", &ALONG_AN_AXIS),
    (Rule::CentreOf3x4, "the rule for the centre of 3x4", &ALONG_AN_AXIS),
    (Rule::CentreOf3x3, "the rule for the centre of 3x3", &["from it", "to it"]),
    (Rule::WidthTwo, "the rule for a side of 2", &NARROW_AXIS),
    (Rule::WidthOne, "the rule for a side of 1", &NARROW_AXIS),
];

impl EdgeRule {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..).zip(RULES).flat_map(|(rule, (_, _, orientations))| {
            (0..orientations.len() as u8).map(move |orientation| Self { rule, orientation })
        })
    }

    /// The rule without which the formula would not give this distance.
    #[inline]
    pub(super) fn needed_by(case: &Case, distance: Option<u64>) -> Option<Self> {
        let (hi, lo) = case.start.span(case.target);
        if distance == Some(formula::least_moves(hi, lo)) { None } else { Self::of(case) }
    }

    fn of(case: &Case) -> Option<Self> {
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
        let rule = RULES.iter().position(|&(listed, ..)| listed == rule)? as u8;
        Some(Self { rule, orientation })
    }

    /// A bit of its own.
    pub(super) fn bit(self) -> u64 {
        let before =
            RULES[..self.rule as usize].iter().map(|(_, _, orientations)| orientations.len());
        1 << (before.sum::<usize>() + self.orientation as usize)
    }

    pub(super) fn name(self) -> String {
        let (_, rule, orientations) = RULES[self.rule as usize];
        format!("{rule} is missing {}", orientations[self.orientation as usize])
    }
}
