//! Which of a case's values is illegal, and why.

use crate::board::{Board, Square};
use crate::problem::{Field, InputSpec, value_as_name};
use crate::text::{FaultKind, write::column_letter};

/// The first illegal one among a case's values, or among the first few of them.
pub(super) fn first_illegal(input: &InputSpec, values: &[i64]) -> Option<(usize, FaultKind)> {
    // Each side as it is written, if it is there and legal.
    let written = |field| input.position(field).and_then(|index| values.get(index).copied());
    let is_side = |side: &i64| (1..=Board::MAX_SIDE).contains(side);
    let sides = match input.fixed_board().and_then(Board::sides) {
        Some((width, height)) => [Some(width), Some(height)],
        None => [Field::Width, Field::Height]
            .map(|field| written(field).or(written(Field::Side)).filter(is_side)),
    };
    let mut fields = input.fields.iter().zip(values).enumerate();
    fields
        .find_map(|(index, (&field, &value))| Some((index, objection(input, sides, field, value)?)))
}

fn objection(
    input: &InputSpec,
    sides: [Option<i64>; 2],
    field: Field,
    value: i64,
) -> Option<FaultKind> {
    let name = value_as_name(value);
    let axis = match field {
        Field::StartName | Field::TargetName => {
            let [width, height] = sides.map(|side| side.map(|side| side + input.extra_side));
            let last =
                Square::new(width.unwrap_or(26).min(26) - 1, height.unwrap_or(99).min(99) - 1);
            let is_on_board = name.is_some_and(|square| square.x <= last.x && square.y <= last.y);
            let last = format!("{}{}", char::from(column_letter(last.x)), last.y + 1);
            return (!is_on_board).then_some(FaultKind::NotASquare { last });
        }
        _ if name.is_some() => return Some(FaultKind::NotANumber),
        _ if input.fixed_board() == Some(Board::PLANE) => return None,
        _ if value < 0 => return Some(FaultKind::Negative(value)),
        Field::Side | Field::Width | Field::Height if value == 0 => {
            return Some(FaultKind::SideZero);
        }
        Field::Side | Field::Width | Field::Height => {
            // The board must hold any square that the problem fixes.
            let [width, height] = input.least_sides();
            let (axis, needed) = match field {
                Field::Height => (1, height),
                _ => (0, width),
            };
            return off_board(input, axis, needed - 1 + input.base, value);
        }
        _ if value < input.base => return Some(FaultKind::BelowBase),
        Field::StartX | Field::TargetX => 0,
        Field::StartY | Field::TargetY => 1,
    };
    off_board(input, axis, value, sides[axis]?)
}

/// What is wrong with one coordinate of a target in a list, as it is written.
pub(super) fn off_board_target(
    input: &InputSpec,
    board: Board,
    axis: usize,
    value: i64,
) -> Option<FaultKind> {
    let sides = board.sides().map_or([None; 2], |(width, height)| {
        [width, height].map(|side| Some(side - input.extra_side))
    });
    objection(input, sides, [Field::TargetX, Field::TargetY][axis], value)
}

fn off_board(input: &InputSpec, axis: usize, value: i64, side: i64) -> Option<FaultKind> {
    let last = input.base + side + input.extra_side - 1;
    (value > last).then_some(FaultKind::OffBoard {
        axis: ['x', 'y'][axis],
        value,
        side,
        first: input.base,
        last,
        is_fixed: input.fixed_board().is_some(),
    })
}

/// What it is to find a stray word where this problem has its values.
pub(super) fn stray_word(input: &InputSpec) -> FaultKind {
    let has_only_names = input.fields.iter().all(|field| field.is_name());
    let not_a_name = first_illegal(input, &[0]).filter(|_| has_only_names);
    not_a_name.map_or(FaultKind::StrayWord, |(_, cause)| cause)
}
