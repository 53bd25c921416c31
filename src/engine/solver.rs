//! An engine, a piece and perhaps a map, with the grid that the engine searches on.

use std::sync::Arc;

use super::{
    Engine, Refusal, SearchCounts,
    components::Link,
    formula,
    search::{Obstacles, OutOfMemory, PreparedMap, SearchArea, Workspace},
};
use crate::board::{Case, Grid, Map, Piece};
use crate::simd::Backend;

/// Answers cases one after another, on a grid of its own that it never clears.
///
/// The grid is allocated at the first search and grows with the boards. A clone shares the map and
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
#[derive(Debug)]
pub struct Solver {
    /// As it was asked for.
    pub(super) engine: Engine,
    pub(super) piece: Piece,
    pub(super) prepared_map: Option<Arc<PreparedMap>>,
    /// Whether it is there to check another, and so must not use rows or floods as that one may.
    pub(super) is_second_opinion: bool,
    max_memory: u64,
    pub(super) backend: Backend,
    workspace: Workspace,
    pub(super) counts: SearchCounts,
}

/// What moves, and what is in its way.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub(super) piece: Piece,
    pub(super) obstacles: Obstacles<'a>,
}

impl<'a> Rules<'a> {
    pub(super) fn has_formula(self) -> bool {
        self.piece.leaps_as_knight() && matches!(self.obstacles, Obstacles::None)
    }

    pub(super) fn area(self, case: &Case) -> Result<SearchArea<'a>, Refusal> {
        if let Obstacles::Map(prepared) = self.obstacles
            && prepared.map.board() != case.board
        {
            return Err(Refusal::NotOnMap(case.board));
        }
        SearchArea::new(case, self.piece, self.obstacles).ok_or(Refusal::Unbounded(self.piece))
    }

    /// What can be told of a case without a search.
    fn link(self, case: &Case) -> Link {
        match self.obstacles {
            obstacles if obstacles.blocks(case.start) || obstacles.blocks(case.target) => {
                Link::Apart
            }
            Obstacles::Map(PreparedMap { map, components: Some(components), .. }) => {
                components.link(map, case.start, case.target)
            }
            _ if !self.piece.is_leaper() => Link::Unknown,
            _ if is_on_lattice(case, self.piece) => Link::Joined,
            _ => Link::Apart,
        }
    }
}

/// For [`Engine::Auto`]: between squares fewer than this many leaps apart, a search from both ends
/// is over before A* pays. Beyond it A* measures as fast or faster, for any piece and any share of
/// blocked squares (`benches/map.rs`).
const ASTAR_MIN_LEAPS: u64 = 12;

impl Solver {
    /// The default for [`Self::with_max_memory`]: 1 GiB, enough for a board of 60000x60000.
    pub const DEFAULT_MAX_MEMORY: u64 = 1 << 30;

    /// A solver for boards with no blocked squares.
    ///
    /// # Errors
    /// If the engine cannot be exact for the piece.
    pub fn new(engine: Engine, piece: Piece) -> Result<Self, Refusal> {
        if engine == Engine::Formula && !piece.leaps_as_knight() {
            return Err(Refusal::NoFormulaForPiece(piece));
        }
        Ok(Self { engine, piece, ..Self::default() })
    }

    /// A solver for cases on one map. Takes time and memory in proportion to the map.
    ///
    /// # Errors
    /// If the engine cannot be exact on a map, or the system will not give the memory.
    pub fn on_map(engine: Engine, piece: Piece, map: Map) -> Result<Self, Refusal> {
        Self::on_shared_map(engine, piece, Arc::new(map))
    }

    pub(crate) fn on_shared_map(
        engine: Engine,
        piece: Piece,
        map: Arc<Map>,
    ) -> Result<Self, Refusal> {
        if engine == Engine::Formula {
            return Err(Refusal::NoFormulaForMap);
        }
        let needed_bytes = map.area() as u64 * PreparedMap::BYTES_PER_SQUARE;
        let refusal = Refusal::TooLarge {
            board: map.board(),
            needed_bytes,
            limit_bytes: u64::MAX,
            has_formula: false,
        };
        let prepared_map = PreparedMap::new(map, piece).map_err(|OutOfMemory| refusal)?;
        Ok(Self { engine, piece, prepared_map: Some(Arc::new(prepared_map)), ..Self::default() })
    }

    /// Refuses any search that could take more than `bytes`, not counting the map.
    #[must_use]
    pub fn with_max_memory(self, bytes: u64) -> Self {
        Self { max_memory: bytes, ..self }
    }

    /// Changes the piece of a solver that has no map, and keeps its grid.
    pub(crate) fn set_piece(&mut self, piece: Piece) {
        debug_assert!(self.prepared_map.is_none());
        self.piece = piece;
    }

    pub(crate) fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// The engine in use, with [`Engine::Auto`] resolved to what it picks for distant squares.
    pub(crate) fn engine(&self) -> Engine {
        match self.engine {
            Engine::Auto if self.has_formula() => Engine::Formula,
            Engine::Auto if self.piece.is_leaper() => Engine::Astar,
            Engine::Auto => Engine::Bidirectional,
            named => named,
        }
    }

    /// The map, if the solver has one.
    pub fn map(&self) -> Option<&Map> {
        self.shared_map().map(Arc::as_ref)
    }

    pub(crate) fn shared_map(&self) -> Option<&Arc<Map>> {
        self.prepared_map.as_ref().map(|prepared| &prepared.map)
    }

    /// The fewest moves, or `None` if there is no path. A blocked start or target has none.
    ///
    /// # Errors
    /// If the case is too large to search, or not on the solver's map.
    #[inline]
    pub fn distance(&mut self, case: &Case) -> Result<Option<u64>, Refusal> {
        if self.engine() == Engine::Formula {
            return Ok(formula::distance(case));
        }
        match self.look_up(case) {
            Some(distance) => Ok(distance),
            None => self.distance_on(case, self.piece, None),
        }
    }

    /// The distance, if a flood of the map has it already.
    #[inline]
    fn look_up(&self, case: &Case) -> Option<Option<u64>> {
        let PreparedMap { map, floods, .. } = self.prepared_map.as_deref()?;
        if self.engine == Engine::Auto && map.board() == case.board {
            floods.look_up(map, case)
        } else {
            None
        }
    }

    /// The rules of a case that may have its own piece and grid.
    pub(super) fn rules<'a>(&'a self, piece: Piece, grid: Option<&'a Grid>) -> Rules<'a> {
        Rules { piece, obstacles: obstacles(&self.prepared_map, grid) }
    }

    pub(super) fn distance_on(
        &mut self,
        case: &Case,
        piece: Piece,
        grid: Option<&Grid>,
    ) -> Result<Option<u64>, Refusal> {
        let rules = Rules { piece, obstacles: obstacles(&self.prepared_map, grid) };
        let engine = match self.engine_for(case, rules)? {
            None => return Ok(None),
            Some(Engine::Formula) => return Ok(formula::distance(case)),
            Some(engine) => engine,
        };
        let area = rules.area(case)?;
        let is_by_rows = !self.is_second_opinion && Workspace::suits_rows(&area);
        let engine =
            if is_by_rows && self.engine == Engine::Auto { Engine::Bidirectional } else { engine };
        let needed = self.within_limit(case, Workspace::bytes_needed(engine, &area))?;
        if let Obstacles::Map(PreparedMap { map, floods, .. }) = rules.obstacles
            && self.engine == Engine::Auto
            && piece == self.piece
        {
            floods.count(map, case, piece);
        }
        self.counts.count_search(engine);
        let distance = if is_by_rows {
            self.workspace.distance_by_rows(self.backend, engine, &area)
        } else {
            self.workspace.distance(engine, &area)
        };
        distance.map_err(|OutOfMemory| self.too_large(case, needed))
    }

    /// The engine to answer a case with, or `None` if it plainly has no path.
    pub(super) fn engine_for(
        &self,
        case: &Case,
        rules: Rules<'_>,
    ) -> Result<Option<Engine>, Refusal> {
        match (self.engine, rules.obstacles) {
            (Engine::Auto | Engine::Formula, _) if rules.has_formula() => {
                return Ok(Some(Engine::Formula));
            }
            (Engine::Formula, Obstacles::None) => {
                return Err(Refusal::NoFormulaForPiece(rules.piece));
            }
            (Engine::Formula, _) => return Err(Refusal::NoFormulaForMap),
            (_, Obstacles::Map(prepared)) if prepared.map.board() != case.board => {
                return Err(Refusal::NotOnMap(case.board));
            }
            _ => {}
        }
        let is_near = case.start.span(case.target).0 < ASTAR_MIN_LEAPS * rules.piece.long as u64;
        Ok(match rules.link(case) {
            Link::Apart => None,
            _ if self.engine != Engine::Auto => Some(self.engine),
            // One end is often in a small pocket, which ends a search from both ends.
            Link::Unknown => Some(Engine::Bidirectional),
            Link::Joined if is_near => Some(Engine::Bidirectional),
            Link::Joined => Some(Engine::Astar),
        })
    }

    /// The most memory that answering a case can take.
    pub(crate) fn bytes_needed(&self, case: &Case) -> Result<u64, Refusal> {
        let rules = self.rules(self.piece, None);
        match self.engine_for(case, rules)? {
            None | Some(Engine::Formula) => Ok(0),
            Some(engine) => {
                self.within_limit(case, Workspace::bytes_needed(engine, &rules.area(case)?))
            }
        }
    }

    /// The most memory that a search by any engine can take on a case's board, up to the limit.
    pub(super) fn most_bytes(&self, case: &Case, rules: Rules<'_>) -> u64 {
        let bytes =
            rules.area(case).map_or(0, |area| Workspace::bytes_needed(Engine::Astar, &area));
        bytes.min(self.max_memory.into()) as u64
    }

    /// The most memory that answering these cases can take, up to the first that is refused.
    pub(crate) fn bytes_for_all(&self, cases: &[Case]) -> u64 {
        match (self.map(), cases.first()) {
            (Some(_), Some(case)) => self.most_bytes(case, self.rules(self.piece, None)),
            _ => cases.iter().map_while(|case| self.bytes_needed(case).ok()).max().unwrap_or(0),
        }
    }

    pub(super) fn within_limit(&self, case: &Case, bytes: u128) -> Result<u64, Refusal> {
        let bytes = u64::try_from(bytes).unwrap_or(u64::MAX);
        let fits = bytes <= self.max_memory && bytes < u64::MAX;
        if fits { Ok(bytes) } else { Err(self.too_large(case, bytes)) }
    }

    pub(super) fn too_large(&self, case: &Case, needed_bytes: u64) -> Refusal {
        let (board, limit_bytes) = (case.board, self.max_memory);
        Refusal::TooLarge { board, needed_bytes, limit_bytes, has_formula: self.has_formula() }
    }

    pub(crate) fn has_formula(&self) -> bool {
        self.piece.leaps_as_knight() && self.prepared_map.is_none()
    }

    /// What it has done since the last call.
    pub(crate) fn take_counts(&mut self) -> SearchCounts {
        self.counts.grids_allocated = self.workspace.take_allocations();
        std::mem::take(&mut self.counts)
    }

    pub(crate) fn max_memory(&self) -> u64 {
        self.max_memory
    }

    /// A solver for the same work by another algorithm, to check this one with. `has_own_rules` says
    /// that each case brings its own grid or piece, so that there may be no formula.
    pub(crate) fn second_opinion(&self, has_own_rules: bool) -> Self {
        let engine = match self.engine {
            // By tiles, where `Auto` goes by rows or from both ends.
            Engine::Auto if has_own_rules => Engine::Bfs,
            _ if self.engine() == Engine::Formula => Engine::Bidirectional,
            _ if self.has_formula() && !has_own_rules => Engine::Formula,
            Engine::Bfs => Engine::Bidirectional,
            _ => Engine::Bfs,
        };
        Self { engine, is_second_opinion: true, ..self.clone() }
    }
}

fn obstacles<'a>(map: &'a Option<Arc<PreparedMap>>, grid: Option<&'a Grid>) -> Obstacles<'a> {
    match (grid, map) {
        (Some(grid), _) => Obstacles::Grid(grid),
        (None, Some(map)) => Obstacles::Map(map),
        (None, None) => Obstacles::None,
    }
}

/// Whether the piece could join the squares if the board had no edges. Every move is a multiple of
/// the common divisor of its two distances; if both are odd multiples, it also keeps its colour.
fn is_on_lattice(case: &Case, piece: Piece) -> bool {
    let (mut unit, mut rest) = (piece.long as u64, piece.short as u64);
    while rest != 0 {
        (unit, rest) = (rest, unit % rest);
    }
    let (hi, lo) = case.start.span(case.target);
    let keeps_colour = ((piece.long + piece.short) as u64 / unit).is_multiple_of(2);
    hi % unit == 0 && lo % unit == 0 && !(keeps_colour && (hi + lo) / unit % 2 == 1)
}

/// The knight, by formula.
impl Default for Solver {
    fn default() -> Self {
        Self {
            engine: Engine::Auto,
            piece: Piece::KNIGHT,
            is_second_opinion: false,
            prepared_map: None,
            max_memory: Self::DEFAULT_MAX_MEMORY,
            backend: Backend::widest(),
            workspace: Workspace::default(),
            counts: SearchCounts::default(),
        }
    }
}

impl Clone for Solver {
    fn clone(&self) -> Self {
        Self {
            prepared_map: self.prepared_map.clone(),
            workspace: Workspace::default(),
            counts: SearchCounts::default(),
            ..*self
        }
    }
}
