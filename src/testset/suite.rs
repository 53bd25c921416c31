//! A test set on disk: the sample, and the first files of each group's plan.

use std::{
    collections::{HashSet, VecDeque},
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use super::{Generated, Generator, Plan, Recipe, TestsetError, Written};
use crate::pipeline::Buffer;

/// How many variants of a file are tried, where it would repeat another.
const VARIANTS: u64 = 4;
/// How many random files are tried for each test that a group may have. In the first half of the
/// tries, a file is skipped if another file has the same answers.
const RANDOM_TRIES: usize = 4;

/// One test of a suite.
pub(crate) struct SuiteTest {
    /// The name, which says what the test is for.
    pub(crate) name: String,
    pub(crate) input: PathBuf,
    pub(crate) answer: PathBuf,
    pub(crate) cases: u64,
    weight: u128,
}

/// The tests of one group, or of a problem without groups. Small cases come before large ones.
pub(crate) struct SuiteGroup {
    pub(crate) tests: Vec<SuiteTest>,
    /// How many required tests the limit `tests` left no room for.
    pub(crate) left_out: usize,
    /// True if a required test was left out as a repeat of another.
    pub(crate) has_lost_repeat: bool,
}

/// Writes tests into one folder, with numbers as their file names. No test repeats another.
pub(crate) struct SuiteWriter<'a> {
    folder: &'a Path,
    files: usize,
    inputs: HashSet<u64>,
    on_test: &'a (dyn Fn() + Sync),
}

/// A file that has been written, and is not yet kept.
struct Made(Result<Option<(SuiteTest, Written)>, TestsetError>);

impl Buffer for Made {}

/// A recipe that waits for its turn.
struct Wanted {
    recipe: Recipe,
    is_required: bool,
    variants_left: u64,
}

impl<'a> SuiteWriter<'a> {
    /// `on_test` is called for each test that is kept.
    pub(crate) fn new(folder: &'a Path, on_test: &'a (dyn Fn() + Sync)) -> Self {
        Self { folder, files: 0, inputs: HashSet::new(), on_test }
    }

    /// Writes one test, or a variant of it if it repeats another. Returns `None` if neither can be
    /// made.
    pub(crate) fn add(
        &mut self,
        generator: &Generator<'_>,
        mut recipe: Recipe,
    ) -> Result<Option<SuiteTest>, TestsetError> {
        for _ in 0..5 * VARIANTS {
            self.files += 1;
            let Some((test, written)) = self.make(generator, &recipe, self.files)? else { break };
            if self.inputs.insert(written.input_hash) {
                return Ok(Some(test));
            }
            test.remove();
            recipe = recipe.variant();
        }
        Ok(None)
    }

    /// Writes the required tests and then random ones, up to the limit `tests`. They are generated
    /// in parallel.
    pub(crate) fn add_group(
        &mut self,
        plan: &Plan<'_>,
        seed: u64,
        most: usize,
    ) -> Result<SuiteGroup, TestsetError> {
        let generator = &plan.generator;
        // Every one of the setter's own tests is kept, even beyond the limit.
        let most = most.max(plan.required().iter().filter_map(Recipe::extra_test).count());
        let has_reference = generator.limits().problem.has_reference();
        let wanted = |is_required| {
            move |recipe| Wanted {
                recipe,
                is_required,
                variants_left: if is_required { VARIANTS } else { 0 },
            }
        };
        let mut queue = VecDeque::from_iter(plan.required().iter().cloned().map(wanted(true)));
        let mut random = plan.random(seed).take(RANDOM_TRIES * most).map(wanted(false));
        let mut group = SuiteGroup { tests: Vec::new(), left_out: 0, has_lost_repeat: false };
        let (mut answers, first_file) = (HashSet::new(), self.files);
        while group.tests.len() < most {
            let room = most - group.tests.len();
            let mut batch = Vec::from_iter(queue.drain(..room.min(queue.len())));
            if batch.is_empty() {
                batch.extend(random.by_ref().take(room));
            }
            if batch.is_empty() {
                break;
            }
            let batch = Vec::from_iter((self.files + 1..).zip(batch));
            let needs_new_answers = self.files - first_file < RANDOM_TRIES / 2 * most;
            self.files += batch.len();
            let mut all_made = Vec::new();
            let make = |(number, wanted): &(usize, Wanted)| {
                Made(self.make(generator, &wanted.recipe, *number))
            };
            generator.oracle.pipeline.for_each_file(&batch, make, |_, Made(made)| {
                made.map(|made| all_made.push(made))
            })?;

            for ((_, Wanted { recipe, is_required, variants_left }), made) in
                batch.into_iter().zip(all_made)
            {
                let Some((test, written)) = made else { continue };
                let is_new_answer = answers.insert(written.answer_hash) || has_reference;
                let is_new = (is_required || is_new_answer || !needs_new_answers)
                    && self.inputs.insert(written.input_hash);
                if is_new || recipe.extra_test().is_some() {
                    group.tests.push(test);
                    (self.on_test)();
                    continue;
                }
                test.remove();
                if variants_left > 0 {
                    queue.push_front(Wanted {
                        recipe: recipe.variant(),
                        is_required,
                        variants_left: variants_left - 1,
                    });
                } else {
                    group.has_lost_repeat |= is_required;
                }
            }
        }
        group.left_out = queue.len();
        group.tests.sort_by_key(|test| test.weight);
        Ok(group)
    }

    fn make(
        &self,
        generator: &Generator<'_>,
        recipe: &Recipe,
        number: usize,
    ) -> Result<Option<(SuiteTest, Written)>, TestsetError> {
        let failed = |error: io::Error| TestsetError::Write(Generated::Cases, error);
        let [input, answer] = ["in", "ans"].map(|end| self.folder.join(format!("{number}.{end}")));
        let create = |path| File::create(path).map(BufWriter::new).map_err(failed);
        let (mut input_file, mut answer_file) = (create(&input)?, create(&answer)?);
        let written = generator.write(recipe, &mut input_file, &mut answer_file)?;
        input_file.flush().and(answer_file.flush()).map_err(failed)?;
        drop((input_file, answer_file));
        let name = recipe.test_name(&generator.limits().problem);
        let mut test = SuiteTest { name, input, answer, cases: 0, weight: recipe.weight() };
        let Some(written) = written else {
            test.remove();
            return Ok(None);
        };
        test.cases = written.cases;
        Ok(Some((test, written)))
    }
}

impl SuiteTest {
    fn remove(self) {
        _ = fs::remove_file(self.input);
        _ = fs::remove_file(self.answer);
    }
}
