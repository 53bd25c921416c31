//! The board in a terminal, with the route's steps numbered.

use std::{collections::HashMap, fmt::Write, ops::RangeInclusive};

use anstyle::{AnsiColor, Style};

use super::Labels;
use crate::board::{Board, Square};
use crate::engine::DistanceMap;

const FAINT: Style = Style::new().dimmed();
const START: Style = AnsiColor::Green.on_default().bold();
const STEP: Style = AnsiColor::Yellow.on_default().bold();
const TARGET: Style = AnsiColor::Red.on_default().bold();

/// The drawing, with colour codes, or `None` if it needs more than so many columns and rows.
/// Of a board without sides it shows the part around the route.
pub(crate) fn text(
    distance_map: &DistanceMap,
    labels: Labels,
    (columns, rows): (usize, usize),
) -> Option<String> {
    let (case, (width, height)) = (distance_map.case, distance_map.case.spread());
    if width > columns as i64 || height > rows as i64 {
        return None;
    }
    let steps: HashMap<Square, u64> = distance_map.route().zip(0..).collect();
    let extent = |coordinate: fn(&Square) -> i64, side: i64| {
        let used = || steps.keys().chain([&case.start, &case.target]).map(coordinate);
        match case.board {
            Board::PLANE => Some(used().min()? - 1..=used().max()? + 1),
            Board::QUADRANT => Some(0..=used().max()? + 1),
            _ => Some(0..=side - 1),
        }
    };
    let (xs, ys) = (extent(|square| square.x, width)?, extent(|square| square.y, height)?);
    let height = ys.end() - ys.start() + 1;
    let ys = Vec::from_iter((0..height).map(|index| ys.start() + labels.row_at(index, height)));
    let longest_step = distance_map.distance().unwrap_or(0).to_string().len();
    let cell = 1 + xs.clone().map(|x| labels.column(x).len()).fold(longest_step, usize::max);
    let margin = 2 + ys.iter().map(|&y| labels.row(y).len()).max()?;
    if margin + cell * xs.clone().count() > columns || ys.len() + 1 > rows {
        return None;
    }
    let mark = |square| {
        let step_or = |mark: &str| steps.get(&square).map_or(mark.to_owned(), u64::to_string);
        match square {
            _ if distance_map.blocks(square) => (Style::new(), "#".to_owned()),
            _ if square == case.start => (START, step_or("S")),
            _ if square == case.target => (TARGET, step_or("T")),
            _ => (if steps.contains_key(&square) { STEP } else { FAINT }, step_or(".")),
        }
    };
    Some(grid(xs, ys, labels, (margin, cell), mark))
}

/// Every distance on a small board, with those of the `marked` squares in brackets.
pub(crate) fn table(distance_map: &DistanceMap, marked: &[Square], labels: Labels) -> String {
    let (width, height) = distance_map.case.spread();
    grid(0..=width - 1, 0..height, labels, (4, 5), |square| {
        let moves = distance_map.distance_to(square).map_or("-".into(), |moves| moves.to_string());
        if marked.contains(&square) {
            (TARGET, format!("[{moves}]"))
        } else {
            (Style::new(), moves)
        }
    })
}

/// Each square's mark in a cell, under its column's name and after a margin with its row's.
fn grid(
    xs: RangeInclusive<i64>,
    ys: impl IntoIterator<Item = i64>,
    labels: Labels,
    (margin, cell): (usize, usize),
    mark: impl Fn(Square) -> (Style, String),
) -> String {
    let names = String::from_iter(xs.clone().map(|x| format!("{:>cell$}", labels.column(x))));
    let mut drawing = format!("{:margin$}{FAINT}{names}{FAINT:#}\n", "");
    for y in ys {
        _ = write!(drawing, "{FAINT}{:>margin$}{FAINT:#}", labels.row(y) + " |");
        for (style, mark) in xs.clone().map(|x| mark(Square::new(x, y))) {
            _ = write!(drawing, "{style}{mark:>cell$}{style:#}");
        }
        drawing.push('\n');
    }
    drawing
}
