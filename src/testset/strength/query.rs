//! Any question as the distances from one start to some targets, with the right answers.

use super::{InTurn, edge_rule::EdgeRule, effort::Effort, view::View};
use crate::board::{Answer, Case, FullCase, Grid, Question, Square};
use crate::engine::Solver;
use crate::testset::{Limits, Oracle};

pub(super) struct Query<'a> {
    pub(super) full: &'a FullCase,
    pub(super) previous: Option<&'a FullCase>,
    pub(super) targets: Vec<Square>,
    pub(super) right: Vec<Option<u64>>,
    /// The greatest of those that there are, and whether there are all.
    pub(super) longest: u64,
    pub(super) has_every_path: bool,
    /// A bit for each [`EdgeRule`] that they need.
    pub(super) rules: u64,
}

impl Query<'_> {
    /// How far a search has to go.
    pub(super) fn depth(&self) -> Option<u64> {
        self.has_every_path.then_some(self.longest)
    }
}

/// Sets the queries of one problem.
pub(super) struct Examiner<'a> {
    pub(super) limits: &'a Limits,
    pub(super) effort: Effort,
    right_solver: Solver,
    /// For the mutants, which change its piece.
    pub(super) solver: Solver,
    /// The problem's map, as the grid of every case.
    pub(super) map: Option<Grid>,
}

impl<'a> Examiner<'a> {
    pub(super) fn new(oracle: &'a Oracle<'_>) -> Self {
        let map = oracle.limits.problem.map.as_ref();
        Self {
            limits: &oracle.limits,
            effort: Effort::SHARED,
            right_solver: oracle.pipeline.solver().clone(),
            solver: Solver::default(),
            map: map.map(|map| Grid::from_fn(map.board(), |square| map.is_free(square))),
        }
    }

    /// About how many squares it takes to answer a case by a search.
    pub(super) fn cost(&self, full: &FullCase) -> u128 {
        if self.limits.problem.is_plain() { full.case.search_cost() } else { full.case.area() }
    }

    /// `None` if the case is too much work.
    pub(super) fn query<'c>(&mut self, (previous, full): InTurn<'c>) -> Option<Query<'c>> {
        let problem = &self.limits.problem;
        let view = View::new(
            &full.case,
            full.piece().unwrap_or(problem.piece),
            full.grid.as_ref().or(self.map.as_ref()),
        );
        let has_formula = view.has_formula();
        let is_cheap = has_formula && problem.question != Question::Table;
        let cost = if is_cheap { full.targets.len() as u128 } else { self.cost(full) };
        self.effort.spend(1 + cost)?;

        // Of a route, only its length is looked at.
        let question =
            if problem.question == Question::Route { Question::Moves } else { problem.question };
        let (targets, right) = match self.right_solver.answer(full, question).ok()? {
            Answer::List(list) => (full.targets.clone(), list),
            Answer::Table(table) => {
                let distance = |moves: u32| (moves != Answer::NO_PATH).then_some(moves.into());
                (full.case.board.squares().collect(), table.into_iter().map(distance).collect())
            }
            answer => (vec![full.case.target], vec![answer.longest()]),
        };
        let mut rules = 0;
        for (&target, &distance) in targets.iter().zip(&right).filter(|_| has_formula) {
            rules |= EdgeRule::needed_by(&Case { target, ..full.case }, distance)
                .map_or(0, EdgeRule::bit);
        }
        let longest = right.iter().flatten().copied().max().unwrap_or(0);
        let has_every_path = right.iter().all(Option::is_some);
        Some(Query { full, previous, targets, right, longest, has_every_path, rules })
    }
}
