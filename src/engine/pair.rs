//! The distance between two squares, by the method that suits them.

use super::{
    Engine,
    components::Link,
    displacements::Displacements,
    memory::OutOfMemory,
    prepared_map::PreparedMap,
    search::{HeapSearch, Obstacles, SearchArea, TileSearch, Workspace},
    small_grid,
    task::{Searcher, Task},
};
use crate::board::{Answer, Case, Piece, Square};
use crate::engine::formula;

/// For [`Engine::Auto`]: between squares fewer than this many leaps apart, a search from both ends
/// is over before A* pays. Beyond it A* measures as fast or faster, for any piece and any share of
/// blocked squares (`benches/map.rs`).
const ASTAR_MIN_LEAPS: u64 = 12;

impl Task<'_> {
    #[inline]
    pub(super) fn between(
        &mut self,
        start: Square,
        target: Square,
    ) -> Result<Option<u64>, OutOfMemory> {
        let case = &Case { board: self.board, start, target };
        if self.uses_formula() {
            return Ok(formula::distance(case));
        }
        let Some(engine) = self.engine_for(case) else { return Ok(None) };
        let (area, is_auto) = (self.area(case), self.settings.engine == Engine::Auto);
        if !self.piece.is_leaper() && self.has_displacements(&area)? {
            return self.by_displacements(case, &area);
        }
        match (self.obstacles, self.prepared()) {
            _ if !is_auto => {}
            (Obstacles::Map(map), _)
                if *self.piece != Piece::KNIGHT && small_grid::suits(map, self.piece) =>
            {
                self.searcher.counts.count_search(Engine::Bfs);
                return Ok(small_grid::distance(case, map, self.piece));
            }
            (_, Some(PreparedMap { map, floods, .. })) => {
                if let Some(&entry) = floods.look_up(map, case) {
                    return Ok(Answer::distance(entry));
                }
                self.reserve(TileSearch::bytes_needed(&area, 1))?;
                floods.count(map, case, self.piece, &mut self.searcher.workspace.tiles);
            }
            _ => {}
        }
        let is_by_rows = !self.settings.is_second_opinion && Workspace::suits_rows(&area);
        let engine = if is_by_rows && is_auto { Engine::Bidirectional } else { engine };
        self.reserve(Workspace::bytes_needed(engine, &area))?;
        let Searcher { workspace, counts, .. } = self.searcher;
        counts.count_search(engine);
        if is_by_rows {
            workspace.distance_by_rows(self.settings.backend, engine, &area)
        } else {
            workspace.distance(engine, &area)
        }
    }

    /// The engine to search with, or `None` if there is plainly no path.
    fn engine_for(&self, case: &Case) -> Option<Engine> {
        let link = match self.prepared() {
            _ if self.obstacles.blocks(case.start) || self.obstacles.blocks(case.target) => {
                Link::Apart
            }
            Some(PreparedMap { map, components: Some(components), .. }) => {
                components.link(map, case.start, case.target)
            }
            _ if !self.piece.is_leaper() => Link::Unknown,
            _ if is_on_lattice(case, self.piece) => Link::Joined,
            _ => Link::Apart,
        };
        let is_near = case.start.span(case.target).0 < ASTAR_MIN_LEAPS * self.piece.long as u64;
        match link {
            Link::Apart => None,
            _ if self.settings.engine != Engine::Auto => Some(self.settings.engine),
            Link::Joined if !is_near => Some(Engine::Astar),
            // One end is often in a small pocket, which ends a search from both ends.
            Link::Joined | Link::Unknown => Some(Engine::Bidirectional),
        }
    }

    /// Whether a table of displacements serves this case. It makes one if that is due.
    pub(super) fn has_displacements(&mut self, area: &SearchArea<'_>) -> Result<bool, OutOfMemory> {
        let may_use = self.settings.engine == Engine::Auto && self.obstacles.map().is_none();
        let Some(sides) = self.board.sides().filter(|_| may_use) else { return Ok(false) };
        if let Some(sides) = self.searcher.displacements.sides_due(self.piece, sides) {
            let bytes =
                Displacements::bytes_needed(self.piece, sides) + HeapSearch::bytes_needed(area);
            if bytes <= u128::from(self.settings.max_memory / 8) {
                self.reserve(bytes)?;
                self.searcher.displacements.make(
                    self.piece,
                    sides,
                    &mut self.searcher.workspace.tiles,
                )?;
            }
        }
        Ok(self.searcher.displacements.serves(sides))
    }

    fn by_displacements(
        &mut self,
        case: &Case,
        area: &SearchArea<'_>,
    ) -> Result<Option<u64>, OutOfMemory> {
        self.searcher.counts.count_search(Engine::Astar);
        let bound = self.searcher.displacements.least_moves(case.start, case.target);
        if bound.is_none_or(|bound| self.searcher.displacements.is_bound_met(case, bound)) {
            return Ok(bound);
        }
        self.reserve(HeapSearch::bytes_needed(area))?;
        let Searcher { workspace, displacements, .. } = self.searcher;
        workspace.heap.distance(area, |square| displacements.least_moves(square, case.target))
    }
}

/// Whether the piece could join the squares if the board had no edges. Every move is a multiple of
/// the common divisor of its two distances; if both are odd multiples, it also keeps its colour.
fn is_on_lattice(case: &Case, piece: &Piece) -> bool {
    let (mut unit, mut rest) = (piece.long as u64, piece.short as u64);
    while rest != 0 {
        (unit, rest) = (rest, unit % rest);
    }
    let (hi, lo) = case.start.span(case.target);
    let keeps_colour = ((piece.long + piece.short) as u64 / unit).is_multiple_of(2);
    hi % unit == 0 && lo % unit == 0 && !(keeps_colour && (hi + lo) / unit % 2 == 1)
}
