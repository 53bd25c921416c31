//! Flags that mean the same in every subcommand, and the plain settings they resolve to.

use std::{
    ffi::{OsStr, OsString},
    hash::{BuildHasher, RandomState},
    io::Read,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::{InputPath, console};
use crate::board::Piece;
use crate::engine::{Engine, Solver};
use crate::hint::Setting;
use crate::io::Access;
use crate::judge::Trust;
use crate::os::{process, shown};
use crate::pipeline::{Pipeline, ReadOptions};
use crate::problem::{
    BoardSpec, Format, Group, Mismatch, Overrides, Problem, Span, is_answer_text,
};
use crate::simd::{Backend, Vectors};
use crate::testset::{Limits, Oracle, find_tests};
use crate::units;

/// A parser that offers each choice by its name.
pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [T],
    describe: fn(T) -> PossibleValue,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().copied().map(describe)).try_map(move |name| {
        let mut choices = choices.iter().copied();
        choices.find(|&choice| describe(choice).get_name() == name).ok_or("no such choice")
    })
}

pub(super) fn engines() -> impl TypedValueParser<Value = Engine> {
    one_of(&Engine::ALL, describe)
}

fn describe(engine: Engine) -> PossibleValue {
    PossibleValue::new(engine.name()).help(match engine {
        Engine::Auto => "the fastest algorithm that applies",
        Engine::Formula => "constant time, for a knight on an open board",
        Engine::Bfs => "breadth-first search",
        Engine::Bidirectional => "breadth-first search from both ends",
        Engine::Astar => "A*, guided by the open-board distance",
    })
}

#[derive(clap::Args)]
#[command(next_help_heading = "Format")]
pub(super) struct FormatFlags {
    /// A name from `knight formats`, or your own problem file [default: detected when reading,
    /// square when writing]
    #[arg(short, long, value_name = "NAME|FILE.toml")]
    format: Option<PathBuf>,

    /// The number of the first row and of the first column [default: the format's]
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(i64).range(0..=1))]
    base: Option<i64>,

    /// Coordinates run from 0 to L, so a side of L has L+1 squares
    #[arg(long)]
    inclusive: bool,

    /// The file has only the cases, with no count before them and no closing line after them
    #[arg(long)]
    no_count: bool,

    /// The answer for a case with no path [default: the format's, or -1]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = answer_text)]
    unreachable: Option<String>,
}

fn answer_text(text: &str) -> Result<String, &'static str> {
    if !is_answer_text(text) {
        return Err("expected one line of text, of 1 to 100 bytes");
    }
    Ok(text.to_owned())
}

pub(super) fn built_in(name: &str) -> Result<Format> {
    Format::named(name).with_context(|| {
        let names = Vec::from_iter(Format::all().map(|format| format.name())).join(", ");
        format!("there is no format `{name}`\nhelp: the formats are {names}; the name of a problem file ends in .toml")
    })
}

/// Loads the value of `--format`. It names a file if it has a dot or a folder in it, and otherwise
/// a built-in format.
fn load_problem(word: &Path) -> Result<Problem> {
    const MAX_BYTES: u64 = 1 << 20;
    let name = shown(word);
    if !name.contains('.') && word.components().count() <= 1 {
        return Ok(built_in(&name)?.problem().clone());
    }
    let read = || -> Result<Problem> {
        let file = std::fs::File::open(word).context("cannot read")?;
        let decoder = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
        let text = std::io::read_to_string(decoder.take(MAX_BYTES + 1)).context("cannot read")?;
        ensure!(
            text.len() as u64 <= MAX_BYTES,
            "a problem file is at most 1 MiB; is this the file of cases?"
        );
        let mut problem: Problem = text.parse()?;
        Arc::make_mut(&mut problem.files).locate(word.parent().unwrap_or(Path::new("")))?;
        Ok(problem)
    };
    let problem = read().with_context(|| name.clone())?;
    Ok(Problem { name, ..problem })
}

/// Refuses a flag that was given if the problem has a reference, which the flag would not affect.
pub(super) fn refuse_with_reference(problem: Option<&Problem>, flag: &str) -> Result<()> {
    match problem {
        Some(problem) if problem.has_reference() => bail!(
            "{}: its `reference` gives the answers, and {flag} has no effect on that\nhelp: drop {flag}",
            problem.name
        ),
        _ => Ok(()),
    }
}

impl FormatFlags {
    pub(super) fn overrides(&self) -> Result<Overrides> {
        ensure!(
            !(self.inclusive && self.base == Some(1)),
            "--base 1 (coordinates 1..=L) and --inclusive (0..=L) contradict each other; pass one of them"
        );
        let problem = self.format.as_deref().map(load_problem).transpose()?;
        super::hints::set_has_reference(problem.as_ref().is_some_and(Problem::has_reference));
        if let Some(word) = self.words().first() {
            refuse_with_reference(problem.as_ref(), word.split('=').next().unwrap_or(word))?;
        }
        Ok(Overrides {
            problem,
            base: self.base,
            inclusive: self.inclusive,
            no_count: self.no_count,
            unreachable: self.unreachable.clone(),
            ..Overrides::default()
        })
    }

    /// The value of `--format`, as it was given.
    pub(super) fn word(&self) -> Option<&OsStr> {
        self.format.as_deref().map(Path::as_os_str)
    }

    /// The problem file, if one was named. No output may replace it.
    pub(super) fn file(&self) -> Option<InputPath> {
        self.format.clone().filter(|word| word.is_file()).map(InputPath::File)
    }

    /// These flags again, to put in a suggested command. `--format` is left to the caller.
    pub(super) fn words(&self) -> Vec<String> {
        let mut words = Vec::from_iter(self.base.map(|base| format!("--base={base}")));
        words.extend(self.inclusive.then(|| "--inclusive".to_owned()));
        words.extend(self.no_count.then(|| "--no-count".to_owned()));
        words.extend(self.unreachable.as_ref().map(|text| format!("--unreachable={text}")));
        words
    }
}

/// Refuses a problem whose sample breaks its own limits. `solve` needs neither the sample nor the
/// limits.
pub(super) fn check_sample(overrides: &Overrides) -> Result<()> {
    let Some(problem) = &overrides.problem else { return Ok(()) };
    if matches!(problem.input.board, BoardSpec::Map(_)) {
        return Ok(());
    }
    let pipeline = &Pipeline::new(Some(NonZeroUsize::MIN), Solver::default());
    Ok(Oracle { limits: Limits::stated(problem.clone(), None)?, pipeline }.check_sample()?)
}

/// The problem in which to write cases.
pub(super) fn problem_to_write(overrides: &Overrides) -> Result<Problem> {
    Ok(overrides.apply(overrides.problem.as_ref().unwrap_or(default_problem(overrides)))?)
}

/// If no problem was named, names the default one, so that files are read as they are generated.
pub(super) fn name_problem(overrides: &mut Overrides) {
    let default = default_problem(overrides);
    overrides.problem.get_or_insert_with(|| default.clone());
}

fn default_problem(overrides: &Overrides) -> &'static Problem {
    if overrides.map.is_some() { Format::PAIRS.problem() } else { Format::SQUARE.problem() }
}

#[derive(clap::Args)]
pub(super) struct SideFlags {
    /// The smallest and the largest side of a board. On an endless board, this limits the absolute
    /// value of each coordinate [default: the problem's limits]
    #[arg(long, value_name = "MIN..MAX", value_parser = units::side_range)]
    side: Option<(i64, i64)>,
}

impl SideFlags {
    pub(super) fn limits(&self, problem: Problem) -> Result<Limits> {
        Ok(Limits::new(problem, self.span())?)
    }

    pub(super) fn span(&self) -> Option<Span> {
        self.side.map(|(min, max)| Span::new(min, max))
    }

    /// The flag again, to put in a suggested command.
    pub(super) fn words(&self) -> Option<String> {
        self.side.map(|(min, max)| format!("--side={min}..{max}"))
    }
}

#[derive(clap::Args)]
pub(super) struct GroupFlags {
    /// Use the limits of this subtask, which is one of the problem file's [[groups]]
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
}

impl GroupFlags {
    /// Hosts pass an empty name for a test that is in no group.
    pub(super) fn name(&self) -> Option<&str> {
        self.group.as_deref().filter(|name| !name.is_empty())
    }

    pub(super) fn find<'a>(&self, problem: &'a Problem) -> Result<Option<&'a Group>> {
        let Some(name) = self.name() else { return Ok(None) };
        if let Some(group) = problem.groups.iter().find(|group| group.name == name) {
            return Ok(Some(group));
        }
        let names = Vec::from_iter(problem.groups.iter().map(|group| group.name.as_str()));
        let help = match &names[..] {
            [] => "give --format a problem file that has [[groups]]".to_owned(),
            _ => format!("its groups are {}", names.join(", ")),
        };
        bail!("the problem `{}` has no group `{name}`\nhelp: {help}", problem.name)
    }

    /// The problem with the group's limits, if one was named.
    pub(super) fn narrow(&self, problem: &Problem) -> Result<Problem> {
        Ok(self.find(problem)?.map_or_else(|| problem.clone(), |group| problem.of_group(group)))
    }
}

#[derive(clap::Args)]
pub(super) struct SeedFlags {
    /// The random seed. The same seed gives the same cases [default: a new one, which is printed]
    #[arg(long, value_name = "N", value_parser = units::amount)]
    pub(super) seed: Option<u64>,
}

impl SeedFlags {
    /// Returns the given seed, or a new one that is short enough to type.
    pub(super) fn resolve(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000)
    }
}

#[derive(clap::Args)]
pub(super) struct ProblemFlags {
    #[command(flatten)]
    pub(super) format: FormatFlags,
    #[command(flatten)]
    pub(super) piece: PieceFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Piece and map")]
pub(super) struct PieceFlags {
    /// The piece: knight, horse (xiangqi), camel, zebra, A,B for any leaper, a union such as
    /// 1,2+2,2, or a list of moves such as '(1,2) (-2,±1)' [default: the format's, or knight]
    #[arg(long)]
    piece: Option<Piece>,

    /// Use the board in FILE, where . is a free square and # is blocked. x is the column and y is
    /// the row. The default format is then pairs
    #[arg(long, value_name = "FILE")]
    map: Option<InputPath>,

    /// The memory limit for all searches together, and for the window of a `zstd --long` file
    #[arg(long, value_name = "SIZE", default_value = "1GiB", value_parser = units::amount)]
    max_memory: u64,
}

impl PieceFlags {
    /// The piece and the map again, to put in a suggested command.
    pub(super) fn words(&self) -> Vec<OsString> {
        let mut words =
            Vec::from_iter(self.piece.as_ref().map(|piece| format!("--piece={piece}").into()));
        if let Some(InputPath::File(path)) = &self.map {
            words.extend(["--map".into(), path.into()]);
        }
        words
    }
}

impl ProblemFlags {
    /// The files that these flags name. No output may replace one.
    pub(super) fn files(&self) -> Vec<InputPath> {
        self.format.file().into_iter().chain(self.piece.map.clone()).collect()
    }

    /// The files that these flags name, and the files that the problem file names.
    pub(super) fn files_with(&self, overrides: &Overrides) -> Vec<InputPath> {
        self.files().into_iter().chain(files_of_problem(overrides)).collect()
    }

    /// How to read the cases, and how to answer them.
    pub(super) fn resolve(&self, engine: Engine) -> Result<(ReadOptions, Solver)> {
        let PieceFlags { piece, map, max_memory } = &self.piece;
        let access = Access { may_map: true, max_memory: *max_memory };
        let mut overrides = Overrides { piece: piece.clone(), ..self.format.overrides()? };
        let problem = overrides.problem.as_ref();
        if piece.is_some() {
            refuse_with_reference(problem, "--piece")?;
        }
        if let (Some(problem), Some(_)) = (problem, piece)
            && (problem.input.gives_piece() || problem.mover.order.is_some())
        {
            bail!(Mismatch::Misplaced { setting: Setting::Piece, format: problem.name.clone() });
        }
        let piece =
            piece.as_ref().or(problem.map(Problem::piece)).cloned().unwrap_or(Piece::KNIGHT);
        let mut solver = Solver::new(engine, piece)?.with_max_memory(*max_memory);
        if let Some(file) = map {
            let map = overrides.map.insert(Arc::new(file.read_map(access)?));
            solver = solver.with_map(map.clone())?;
        }
        let mut reader = ReadOptions::new(overrides);
        reader.access.max_memory = *max_memory;
        Ok((reader, solver))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub(super) struct PoolFlags {
    /// The number of worker threads [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = units::amount_in::<1, 1024>)]
    jobs: Option<u64>,

    /// Show no progress bar and no notes
    #[arg(short, long)]
    pub(super) quiet: bool,
}

impl PoolFlags {
    pub(super) fn jobs(&self) -> Option<NonZeroUsize> {
        self.jobs.and_then(|jobs| NonZeroUsize::new(jobs as usize))
    }

    pub(super) fn pipeline(&self, solver: Solver) -> Pipeline {
        Pipeline::new(self.jobs(), solver)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub(super) struct ReadFlags {
    #[command(flatten)]
    pub(super) pool: PoolFlags,

    /// Read files instead of mapping them into memory
    #[arg(long)]
    no_mmap: bool,

    /// Read values as scanf does, even if a line has too few or too many
    #[arg(long)]
    any_lines: bool,

    /// How much text a worker thread takes at a time
    #[arg(long, value_name = "SIZE", hide_short_help = true, value_parser = units::amount_in::<1, { 1 << 30 }>)]
    chunk_size: Option<u64>,

    /// The widest vector instructions to use, if the processor has them
    #[arg(long, value_name = "SET", env = "KNIGHT_VECTORS", hide_short_help = true)]
    #[arg(default_value = "avx512", value_parser = vectors())]
    vectors: Vectors,
}

/// An empty value means the default, so that an empty environment variable counts as not set.
fn vectors() -> impl TypedValueParser<Value = Vectors> {
    let names = Vectors::ALL.map(|vectors| PossibleValue::new(vectors.name()));
    let unset = PossibleValue::new("").hide(true);
    PossibleValuesParser::new(names.into_iter().chain([unset])).map(|name| {
        Vectors::ALL.into_iter().find(|vectors| vectors.name() == name).unwrap_or(Vectors::Avx512)
    })
}

impl ReadFlags {
    /// These flags again, to pass to another `knight` process.
    pub(super) fn words(&self) -> Vec<String> {
        let mut words = vec![format!("--vectors={}", self.vectors.name())];
        words.extend(self.chunk_size.map(|bytes| format!("--chunk-size={bytes}")));
        words.extend(self.any_lines.then(|| "--any-lines".to_owned()));
        words.extend(self.no_mmap.then(|| "--no-mmap".to_owned()));
        words
    }

    pub(super) fn apply(&self, mut reader: ReadOptions) -> ReadOptions {
        reader.access.may_map = !self.no_mmap;
        reader.backend = Backend::up_to(self.vectors);
        reader.chunk_bytes = self.chunk_size.map_or(reader.chunk_bytes, |bytes| bytes as usize);
        reader.overrides.any_lines = self.any_lines;
        reader
    }

    /// How to read the cases, and the workers that answer them.
    pub(super) fn resolve(&self, problem: &ProblemFlags) -> Result<(ReadOptions, Pipeline)> {
        let (reader, solver) = problem.resolve(Engine::Auto)?;
        Ok((self.apply(reader), self.pool.pipeline(solver)))
    }
}

#[derive(clap::Args)]
pub(super) struct TrustFlags {
    /// Turn off the sandbox, so that sources can use your files, network and environment. A problem
    /// file's reference stays sandboxed, unless the system has no sandbox
    #[arg(long)]
    unconfined: bool,
}

impl TrustFlags {
    /// True if sources are sandboxed. A command after `--` is never sandboxed.
    pub(super) fn confines(&self) -> bool {
        !self.unconfined && process::obstacle().is_none()
    }

    /// A problem file may come from a stranger, so its reference is sandboxed wherever that is possible.
    pub(super) fn of_reference(&self, source: &Path) -> Result<Trust> {
        let Some(reason) = process::obstacle() else {
            return Ok(Trust::Sandboxed { secrets: [].into() });
        };
        ensure!(
            self.unconfined,
            "{}: this system cannot sandbox the problem's reference, because {reason}\n\
             help: if you trust it, pass --unconfined to run it with your permissions",
            shown(source)
        );
        Ok(Trust::Full)
    }

    /// Decides how the sources are run. The sandbox hides `secrets` from them, and in a class it
    /// also hides the sources from each other.
    pub(super) fn trust(
        &self,
        sources: &[PathBuf],
        mut secrets: Vec<PathBuf>,
        is_class: bool,
    ) -> Result<Trust> {
        if let (Some(reason), Some(source)) = (process::obstacle(), sources.first())
            && !self.unconfined
        {
            ensure!(
                !is_class,
                "this system cannot sandbox solutions, because {reason}\n\
                 help: if you trust them all, pass --unconfined to run them with your permissions"
            );
            console::note_even_if_quiet(
                shown(source),
                format_args!("it is not sandboxed, because {reason}"),
            );
        }
        if is_class {
            secrets.extend_from_slice(sources);
        }
        Ok(if self.confines() { Trust::Sandboxed { secrets: secrets.into() } } else { Trust::Full })
    }
}

/// The files that the problem file names, with the inputs of its `extra_tests`.
pub(super) fn files_of_problem(overrides: &Overrides) -> Vec<InputPath> {
    let Some(problem) = &overrides.problem else { return Vec::new() };
    let extra = problem.files.extra_tests.iter().flat_map(|folder| find_tests(&folder.path));
    let inputs = extra.flat_map(|listing| listing.found).map(|test| test.input);
    problem.files.files().cloned().chain(inputs).map(InputPath::File).collect()
}
