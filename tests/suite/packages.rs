//! Packages for judges: their layouts, and that their programs agree with `validate` and `check`.

use std::{
    fs::File,
    io::Read,
    process::{Command, Stdio},
};

use rayon::prelude::*;

use crate::mixtures::for_each_problem;
use crate::stress::has;
use crate::support::{Folder, Random, class_flag, testdata};

/// The sample is beyond the limits of the first group.
const SUBTASKS: &str = r#"
title = "Two groups"
input = "side / sx sy / tx ty"
sample = "1\n9\n0 0\n8 8\n"
limits = { side = "4..9", cases = "1..3", tests = 4, time = "1.5s", memory = "128MiB" }
groups = [{ name = "small", points = 30, limits = { side = "4..5" } }, { name = "all", points = 70 }]
"#;

fn folder_with(problem: &str) -> Folder {
    let folder = Folder::new();
    folder.write("p.toml", problem);
    folder
}

fn command(host: &str) -> String {
    format!("gen -f p.toml --suite pkg --host {host} --seed 1")
}

/// The texts of the inputs in a folder, sorted.
fn inputs(folder: &Folder, inner: &str) -> Vec<String> {
    let names = folder.names(inner).into_iter().filter(|name| name.ends_with(".in"));
    sorted(names.map(|name| folder.read(&format!("{inner}/{name}"))))
}

fn sorted(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut texts = Vec::from_iter(texts);
    texts.sort();
    texts
}

/// The inputs of the plain suite of [`SUBTASKS`] whose sides are all at most 5, and then every input.
fn inputs_of_groups(folder: &Folder) -> [Vec<String>; 2] {
    folder.run("gen -f p.toml --suite plain --seed 1").exits(0);
    let parts = ["plain/sample", "plain/secret/small", "plain/secret/all"];
    let all = sorted(parts.into_iter().flat_map(|inner| inputs(folder, inner)));
    let mut small = all.clone();
    small.retain(|text| text.lines().skip(1).step_by(3).all(|side| side == "4" || side == "5"));
    assert!(!small.is_empty() && all.len() > small.len() + 1);
    [small, all]
}

/// The texts of the inputs that a part of a YAML file names.
fn named_inputs(folder: &Folder, inner: &str, yaml: &str) -> Vec<String> {
    let names = yaml.split([' ', ',']).filter(|word| word.ends_with(".in"));
    sorted(names.map(|name| folder.read(&format!("{inner}/{name}"))))
}

#[test]
fn a_kattis_group_has_its_points_and_every_test_within_its_limits() {
    let folder = folder_with(SUBTASKS);
    folder.run(&command("kattis")).says(0, &["needs an accepted solution"]);
    let found =
        ["1-small", "2-all"].map(|name| inputs(&folder, &format!("pkg/data/secret/{name}")));
    assert_eq!(found, inputs_of_groups(&folder));
    let group = folder.read("pkg/data/secret/1-small/testdata.yaml");
    assert!(group.contains("accept_score: 30\n") && group.contains("\"--group small\""), "{group}");
    let settings = folder.read("pkg/problem.yaml");
    assert!(settings.contains("type: scoring\n") && settings.contains("  memory: 128\n"));
    assert!(
        !settings.contains("validation: custom") && !folder.path("pkg/output_validators").exists()
    );
    assert_eq!(folder.read("pkg/domjudge-problem.ini"), "timelimit=1.5\n");
    assert!(folder.names("pkg").iter().all(|name| !name.starts_with('.')));
}

#[test]
fn on_dmoj_nothing_with_points_comes_after_a_test_that_could_stop_it() {
    let folder = folder_with(SUBTASKS);
    folder.run(&command("dmoj")).says(0, &["1.5s, 128MiB"]);
    let settings = folder.read("pkg/init.yml");
    let cases = Vec::from_iter(settings.split("\n- ").skip(1));
    assert!(cases[0].starts_with("points: 30\n") && cases[1].starts_with("points: 70\n"));
    assert_eq!(cases[2..], ["{in: sample.in, out: sample.out, points: 0}\n"]);
    assert_eq!([0, 1].map(|at| named_inputs(&folder, "pkg", cases[at])), inputs_of_groups(&folder));

    let free_group =
        SUBTASKS.replace("points = 30", "points = 0").replace("9\\n0 0\\n8 8", "4\\n0 0\\n3 3");
    folder.write("p.toml", free_group).run(&command("dmoj")).exits(0);
    let settings = folder.read("pkg/init.yml");
    let cases = Vec::from_iter(settings.split("\n- ").skip(1));
    assert!(cases[0].starts_with("{in: sample.in") && cases[2].starts_with("points: 0\n"));
    assert!(folder.read("pkg/validator.cpp").contains(r#"GROUPS = {"all", "small"}"#));
}

#[test]
fn a_hydro_subtask_depends_on_an_earlier_one_in_place_of_its_tests() {
    let folder = folder_with(SUBTASKS);
    folder.run(&command("hydro")).exits(0);
    let settings = folder.read("pkg/testdata/config.yaml");
    let subtasks = Vec::from_iter(settings.split("\n- ").skip(1));
    assert!(
        subtasks[1].contains("score: 70\n  type: min\n  time: 1500ms\n  memory: 128m\n  if: [1]\n")
    );
    let found = [subtasks[0], &settings].map(|yaml| named_inputs(&folder, "pkg/testdata", yaml));
    assert_eq!(found, inputs_of_groups(&folder));
    folder.run("gen -f p.toml --suite 2-my_p --host hydro --seed 1").exits(0);
    assert!(folder.read("2-my_p/problem.yaml").ends_with("pid: \"P2myp\"\n"));
    assert!(folder.read("pkg/problem_en.md").contains("## Sample output\n\n```\n6\n```"));
}

#[test]
fn a_luogu_zip_is_flat_and_gives_each_test_a_subtask() {
    let folder = folder_with(&format!("answer = 'route'{SUBTASKS}"));
    folder.run(&command("luogu")).says(0, &["minimum", "Special Judge"]);
    let mut zip = zip::ZipArchive::new(File::open(folder.path("pkg/data.zip")).unwrap()).unwrap();
    let file_count = zip.len();
    let mut read = |name: &str| {
        let mut text = String::new();
        zip.by_name(name).unwrap().read_to_string(&mut text).unwrap();
        text
    };
    assert!(read("checker.cpp").contains("IS_KATTIS = false"));
    let (settings, mut found) = (read("config.yml"), [Vec::new(), Vec::new()]);
    for test in Vec::from_iter(settings.lines()).chunks(5) {
        assert_eq!(test[1..3], ["  timeLimit: 1500", "  memoryLimit: 131072"]);
        let subtasks = [["  score: 30", "  subtaskId: 1"], ["  score: 70", "  subtaskId: 2"]];
        let subtask = subtasks.iter().position(|lines| lines == &test[3..]).unwrap();
        let number = test[0].strip_suffix(".in:").unwrap();
        let input = read(&format!("{number}.in"));
        folder
            .write("in", &input)
            .pipe("check -f p.toml in -", read(&format!("{number}.out")))
            .exits(0);
        found[subtask].push(input);
    }
    assert_eq!(file_count, 2 * (found[0].len() + found[1].len()) + 2);
    assert_eq!(found.map(sorted), inputs_of_groups(&folder));
}

#[test]
fn a_set_that_a_host_would_not_take_is_refused_and_nothing_is_written() {
    for (host, old, new, phrases) in [
        (
            "hydro",
            "tests = 4",
            "tests = 52",
            ["tests, and takes at most 100", "lower `tests` from 52 to about 20"],
        ),
        ("hydro", "1.5s", "10s", ["takes at most 60s", "lower `time`"]),
        ("hydro", "128MiB", "513MiB", ["at most 512MiB", "lower `memory`"]),
        ("hydro", "points = 30", "points = 0", ["0 points", "add up to 100"]),
        ("luogu", "points = 30", "points = 2.5", ["`small` has 2.50", "`points`"]),
        ("hydro", "title", "statement = 's.tex'\ntitle", ["p.toml: line 2", "Markdown"]),
        ("kattis", "title", "statement = 'p.toml'\ntitle", ["p.toml: line 2", ".tex"]),
    ] {
        let folder = folder_with(&SUBTASKS.replace(old, new));
        folder.write("s.tex", "Text.").run(&command(host)).says(2, &phrases);
        assert_eq!(folder.names(""), ["p.toml", "s.tex"]);
    }
    Folder::new()
        .run("gen -f hidingplaces --suite pkg --host hydro --seed 1")
        .says(2, &["lower `memory`", "`knight formats hidingplaces`"]);
    folder_with(SUBTASKS).run("gen -f p.toml --host dmoj").says(2, &["--suite"]);
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_luogu_refuses_more_than_100_megabytes() {
    let folder = folder_with(
        "input = 'side / sx sy'\nanswer = 'table'\ncell_width = 16\ncases = 'one'\n\
         limits = { side = '900..900', tests = 8 }",
    );
    folder.run(&command("luogu")).says(2, &["at most 100 MB", "`tests`"]);
    assert_eq!(folder.names(""), ["p.toml"]);
}

#[test]
fn a_package_is_made_again_for_any_host_unless_it_was_edited() {
    let folder = folder_with(SUBTASKS);
    for _ in 0..2 {
        folder.run(&command("kattis")).exits(0);
    }
    folder.write("pkg/problem_statement/figure.png", "mine");
    folder.run(&command("luogu")).exits(0);
    assert_eq!(
        folder.names("pkg"),
        ["data.zip", "knight-manifest", "problem_statement", "statement.md"]
    );
    assert_eq!(folder.read("pkg/problem_statement/figure.png"), "mine");
    folder.run("gen -f p.toml --suite pkg --seed 1").exits(0);
    assert_eq!(folder.names("pkg"), [".knight-manifest", "problem_statement", "sample", "secret"]);

    folder.run(&command("dmoj")).exits(0);
    folder.write("pkg/init.yml", "edited").run(&command("dmoj")).says(2, &["init.yml", "edited"]);
    assert_eq!(folder.read("pkg/init.yml"), "edited");
}

#[test]
fn the_title_stays_text_in_yaml_tex_markdown_and_cpp() {
    let title = r#"title = "a: \"b\" #1\n\\input{x} 5% $é_ ??/""#;
    let folder = folder_with(&SUBTASKS.replace(r#"title = "Two groups""#, title));
    folder.run(&command("kattis")).exits(0);
    let first_lines =
        |name: &str, count| Vec::from_iter(folder.read(name).lines().take(count)).join("\n");
    assert_eq!(first_lines("pkg/problem.yaml", 1), r#"name: "a: \"b\" #1 \\input{x} 5% $é_ ??/""#);
    assert_eq!(
        first_lines("pkg/problem_statement/problem.en.tex", 2),
        r#"%% plainproblemname: a: "b" #1 \input{x} 5% $é_ ??/
\problemname{a: \textquotedbl{}b\textquotedbl{} \#1 \textbackslash{}input\{x\} 5\% \$é\_ ??/}"#
    );
    let comment = first_lines("pkg/input_validators/validator/validator.cpp", 1);
    assert!(comment.contains(r#" "a: \"b\" #1 \\input{x} 5% $\303\251_ \?\?/", "#), "{comment}");
    folder.run(&command("hydro")).exits(0);
    assert_eq!(first_lines("pkg/problem_en.md", 1), r#"# a: "b" \#1 \\input\{x\} 5% \$é\_ ??/"#);
}

#[test]
fn a_markdown_statement_becomes_tex_for_kattis() {
    let folder = folder_with(&format!("statement = 's.md'{SUBTASKS}"));
    let markdown = "# Old title\n\n## Input\n\n*50%* of `a_b`, $n \\le 9$ ![x](x.png)\n\n- [one]\n";
    folder.write("s.md", markdown).run(&command("kattis")).says(0, &["pictures"]);
    assert_eq!(
        folder.read("pkg/problem_statement/problem.en.tex").split_once("\n\n").unwrap().1,
        "\\section*{Input}\n\n\\emph{50\\%} of \\texttt{a\\_b}, $n \\le 9$ x\n\n\
         \\begin{itemize}\n\\item {[}one]\n\\end{itemize}\n"
    );
    folder.run(&command("hydro")).exits(0);
    assert_eq!(folder.read("pkg/problem_en.md"), markdown);
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_a_solution_goes_where_its_verdict_and_its_points_put_it() {
    let mut problem = SUBTASKS.to_owned();
    let folder = Folder::new();
    // The last two are run, since nothing says whether they pass a group.
    for (source, expected) in [
        ("a/my search.py", "verdict = 'AC'"),
        ("b/my search.py", "points = 100"),
        ("some.py", "points = 30"),
        ("slow.py", "verdict = 'TLE'\npoints = 0"),
        ("crash.py", "points = 0"),
        ("small.cpp", "verdict = 'WA'"),
    ] {
        problem += &format!("[[solutions]]\nsource = '{source}'\n{expected}\n");
        folder.write(source, "raise SystemExit(3)");
    }
    for header in ["search.h", "main.h"] {
        folder.write(header, std::fs::read(testdata(&format!("solutions/{header}"))).unwrap());
    }
    folder.write("small.cpp", "#define SAME_SQUARE if (width > 5 || (sx == tx && sy == ty)) return 0\n#include \"search.h\"\n");
    let flag = class_flag();
    folder.write("p.toml", problem).run(&format!("{} {flag}", command("kattis"))).exits(0);
    for (inner, names) in [
        ("", &["accepted", "partially_accepted", "run_time_error", "time_limit_exceeded"][..]),
        ("accepted", &["my_search", "my_search.py"]),
        ("accepted/my_search", &["main.py"]),
        ("partially_accepted", &["small", "some.py"]),
        ("partially_accepted/small", &["main.h", "search.h", "small.cpp"]),
        ("run_time_error", &["crash.py"]),
    ] {
        assert_eq!(folder.names(&format!("pkg/submissions/{inner}")), names);
    }
    folder.run(&format!("{} {flag}", command("hydro"))).exits(0);
    assert_eq!(folder.names("pkg/std"), ["1-my_search.py", "2-my_search.py"]);
}

/// Changes a value, a character or a line, often to one that stands elsewhere in the text.
fn damage(text: &str, random: &mut Random) -> String {
    let kind = random.below(10);
    let is_end = |character: char| match kind {
        0..=4 => !character.is_ascii_digit(),
        5..=7 => true,
        _ => character == '\n',
    };
    let mut parts = Vec::from_iter(text.split_inclusive(is_end).map(str::to_owned));
    let has_number = |part: &String| part.starts_with(|first: char| first.is_ascii_digit());
    let places = Vec::from_iter((0..parts.len()).filter(|&at| kind > 4 || has_number(&parts[at])));
    if places.is_empty() {
        return text.to_owned() + "1";
    }
    let (at, other) = (random.pick(&places), parts[random.pick(&places)].clone());
    let digits = |part: &str| part.bytes().take_while(u8::is_ascii_digit).count();
    let (number, end) = parts[at].split_at(digits(&parts[at]));
    let value: i128 = number.parse().unwrap_or_default();
    parts[at] = match kind {
        0 | 1 => format!("{}{end}", value + random.pick(&[-2, -1, -1, 1, 1, 2, 5])),
        2 => format!("{}{end}", &other[..digits(&other)]),
        3 => format!("{}{number}{end}", random.pick(&["0", "+", "-", "1"])),
        4 => {
            let odd =
                ["0", "1", "1000000000000000000", "1000000000000000001", "18446744073709551617"];
            format!("{}{end}", random.pick(&odd))
        }
        5 => parts[at].clone() + random.pick(&[" ", "\n", "\r", "\t", "\0", "é", "#", "0"]),
        6 => {
            random.pick(&["", " ", "\n", "K", "H", "#", ".", &parts[at].to_uppercase()]).to_owned()
        }
        7 | 8 => other,
        _ => parts[at].repeat(random.pick(&[0, 2])),
    };
    parts.concat()
}

/// The programs of a package, built as strictly as any host builds them.
struct Programs<'a> {
    folder: &'a Folder,
    flags: &'a str,
    is_kattis: bool,
    has_checker: bool,
}

impl<'a> Programs<'a> {
    fn build(folder: &'a Folder, flags: &'a str, is_kattis: bool) -> Self {
        let host = if is_kattis { "kattis" } else { "dmoj" };
        folder.run(&format!("gen {flags} --suite pkg --host {host} --seed 1")).exits(0);
        for (name, inner) in [("validator", "input_validators"), ("checker", "output_validators")] {
            let inner = if is_kattis { format!("{inner}/{name}/") } else { String::new() };
            let source = folder.path(&format!("pkg/{inner}{name}.cpp"));
            if source.exists() {
                let mut compiler = Command::new("g++");
                compiler.args(["-std=c++14", "-pedantic", "-Wall", "-Werror", "-ftrapv"]);
                compiler.arg("-D_GLIBCXX_ASSERTIONS").arg(source).arg("-o").arg(folder.path(name));
                assert!(compiler.status().unwrap().success());
            }
        }
        Self { folder, flags, is_kattis, has_checker: folder.path("checker").exists() }
    }

    /// The exit code, and standard error.
    fn run(&self, name: &str, arguments: &[&str], input: &str) -> (i32, String) {
        let mut command = Command::new(self.folder.path(name));
        command.args(arguments).current_dir(self.folder.path("")).stdout(Stdio::null());
        let output = command.stdin(File::open(self.folder.path(input)).unwrap()).output().unwrap();
        (output.status.code().unwrap_or(-1), String::from_utf8_lossy(&output.stderr).into_owned())
    }

    /// Files of a few cases. Those of many cases may be beyond the limits on a file.
    fn small_inputs(&self, groups: &[&str]) -> Vec<String> {
        let mut texts = Vec::new();
        for group in groups {
            for (count, profile) in
                [(1, "random"), (1, "near"), (2, "corners"), (3, "random"), (4, "near")]
            {
                let words =
                    format!("--group={group} -n {count} --profile {profile} --seed {count}");
                let made = self.folder.run(&format!("gen {} {words}", self.flags));
                if made.code == Some(0) {
                    texts.push(made.stdout);
                }
            }
        }
        texts
    }

    fn assert_validates_as_knight(&self, groups: &[&str], random: &mut Random) {
        let clean = self.small_inputs(groups);
        let names = Vec::from_iter((0..300).map(|number| format!("{number}.txt")));
        for (number, name) in names.iter().enumerate() {
            let text = &clean[number % clean.len()];
            self.folder.write(
                name,
                if number < clean.len() { text.clone() } else { damage(text, random) },
            );
        }
        for (number, group) in groups.iter().enumerate() {
            let words = format!("validate {} --strict --json --group={group}", self.flags);
            let report = self.folder.run(&format!("{words} {}", names.join(" "))).json(1);
            let files = report["files"].as_array().unwrap();
            assert!(files.len() == names.len() && files.iter().any(|file| file["valid"] == true));
            let group = if self.is_kattis { group.to_string() } else { format!("st{number}") };
            for (name, file) in names.iter().zip(files) {
                let is_valid = file["valid"] == true;
                let (code, cause) = self.run("validator", &["--group", &group], name);
                let expected = i32::from(!is_valid) + if self.is_kattis { 42 } else { 0 };
                let text = self.folder.read(name);
                assert_eq!(code, expected, "group {group}: {text:?}\n{file}\n{cause}");
                assert_eq!(cause.starts_with("invalid: line "), !is_valid, "{cause}");
            }
        }
    }

    /// `other_output` gives right answers that need not be ours, if it can.
    fn assert_checks_as_knight(
        &self,
        other_output: &dyn Fn(&str) -> Option<String>,
        random: &mut Random,
    ) {
        for input in self.small_inputs(&[""]) {
            let ours =
                self.folder.write("in", &input).run(&format!("solve {} in", self.flags)).exits(0);
            let other = other_output(&input).unwrap_or(ours.clone());
            assert_eq!(self.verdicts(&other, &ours), [0; 2], "{input}{other}");
            for _ in 0..20 {
                let damaged = damage(&other, random);
                let [expected, found] = self.verdicts(&damaged, &ours);
                assert_eq!(found, expected, "{input}{damaged:?}");
            }
            assert_eq!(self.verdicts("", &ours), [1; 2], "{input}");
            assert_eq!(self.verdicts(&ours, &format!("?{ours}")), [3; 2], "{input}");
        }
    }

    /// The exit code of `knight check`, and what the checker's stands for.
    fn verdicts(&self, output: &str, answer: &str) -> [i32; 2] {
        self.folder.write("out", output).write("ans", answer);
        let expected = self.folder.run(&format!("check {} in out ans", self.flags)).code.unwrap();
        if !self.is_kattis {
            let (code, message) = self.run("checker", &["in", "out", "ans"], "in");
            let words = [(0, "ok "), (1, "wrong answer "), (3, "FAIL ")];
            assert!(words.iter().any(|&(own, words)| own == code && message.starts_with(words)));
            return [expected, code];
        }
        self.folder.write("feedback/judgemessage.txt", "");
        let (code, _) = self.run("checker", &["in", "ans", "feedback", "case_sensitive"], "out");
        assert!(!self.folder.read("feedback/judgemessage.txt").is_empty());
        [expected, if code == 3 { code } else { code - 42 }]
    }
}

#[test]
fn the_checker_names_a_longer_route_and_blames_a_jury_that_has_one() {
    let folder = folder_with(&format!("answer = 'route'{SUBTASKS}"));
    let programs = Programs::build(&folder, "-f p.toml", false);
    let (short, long) = ("2\n0 0\n1 2\n3 3\n", "4\n0 0\n1 2\n0 0\n2 1\n3 3\n");
    folder.write("in", "1\n4\n0 0\n3 3\n");
    assert_eq!(programs.verdicts("2 0 0 2 1 3 3", short), [0; 2]);
    assert_eq!(programs.verdicts(short, long), [3; 2]);
    assert_eq!(programs.verdicts(long, short), [1; 2]);
    let message = "wrong answer case 1: the route has 4 moves, and the shortest has 2\n";
    assert_eq!(programs.run("checker", &["in", "out", "ans"], "in"), (1, message.to_owned()));
    assert_eq!(programs.run("checker", &["in", "missing", "ans"], "in").0, 1);

    folder.write("in", "2\n4\n0 0\n3 3\n6\n0 0\n3 3\n");
    assert_eq!(programs.run("validator", &["--group", "st2"], "in"), (0, String::new()));
    let message = "invalid: line 5, case 2: side is 6, which is outside 4..5\n";
    assert_eq!(programs.run("validator", &["--group", "st1"], "in"), (1, message.to_owned()));
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_the_programs_of_any_mixture_agree_with_validate_and_check() {
    for_each_problem(0..30, |folder, flags, other_output, random| {
        let problem = folder.read("p.toml");
        // Any two generated boards fit this area, so that some file is legal. Three may not.
        let on_file = if flags.contains("--map") { "free_ends = true" } else { "total_area = 170" };
        let narrower = random.pick(&["distinct = true", "free_ends = true", on_file]);
        let groups = format!(
            "tests = 2\n[[groups]]\nname = 'few'\nlimits = {{ cases = '2..3', {narrower} }}\n\
             [[groups]]\nname = 'all'\n"
        );
        folder.write("p.toml", problem.clone() + &groups);
        let programs = Programs::build(folder, flags, random.below(2) == 0);
        programs.assert_validates_as_knight(&["", "few"], random);
        assert_eq!(
            programs.has_checker,
            problem.contains("'route'") && !problem.contains("move_names")
        );
        if programs.has_checker {
            programs.assert_checks_as_knight(&|input| Some(other_output(input)), random);
        }
    });
}

/// What a mixture never has. Each is its flags, its keys, its limits, and those of a group.
const OTHER_PROBLEMS: [[&str; 4]; 11] = [
    [
        "",
        "input = 'sx sy tx ty'; board = 'plane'; cases = 'until 0 0'; answer = 'route'",
        "coordinate = '-3..4'; manhattan = 9",
        "coordinate = '-1..4', manhattan = 4",
    ],
    ["--side 2..5", "input = 'tx ty'; board = 'plane'; start = '0,0'", "", "cases = 2"],
    [
        "--base 0",
        "input = 'sy sx / queries / targets'; board = 'quadrant'; base = 1; list_order = 'y x'",
        "coordinate = '2..6'; queries = '0..2'",
        "distinct = 'lists'",
    ],
    [
        "--inclusive",
        "input = 'tx ty width height'; start = '2,1'; cases = 'one'; answer = 'route'",
        "width = '2..6'; height = '3..5'; total_area = 36",
        "width = '3..4'",
    ],
    ["--no-count", "input = 'side sx sy tx ty'; cases = 'until 4 0'", "side = '3..5'", "cases = 2"],
    [
        "",
        "input = 'side leap_a leap_b / start target'; answer = 'route'; \
         output = \"{start} to {target}: {length} squares\\n{squares}\"; separator = '-'; \
         unreachable_output = 'No way, {case}'",
        "side = '2..7'; leap = '0..2'",
        "leaps_differ = true",
    ],
    [
        "",
        "input = 'side sx sy tx ty'; answer = 'route'; output = '{squares}'; square = '({y}, {x})'; \
         separator = ''; unreachable = 'no \"way\"??/'",
        "side = '2..6'",
        "side = '3..3'",
    ],
    [
        "",
        "input = 'side start_index target_index'; answer = 'route'; unreachable = 0; base = 1",
        "side = '2..5'",
        "distinct = true",
    ],
    [
        "",
        "input = 'height width blocks / blocked / grid'; start = '1,1'; target = 'last'; unreachable = -1; \
         grid = { free = '\"?', blocked = '\\' }",
        "side = '2..4'; blocks = '0..4'",
        "blocks = '1..2'",
    ],
    ["", "input = 'width height sx sy tx ty'; base = 1", "side = '4..1e18'", "total_area = 1e18"],
    [
        "",
        "input = 'side int ñ / grid / EOF'; reference = 'r.py'; grid = { free = '.', start = 'K' }",
        "side = '1..3'; knights = '0..2'; int = '-2..2'; 'ñ' = '1..1e18'; EOF = '0..1'",
        "int = '0..1', knights = '1..1'",
    ],
];

#[test]
#[ignore = "slow; CI runs it"]
fn slow_the_programs_agree_on_endless_boards_flags_and_own_fields() {
    OTHER_PROBLEMS.par_iter().enumerate().for_each(|(seed, [flags, keys, limits, narrower])| {
        let problem = format!(
            "{keys}; [limits]; tests = 2; {limits}; [[groups]]; name = 'é-1'; limits = {{ {narrower} }}"
        );
        let problem = problem.replace("; ", "\n");
let (folder, random) = (folder_with(&problem), &mut Random::new(seed as u64));
        folder.write("r.py", "print(0)");
        let flags = format!("-f p.toml {flags}");
        let programs = Programs::build(&folder, &flags, seed % 2 == 0);
        programs.assert_validates_as_knight(&["", "é-1"], random);
        if programs.has_checker {
            programs.assert_checks_as_knight(&|_| None, random);
        }
    });
}

#[test]
fn the_generated_statement_says_what_a_contestant_must_know() {
    let statements: [(&str, &[&str]); 4] = [
        (
            "input = 'side sx sy tx ty'; answer = 'route'; output = '{moves}: {squares}'; unreachable = 'none'",
            &["MOVES is `none` and SQUARES is empty", "No test has more than "],
        ),
        (
            "input = 'side queries / start / targets'; separator = \"\\n\"; output = \"{start}\\n{moves}\"",
            &["one on each line", "`start` is the same as in the input", "no path, print `-1`"],
        ),
        (
            "input = 'side tx ty / grid'; grid = { start = 'K', spaced = true }",
            &[
                "a space between its squares",
                "exactly once",
                "A blocked start or target has no path",
            ],
        ),
        (
            "input = 'side sx sy tx ty'; groups = [{ name = 'a', limits = { side = 5, time = '200ms' } }, { name = 'b' }]",
            &["`side` is 5. The time limit is 200ms."],
        ),
    ];
    for (keys, phrases) in statements {
        let problem =
            format!("{keys}; limits = {{ side = '4..6', tests = 2 }}").replace("; ", "\n");
        let folder = folder_with(&problem);
        folder.run(&command("hydro")).exits(0);
        let statement = folder.read("pkg/problem_en.md");
        assert!(phrases.iter().all(|phrase| statement.contains(phrase)), "{statement}");
    }
}

#[test]
fn a_statement_for_kattis_loses_no_text_and_shows_no_comment() {
    let folder = folder_with(&format!("statement = 's.md'{SUBTASKS}"));
    let markdown = "n ≤ 10⁹<br>2<sup>k</sup> <!-- secret --> $a \\lt b ≠ c$ [rules](http://a.b/c_d)\n\n\
        <!-- another\n\nsecret > 1 -->\n\n$$\\begin{align}a&=b\\end{align}$$\n";
    folder.write("s.md", markdown).run(&command("kattis")).never_says(&["fonts"]).exits(0);
    let tex = folder.read("pkg/problem_statement/problem.en.tex");
    for part in [
        "\\providecommand{\\lt}{<}",
        "n \\(\\le\\) 10\\({}^9\\)\\leavevmode\\newline{}2\\textsuperscript{k}",
        "$a \\lt b \\ne  c$ rules (\\texttt{http://a.b/c\\_d})",
        "\n\\begin{align}a&=b\\end{align}\n",
    ] {
        assert!(tex.contains(part) && !tex.contains("secret"), "{part}\n{tex}");
    }
    folder.write("s.md", "a</sup> b<sub>c").run(&command("kattis")).exits(0);
    let tex = folder.read("pkg/problem_statement/problem.en.tex");
    assert!(tex.ends_with("/sup\\textgreater{} b\\textsubscript{c}\n"), "{tex}");
    folder.write("s.md", "马").run(&command("kattis")).says(0, &["fonts may lack", "马"]);
}

#[test]
fn a_statement_is_the_same_with_any_line_ends_and_is_never_empty() {
    let folder = folder_with(&format!("statement = 's.md'{SUBTASKS}"));
    let tex_with = |line_end: &str| {
        let markdown = ["# Title", "$n$ rows", "```", "S.", ".T", "```", ""].join(line_end);
        folder.write("s.md", markdown).run(&command("kattis")).exits(0);
        folder.read("pkg/problem_statement/problem.en.tex")
    };
    let tex = tex_with("\n");
    assert_eq!(tex_with("\r\n"), tex);
    assert_eq!(tex_with("\r"), tex);
    let outcome = folder.write("s.md", " \n").run(&command("kattis"));
    outcome.says(2, &["line 1, key `statement`: the statement is empty"]);
}

#[test]
fn the_author_and_the_licence_come_from_the_problem_file() {
    let folder = folder_with(&format!("author = 'A: \"B\"'\nlicense = 'CC BY-SA'{SUBTASKS}"));
    folder.run(&command("kattis")).exits(0);
    let settings = folder.read("pkg/problem.yaml");
    assert!(settings.contains("\nauthor: \"A: \\\"B\\\"\"\nlicense: cc by-sa\n"), "{settings}");
    for (license, phrase) in [("MIT", "\"cc by-sa\""), ("cc0", "author =")] {
        folder.write("p.toml", format!("license = '{license}'{SUBTASKS}"));
        folder.run(&command("kattis")).says(2, &["line 1, key `license`", phrase]);
    }
}

#[test]
fn validate_knows_the_groups_and_the_links_of_a_kattis_package() {
    let folder = folder_with(SUBTASKS);
    folder.run(&command("kattis")).exits(0);
    let report =
        folder.run("validate -f p.toml --strict pkg/data").never_says(&["skipped"]).exits(0);
    // Windows has copies in place of links.
    assert!(cfg!(windows) || !report.contains("repeats"), "{report}");
    folder.write("pkg/data/secret/1-small/9.in", "1\n9\n0 0\n1 1\n");
    folder.run("validate -f p.toml pkg/data").says(1, &["9.in: in the group `small`"]);
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_a_java_solution_is_in_a_file_that_the_host_can_start() {
    if !has("javac") {
        return;
    }
    let mut problem = SUBTASKS.to_owned();
    let folder = Folder::new();
    for (source, class) in
        [("my-bfs", "public class Main"), ("Sol", "public class Sol"), ("b", "class B")]
    {
        problem += &format!("[[solutions]]\nsource = '{source}.java'\nverdict = 'AC'\n");
        let text = format!("{class} {{ public static void main(String[] words) {{}} }}");
        folder.write(&format!("{source}.java"), text);
    }
    folder
        .write("p.toml", problem)
        .run(&format!("{} {}", command("kattis"), class_flag()))
        .exits(0);
    assert_eq!(folder.names("pkg/submissions/accepted"), ["Sol.java", "b", "my-bfs"]);
    assert_eq!(folder.names("pkg/submissions/accepted/my-bfs"), ["Main.java"]);
    assert_eq!(folder.names("pkg/submissions/accepted/b"), ["B.java"]);
    folder
        .run(&format!("{} {}", command("hydro"), class_flag()))
        .says(0, &["Sol.java is left out"]);
    assert_eq!(folder.names("pkg/std"), ["1-my-bfs.java"]);
}
