//! The kinds of test file that are made for a problem, depending on its limits.
//!
//! A large case is used only for what a small one cannot show: time, memory, array sizes and overflow.

use std::sync::Arc;

use super::{
    Generator, Profile, Recipe, Series, Solved, TestsetError,
    generate::{Amount, Blocks, CaseRng, Choices, Ends, Order, Size},
    recipe::{CaseSource, FileSize, MAX_FILE_BYTES, MAX_FILE_CASES, sizes_of},
};
use crate::board::{Instance, Role};
use crate::problem::{Field, Placement, Span};

/// The number of cases in a file if the problem states no limit. Judges' files seldom have more,
/// and solutions rely on that.
const USUAL_CASES: u64 = 2000;
/// If a problem has few different cases, a file holds each of them about this many times at most.
const MOST_REPEATS: u64 = 10;
/// How many squares a plain BFS may have to visit for one required test, and for one extra test.
/// Python visits about half a million in a second.
const REQUIRED_COST: u64 = 600_000;
const EXTRA_COST: u64 = 250_000;
/// The most cases in a file that is for one value of a setter's own field.
const CASES_AT_AN_END: u64 = 100;
/// The most squares that we search to answer one file.
const MAX_SEARCHED_AREA: u128 = 2_000_000_000;
/// How much the sides of a small board, and of a medium board, may exceed the smallest side.
const SMALL: i64 = 12;
const MEDIUM: i64 = 60;

impl Generator<'_> {
    /// Returns the files that reach the limits, with the most important first.
    pub(super) fn extremes(&self) -> Result<Vec<Recipe>, TestsetError> {
        let (limits, problem) = (self.limits(), &self.limits().problem);
        let input = &problem.input;
        let room = self.empty_file()?.room(problem.limits.total_area.map_or(u128::MAX, u128::from));
        let largest = limits.fullest_board(room).map_or(limits.axes, sizes_of);
        let has_lists = Role::ENDS.iter().any(|&role| input.counts(role));
        let has_parameters = problem.has_parameters() || problem.has_own_fields();
        let one = |name, choices, sizes| {
            Recipe::new(name, CaseSource::Generated { choices, sizes, count: 1, cost: 0 })
        };
        let many_targets =
            Choices { starts: Amount::Least, targets: Amount::Greatest, ..Choices::OPEN };

        let farthest = Choices {
            pair: Profile::Far,
            ends: Ends::Farthest,
            blocks: Blocks::Winding,
            // The least leap budget gives the longest routes, but the least value of a setter's own
            // field often gives a trivial answer.
            parameters: if problem.has_own_fields() { Amount::Few } else { Amount::Least },
            ..many_targets
        };
        // A limit on the blocked squares may allow a maze only on a smaller board.
        let is_maze_limited = problem.limits.of(Field::Count(Role::Block)).is_some();
        let up_to_largest = [0, 1].map(|axis| limits.axes[axis].up_to(largest[axis].max));
        let sizes = if is_maze_limited && limits.has_sides() { up_to_largest } else { largest };
        let name = if problem.has_reference() { "longest-route" } else { "largest-answer" };
        let mut recipes = vec![one(name, farthest, sizes)];
        if has_lists || has_parameters || input.gives_blocks() {
            // Sorted starts make a solution that searches from each of them slow.
            let full = Choices {
                ends: Ends::Reachable,
                blocks: Blocks::Sparse,
                starts: Amount::Greatest,
                parameters: Amount::Greatest,
                order: Order::Sorted,
                pair: Profile::Far,
                ..many_targets
            };
            recipes.push(one("largest", full, largest));
        }
        let smallest = Choices {
            size: Size::Smallest,
            starts: Amount::Least,
            targets: Amount::Least,
            parameters: Amount::Least,
            ..Choices::OPEN
        };
        if limits.most_cases() > 1 {
            recipes.extend(self.exhaustive_files().next());
        }
        if recipes.iter().all(|recipe| recipe.exhaustive_numbers().is_none())
            || has_lists
            || has_parameters
        {
            let cases =
                CaseSource::Generated { choices: smallest, sizes: limits.axes, count: 1, cost: 0 };
            recipes.push(Recipe::new("smallest", cases));
        }
        if limits.free_ends() > 0 || input.gives_blocks() {
            recipes.push(one(
                "open",
                Choices { ends: Ends::FromCentre, pair: Profile::Far, ..many_targets },
                largest,
            ));
        }
        for (axis, name) in [(0, "wide"), (1, "tall")] {
            // A knight needs a width of at least 3 to turn around.
            let side = limits.axes[axis].max;
            let thin_area = side as u128 * limits.axes[1 - axis].min.max(3) as u128;
            let board = limits.board_with_side(axis, side, room.min(thin_area));
            if let Some(sizes) = board.map(sizes_of).filter(|&sizes| sizes != largest) {
                recipes.push(one(
                    name,
                    Choices { ends: Ends::Across, starts: Amount::Least, ..Choices::OPEN },
                    sizes,
                ));
            }
        }
        if input.gives_blocks() && self.may_block() {
            let sizes =
                if input.has(Field::Count(Role::Block)) { largest } else { self.sizes(MEDIUM) };
            recipes.push(one(
                "most-blocked",
                Choices { blocks: Blocks::Most, pair: Profile::Largest, ..Choices::OPEN },
                sizes,
            ));
        }
        if limits.most_cases() > 1 && limits.limits_a_file() {
            if problem.limits.cases.is_some() {
                recipes.push(self.most_cases(0));
            }
            // A solution's time may grow with a field of the setter's own.
            let parameters =
                if problem.has_own_fields() { Amount::Greatest } else { Amount::Random };
            let choices = Choices {
                pair: Profile::Far,
                parameters,
                longest_list: self.list_share(),
                ..Choices::RANDOM
            };
            let far = CaseSource::Generated {
                choices,
                sizes: largest,
                count: limits.most_cases().min(MAX_FILE_CASES),
                cost: u64::MAX,
            };
            let cases = if limits.has_sides() {
                CaseSource::Filling { choices, area: self.most_area() }
            } else {
                far
            };
            recipes.push(Recipe::new("most-area", cases));
        }
        recipes.extend(self.ends_of_own_fields());
        Ok(recipes)
    }

    /// Returns a file for each end of each of the setter's own fields, and one for 0 if that is
    /// within the range. The other fields are small and not at an end, where they could hide a bug.
    fn ends_of_own_fields(&self) -> Vec<Recipe> {
        let limits = self.limits();
        let (sizes, count) = (self.sizes(MEDIUM), self.usual_count().min(CASES_AT_AN_END));
        let mut recipes = Vec::new();
        for index in 0..limits.problem.input.own_names.len() {
            let Span { min, max } = limits.span(Field::Own(index));
            let values = [
                ("least", min, min < max),
                ("greatest", max, min < max),
                ("zero", 0, min < 0 && 0 < max),
            ];
            for (name, value, _) in values.into_iter().filter(|&(.., is_needed)| is_needed) {
                let choices = Choices {
                    size: Size::LogScale,
                    ends: Ends::Reachable,
                    parameters: Amount::Few,
                    fixed_field: Some((index, value)),
                    longest_list: 1000,
                    ..Choices::RANDOM
                };
                let cases = CaseSource::Generated { choices, sizes, count, cost: EXTRA_COST };
                recipes.push(Recipe::new(name, cases).with_seed(recipes.len() as u64 + 3));
            }
        }
        recipes
    }

    /// Files of small and medium cases, each of one kind.
    pub(super) fn kinds(&self) -> Vec<Recipe> {
        let limits = self.limits();
        let count = self.usual_count();
        let reachable = Choices { ends: Ends::Reachable, longest_list: 1000, ..Choices::RANDOM };
        let file = |name, choices, more| {
            Recipe::new(
                name,
                CaseSource::Generated { choices, sizes: self.sizes(more), count, cost: EXTRA_COST },
            )
        };
        let mut recipes = Vec::new();
        if count > 1 && limits.invites_formula() {
            let (cheap, all) = (self.cheap_tricky, self.tricky.end().unwrap_or(0));
            // If a file holds few cases, some tricky cases are left out. The file `killers` makes
            // up for them.
            let firsts = (0..cheap).step_by(count as usize).take(2);
            let tricky = firsts.map(|first| (first..cheap.min(first + count), u64::MAX));
            let large = (limits.problem.has_two_ends() && cheap < all)
                .then_some((cheap..all, REQUIRED_COST));
            recipes.extend(tricky.chain(large).map(|(numbers, cost)| {
                Recipe::new("tricky", CaseSource::Tricky { numbers, cost })
            }));
        }
        if count > 1 {
            let small = file("small", Choices { ends: Ends::Anywhere, ..reachable }, SMALL);
            let alternating =
                file("alternating", Choices { pair: Profile::Alternating, ..reachable }, MEDIUM);
            // With the same seed, these files would have the same parameters and own values.
            recipes.extend([small.with_seed(1), alternating.with_seed(2)]);
        }
        // One case is all that such a file has, so random files seldom give these.
        if count == 1 && limits.has_sides() {
            let far = Choices {
                pair: Profile::Largest,
                ends: Ends::Farthest,
                starts: Amount::Least,
                ..Choices::OPEN
            };
            // Three is the least side on which a knight can turn.
            if limits.max() > 3 && limits.axes.iter().all(|axis| axis.min < 3) {
                let sizes = limits.axes.map(|axis| axis.up_to(3));
                recipes.push(Recipe::new(
                    "tiny",
                    CaseSource::Generated { choices: far, sizes, count, cost: 0 },
                ));
            }
            if limits.problem.has_parameters() {
                let generous = Choices { parameters: Amount::Greatest, ..far };
                recipes.push(file("large-parameters", generous, SMALL));
                if self.may_block() {
                    recipes.push(file(
                        "large-parameters",
                        Choices { blocks: Blocks::Dense, ..generous },
                        SMALL,
                    ));
                    recipes.push(file(
                        "large-parameters",
                        Choices { blocks: Blocks::Winding, ..generous },
                        MEDIUM,
                    ));
                }
            }
        }
        if self.may_block() {
            let on_medium = Choices { pair: Profile::Largest, starts: Amount::Few, ..reachable };
            recipes.push(file("dense", Choices { blocks: Blocks::Dense, ..on_medium }, MEDIUM));
            recipes.push(file(
                "walled",
                Choices { blocks: Blocks::Walled, ends: Ends::Anywhere, ..on_medium },
                MEDIUM,
            ));
        }
        recipes
    }

    /// Returns a file with the greatest number of random cases, on the largest boards that let them
    /// all fit.
    pub(crate) fn most_cases(&self, seed: u64) -> Recipe {
        let (limits, area) = (self.limits(), self.most_area());
        let count = u128::from(limits.most_cases().min(MAX_FILE_CASES))
            .min(area / limits.least_area())
            .max(1);
        let mut sizes = limits.axes;
        if let Some(board) = limits.fullest_board(area / count) {
            sizes = [0, 1].map(|axis| limits.axes[axis].up_to(sizes_of(board)[axis].max));
        }
        let choices = Choices { longest_list: self.list_share(), ..Choices::RANDOM };
        Recipe {
            name: "most-cases",
            cases: CaseSource::Generated { choices, sizes, count: count as u64, cost: u64::MAX },
            seed,
        }
    }

    /// Returns a file for which each of the [`Choices`] is random. With `is_full`, it has as many
    /// cases as the limits allow.
    pub(super) fn random(&self, seed: u64, number: u64, is_full: bool) -> Recipe {
        use {Amount::*, Profile as P};
        let (limits, rng) = (self.limits(), &mut CaseRng::new(seed, number, u64::MAX));
        let pairs = [
            P::Random,
            P::Random,
            P::Random,
            P::Corners,
            P::Near,
            P::Far,
            P::Narrow,
            P::Alternating,
        ];
        let pair = pairs[number as usize % pairs.len()];
        let blocks = rng.pick(&[
            Blocks::Fewest,
            Blocks::Sparse,
            Blocks::Random,
            Blocks::Random,
            Blocks::Dense,
            Blocks::Winding,
        ]);
        let blocks = if self.may_block() { blocks } else { Blocks::Fewest };
        let is_single = limits.most_cases() == 1;
        let choices = Choices {
            size: if matches!(pair, P::Narrow | P::Alternating) || rng.roll(0..=3) == 0 {
                Size::OfProfile
            } else {
                Size::LogScale
            },
            pair: if is_single && pair == P::Narrow { P::Random } else { pair },
            ends: match blocks {
                Blocks::Winding => Ends::Far,
                _ if !is_single && rng.roll(0..=1) == 0 => Ends::Anywhere,
                _ => Ends::Reachable,
            },
            blocks,
            starts: rng.pick(&[Least, Few, Random, Random]),
            targets: rng.pick(&[Random, Random, Greatest]),
            parameters: Random,
            fixed_field: None,
            order: rng.pick(&[
                Order::Shuffled,
                Order::Shuffled,
                Order::Sorted,
                Order::Reversed,
                Order::NearestFirst,
            ]),
            longest_list: if is_single { i64::MAX } else { self.list_share() },
        };
        let name = match (blocks, choices.pair) {
            (Blocks::Winding, _) => "winding",
            (Blocks::Dense, _) => "dense",
            (_, P::Alternating) if is_single => "random",
            (_, pair) => pair.name(),
        };
        let count =
            if is_full { limits.most_cases().min(MAX_FILE_CASES) } else { self.usual_count() };
        let cost = if is_full { u64::MAX } else { EXTRA_COST };
        let cases = CaseSource::Generated { choices, sizes: limits.axes, count, cost };
        Recipe { name, cases, seed: rng.roll(0..=i64::MAX - 1) as u64 }
    }

    /// A few small cases, for a statement that has no sample.
    pub(crate) fn made_up_sample(&self) -> Recipe {
        let choices = Choices {
            ends: Ends::Reachable,
            blocks: Blocks::Sparse,
            size: Size::LogScale,
            parameters: Amount::Few,
            ..Choices::OPEN
        };
        Recipe::new(
            "sample",
            CaseSource::Generated { choices, sizes: self.sizes(7), count: 2, cost: u64::MAX },
        )
    }

    /// Files that together hold every case, from the smallest board up.
    pub(super) fn exhaustive_files(&self) -> impl Iterator<Item = Recipe> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let (series, mut size) = (self.exhaustive.as_ref()?, self.empty_file().ok()?);
            let (first, mut cost) = (next, 0);
            while next < series.end()? && size.cases < USUAL_CASES && cost < REQUIRED_COST {
                let case = series.candidate(next);
                // A case that fits in no file is skipped.
                if !size.add(case.area()) && size.cases > 0 {
                    break;
                }
                cost += self.limits().solution_cost(&case);
                next += 1;
            }
            (first < next).then(|| Recipe::new("smallest", CaseSource::Exhaustive(first..next)))
        })
    }

    /// Packs these sequences of cases into legal files, without splitting a sequence.
    pub(crate) fn pack(
        &self,
        name: &'static str,
        runs: Vec<Vec<Instance>>,
    ) -> Result<Vec<Recipe>, TestsetError> {
        let empty = self.empty_file()?;
        let (mut files, mut size) = (Vec::<Vec<_>>::new(), empty);
        for run in runs {
            let with_run = |mut size: FileSize<'_>| run.iter().all(|case| size.add(case.area()));
            if files.is_empty() || size.cases >= USUAL_CASES || !with_run(size) {
                if !with_run(empty) {
                    continue;
                }
                files.push(Vec::new());
                size = empty;
            }
            for case in &run {
                size.add(case.area());
            }
            files.last_mut().expect("a file was begun").push(run);
        }
        Ok(files
            .into_iter()
            .map(|runs| Recipe::new(name, CaseSource::Listed(Arc::from(runs))))
            .collect())
    }

    /// Returns many small cases of every kind, with the smallest first, in a bounded time. They are
    /// the candidates for a smaller failing case, and for a case that kills a wrong solver.
    pub(crate) fn small_cases(&self) -> Vec<Solved> {
        const SQUARES: u128 = 400_000;
        let few = Choices { longest_list: 50, starts: Amount::Few, ..Choices::RANDOM };
        let far = Choices { pair: Profile::Far, ends: Ends::Far, starts: Amount::Least, ..few };
        let mut kinds = vec![
            few,
            Choices { ends: Ends::Reachable, targets: Amount::Greatest, ..few },
            Choices { pair: Profile::Near, ..few },
            Choices { pair: Profile::Corners, ..few },
            Choices { pair: Profile::Narrow, ..few },
            Choices { pair: Profile::Same, ..few },
            far,
        ];
        if self.may_block() {
            kinds.extend([Blocks::Dense, Blocks::Winding].map(|blocks| Choices { blocks, ..far }));
            kinds.extend([
                Choices { blocks: Blocks::Walled, ..few },
                Choices { ends: Ends::Blocked, blocks: Blocks::Fewest, ..few },
            ]);
        }
        let mut cases = self.first_cases(&self.tricky, self.tricky.end().unwrap_or(0), SQUARES);
        cases.extend(self.exhaustive.iter().flat_map(|all| self.first_cases(all, 2500, SQUARES)));
        let mut all_sizes = Vec::from([4, SMALL, 40].map(|more| self.sizes(more)));
        all_sizes.dedup();
        for sizes in all_sizes {
            for (seed, &choices) in (0..).zip(&kinds) {
                cases.extend(self.first_cases(
                    &self.series(choices, sizes, seed),
                    60,
                    SQUARES / 20,
                ));
            }
        }
        cases.sort_by_cached_key(|solved| (solved.instance.area(), solved.answer.longest()));
        cases
    }

    /// Returns up to `count` cases of a series, at a total cost of about `squares` at most. A case
    /// is left out if it cannot be generated, or cannot be answered within the memory limit.
    pub(super) fn first_cases(
        &self,
        series: &Series<'_>,
        count: u64,
        mut squares: u128,
    ) -> Vec<Solved> {
        let (limits, mut cases) = (self.limits(), Vec::new());
        let solver = &mut self.oracle.pipeline.first_worker().solver();
        let fields = Role::ALL
            .map(Field::Count)
            .into_iter()
            .filter(|&field| limits.problem.input.has(field));
        let least_listed: i64 = fields.map(|field| limits.span(field).min).sum();
        for number in 0..count.min(series.end().unwrap_or(count)) {
            let cost = limits.own_cost(&series.candidate(number)) + least_listed as u128;
            let Some(left) = squares.checked_sub(cost) else { continue };
            squares = left;
            match series.get(solver, number) {
                Ok(asked) => cases.extend(asked),
                Err(_) => break,
            }
        }
        cases
    }

    /// The number of cases in a file that does not have to reach the problem's limit on cases.
    fn usual_count(&self) -> u64 {
        let limits = self.limits();
        let useful = self.different_cases.map_or(USUAL_CASES, |cases| cases * MOST_REPEATS);
        useful.min(USUAL_CASES).max(limits.fewest_cases()).min(limits.most_cases())
    }

    /// Returns the sizes that exceed the smallest by at most `more`.
    fn sizes(&self, more: i64) -> [Span; 2] {
        self.limits().axes.map(|axis| axis.up_to(axis.min + more))
    }

    fn may_block(&self) -> bool {
        let problem = &self.limits().problem;
        problem.input.gives_blocks()
            && problem.limits.of(Field::Count(Role::Block)).is_none_or(|span| span.max > 0)
    }

    /// The longest list that each case of a full file can have.
    fn list_share(&self) -> i64 {
        let cases = self.limits().most_cases().min(if self.limits().limits_a_file() {
            MAX_FILE_CASES
        } else {
            100
        });
        (MAX_FILE_BYTES as u64 / 32 / cases) as i64
    }

    /// The greatest total area of the boards in one generated file.
    fn most_area(&self) -> u128 {
        let problem = &self.limits().problem;
        let ours = if problem.input.gives_blocks() || problem.input.target == Placement::All {
            MAX_FILE_BYTES / 3
        } else if problem.has_formula() {
            u128::MAX
        } else {
            MAX_SEARCHED_AREA
        };
        problem.limits.total_area.map_or(ours, |total| ours.min(total.into()))
    }
}
