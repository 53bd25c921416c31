//! An engine, with the grids that it searches on.

use std::sync::Arc;

use super::{
    Engine, Refusal, SearchCounts,
    memory::OutOfMemory,
    prepared_map::PreparedMap,
    search::{Obstacles, SearchArea, Workspace},
    settings::Settings,
    task::{Searcher, Task},
};
use crate::board::{Board, Case, Map, Piece};
use crate::simd::Backend;

/// Answers cases one after another, on a grid of its own that it never clears.
///
/// The default is the knight, by formula. The grid is allocated at the first search and grows with the boards. A clone shares the map and
/// starts with no grid, so give each thread a clone.
///
/// ```
/// use knight_moves::{Board, Case, Engine, Piece, Solver, Square};
///
/// let mut solver = Solver::new(Engine::Auto, Piece::CAMEL)?;
/// let to = |x, y| Case::new(Board::new(8, 8).unwrap(), Square::new(0, 0), Square::new(x, y)).unwrap();
/// assert_eq!(solver.distance(&to(4, 4))?, Some(2));
/// assert_eq!(solver.distance(&to(0, 1))?, None);
/// # Ok::<(), knight_moves::Refusal>(())
/// ```
#[derive(Debug, Default)]
pub struct Solver {
    pub(super) settings: Settings,
    pub(super) searcher: Searcher,
    /// All the blocked squares of a case that lists some.
    pub(super) whole_map: Option<Map>,
}

impl Clone for Solver {
    fn clone(&self) -> Self {
        Self { settings: self.settings.clone(), ..Self::default() }
    }
}

impl Solver {
    /// The default for [`Self::with_max_memory`]: 1 GiB, enough for a board of 60000x60000.
    pub const DEFAULT_MAX_MEMORY: u64 = Settings::DEFAULT_MAX_MEMORY;

    /// A solver for boards with no blocked squares.
    ///
    /// # Errors
    /// If the engine cannot be exact for the piece.
    pub fn new(engine: Engine, piece: Piece) -> Result<Self, Refusal> {
        if engine == Engine::Formula && !piece.leaps_as_knight() {
            return Err(Refusal::NoFormulaForPiece(piece));
        }
        Ok(Self { settings: Settings { engine, piece, ..Settings::default() }, ..Self::default() })
    }

    /// A solver for cases on one map. Takes time and memory in proportion to the map.
    ///
    /// # Errors
    /// If the engine cannot be exact on a map.
    pub fn on_map(engine: Engine, piece: Piece, map: Map) -> Result<Self, Refusal> {
        Self::new(engine, piece)?.with_map(Arc::new(map))
    }

    /// Prepares the map for many queries, if half of the memory is enough for that. Searches are
    /// exact without it.
    pub(crate) fn with_map(mut self, map: Arc<Map>) -> Result<Self, Refusal> {
        let settings = &mut self.settings;
        if settings.engine == Engine::Formula {
            return Err(Refusal::NoFormulaForMap);
        }
        settings.prepared =
            PreparedMap::new(&map, &settings.piece, settings.max_memory / 2).map(Arc::new);
        settings.map = Some(map);
        Ok(self)
    }

    /// Refuses any search that could take more than `bytes`, with what is prepared for its map.
    #[must_use]
    pub fn with_max_memory(mut self, bytes: u64) -> Self {
        self.settings.prepared.take_if(|prepared| prepared.bytes > bytes / 2);
        self.settings.max_memory = bytes;
        self
    }

    pub(crate) fn max_memory(&self) -> u64 {
        self.settings.max_memory
    }

    /// The memory that is left for searches.
    pub(crate) fn search_memory(&self) -> u64 {
        self.settings.search_memory()
    }

    pub(crate) fn set_search_memory(&mut self, bytes: u64) {
        self.settings.reserved_memory = bytes;
    }

    pub(crate) fn with_backend(mut self, backend: Backend) -> Self {
        self.settings.backend = backend;
        self
    }

    pub(crate) fn with_threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads;
        self
    }

    /// The engine in use, with [`Engine::Auto`] resolved to what it picks for distant squares.
    pub(crate) fn engine(&self) -> Engine {
        match self.settings.engine {
            Engine::Auto if self.has_formula() => Engine::Formula,
            Engine::Auto if self.piece().is_leaper() => Engine::Astar,
            Engine::Auto => Engine::Bidirectional,
            named => named,
        }
    }

    pub(crate) fn piece(&self) -> &Piece {
        &self.settings.piece
    }

    /// The map, if the solver has one.
    pub fn map(&self) -> Option<&Map> {
        self.settings.map.as_deref()
    }

    pub(crate) fn shared_map(&self) -> Option<&Arc<Map>> {
        self.settings.map.as_ref()
    }

    /// The fewest moves, or `None` if there is no path. A blocked start or target has none.
    ///
    /// # Errors
    /// If the case is too large to search, or not on the solver's map.
    #[inline]
    pub fn distance(&mut self, case: &Case) -> Result<Option<u64>, Refusal> {
        if self.map().is_some_and(|map| map.board() != case.board) {
            return Err(Refusal::NotOnMap(case.board));
        }
        let Self { settings, searcher, .. } = self;
        let mut task =
            Task::new(settings, searcher, case.board, &settings.piece, settings.map.as_deref())?;
        task.between(case.start, case.target).map_err(|OutOfMemory| task.too_large(true))
    }

    /// The entry for a case on its own map, if a table that the workers share has one already.
    #[inline]
    pub(crate) fn look_up(&self, case: &Case) -> Option<&u32> {
        let shared =
            self.settings.prepared.as_deref().filter(|_| self.settings.engine == Engine::Auto)?;
        shared.floods.look_up(&shared.map, case)
    }

    /// Whether the memory is enough to answer a case on an open board.
    pub(crate) fn has_memory_for(&self, case: &Case) -> bool {
        let area = SearchArea::new(case, self.piece(), Obstacles::None);
        (case.board != Board::QUADRANT || self.piece().leaps_as_knight())
            && self.settings.has_room_for(Workspace::bytes_needed(self.settings.engine, &area))
    }

    fn has_formula(&self) -> bool {
        self.piece().leaps_as_knight() && self.map().is_none()
    }

    /// What it has done since the last call.
    pub(crate) fn take_counts(&mut self) -> SearchCounts {
        let Searcher { workspace, counts, .. } = &mut self.searcher;
        counts.grids_allocated = workspace.take_allocations();
        std::mem::take(counts)
    }

    /// A solver for the same work by another algorithm, to check this one with. `has_formula` says
    /// that no case has its own grid or piece.
    pub(crate) fn second_opinion(&self, has_formula: bool) -> Self {
        let mut other = self.clone();
        other.settings.is_second_opinion = true;
        other.settings.engine = match self.settings.engine {
            // By tiles, where `Auto` goes by rows or from both ends.
            Engine::Auto if !has_formula => Engine::Bfs,
            _ if self.engine() == Engine::Formula => Engine::Bidirectional,
            _ if self.has_formula() && has_formula => Engine::Formula,
            Engine::Bfs => Engine::Bidirectional,
            _ => Engine::Bfs,
        };
        other
    }
}
