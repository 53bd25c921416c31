//! The blocked squares of a generated case.

use std::{collections::HashSet, sync::Arc};

use super::{Blocks, rng::CaseRng};
use crate::board::{Case, Instance, Leap, Map, Piece, Role, Square};
use crate::problem::{Field, InputSpec, Legend, Placement, Problem};
use crate::testset::Limits;

/// Up to this area, listed blocked squares follow a pattern as a grid's do. Beyond it they are scattered.
const PATTERN_AREA: u128 = 1 << 21;
/// A maze fills at most this many of a board's squares.
const MAZE_AREA: i64 = 1 << 23;
/// The longest list of blocked squares that a file may hold.
const MOST_LISTED: usize = 10_000_000;
pub(super) const COUNT: Field = Field::Count(Role::Block);

/// Returns the chosen pattern of blocked squares, or `None` if the case has no pattern. After every
/// two attempts, fewer squares are blocked.
pub(super) fn pattern(
    limits: &Limits,
    blocks: Blocks,
    piece: &Piece,
    case: &mut Case,
    attempt: u64,
    rng: &mut CaseRng,
) -> Option<Map> {
    let Problem { input, map, .. } = &limits.problem;
    if !(input.legend.is_some() || input.has(COUNT) && map.is_none()) {
        return None;
    }
    let largest = if input.legend.is_some() { u128::MAX } else { PATTERN_AREA };
    let most = limits.problem.limits.of(COUNT).map_or(u128::MAX, |span| span.max as u128);
    if blocks == Blocks::Winding
        && let Some(maze) = fitting_maze(limits, piece, case, (largest, most), rng)
    {
        return Some(maze);
    } else if case.area() > largest {
        return None;
    }
    let percent = match blocks {
        _ if most == 0 => 0,
        Blocks::Fewest => 0,
        Blocks::Sparse | Blocks::Walled => rng.roll(2..=15),
        Blocks::Random | Blocks::Winding => rng.roll(0..=50),
        // A knight has almost no paths when about two squares in three are blocked.
        Blocks::Dense => rng.roll(55..=72),
        Blocks::Most => 100,
    };
    let percent = percent >> (attempt / 2).min(7);
    let mut map = Map::from_fn(case.board, |_| percent == 0 || rng.roll(0..=99) >= percent);
    if blocks == Blocks::Walled {
        wall_in(limits, piece, case, &mut map, rng);
    }
    Some(map)
}

/// Copies the blocked squares of a pattern into an instance. The starts and targets stay free, and
/// the number of blocked squares is brought within the limits.
pub(super) fn give(limits: &Limits, mut map: Map, instance: &mut Instance, rng: &mut CaseRng) {
    let input = &limits.problem.input;
    instance.ends().for_each(|square| map.set(square, true));
    let blocked = map.blocked_count() as i64;
    let wanted =
        limits.problem.limits.of(COUNT).map_or(blocked, |span| blocked.clamp(span.min, span.max));
    if wanted != blocked {
        let (ends, is_adding) = (HashSet::<Square>::from_iter(instance.ends()), wanted > blocked);
        let mut changes = wanted.abs_diff(blocked) as i64;
        let mut candidates =
            if is_adding { (map.area() - ends.len()) as i64 - blocked } else { blocked };
        for square in map.board().squares() {
            if map.is_free(square) == is_adding && !(is_adding && ends.contains(&square)) {
                if rng.roll(1..=candidates) <= changes {
                    map.set(square, !is_adding);
                    changes -= 1;
                }
                candidates -= 1;
            }
        }
    }
    if input.has(COUNT) {
        // If there is also a grid, about half of the blocked squares go in the list.
        let mut listed = Vec::from_iter(
            map.blocked_squares().filter(|_| !input.has_blocked_character() || rng.flip()),
        );
        rng.choose(&mut listed, MOST_LISTED);
        listed.iter().for_each(|&square| map.set(square, true));
        instance.listed = listed;
    }
    if let Some(legend) = &input.legend {
        if legend.has_variants {
            map.variants = variants(legend, &map, rng);
        }
        instance.blocked = Some(Arc::new(map));
    }
}

/// Chooses each square's character among those of its kind. In some grids all are equally likely.
/// In the others, most squares have the same one.
fn variants(legend: &Legend, map: &Map, rng: &mut CaseRng) -> Vec<u8> {
    let random_percent = rng.pick(&[3, 10, 40, 100, 100]);
    let common =
        [&legend.blocked, &legend.free].map(|characters| rng.index(characters.len().max(1)));
    let variant = |square| {
        let is_free = map.is_free(square);
        let count = if is_free { legend.free.len() } else { legend.blocked.len().max(1) };
        let is_random = rng.roll(0..=99) < random_percent;
        (if is_random { rng.index(count) } else { common[usize::from(is_free)] }) as u8
    };
    map.board().squares().map(variant).collect()
}

/// Blocks one more square, in the grid or in the list, whichever the problem has.
pub(super) fn add(input: &InputSpec, instance: &mut Instance, square: Square) {
    match instance.blocked.as_mut().filter(|_| input.has_blocked_character()) {
        Some(grid) => Arc::make_mut(grid).set(square, false),
        None if input.has(COUNT) => instance.listed.push(square),
        None => {}
    }
}

/// Blocks the squares around the start or the target. If there must be a path, one of them stays
/// free.
fn wall_in(limits: &Limits, piece: &Piece, case: &Case, map: &mut Map, rng: &mut CaseRng) {
    let is_target =
        !matches!(limits.problem.input.target, Placement::All | Placement::Absent) && rng.flip();
    let mut walls = Vec::from_iter(piece.moves());
    if !limits.problem.allows_no_path() && !walls.is_empty() {
        walls.remove(rng.index(walls.len()));
    }
    for leap in walls {
        let wall =
            if is_target { leap.reversed().landing(case.target) } else { leap.landing(case.start) };
        if case.board.contains(wall) {
            map.set(wall, false);
        }
    }
}

/// Returns a maze with at most `most_blocked` blocked squares, on an area of at most `largest`. If the
/// case's board is too large for that, the case gets a smaller one. Returns `None` if the limits allow
/// no such board. It also returns `None` if `most_blocked` is below the case's width plus height,
/// because a route across the open board is then about as long.
fn fitting_maze(
    limits: &Limits,
    piece: &Piece,
    case: &mut Case,
    (largest, most_blocked): (u128, u128),
    rng: &mut CaseRng,
) -> Option<Map> {
    let (width, height) = case.spread();
    // A maze blocks about half of its squares, or more.
    let mut area = largest.min(most_blocked.saturating_mul(2));
    loop {
        let mut fitting = *case;
        if area < case.area() {
            let side = (area.isqrt() as i64).clamp(limits.axes[0].min, limits.axes[0].max);
            let board = limits.board_with_side(0, side, area)?;
            fitting = limits.pinned(board, Square::ORIGIN, Square::ORIGIN);
            let has_ends = board.contains(fitting.start) && board.contains(fitting.target);
            if !has_ends || most_blocked < (width + height) as u128 {
                return None;
            }
        }
        let maze = winding(limits, piece, &mut fitting, rng);
        let blocked = maze.blocked_count() as u128;
        if blocked <= most_blocked {
            *case = fitting;
            return Some(maze);
        }
        area = fitting.area() * most_blocked / blocked;
    }
}

/// Carves a maze by depth-first search. A square is freed only if exactly one free square is a move
/// away, so there is one route to each square. The start or target that can move is put on the
/// deepest square.
fn winding(limits: &Limits, piece: &Piece, case: &mut Case, rng: &mut CaseRng) -> Map {
    let input = &limits.problem.input;
    let is_backward = input.is_fixed(Role::Target) && !input.is_fixed(Role::Start);
    let mut leaps =
        Vec::from_iter(piece.moves().map(|leap| if is_backward { leap.reversed() } else { leap }));
    leaps.sort_by_key(|leap| (leap.dy, leap.dx));
    leaps.dedup();
    let first_row = Square::new(case.start.x, 0);
    let root = if is_backward {
        case.target
    } else {
        limits.anchor(Role::Start, case.board).unwrap_or(first_row)
    };
    let mut maze = Maze::new(case, root, &leaps);
    let mut path = vec![root];
    let mut deepest = (1, root);
    let mut choices = Vec::new();
    while let Some(&from) = path.last() {
        choices.clear();
        choices.extend(leaps.iter().filter(|leap| maze.is_lone(leap.landing(from))));
        if choices.is_empty() {
            path.pop();
            continue;
        }
        // Preferring the first rows packs the route tightly, which makes it long.
        let leap: Leap = if rng.roll(0..=15) > 0 { choices[0] } else { rng.pick(&choices) };
        maze.free(leap.landing(from));
        if piece.is_lame {
            maze.free(if is_backward { leap.leg_of_reverse(from) } else { leap.leg(from) });
        }
        path.push(leap.landing(from));
        deepest = deepest.max((path.len(), leap.landing(from)));
    }
    *case = if is_backward {
        limits.pinned(case.board, deepest.1, root)
    } else {
        limits.pinned(case.board, root, deepest.1)
    };
    maze.grid
}

struct Maze {
    grid: Map,
    /// The maze keeps to these rows.
    rows: std::ops::Range<i64>,
    /// The moves, and their reverses.
    neighbours: Vec<Leap>,
    /// For each square of those rows, how many free squares are a move away.
    free_neighbours: Vec<u8>,
}

impl Maze {
    /// Returns a maze in which only the root is free.
    fn new(case: &Case, root: Square, leaps: &[Leap]) -> Self {
        let (width, height) = case.spread();
        let row_count = height.min(MAZE_AREA / width);
        let first_row = root.y.min(height - row_count);
        let mut neighbours = Vec::from_iter(leaps.iter().flat_map(|&leap| [leap, leap.reversed()]));
        neighbours.sort();
        neighbours.dedup();
        let mut maze = Self {
            grid: Map::from_fn(case.board, |_| false),
            rows: first_row..first_row + row_count,
            neighbours,
            free_neighbours: vec![0; (width * row_count) as usize],
        };
        maze.free(root);
        maze
    }

    fn index(&self, Square { x, y }: Square) -> Option<usize> {
        let width = self.grid.sides().0;
        let is_inside = (0..width).contains(&x) && self.rows.contains(&y);
        is_inside.then(|| ((y - self.rows.start) * width + x) as usize)
    }

    /// Whether a square is blocked, and is a move away from just one free square.
    fn is_lone(&self, square: Square) -> bool {
        self.index(square).is_some_and(|index| self.free_neighbours[index] == 1)
            && !self.grid.is_free(square)
    }

    fn free(&mut self, square: Square) {
        if self.grid.is_free(square) {
            return;
        }
        self.grid.set(square, true);
        for place in 0..self.neighbours.len() {
            if let Some(index) = self.index(self.neighbours[place].landing(square)) {
                self.free_neighbours[index] = self.free_neighbours[index].saturating_add(1);
            }
        }
    }
}
