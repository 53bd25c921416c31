//! The tests on which programs are graded: those of a folder, or those of each group's plan.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use crate::judge::{ChosenLimits, FileTest, JudgeError, NamedFiles, Program, Reference, RunLimits};
use crate::os::{lock, shown};
use crate::pipeline::{Pipeline, ReadOptions};
use crate::problem::Problem;
use crate::testset::{Plan, Recipe};

/// The tests and the limits, which are the same for every program that is graded.
pub(crate) struct Exam<'a> {
    pub(crate) tests: Tests<'a>,
    pub(crate) reference: Option<&'a Reference>,
    pub(crate) limits: ChosenLimits,
    pub(crate) files: &'a NamedFiles,
    pub(crate) pipeline: &'a Pipeline,
}

pub(crate) enum Tests<'a> {
    Generated(GeneratedTests<'a>),
    Existing {
        tests: &'a [FileTest<'a>],
        /// One for each group, or else one for the whole problem.
        groups: Vec<GroupOfTests>,
        /// True if some tests of the folder could not be used.
        has_bad_tests: bool,
        /// If this is false, a group stops at its first failure.
        runs_every_test: bool,
    },
}

/// The existing tests that count for one group.
pub(crate) struct GroupOfTests {
    /// The problem with the group's limits, if the user named the problem.
    pub(crate) problem: Option<Problem>,
    /// The indices of the tests, in ascending order.
    pub(crate) tests: Vec<usize>,
}

pub(crate) struct GeneratedTests<'a> {
    /// One for each group, or else one for the whole problem.
    pub(crate) plans: Vec<Plan<'a>>,
    pub(crate) seed: u64,
    pub(super) extra: Extra,
    reader: &'a ReadOptions,
    /// The files that have been generated for a class so far, by their position in the exam.
    kept: Mutex<HashMap<usize, Arc<Mutex<Option<MadeTest<'a>>>>>>,
}

/// A generated test, or `None` if the problem's limits allow no test of that recipe.
type MadeTest<'a> = Option<Arc<FileTest<'a>>>;

/// How many tests follow the required ones.
#[derive(Clone, Copy)]
pub(crate) enum Extra {
    /// As many tests as can start within this time budget.
    Time(Duration),
    /// This many for each group, so that a whole class gets the same tests.
    Files(usize),
}

/// One test of an exam.
pub(super) struct ExamEntry<'e, 'a> {
    /// The groups for which this run counts. They all have the same time and memory limits.
    pub(super) groups: Vec<usize>,
    pub(super) is_required: bool,
    pub(super) origin: TestOrigin<'e, 'a>,
}

pub(super) enum TestOrigin<'e, 'a> {
    Folder(&'a FileTest<'a>),
    Plan(&'e GeneratedTests<'a>, &'e Plan<'a>, Recipe),
}

impl ExamEntry<'_, '_> {
    /// The name of the test in messages.
    pub(super) fn name(&self) -> String {
        match &self.origin {
            TestOrigin::Folder(test) => shown(&test.files.input),
            TestOrigin::Plan(_, _, recipe) => match recipe.extra_test() {
                Some(test) => shown(&test.path),
                None => format!("a test of the kind `{}`", recipe.name),
            },
        }
    }
}

impl<'a> Exam<'a> {
    pub(crate) fn group_count(&self) -> usize {
        match &self.tests {
            Tests::Generated(generated) => generated.plans.len(),
            Tests::Existing { groups, .. } => groups.len(),
        }
    }

    /// The problem with the limits of this group, if the problem is known.
    pub(crate) fn problem(&self, group: usize) -> Option<&Problem> {
        match &self.tests {
            Tests::Generated(generated) => Some(&generated.plans[group].generator.limits().problem),
            Tests::Existing { groups, .. } => groups[group].problem.as_ref(),
        }
    }

    pub(super) fn run_limits(&self, program: &Program, group: usize) -> RunLimits {
        self.limits.resolve(self.problem(group), program.source())
    }

    /// The most memory that a source gets in any group.
    pub(crate) fn memory_bytes(&self, source: &std::path::Path) -> u64 {
        let limits = (0..self.group_count())
            .map(|group| self.limits.resolve(self.problem(group), Some(source)));
        limits.map(|limits| limits.memory_bytes).max().unwrap_or_default()
    }

    /// The number of tests, not counting extra tests whose number depends on the time budget.
    pub(super) fn known_test_count(&self) -> usize {
        match &self.tests {
            Tests::Existing { .. } => self.entries().count(),
            Tests::Generated(GeneratedTests { plans, extra, .. }) => {
                let extra = if let Extra::Files(count) = *extra { count } else { 0 };
                plans.iter().map(|plan| 1 + plan.required().len() + extra).sum()
            }
        }
    }

    /// The tests in their order.
    pub(super) fn entries(&self) -> Box<dyn Iterator<Item = ExamEntry<'_, 'a>> + Send + '_> {
        match &self.tests {
            Tests::Generated(generated) => {
                Box::new((0..generated.plans.len()).flat_map(|group| generated.entries(group)))
            }
            Tests::Existing { tests, groups, .. } => {
                Box::new((0..).zip(*tests).flat_map(move |(index, test)| {
                    let counts_for =
                        |&group: &usize| groups[group].tests.binary_search(&index).is_ok();
                    let runs = self.by_run_limits((0..groups.len()).filter(counts_for));
                    runs.into_iter().map(|groups| ExamEntry {
                        groups,
                        is_required: true,
                        origin: TestOrigin::Folder(test),
                    })
                }))
            }
        }
    }

    /// Splits the groups of one test into lists whose time and memory limits are the same. The test
    /// is run once for each list. A test that has no group gets one empty list.
    fn by_run_limits(&self, groups: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let limits_of = |group| {
            let limits = self.limits.resolve(self.problem(group), None);
            (limits.time, limits.memory_bytes)
        };
        let mut lists = Vec::<Vec<usize>>::new();
        for group in groups {
            match lists.iter_mut().find(|list| limits_of(list[0]) == limits_of(group)) {
                Some(list) => list.push(group),
                None => lists.push(vec![group]),
            }
        }
        lists.resize(lists.len().max(1), Vec::new());
        lists
    }

    /// The group whose limits apply to a run. For a test that has no group, it is the last one.
    pub(super) fn group_of(&self, entry: &ExamEntry<'_, '_>) -> usize {
        entry.groups.first().copied().unwrap_or(self.group_count() - 1)
    }
}

impl<'a> GeneratedTests<'a> {
    /// `reader` reads the files of the plans.
    pub(crate) fn new(
        plans: Vec<Plan<'a>>,
        seed: u64,
        extra: Extra,
        reader: &'a ReadOptions,
    ) -> Self {
        Self { plans, seed, extra, reader, kept: Mutex::default() }
    }

    /// The sample, the required tests from the smallest up, and then the extra ones.
    fn entries(&self, group: usize) -> impl Iterator<Item = ExamEntry<'_, 'a>> + Send {
        let plan = &self.plans[group];
        let mut required = plan.required().to_vec();
        required.insert(0, plan.sample());
        required.sort_by_key(Recipe::weight);
        let count = if let Extra::Files(count) = self.extra { count } else { usize::MAX };
        let extra = plan.extra(self.seed.wrapping_add((group as u64) << 32)).take(count);
        let recipes = required
            .into_iter()
            .map(|recipe| (true, recipe))
            .chain(extra.map(|recipe| (false, recipe)));
        recipes.map(move |(is_required, recipe)| ExamEntry {
            groups: vec![group],
            is_required,
            origin: TestOrigin::Plan(self, plan, recipe),
        })
    }

    /// A small test, on which to try a program once.
    pub(crate) fn sample(
        &self,
        reference: Option<&Reference>,
    ) -> Result<Option<FileTest<'a>>, JudgeError> {
        let generator = &self.plans[0].generator;
        match FileTest::generated(generator, &self.plans[0].sample(), self.reader, reference)? {
            None => {
                FileTest::generated(generator, &generator.made_up_sample(), self.reader, reference)
            }
            stated => Ok(stated),
        }
    }

    /// Generates the test at this position in the exam. For a class, it is generated only once.
    pub(super) fn make(
        &self,
        place: usize,
        plan: &Plan<'a>,
        recipe: &Recipe,
        reference: Option<&Reference>,
    ) -> Result<MadeTest<'a>, JudgeError> {
        let make = || {
            Ok(FileTest::generated(&plan.generator, recipe, self.reader, reference)?.map(Arc::new))
        };
        if let Extra::Time(_) = self.extra {
            return make();
        }
        let slot = lock(&self.kept).entry(place).or_default().clone();
        let mut slot = lock(&slot);
        if slot.is_none() {
            *slot = Some(make()?);
        }
        Ok(slot.clone().flatten())
    }
}
