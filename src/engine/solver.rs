//! An engine, a piece and perhaps a map, with the grid that the engine searches on.

use std::sync::Arc;

use super::{
    Engine, Refusal, SearchCounts,
    components::Link,
    formula,
    search::{OutOfMemory, PreparedMap, SearchArea, Workspace},
};
use crate::board::{Case, Map, Piece};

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
    /// `Auto` only where there is no formula, and the search is chosen case by case.
    engine: Engine,
    pub(super) piece: Piece,
    pub(super) prepared_map: Option<Arc<PreparedMap>>,
    max_memory: u64,
    pub(super) workspace: Workspace,
    counts: SearchCounts,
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
        match (engine, piece.leaps_as_knight()) {
            (Engine::Formula, false) => Err(Refusal::NoFormulaForPiece(piece)),
            (Engine::Auto, true) => Ok(Self { piece, ..Self::default() }),
            _ => Ok(Self { engine, piece, ..Self::default() }),
        }
    }

    /// A solver for cases on one map. Takes time and memory in proportion to the map.
    ///
    /// # Errors
    /// If the engine cannot be exact on a map.
    pub fn on_map(engine: Engine, piece: Piece, map: Map) -> Result<Self, Refusal> {
        if engine == Engine::Formula {
            return Err(Refusal::NoFormulaForMap);
        }
        let prepared_map = Some(Arc::new(PreparedMap::new(map, piece)));
        Ok(Self { engine, piece, prepared_map, ..Self::default() })
    }

    /// Refuses any search that could take more than `bytes`, not counting the map.
    #[must_use]
    pub fn with_max_memory(self, bytes: u64) -> Self {
        Self { max_memory: bytes, ..self }
    }

    /// The engine in use, with [`Engine::Auto`] resolved to what it picks for distant squares.
    pub(crate) fn engine(&self) -> Engine {
        if self.engine == Engine::Auto { Engine::Astar } else { self.engine }
    }

    /// The map, if the solver has one.
    pub fn map(&self) -> Option<&Map> {
        self.prepared_map.as_ref().map(|prepared_map| &prepared_map.map)
    }

    /// The fewest moves, or `None` if there is no path. A blocked start or target has none.
    ///
    /// # Errors
    /// If the case is too large to search, or not on the solver's map.
    #[inline]
    pub fn distance(&mut self, case: &Case) -> Result<Option<u64>, Refusal> {
        if self.engine == Engine::Formula { Ok(formula::distance(case)) } else { self.search(case) }
    }

    fn search(&mut self, case: &Case) -> Result<Option<u64>, Refusal> {
        let Some(engine) = self.engine_for(case)? else { return Ok(None) };
        let area = area(case, self.piece, &self.prepared_map)?;
        let needed = self.within_limit(case, Workspace::bytes_needed(engine, &area))?;
        self.counts.count_search(engine);
        self.workspace.distance(engine, &area).map_err(|OutOfMemory| self.too_large(case, needed))
    }

    /// The engine to search a case with, or `None` if it plainly has no path.
    fn engine_for(&self, case: &Case) -> Result<Option<Engine>, Refusal> {
        let link = match &self.prepared_map {
            Some(prepared_map) if prepared_map.map.board() != case.board => {
                return Err(Refusal::NotOnMap(case.board));
            }
            Some(prepared_map) => {
                prepared_map.components.link(&prepared_map.map, case.start, case.target)
            }
            None if is_on_lattice(case, self.piece) => Link::Joined,
            None => Link::Apart,
        };
        let is_near = case.start.span(case.target).0 < ASTAR_MIN_LEAPS * self.piece.long as u64;
        Ok(match link {
            Link::Apart => None,
            _ if self.engine != Engine::Auto => Some(self.engine),
            // One end is nearly always in a small pocket, which ends a search from both ends.
            Link::Unknown => Some(Engine::Bidirectional),
            Link::Joined if is_near => Some(Engine::Bidirectional),
            Link::Joined => Some(Engine::Astar),
        })
    }

    /// The most memory that answering a case can take.
    pub(crate) fn bytes_needed(&self, case: &Case) -> Result<u64, Refusal> {
        match self.engine_for(case)? {
            None | Some(Engine::Formula) => Ok(0),
            Some(engine) => {
                let area = area(case, self.piece, &self.prepared_map)?;
                self.within_limit(case, Workspace::bytes_needed(engine, &area))
            }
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

    /// A solver for the same work by another algorithm, to check this one with.
    pub(crate) fn second_opinion(&self) -> Self {
        let engine = match self.engine {
            Engine::Formula => Engine::Bidirectional,
            _ if self.has_formula() => Engine::Formula,
            Engine::Bfs => Engine::Bidirectional,
            _ => Engine::Bfs,
        };
        Self { engine, ..self.clone() }
    }
}

pub(super) fn area<'a>(
    case: &Case,
    piece: Piece,
    prepared_map: &'a Option<Arc<PreparedMap>>,
) -> Result<SearchArea<'a>, Refusal> {
    SearchArea::new(case, piece, prepared_map.as_deref()).ok_or(Refusal::Unbounded(piece))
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
            engine: Engine::Formula,
            piece: Piece::KNIGHT,
            prepared_map: None,
            max_memory: Self::DEFAULT_MAX_MEMORY,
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
