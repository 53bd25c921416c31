//! The distances from the nearest start to one target, to a list of them, or to every square.

use std::mem::take;

use super::{
    Engine,
    budget::{LevelSearch, StateSearch},
    formula,
    formula_table::fill_by_formula,
    marks::Marks,
    memory::{OutOfMemory, resize},
    search::{SearchArea, TileSearch},
    task::Task,
};
use crate::board::{Answer, Case, Direction, Instance, Square};

/// What an answer and its text may take, for each square of a table or a list.
const ANSWER_BYTES_PER_SQUARE: u128 = 24;

impl Task<'_> {
    #[inline]
    pub(super) fn distance_to(
        &mut self,
        instance: &Instance,
        target: Square,
    ) -> Result<Option<u64>, OutOfMemory> {
        if self.floods(instance, 1) {
            return self.spread(instance, Some(target), |_, _| {});
        }
        Ok(self.nearest_start(instance, target)?.map(|(moves, _)| moves))
    }

    /// The first of the nearest starts with its distance, by answering for each alone.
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

    /// Whether the distances to so many targets come from one search, and not pair by pair.
    #[inline]
    fn floods(&self, instance: &Instance, targets: usize) -> bool {
        let starts = instance.from.named().len();
        let pairs = starts as u128 * targets as u128;
        match self.settings.engine {
            _ if instance.mover.budget() > 0 => true,
            _ if pairs <= 1 || self.board.sides().is_none() => false,
            Engine::Auto if self.has_formula() => {
                targets.min(starts) > 1 && pairs > self.board.area()
            }
            Engine::Auto | Engine::Bfs => true,
            Engine::Formula => false,
            Engine::Bidirectional | Engine::Astar => self.settings.is_second_opinion,
        }
    }

    /// In the memory of an earlier list.
    pub(super) fn list(
        &mut self,
        instance: &Instance,
        mut list: Vec<Option<u64>>,
    ) -> Result<Vec<Option<u64>>, OutOfMemory> {
        let targets = instance.to.named();
        self.reserve(targets.len() as u128 * ANSWER_BYTES_PER_SQUARE)?;
        list.clear();
        list.try_reserve(targets.len())?;
        if self.floods(instance, targets.len()) {
            let area = self.area(&instance.leading_case());
            let mut distances = self.blank_distances(&area)?;
            self.spread(instance, None, |index, moves| _ = distances.lower(index, moves))?;
            list.extend(
                targets.iter().map(|&target| distances.get(area.index(target)?).map(u64::from)),
            );
            self.searcher.distances = distances;
        } else if let (&[start], true) = (instance.from.named(), self.uses_formula()) {
            list.extend(
                targets
                    .iter()
                    .map(|&target| formula::distance(&Case { board: self.board, start, target })),
            );
        } else {
            for &target in targets {
                list.push(self.distance_to(instance, target)?);
            }
        }
        Ok(list)
    }

    /// The searcher's, with room for them and for a flood. They are to be put back.
    pub(super) fn blank_distances(&mut self, area: &SearchArea<'_>) -> Result<Marks, OutOfMemory> {
        self.reserve(
            area.area().saturating_mul(5).saturating_add(TileSearch::bytes_needed(area, 1)),
        )?;
        self.searcher.distances.begin(area.square_count()?)?;
        Ok(take(&mut self.searcher.distances))
    }

    /// In the memory of an earlier table.
    pub(super) fn table(
        &mut self,
        instance: &Instance,
        mut table: Vec<u32>,
    ) -> Result<Vec<u32>, OutOfMemory> {
        self.reserve(self.board.area().saturating_mul(ANSWER_BYTES_PER_SQUARE))?;
        if !(self.uses_formula()
            && instance.from.named().len() == 1
            && instance.mover.budget() == 0)
        {
            return self.searched_table(instance, table);
        }
        let case = instance.leading_case();
        resize(&mut table, self.area(&case).square_count()?)?;
        fill_by_formula(self.settings, &case, &mut table);
        Ok(table)
    }

    pub(super) fn searched_table(
        &mut self,
        instance: &Instance,
        mut table: Vec<u32>,
    ) -> Result<Vec<u32>, OutOfMemory> {
        resize(&mut table, self.area(&instance.leading_case()).square_count()?)?;
        table.fill(Answer::NO_PATH);
        self.spread(instance, None, |index, moves| table[index] = table[index].min(moves))?;
        Ok(table)
    }

    /// Searches a board with sides from all the starts, for the distance of `goal`. Without one, it calls
    /// `reach` with the index of each square that it comes to and the moves made, and perhaps again with more.
    fn spread(
        &mut self,
        instance: &Instance,
        goal: Option<Square>,
        reach: impl FnMut(usize, u32),
    ) -> Result<Option<u64>, OutOfMemory> {
        let (has_budget, is_second_opinion) =
            (instance.mover.budget() > 0, self.settings.is_second_opinion);
        let (starts, map) = (instance.from.named(), self.obstacles.map());
        // Under a budget, levels are the quicker for one target, and states for a table.
        let distance =
            if has_budget && LevelSearch::suits(instance) && goal.is_some() != is_second_opinion {
                self.reserve(LevelSearch::bytes_needed(instance))?;
                self.searcher.levels.search(self.settings.backend, instance, map, goal, reach)?
            } else if has_budget || is_second_opinion {
                self.reserve(StateSearch::bytes_needed(instance, false))?;
                self.searcher.states.search(instance, map, goal, reach, None)?
            } else {
                let area = self.area(&instance.leading_case());
                self.reserve(TileSearch::bytes_needed(&area, starts.len()))?;
                self.searcher
                    .workspace
                    .tiles
                    .flood(&area, Direction::Forward)?
                    .spread(starts, goal, reach)
            };
        self.searcher.counts.count_search(Engine::Bfs);
        Ok(distance)
    }
}
