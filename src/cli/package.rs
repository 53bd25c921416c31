//! `knight gen --suite DIR --host HOST`

use std::{
    collections::HashSet,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{InputPath, TrustFlags, set};
use crate::judge::{
    BuildOptions, BuildPolicy, ChosenLimits, Driver, FileTest, Language, NamedFiles, Program,
    Reference, Submission, Verdict,
};
use crate::os::{files::folder_of, shown};
use crate::package::{Host, Package, PackageError, PackageTest, Solution, Standing, Subtask};
use crate::pipeline::{Pipeline, ReadOptions};
use crate::problem::{Group, Problem, Span, StatedSolution, StatedVerdict};
use crate::stress::{Aim, Exam, GroupOfTests, Tests, Unwatched, grade};
use crate::testset::{Limits, SuiteTest, TestFiles};

/// Turns the tests of a suite into a package.
pub(super) struct Packer<'a> {
    pub(super) host: Host,
    pub(super) problem: &'a Problem,
    pub(super) side: Option<Span>,
    pub(super) trust: &'a TrustFlags,
    pub(super) reference: Option<&'a Reference>,
    pub(super) reader: &'a ReadOptions,
    pub(super) pipeline: &'a Pipeline,
}

impl Packer<'_> {
    /// Writes into `tree` the package that is to be published as `folder`. Each test comes with its
    /// path in a plain suite. Returns notes for the setter.
    pub(super) fn pack(
        &self,
        suite: &[(PathBuf, &SuiteTest)],
        tree: &Path,
        folder: &Path,
    ) -> Result<Vec<String>> {
        let tests = Vec::from_iter(suite.iter().map(|(path, test)| self.test(path, test)));
        let subtasks = self.subtasks(&tests)?;
        let solutions = self.solutions(&tests, &subtasks)?;
        let real_folder = folder.canonicalize().or_else(|_| path::absolute(folder))?;
        let name = real_folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let limits = Limits::stated(self.problem.clone(), self.side)?;
        let package = Package::new(self.host, name, limits, subtasks, tests, solutions);
        package.lay_out(tree).map_err(|mut error| {
            if let PackageError::Refused { help, .. } = &mut error
                && self.problem.is_built_in()
            {
                *help += &format!(
                    "; `knight formats {}` prints a problem file to edit",
                    self.problem.name
                );
            }
            let is_of_problem = matches!(error, PackageError::Key(_));
            let place = if is_of_problem { self.problem.name.clone() } else { shown(folder) };
            anyhow::Error::new(error).context(place)
        })
    }

    fn test(&self, path: &Path, SuiteTest { input, answer, cases, .. }: &SuiteTest) -> PackageTest {
        let mut groups = self.problem.groups.iter();
        let group = groups.position(|group| folder_of(path).ends_with(&group.name));
        PackageTest {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            subtask: if path.starts_with("sample") { None } else { group.or(Some(0)) },
            input: input.clone(),
            answer: answer.clone(),
            cases: *cases,
        }
    }

    /// A test counts for every group whose limits it keeps, as it does in `stress --tests`.
    fn subtasks(&self, tests: &[PackageTest]) -> Result<Vec<Subtask>> {
        if self.problem.groups.is_empty() {
            let limits = Limits::stated(self.problem.clone(), self.side)?;
            let tests = Vec::from_iter(0..tests.len());
            return Ok(vec![Subtask { limits, points: Group::USUAL_TOTAL, tests }]);
        }
        let mut subtasks = Vec::new();
        for (place, group) in self.problem.groups.iter().enumerate() {
            let limits = Limits::stated(self.problem.of_group(group), self.side)?;
            let mut members = Vec::new();
            for (index, test) in tests.iter().enumerate() {
                let file = InputPath::File(test.input.clone());
                if test.subtask == Some(place)
                    || set::keeps_limits(&file, &limits, self.reader, self.pipeline)?
                {
                    members.push(index);
                }
            }
            subtasks.push(Subtask { limits, points: group.points, tests: members });
        }
        Ok(subtasks)
    }

    /// The solutions that the host's package can hold. The reference counts as an accepted
    /// solution.
    fn solutions(&self, tests: &[PackageTest], subtasks: &[Subtask]) -> Result<Vec<Solution>> {
        let files = &self.problem.files;
        let mut sources = Vec::from_iter(
            files.reference.iter().map(|file| (&file.path, Some(Standing::Accepted))),
        );
        for stated in &files.solutions {
            if sources.iter().all(|&(path, _)| *path != stated.source.path) {
                sources.push((&stated.source.path, self.stated_standing(stated, subtasks)));
            }
        }
        let (mut solutions, mut loaded) = (Vec::new(), Vec::new());
        for (path, standing) in sources {
            if !self.host.takes_solution(standing == Some(Standing::Accepted)) {
                continue;
            }
            // Only the compiler knows the name of a Java solution's class.
            let has_classes = Language::of(path).is_some_and(|language| language.has_classes);
            let needs_build = standing.is_none() || has_classes;
            // Such a solution is refused if there is no sandbox, just like a student's.
            let to_build = if needs_build { std::slice::from_ref(path) } else { &[] };
            let trust = self.trust.trust(to_build, Vec::new(), true)?;
            let policy = BuildPolicy { trust, driver: Driver::of(self.problem, None) };
            let source = Submission::loose(path, &HashSet::new(), &policy);
            let helpers = source.paths().skip(1).cloned().collect();
            if let (Some(standing), false) = (standing, needs_build) {
                solutions.push(Solution {
                    source: path.clone(),
                    helpers,
                    main_class: None,
                    standing,
                });
                continue;
            }
            let memory_bytes = greatest_limits(subtasks).memory_bytes.unwrap_or_default();
            let options = BuildOptions { is_checked: false, memory_bytes, header: None };
            let program = Program::build(&source, options)?;
            if standing.is_none() && loaded.is_empty() {
                loaded = self.load(tests)?;
            }
            let standing = match standing {
                Some(standing) => standing,
                None => self.judge(&program, &loaded, subtasks).with_context(|| shown(path))?,
            };
            let main_class =
                program.main_class().filter(|_| !program.is_function).map(str::to_owned);
            solutions.push(Solution { source: path.clone(), helpers, main_class, standing });
        }
        Ok(solutions)
    }

    /// `None` if the problem file leaves open whether the solution passes a group, or how it fails.
    fn stated_standing(&self, solution: &StatedSolution, subtasks: &[Subtask]) -> Option<Standing> {
        let groups = &self.problem.groups;
        let is_full = |points| Group::are_same_points(points, Group::total_points(groups));
        let limits_of = |subtask: &Subtask| (subtask.time(), subtask.mebibytes());
        let has_one_limit =
            subtasks.iter().all(|subtask| limits_of(subtask) == limits_of(&subtasks[0]));
        match (solution.verdict, solution.points) {
            (Some(StatedVerdict::Accepted), _) => Some(Standing::Accepted),
            (None, Some(points)) if is_full(points) => Some(Standing::Accepted),
            // Under the greatest limits, it may pass more groups than is stated.
            _ if !has_one_limit => None,
            (_, Some(points)) if points > 0.0 => Some(Standing::Partial),
            (Some(verdict), points) if points.is_some() || groups.is_empty() => {
                Some(Standing::Rejected(verdict.into()))
            }
            _ => None,
        }
    }

    fn load(&self, tests: &[PackageTest]) -> Result<Vec<FileTest<'_>>> {
        let mut loaded = Vec::new();
        for test in tests {
            let files = TestFiles { input: test.input.clone(), answer: None };
            loaded.push(FileTest::new(files, self.reader, self.pipeline, self.reference)?);
        }
        Ok(loaded)
    }

    /// Runs a solution on the tests.
    fn judge(
        &self,
        program: &Program,
        tests: &[FileTest<'_>],
        subtasks: &[Subtask],
    ) -> Result<Standing> {
        let group = |subtask: &Subtask| GroupOfTests {
            problem: Some(self.problem.clone()),
            tests: subtask.tests.clone(),
        };
        let exam = Exam {
            tests: Tests::Existing {
                tests,
                groups: subtasks.iter().map(group).collect(),
                has_bad_tests: false,
                runs_every_test: false,
            },
            reference: self.reference,
            limits: greatest_limits(subtasks),
            files: &NamedFiles::default(),
            pipeline: self.pipeline,
        };
        let aim = Aim::Measure { time_factor: 1 };
        let grade = grade(program, &exam, aim, self.pipeline.thread_count(), &Unwatched)?;
        Ok(match grade.verdict() {
            Verdict::Accepted => Standing::Accepted,
            _ if grade.verdicts.contains(&Verdict::Accepted) => Standing::Partial,
            verdict => Standing::Rejected(verdict),
        })
    }
}

/// Only Kattis takes solutions that fail, and it gives every group the greatest limits.
fn greatest_limits(subtasks: &[Subtask]) -> ChosenLimits {
    ChosenLimits {
        time: subtasks.iter().map(Subtask::time).max(),
        memory_bytes: subtasks.iter().map(|subtask| subtask.mebibytes() << 20).max(),
    }
}
