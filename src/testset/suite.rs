//! A test set on disk: the sample, and the first files of each group's plan.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    fs::{self, File},
    hash::{DefaultHasher, Hasher},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Generated, Generator, Plan, Recipe, TestsetError};
use crate::pipeline::{self, Buffer};

/// How many variants of a required test are tried, if it repeats another test or, with a reference,
/// has the most common answer.
const VARIANTS: u64 = 8;
const SAMPLE_TRIES: usize = 20;
/// How many random files are tried for each test that a group may have: to find different answers,
/// and to find different inputs.
const TRIES_FOR_ANSWERS: usize = 3;
const TRIES_FOR_INPUTS: usize = 4;

/// One test of a suite.
pub(crate) struct SuiteTest {
    /// The name, which says what the test is for.
    pub(crate) name: String,
    pub(crate) input: PathBuf,
    pub(crate) answer: PathBuf,
    pub(crate) cases: u64,
    weight: u128,
    input_hash: u64,
    answer_hash: u64,
}

/// The tests of one group, or of a problem without groups. Small cases come before large ones.
pub(crate) struct SuiteGroup {
    pub(crate) tests: Vec<SuiteTest>,
    /// How many required tests the limit `tests` left no room for.
    pub(crate) left_out: usize,
    /// True if a required test was left out as a repeat of another.
    pub(crate) has_lost_repeat: bool,
}

/// Returns what the setter's reference prints for a test.
pub(crate) type RunReference<'a, E> = &'a (dyn Fn(&SuiteTest) -> Result<Arc<[u8]>, E> + Sync);

/// Writes tests into one folder, with numbers as their file names. No test repeats another.
pub(crate) struct SuiteWriter<'a, E> {
    folder: &'a Path,
    files: usize,
    inputs: HashSet<u64>,
    reference: Option<RunReference<'a, E>>,
    on_test: &'a (dyn Fn() + Sync),
}

/// A file that has been written, and is not yet kept.
struct Made<E>(Result<Option<SuiteTest>, E>);

impl<E: Send> Buffer for Made<E> {}

/// A recipe that waits for its turn.
struct Wanted {
    recipe: Recipe,
    is_required: bool,
    variants_left: u64,
}

impl<'a, E: From<TestsetError> + From<pipeline::Error> + Send> SuiteWriter<'a, E> {
    /// `on_test` is called for each test that is sure to be kept.
    pub(crate) fn new(
        folder: &'a Path,
        reference: Option<RunReference<'a, E>>,
        on_test: &'a (dyn Fn() + Sync),
    ) -> Self {
        Self { folder, files: 0, inputs: HashSet::new(), reference, on_test }
    }

    /// Writes one test, or a variant of it if it repeats another. Returns `None` if neither can be
    /// made.
    pub(crate) fn add(
        &mut self,
        generator: &Generator<'_>,
        mut recipe: Recipe,
    ) -> Result<Option<SuiteTest>, E> {
        for _ in 0..SAMPLE_TRIES {
            self.files += 1;
            let Some(test) = self.make(generator, &recipe, self.files)? else { break };
            if self.inputs.insert(test.input_hash) {
                return Ok(Some(test));
            }
            test.remove();
            recipe = recipe.variant();
        }
        Ok(None)
    }

    /// Writes the required tests and then random ones, up to `most` tests. Of the random tests,
    /// those with the rarest answers are kept, so that a program which always prints the same
    /// answer passes few of them.
    pub(crate) fn add_group(
        &mut self,
        plan: &Plan<'_>,
        seed: u64,
        most: usize,
    ) -> Result<SuiteGroup, E> {
        // Every one of the setter's own tests is kept, even beyond the limit.
        let most = most.max(plan.required().iter().filter_map(Recipe::extra_test).count());
        let wanted = |is_required| {
            move |recipe| Wanted {
                recipe,
                is_required,
                variants_left: if is_required { VARIANTS } else { 0 },
            }
        };
        let mut queue = VecDeque::from_iter(plan.required().iter().cloned().map(wanted(true)));
        let mut random = plan.random(seed).take(TRIES_FOR_INPUTS * most).map(wanted(false));
        let mut group = SuiteGroup { tests: Vec::new(), left_out: 0, has_lost_repeat: false };
        // A spare test has the same answers as some earlier tests, and comes with their number.
        let mut spares = Vec::<(usize, SuiteTest)>::new();
        let (mut answer_counts, mut random_tries) = (HashMap::new(), 0);
        while group.tests.len() < most {
            let room = most - group.tests.len();
            let mut batch = Vec::from_iter(queue.drain(..room.min(queue.len())));
            let has_searched = random_tries >= TRIES_FOR_ANSWERS * most;
            if batch.is_empty() && !(has_searched && spares.len() == room) {
                batch.extend(random.by_ref().take(room));
                random_tries += room;
            }
            if batch.is_empty() {
                break;
            }
            // The smallest cases come first, because they show which answers are trivial.
            if self.reference.is_some() {
                batch.sort_by_key(|wanted| (wanted.recipe.is_random(), wanted.recipe.weight()));
            }
            for (wanted, test) in self.make_all(&plan.generator, batch)? {
                let Wanted { recipe, is_required, variants_left } = wanted;
                let is_repeat = self.inputs.contains(&test.input_hash);
                // The required tests are designed for distances. For a reference's question, their
                // first variant may have a trivial answer.
                let is_common = self.reference.is_some()
                    && recipe.is_random()
                    && is_most_common(test.answer_hash, &answer_counts);
                if is_repeat && recipe.extra_test().is_none() || is_common && variants_left > 0 {
                    test.remove();
                    if let Some(variants_left) = variants_left.checked_sub(1) {
                        let recipe = recipe.variant();
                        queue.push_front(Wanted { recipe, is_required, variants_left });
                    } else {
                        group.has_lost_repeat |= is_required;
                    }
                    continue;
                }
                self.inputs.insert(test.input_hash);
                let earlier = answer_counts.entry(test.answer_hash).or_default();
                if is_required || *earlier == 0 {
                    group.tests.push(test);
                    (self.on_test)();
                } else {
                    spares.push((*earlier, test));
                }
                *earlier += 1;
            }
            spares.sort_by_key(|&(earlier, _)| earlier);
            for (_, test) in spares.split_off(spares.len().min(most - group.tests.len())) {
                self.inputs.remove(&test.input_hash);
                test.remove();
            }
        }
        group.tests.extend(spares.into_iter().map(|(_, test)| test));
        group.left_out = queue.len();
        group.tests.sort_by_key(|test| test.weight);
        Ok(group)
    }

    /// Makes the files in parallel. A recipe that the limits rule out is left out.
    fn make_all(
        &mut self,
        generator: &Generator<'_>,
        batch: Vec<Wanted>,
    ) -> Result<Vec<(Wanted, SuiteTest)>, E> {
        let batch = Vec::from_iter((self.files + 1..).zip(batch));
        self.files += batch.len();
        let mut tests = Vec::new();
        generator.oracle.pipeline.for_each_file(
            &batch,
            |(number, wanted)| Made(self.make(generator, &wanted.recipe, *number)),
            |_, Made(made)| made.map(|test| tests.push(test)),
        )?;
        let made = batch.into_iter().zip(tests);
        Ok(made.filter_map(|((_, wanted), test)| Some((wanted, test?))).collect())
    }

    fn make(
        &self,
        generator: &Generator<'_>,
        recipe: &Recipe,
        number: usize,
    ) -> Result<Option<SuiteTest>, E> {
        let failed = |error: io::Error| TestsetError::Write(Generated::Cases, error);
        let [input, answer] = ["in", "ans"].map(|end| self.folder.join(format!("{number}.{end}")));
        let create = |path| File::create(path).map(BufWriter::new).map_err(failed);
        let (mut input_file, mut answer_file) = (create(&input)?, create(&answer)?);
        let written = generator.write(recipe, &mut input_file, &mut answer_file)?;
        input_file.flush().and(answer_file.flush()).map_err(failed)?;
        drop((input_file, answer_file));
        let contents = written.unwrap_or_default();
        let mut test = SuiteTest {
            name: recipe.test_name(&generator.limits().problem),
            input,
            answer,
            cases: contents.cases,
            weight: recipe.weight(),
            input_hash: contents.input_hash,
            answer_hash: contents.answer_hash,
        };
        if written.is_none() {
            test.remove();
            return Ok(None);
        }
        // A repeated input is dropped, unless it is one of the setter's own tests.
        let may_be_kept = !self.inputs.contains(&test.input_hash) || recipe.extra_test().is_some();
        if let Some(reference) = self.reference.filter(|_| may_be_kept) {
            let text = reference(&test)?;
            fs::write(&test.answer, &text).map_err(failed)?;
            let mut hasher = DefaultHasher::new();
            hasher.write(&text);
            test.answer_hash = hasher.finish();
        }
        Ok(Some(test))
    }
}

/// True if earlier tests have this answer, and no other answer is more common among them.
fn is_most_common(answer: u64, counts: &HashMap<u64, usize>) -> bool {
    counts.get(&answer).is_some_and(|own| counts.values().all(|other| other <= own))
}

impl SuiteTest {
    fn remove(self) {
        _ = fs::remove_file(self.input);
        _ = fs::remove_file(self.answer);
    }
}
