//! What the searches have done, for statistics and for the tests of the design.

use super::Engine;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SearchCounts {
    /// By [`Engine`].
    searches: [u64; Engine::ALL.len()],
    pub(crate) grids_allocated: u64,
}

impl SearchCounts {
    pub(super) fn count_search(&mut self, engine: Engine) {
        self.searches[engine as usize] += 1;
    }

    pub(crate) fn add(&mut self, other: Self) {
        for (count, more) in self.searches.iter_mut().zip(other.searches) {
            *count += more;
        }
        self.grids_allocated += other.grids_allocated;
    }

    /// Each engine that has searched, and how often.
    pub(crate) fn searches(self) -> impl Iterator<Item = (Engine, u64)> {
        Engine::ALL.into_iter().zip(self.searches).filter(|&(_, count)| count > 0)
    }
}
