//! The distances from the nearest start to one target, to a list of them, or to every square.

use std::mem::take;

use super::{
    Engine,
    budget::{LevelSearch, StateSearch},
    displacements::Displacements,
    formula::{self, fill_by_formula},
    memory::{Marks, OutOfMemory, resize},
    method::{DistanceQuery, Method},
    prepared_map::PreparedMap,
    search::{HeapSearch, SearchArea, TileSearch, Workspace},
    small_grid,
    task::{CaseTask, Searcher},
};
use crate::board::{Answer, Case, Direction, Instance, Square};

/// The memory that an answer and its text may need for each square of a table or a list.
const ANSWER_BYTES_PER_SQUARE: u128 = 24;

impl CaseTask<'_> {
    #[inline]
    pub(super) fn distance_to(
        &mut self,
        instance: &Instance,
        target: Square,
    ) -> Result<Option<u64>, OutOfMemory> {
        self.distance_by(self.choose(DistanceQuery::Targets(instance, 1)), instance, target)
    }

    /// The distance of one target from the nearest start.
    #[inline]
    pub(super) fn distance_by(
        &mut self,
        method: Method,
        instance: &Instance,
        target: Square,
    ) -> Result<Option<u64>, OutOfMemory> {
        match (method, instance.case()) {
            (Method::EachPair, _) => {
                Ok(self.nearest_start(instance, target)?.map(|(moves, _)| moves))
            }
            (Method::FewPairs, _) => {
                let mut distance = [None];
                if self.few_pairs(instance, &[target], &mut distance)? {
                    return Ok(distance[0]);
                }
                self.spread(Method::Tiles, instance, Some(target), |_, _| {})
            }
            (Method::TilesFromBothEnds, Some(case)) => self.search_pair(method, &case),
            _ => self.spread(method, instance, Some(target), |_, _| {}),
        }
    }

    #[inline]
    fn between(&mut self, start: Square, target: Square) -> Result<Option<u64>, OutOfMemory> {
        let case = &Case { board: self.board, start, target };
        if !self.piece.is_leaper() {
            self.prepare_displacements(case)?;
        }
        match self.choose(DistanceQuery::Pair(case)) {
            Method::Formula => Ok(formula::distance(case)),
            method => self.search_pair(method, case),
        }
    }

    fn search_pair(&mut self, method: Method, case: &Case) -> Result<Option<u64>, OutOfMemory> {
        let area = &self.area(case);
        let distance = match (method, self.obstacles.map()) {
            (Method::NoPath, _) => None,
            _ if self.obstacles.blocks(case.start) || self.obstacles.blocks(case.target) => None,
            (Method::SharedTable, _) => self.shared_entry(case).and_then(Answer::distance),
            (Method::SmallGrid, Some(map)) => small_grid::distance(case, map, self.piece),
            (Method::Displacements, _) => self.by_displacements(case, area)?,
            _ => {
                self.reserve(Workspace::bytes_needed(method, area))?;
                if let Some(PreparedMap { map, floods, .. }) = self.prepared()
                    && self.may_keep_tables()
                {
                    floods.count(map, case, self.piece, &mut self.searcher.workspace.tiles);
                }
                self.searcher.workspace.distance(method, self.settings.backend, area)?
            }
        };
        self.searcher.counts.count(method);
        Ok(distance)
    }

    /// False for an engine that the user named and for a verifying solver, which both search again
    /// for each query.
    fn may_keep_tables(&self) -> bool {
        self.settings.engine == Engine::Auto && !self.settings.is_second_opinion
    }

    /// Builds a table of displacements, if it is now worth its cost and takes at most a quarter of
    /// the memory.
    pub(super) fn prepare_displacements(&mut self, case: &Case) -> Result<(), OutOfMemory> {
        if let Some(sides) = self.board.sides()
            && self.may_keep_tables()
            && self.obstacles.map().is_none()
            && let Some(sides) = self.searcher.displacements.sides_due(self.piece, sides)
        {
            let bytes = Displacements::bytes_needed(self.piece, sides)
                .saturating_add(HeapSearch::bytes_needed(&self.area(case)));
            if bytes <= u128::from(self.settings.max_memory / 4) {
                self.reserve(bytes)?;
                let Searcher { workspace, displacements, .. } = self.searcher;
                displacements.make(self.piece, sides, &mut workspace.tiles)?;
            }
        }
        Ok(())
    }

    fn by_displacements(
        &mut self,
        case: &Case,
        area: &SearchArea<'_>,
    ) -> Result<Option<u64>, OutOfMemory> {
        let bound = self.searcher.displacements.least_moves(case.start, case.target);
        if bound.is_none_or(|bound| self.searcher.displacements.is_bound_met(case, bound)) {
            return Ok(bound);
        }
        self.reserve(HeapSearch::bytes_needed(area))?;
        let Searcher { workspace, displacements, .. } = self.searcher;
        workspace.heap.distance(area, |square| displacements.least_moves(square, case.target))
    }

    /// Solves each start separately. Returns the least distance and the first start that has it.
    #[inline]
    pub(super) fn nearest_start(
        &mut self,
        instance: &Instance,
        target: Square,
    ) -> Result<Option<(u64, Square)>, OutOfMemory> {
        let mut nearest = None;
        for &start in instance.from.named() {
            if let Some(moves) = self.between(start, target)?
                && nearest.is_none_or(|(least, _)| moves < least)
            {
                nearest = Some((moves, start));
            }
        }
        Ok(nearest)
    }

    /// Solves each pair separately, and writes each target's distance into `distances`, which must
    /// start as all `None`. Returns false if the work exceeds that of one flood while pairs are
    /// still left.
    fn few_pairs(
        &mut self,
        instance: &Instance,
        targets: &[Square],
        distances: &mut [Option<u64>],
    ) -> Result<bool, OutOfMemory> {
        let most_work = self.searcher.workspace.work() + self.board.area();
        for (distance, &target) in distances.iter_mut().zip(targets) {
            for &start in instance.from.named() {
                if self.searcher.workspace.work() > most_work {
                    return Ok(false);
                }
                *distance = self.between(start, target)?.into_iter().chain(*distance).min();
            }
        }
        Ok(true)
    }

    /// The distance of each target. The memory of `list` is reused.
    pub(super) fn list(
        &mut self,
        instance: &Instance,
        mut list: Vec<Option<u64>>,
    ) -> Result<Vec<Option<u64>>, OutOfMemory> {
        let targets = instance.to.named();
        self.reserve(targets.len() as u128 * ANSWER_BYTES_PER_SQUARE)?;
        list.clear();
        list.try_reserve(targets.len())?;
        if !self.piece.is_leaper()
            && let Some(case) = instance.first_pair()
        {
            self.prepare_displacements(&case)?;
        }
        let mut method = self.choose(DistanceQuery::Targets(instance, targets.len()));
        if method == Method::FewPairs {
            list.resize(targets.len(), None);
            if self.few_pairs(instance, targets, &mut list)? {
                return Ok(list);
            }
            list.clear();
            method = Method::Tiles;
        }
        let case = |start, target| Case { board: instance.board, start, target };
        if let &[target] = targets {
            list.push(self.distance_by(method, instance, target)?);
        } else if method != Method::EachPair {
            let area = self.whole_board();
            let mut distances = self.blank_distances(&area)?;
            self.spread(method, instance, None, |index, moves| _ = distances.lower(index, moves))?;
            list.extend(
                targets.iter().map(|&target| distances.get(area.index(target)?).map(u64::from)),
            );
            self.searcher.distances = distances;
        } else if let &[start] = instance.from.named()
            && self.has_formula()
            && self.choose(DistanceQuery::Pair(&case(start, start))) == Method::Formula
        {
            list.extend(targets.iter().map(|&target| formula::distance(&case(start, target))));
        } else {
            for &target in targets {
                list.push(self.distance_by(method, instance, target)?);
            }
        }
        Ok(list)
    }

    /// Takes the searcher's array of distances, emptied, after reserving memory for it and for a
    /// BFS. The caller should put the array back.
    pub(super) fn blank_distances(&mut self, area: &SearchArea<'_>) -> Result<Marks, OutOfMemory> {
        self.reserve(
            area.area().saturating_mul(5).saturating_add(TileSearch::bytes_needed(area, 1)),
        )?;
        self.searcher.distances.begin(area.square_count()?)?;
        Ok(take(&mut self.searcher.distances))
    }

    /// The distance of every square, row by row. The memory of `table` is reused.
    pub(super) fn table(
        &mut self,
        instance: &Instance,
        mut table: Vec<u32>,
    ) -> Result<Vec<u32>, OutOfMemory> {
        self.reserve(self.board.area().saturating_mul(ANSWER_BYTES_PER_SQUARE))?;
        let method = self.choose(DistanceQuery::Table(instance));
        if method != Method::Formula {
            return self.searched_table(method, instance, table);
        }
        let squares = self.whole_board().square_count()?;
        let (starts, mut other) = (instance.from.named(), Vec::new());
        resize(&mut table, squares)?;
        fill_by_formula(self.settings, self.board, starts[0], &mut table);
        for &start in &starts[1..] {
            resize(&mut other, squares)?;
            fill_by_formula(self.settings, self.board, start, &mut other);
            table.iter_mut().zip(&other).for_each(|(moves, &other)| *moves = other.min(*moves));
        }
        Ok(table)
    }

    pub(super) fn searched_table(
        &mut self,
        method: Method,
        instance: &Instance,
        mut table: Vec<u32>,
    ) -> Result<Vec<u32>, OutOfMemory> {
        resize(&mut table, self.whole_board().square_count()?)?;
        table.fill(Answer::NO_PATH);
        self.spread(method, instance, None, |index, moves| table[index] = table[index].min(moves))?;
        Ok(table)
    }

    /// Searches a finite board from all the starts, and returns the distance of `goal`. Without a
    /// goal, it calls `reach` with the index of each square that it visits and the number of moves
    /// made. It may report a square again with more moves.
    fn spread(
        &mut self,
        method: Method,
        instance: &Instance,
        goal: Option<Square>,
        reach: impl FnMut(usize, u32),
    ) -> Result<Option<u64>, OutOfMemory> {
        let (starts, map) = (instance.from.named(), self.obstacles.map());
        let distance = match method {
            Method::Levels => {
                self.reserve(LevelSearch::bytes_needed(instance))?;
                self.searcher
                    .levels
                    .search(self.settings.backend, instance, map, goal, &mut { reach })?
            }
            Method::Squares => {
                self.reserve(StateSearch::bytes_needed(instance, false))?;
                self.searcher.states.search(instance, map, goal, reach, None)?
            }
            _ => {
                let area = self.whole_board();
                self.reserve(TileSearch::bytes_needed(&area, starts.len()))?;
                let mut flood = self.searcher.workspace.tiles.flood(&area, Direction::Forward)?;
                flood.spread(starts, goal, reach)
            }
        };
        self.searcher.counts.count(method);
        Ok(distance)
    }
}
