//! `knight validate`

use std::ffi::OsString;

use anyhow::Result;

use super::{
    Exit, FileOutcome, GroupFlags, InputPath, ProblemFlags, ReadFlags, SideFlags, console,
    flags::check_sample, hints, set,
};
use crate::os::{escape, shell, shown};
use crate::package::kattis_group_folder;
use crate::pipeline::{Buffer, CaseFile, Error, Pipeline, Progress, ReadOptions};
use crate::problem::{Format, Group, Problem};
use crate::report::validate::{
    FileReport, Remedies, StrengthReport, ValidCount, ValidateReport, Validity,
};
use crate::testset::{
    EdgeCase, FileCoverage, Limits, Oracle, Repeats, SetStrength, TestSet, validate,
};
use crate::text::{Fault, FaultKind};

/// Check that inputs are legal, and show which wrong solutions would pass them
#[derive(clap::Args)]
#[command(after_help = "\
Exit codes: 0 every file is legal; 1 some file is illegal; 2 some file cannot be read.

Examples:
  knight validate data
  knight validate -f rect --side 1..500 --strict 1.in
  knight validate -f mine.toml --group small data/secret/small/*.in
  knight validate -f grasshopper --strict --kattis < 1.in")]
pub(super) struct ValidateArgs {
    /// Input files, plain or compressed, or folders of tests [default: standard input, also written
    /// -]
    #[arg(value_name = "FILE|DIR")]
    files: Vec<InputPath>,

    #[command(flatten)]
    side: SideFlags,
    #[command(flatten)]
    group: GroupFlags,

    /// Also require the limits on a whole file, and the exact layout: single spaces, LF, a final
    /// newline and no leading zeros
    #[arg(long)]
    strict: bool,

    /// Act as a Kattis input validator: require the limits on a whole file, and exit with 42
    /// (legal) or 43 (illegal)
    #[arg(long)]
    kattis: bool,

    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,

    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    pub(super) read: ReadFlags,
    #[command(flatten)]
    host: HostFlags,
}

/// The flags that a testlib host passes to every validator.
#[derive(clap::Args)]
#[command(next_help_heading = "Accepted for testlib hosts, and ignored")]
struct HostFlags {
    /// With this flag, --group is also ignored if the problem has no groups
    #[arg(long, value_name = "NAME")]
    testset: Option<OsString>,
    #[arg(long = "testOverviewLogFileName", value_name = "FILE", hide_short_help = true)]
    overview: Option<OsString>,
    #[arg(long = "testMarkupFileName", value_name = "FILE", hide_short_help = true)]
    markup: Option<OsString>,
    #[arg(long = "testCase", value_name = "N", hide_short_help = true)]
    case: Option<OsString>,
    #[arg(long = "testCaseFileName", value_name = "FILE", hide_short_help = true)]
    case_file: Option<OsString>,
}

impl ValidateArgs {
    /// The group that `--group` means. A host names one for every test, whether or not the problem
    /// has any: `0` for a sample, and `st1`, `st2` and so on for the groups in their order.
    fn group<'a>(&self, problem: &'a Problem) -> Result<Option<&'a Group>> {
        self.group.find(problem).or_else(|unknown| {
            let name = self.group.name().unwrap_or_default();
            let place = name.strip_prefix("st").and_then(|place| place.parse::<usize>().ok());
            let is_from_host = place.is_some() || self.host.testset.is_some();
            if name == "0" || is_from_host && problem.groups.is_empty() {
                return Ok(None);
            }
            let group = place.and_then(|place| problem.groups.get(place.checked_sub(1)?));
            group.map(Some).ok_or(unknown)
        })
    }
}

pub(super) fn run(args: &ValidateArgs) -> Result<Exit> {
    let (reader, pipeline) = args.read.resolve(&args.problem)?;
    check_sample(&reader.overrides)?;

    let is_quiet = console::is_quiet();
    let (mut inputs, mut skipped) = (Vec::new(), Vec::new());
    for input in InputPath::or_stdin(args.files.clone()) {
        let Some(folder) = input.folder() else {
            inputs.push(FileToValidate { file: input, is_of_set: false });
            continue;
        };
        for test in set::tests_in(folder, &mut skipped)? {
            inputs.push(FileToValidate { file: InputPath::File(test.input), is_of_set: true });
        }
    }

    let (mut sets, mut repeats) = (Vec::new(), Repeats::default());
    let (files, exit) = set::for_each(
        &pipeline,
        &inputs,
        |input| &input.file,
        args.json,
        |input, progress| examine(input, args, &reader, &pipeline, progress),
        |input, examined| conclude(&input.file, examined, &mut sets, &mut repeats),
    )?;
    let tally =
        ValidCount { valid: sets.iter().map(|set| set.files).sum(), files: inputs.len() as u64 };
    let named = reader.overrides.problem.as_ref();
    let group = named.and_then(|problem| args.group(problem).ok()?);
    let mut strength = Vec::new();
    // A host needs only the verdict, and may allow us little time.
    let is_testlib = args.host.testset.is_some() || args.strict && args.files.is_empty();
    let is_wanted = args.json || !(is_quiet || args.kattis || is_testlib);
    if !is_wanted {
        sets.clear();
    }
    for set in sets {
        // If the statement sets no limit, the kinds of edge case are those that `gen` would
        // generate.
        let Ok(limits) = args.side.limits(set.limits.problem.clone()) else { continue };
        let is_largest_known = limits.axes == set.limits.axes;
        let mut account = SetStrength::of(&Oracle { limits, pipeline: &pipeline }, &set);
        account.missing.retain(|&kind| kind != EdgeCase::LARGEST || is_largest_known);
        let remedies = remedies(&set.limits.problem, group, args);
        strength.push(StrengthReport::new(set, account, remedies));
    }
    let valid = exit == Exit::Success;
    let shows_tally = is_quiet || inputs.len() > 1 || inputs[0].is_of_set;
    let tally = if shows_tally { Some(tally) } else { None };
    console::show(&ValidateReport { valid, files, strength, skipped, tally }, args.json)?;
    Ok(exit.for_kattis(args.kattis))
}

struct FileToValidate {
    file: InputPath,
    /// True if the file was found in a folder. The name of that folder may then be the name of a
    /// group.
    is_of_set: bool,
}

impl FileToValidate {
    fn group<'a>(&self, problem: &'a Problem) -> Option<&'a Group> {
        if !self.is_of_set {
            return None;
        }
        let folder = self.file.path()?.parent()?.file_name()?;
        let groups = &problem.groups;
        let in_suite = groups.iter().position(|group| *folder == *group.name);
        let in_package =
            || (0..groups.len()).find(|&index| *folder == *kattis_group_folder(groups, index));
        groups.get(in_suite.or_else(in_package)?)
    }
}

struct Legal {
    limits: Limits,
    contents: FileCoverage,
    /// The limit on a whole file that this file breaks, if any.
    excess: Option<Fault>,
}

enum Rejection {
    /// The error in the input, and the text to print before it.
    Illegal(Fault, String),
    Unread(anyhow::Error),
}

impl Buffer for Result<Legal, Rejection> {
    fn held_bytes(&self) -> usize {
        size_of::<Self>() + self.as_ref().map_or(0, |legal| legal.contents.held_bytes())
    }
}

fn examine(
    input: &FileToValidate,
    args: &ValidateArgs,
    reader: &ReadOptions,
    pipeline: &Pipeline,
    progress: &dyn Progress,
) -> Result<Legal, Rejection> {
    let is_for_judge = args.strict || args.kattis;
    let reject = |error, context| match error {
        // A file that needs more memory than we have may still be legal.
        Error::Input(fault) if !fault.cause().is_lack_of_memory() => {
            Rejection::Illegal(fault, context)
        }
        _ => Rejection::Unread(input.file.blame(error)),
    };
    let open = || {
        let source = input.file.open(reader.access)?;
        if is_for_judge && source.is_compressed() {
            return Err(Fault::new(FaultKind::Compressed, 1).into());
        }
        reader.open(source, progress)
    };
    let read = |file: &CaseFile<'_>, group: Option<&Group>, context: String| {
        let problem = file.problem();
        let problem = group.map_or_else(|| problem.clone(), |group| problem.of_group(group));
        let limits = Limits::stated(problem, args.side.span())
            .map_err(|error| Rejection::Unread(error.into()))?;
        let contents = validate(file, pipeline, &limits, args.strict)
            .map_err(|error| reject(error, context.clone()))?;
        match contents.objection(&limits) {
            Some(fault) if is_for_judge => Err(Rejection::Illegal(fault, context)),
            excess => Ok(Legal { limits, contents, excess }),
        }
    };
    let file = open().map_err(|error| reject(error, String::new()))?;
    let named = args.group(file.problem()).map_err(Rejection::Unread)?;
    let mut legal = read(&file, named, String::new())?;
    // The strength report is about the whole problem, so the file is read again for its folder's
    // group.
    if named.is_none()
        && let Some(group) = input.group(file.problem())
    {
        let again = open().map_err(|error| reject(error, String::new()))?;
        let context = format!("in the group `{}`: ", escape(group.name.as_bytes()));
        legal.excess = legal.excess.or(read(&again, Some(group), context)?.excess);
    }
    Ok(legal)
}

/// Adds a legal file to the set of its format.
fn conclude(
    file: &InputPath,
    examined: Result<Legal, Rejection>,
    sets: &mut Vec<TestSet>,
    repeats: &mut Repeats,
) -> FileOutcome<FileReport> {
    let (finding, exit, error) = match examined {
        Ok(Legal { limits, contents, excess }) => {
            if let Some(fault) = excess {
                console::note(file, fault.cause());
            }
            let (format, cases) = (limits.problem.name.clone(), contents.coverage.cases);
            let repeats = file.path().and_then(|path| repeats.add(path).map(shown));
            TestSet::add_file(sets, limits, contents);
            (Validity::Legal { format, cases, repeats }, Exit::Success, None)
        }
        Err(Rejection::Illegal(fault, context)) => {
            let (line, case, error) = (fault.line(), fault.case(), fault.cause().to_string());
            let message = context + &hints::message(&fault.into());
            (Validity::Illegal { line, case, error, message }, Exit::Negative, None)
        }
        Err(Rejection::Unread(error)) => {
            (Validity::Unread { error: hints::message(&error) }, Exit::Error, Some(error))
        }
    };
    let report = FileReport { file: file.name(), valid: exit == Exit::Success, finding };
    FileOutcome { report, exit, error }
}

fn remedies(problem: &Problem, group: Option<&Group>, args: &ValidateArgs) -> Remedies {
    let ProblemFlags { format, piece } = &args.problem;
    let mut words = Vec::from(["knight", "gen", "-f"].map(OsString::from));
    words.push(format.word().unwrap_or(problem.name.as_ref()).into());
    let group = group.map(|group| format!("--group={}", group.name));
    words.extend(
        args.side.words().into_iter().chain(group).chain(format.words()).map(OsString::from),
    );
    words.extend(piece.words());
    let generate = shell::line(words);
    let suite = format!("{generate} --suite tricky");
    let is_limited = problem.is_single_case()
        || Format::named(&problem.name).is_none()
        || problem.limits.cases.is_some_and(|cases| cases.min > 1);
    let for_kinds = if is_limited {
        suite.clone()
    } else {
        format!("{generate} --profile tricky -o tricky.in --answers tricky.ans")
    };
    Remedies { for_kinds, for_survivors: suite }
}
