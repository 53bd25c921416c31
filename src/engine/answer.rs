//! Any question about a case that may have its own grid, piece and targets.

use super::{
    Engine, Refusal, Solver, formula,
    route::FLOOD_BYTES_PER_SQUARE,
    search::{OutOfMemory, zeroed},
    solver::Rules,
};
use crate::board::{Answer, Case, FullCase, Question, Square};
use crate::simd::Backend;

/// What an answer and its text may take, for each square of a table and each move of a route.
const TABLE_BYTES_PER_SQUARE: u128 = 24;
const ROUTE_BYTES_PER_MOVE: u128 = 128;

impl Solver {
    pub(super) fn rules_of<'a>(&'a self, full: &'a FullCase) -> Rules<'a> {
        self.rules(full.piece().unwrap_or(self.piece), full.grid.as_ref())
    }

    /// The most memory that [`Self::answer`] takes, up to the limit. Of a grid it needs only to know
    /// that there is one.
    pub(crate) fn bytes_to_answer(&self, full: &FullCase, question: Question) -> u64 {
        let rules = self.rules_of(full);
        let is_searched =
            !rules.has_formula() || !matches!(self.engine, Engine::Auto | Engine::Formula);
        let search = if is_searched { self.most_bytes(&full.case, rules) } else { 0 };
        let per_square = match question {
            Question::Table => TABLE_BYTES_PER_SQUARE,
            Question::List | Question::Route if is_searched => FLOOD_BYTES_PER_SQUARE,
            _ => 0,
        };
        let bytes = full.case.area().saturating_mul(per_square).saturating_add(search.into());
        bytes.min(self.max_memory().into()) as u64
    }

    pub(crate) fn answer(
        &mut self,
        full: &FullCase,
        question: Question,
    ) -> Result<Answer, Refusal> {
        Ok(match question {
            Question::Moves => Answer::Moves(self.distance_to(full, full.case.target)?),
            Question::List => Answer::List(self.list(full)?),
            Question::Table => Answer::Table(self.table(full)?),
            Question::Route => Answer::Route(self.route(full)?),
        })
    }

    fn distance_to(&mut self, full: &FullCase, target: Square) -> Result<Option<u64>, Refusal> {
        let case = Case { target, ..full.case };
        match (full.piece(), &full.grid) {
            (None, None) => self.distance(&case),
            (piece, grid) => self.distance_on(&case, piece.unwrap_or(self.piece), grid.as_ref()),
        }
    }

    /// Whether many distances from one start come from one flood.
    fn floods(&self, full: &FullCase) -> bool {
        match self.engine {
            Engine::Auto => !self.rules_of(full).has_formula(),
            Engine::Bfs => !self.is_second_opinion,
            _ => false,
        }
    }

    fn list(&mut self, full: &FullCase) -> Result<Vec<Option<u64>>, Refusal> {
        // A flood covers no more of an endless board than one target needs.
        if self.floods(full) && full.targets.len() > 1 && full.case.board.sides().is_some() {
            self.counts.count_search(Engine::Bfs);
            let flooded = self.flood(full)?;
            return Ok(full.targets.iter().map(|&target| flooded.distance_to(target)).collect());
        }
        full.targets.iter().map(|&target| self.distance_to(full, target)).collect()
    }

    fn table(&mut self, full: &FullCase) -> Result<Vec<u32>, Refusal> {
        let case = &full.case;
        let needed = self.within_limit(case, case.area().saturating_mul(TABLE_BYTES_PER_SQUARE))?;
        if self.floods(full) {
            self.counts.count_search(Engine::Bfs);
            return Ok(self.flood(full)?.table);
        }
        let is_by_formula = self.engine_for(case, self.rules_of(full))? == Some(Engine::Formula);
        if !is_by_formula && !self.is_second_opinion {
            return Err(Refusal::NoTable(self.engine));
        }
        let fits = i32::try_from(case.area()).map_err(|_| OutOfMemory);
        let table = fits.and_then(|squares| zeroed(squares as usize));
        let mut table = table.map_err(|OutOfMemory| self.too_large(case, needed))?;
        if is_by_formula {
            fill_by_formula(self.backend, case, &mut table);
        } else {
            for (moves, square) in table.iter_mut().zip(case.board.squares()) {
                *moves = entry(self.distance_to(full, square)?);
            }
        }
        Ok(table)
    }

    fn route(&mut self, full: &FullCase) -> Result<Vec<Square>, Refusal> {
        let Some(moves) = self.distance_to(full, full.case.target)? else { return Ok(Vec::new()) };
        self.within_limit(&full.case, u128::from(moves) * ROUTE_BYTES_PER_MOVE)?;
        Ok(self.distance_map(full)?.route().take(moves as usize + 1).collect())
    }
}

fn entry(distance: Option<u64>) -> u32 {
    distance.map_or(Answer::NO_PATH, |moves| moves as u32)
}

/// The three bounds for every square, and then the rules for the few that they can concern.
fn fill_by_formula(backend: Backend, case: &Case, table: &mut [u32]) {
    let (width, height) = case.spread();
    let start = case.start;
    backend.vectorised(
        #[inline(always)]
        || {
            for (y, row) in (0_u32..).zip(table.chunks_exact_mut(width as usize)) {
                let dy = y.abs_diff(start.y as u32);
                for (x, entry) in (0_u32..).zip(row) {
                    let dx = x.abs_diff(start.x as u32);
                    let moves = dx.max(dy).div_ceil(2).max((dx + dy).div_ceil(3));
                    *entry = moves + ((moves ^ dx ^ dy) & 1);
                }
            }
        },
    );
    let reach = if width.min(height) < 3 { width.max(height) } else { 3 };
    for y in (start.y - reach).max(0)..height.min(start.y + reach + 1) {
        for x in (start.x - reach).max(0)..width.min(start.x + reach + 1) {
            table[(y * width + x) as usize] =
                entry(formula::distance(&Case { target: Square::new(x, y), ..*case }));
        }
    }
}
