//! Verdicts that can be trusted, for one solution and for a class.

use std::fs;

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::stress::has;
use crate::support::{Folder, KNIGHT, class_flag, solution, testdata};

/// Each solution in `testdata/solutions/habits` opens with the verdict that it must get, its flags,
/// and phrases of its report.
fn check_habits(tools: &[(&str, &str)]) {
    let here = testdata("solutions/habits");
    let paths = Vec::from_iter(fs::read_dir(&here).unwrap().map(|entry| entry.unwrap().path()));
    assert!(paths.len() >= 30);
    // Several of them mostly sleep.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(rayon::current_num_threads() + 1)
        .build()
        .unwrap();
    let check = |path: std::path::PathBuf| {
        let extension = path.extension().unwrap_or_default();
        let Some(&(_, tool)) = tools.iter().find(|(end, _)| extension == *end) else { return };
        if !has(tool) {
            return;
        }
        let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
        let header = |key: &'static str| {
            text.split(['\n', '\r'])
                .filter_map(move |line| line.strip_prefix("// ")?.strip_prefix(key))
        };
        let verdict = header("Verdict: ").next().unwrap();
        let flags = header("Flags: ").next().unwrap_or_default();
        let environment = header("Environment: ").next().unwrap_or_default();
        let search = match verdict {
            _ if flags.contains("--tests") => "",
            _ if flags.contains("--budget") => "--seed 1",
            "AC" => "--seed 1 --budget 100ms",
            _ => "--seed 1 --budget 600s",
        };

        let folder = Folder::new();
        let source = path.display();
        let script =
            format!("HERE='{here}'; {environment} knight stress {search} {flags} '{source}'");
        let outcome = folder.write("knight.out", "mine").shell(&script);
        let (code, opening) = match verdict {
            "AC" => (0, "AC: ".to_owned()),
            "CE" => (2, "does not compile".to_owned()),
            _ => (1, format!("{verdict}: ")),
        };
        if outcome.stdout.contains("Shrinking ran out of time") && crate::support::is_emulated() {
            outcome.says(code, &[&opening]);
            return;
        }
        let phrases = Vec::from_iter(
            header("Says: ").map(|phrase| phrase.replace("\\n", "\n")).chain([opening]),
        );
        let report = outcome
            .never_says(&Vec::from_iter(header("Never says: ")))
            .says(code, &Vec::from_iter(phrases.iter().map(String::as_str)));
        assert_eq!(
            (folder.names("."), folder.read("knight.out")),
            (vec!["knight.out".into()], "mine".into())
        );
        // Kotlin is too slow to build twice.
        if report.contains("Got:\n  41\n") && tool != "kotlinc" {
            let replay = report.split_once("Replay:\n").unwrap().1;
            assert_eq!(folder.shell(replay).exits(0), "41\n", "{replay}");
        }
    };
    pool.install(|| paths.into_par_iter().with_max_len(1).for_each(check));
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_each_habit_gets_its_verdict_and_its_explanation() {
    let tools =
        [("cpp", "c++"), ("rs", "rustc"), ("js", "node"), ("pas", "fpc"), ("java", "javac")];
    check_habits(&tools);
}

#[test]
#[ignore = "these compilers take many seconds"]
fn go_and_kotlin_are_built_too() {
    check_habits(&[("go", "go"), ("kt", "kotlinc")]);
}

#[test]
fn runs_keep_to_the_problems_limits_and_reach_them() {
    let folder = Folder::new();
    folder.write("p.toml", "input = 'side sx sy tx ty'\n[limits]\nside = '4..50'\ncases = '2..3000'\ntotal_area = 60000");
    let log = r#"cat > in; awk 'NR > 1 { area += $1 * $1 } END { print NR - 1, area }' in >> log; knight solve -f p.toml in"#;
    folder
        .write("run.sh", log)
        .shell("knight stress -f p.toml --budget 200ms -- sh run.sh")
        .exits(0);
    let log = crate::support::numbers(&folder.read("log"));
    let extremes = |column: usize| {
        let values = log.iter().copied().skip(column).step_by(2);
        (values.clone().min().unwrap(), values.max().unwrap())
    };
    assert!(extremes(0).0 >= 2 && extremes(0).1 == 3000, "{:?}", extremes(0));
    assert_eq!(extremes(1).1, 60_000);
}

#[test]
fn filling_a_file_up_to_the_fewest_cases_keeps_within_the_area() {
    let folder = Folder::new();
    let limits = "[limits]\nside = '4..5'\ncases = '60..70'\ntotal_area = 1200";
    folder.write("p.toml", format!("input = 'side sx sy tx ty'\n{limits}"));
    folder.write(
        "run.sh",
        "cat > in; knight validate -q --strict -f p.toml in >&2 && knight solve -f p.toml in",
    );
    let stress = "knight stress -f p.toml --seed 1 --budget 600s --time-limit 30s -- sh run.sh";
    folder.shell(stress).says(0, &["AC", "every possible case"]);
}

#[test]
fn a_solution_is_judged_within_one_group() {
    let problem = "input = 'side / sx sy / tx ty'\n[limits]\nside = '4..6'\n\
        [[groups]]\nname = 'five'\nlimits = { side = '5..5' }";
    let folder = Folder::new();
    let source = testdata("solutions/no-side-of-4.cpp");
    folder.write("p.toml", problem);
    let stress = |flags| folder.run(&format!("stress -f p.toml --seed 1 {flags} '{source}'"));
    stress("").says(1, &["WA: "]);
    stress("--group five").says(0, &["every possible case"]);
    stress("--group six").says(2, &["its groups are five"]);

    folder.write("set/four.in", "1\n4\n0 0\n0 3\n");
    let stress = |flags| folder.run(&format!("stress -f p.toml --tests set {flags} -- echo 1"));
    stress("--group five").says(2, &["no test is within the group's limits"]);
    folder.write("set/five.in", "1\n5\n0 0\n1 2\n");
    stress("").says(1, &["1 of 2 tests passed"]);
    stress("--group five").says(0, &["1 of 1 test passed", "four.in: skipped"]);
}

#[test]
fn minus_one_for_a_missing_path_is_not_blamed_on_the_output_line() {
    let solution = format!("'{KNIGHT}' solve -f grasshopper --unreachable -1");
    let outcome = Folder::new().run(&format!("stress -f grasshopper --seed 1 -- {solution}"));
    outcome.never_says(&["output ="]).says(1, &["pass --unreachable -1"]);
}

#[test]
fn the_problem_file_gives_the_time_and_the_memory() {
    let folder = Folder::new();
    folder.write(
        "p.toml",
        "cases = 'one'\ninput = 'side sx sy tx ty'\n[limits]\ntime = '50ms'\nmemory = '32MiB'",
    );
    folder.write("set/1.in", "8 0 0 1 2\n");
    let stress = "stress -f p.toml --tests set";
    let report = folder.run(&format!("{stress} --json -- sh -c 'while :; do :; done'")).json(1);
    assert!(
        report["verdict"] == "TLE" && report["tests"][0]["cpu_seconds"].as_f64().unwrap() < 1.0,
        "{report}"
    );
    let hog = "sh -c 'head -c 100000000 /dev/zero | tail > /dev/null'";
    folder.run(&format!("{stress} --time-limit 60s -- {hog}")).says(1, &["MLE"]);
}

#[test]
fn a_limit_that_is_exceeded_only_once_is_a_warning() {
    let folder = Folder::new();
    folder.write("set/1.in", "1\n8\n0 0\n1 2\n");
    folder.write(
        "run.sh",
        "test -e ran || { : > ran; while :; do :; done; }; exec knight solve -f square",
    );
    for flags in ["--tests set", "--cases 3 --budget 100ms"] {
        let script =
            format!("rm -f ran; knight stress {flags} --time-limit 300ms --json -- sh run.sh");
        let report = folder.shell(&script).json(0);
        assert!(report["warnings"].to_string().contains("not when run again"), "{report}");
    }
}

/// The third run is the one with a tenth more time.
#[test]
fn a_time_out_is_borderline_only_if_a_little_more_time_ends_it() {
    let folder = Folder::new();
    folder.write("set/1.in", "1\n8\n0 0\n1 2\n");
    folder.write("run.sh", "echo >> runs; test $(wc -l < runs) -eq $1 || while :; do :; done");
    for (ending_run, is_borderline) in [(3, true), (0, false)] {
        let stress = "knight stress --tests set --time-limit 100ms --json";
        let report =
            folder.shell(&format!("rm -f runs; {stress} -- sh run.sh {ending_run}")).json(1);
        assert_eq!(
            [&report["verdict"], &report["borderline"]],
            [&json!("TLE"), &json!(is_borderline)]
        );
        assert_eq!(report["hints"].to_string().contains("Borderline"), is_borderline, "{report}");
    }
}

#[test]
fn the_time_that_checks_are_allowed_is_not_borderline() {
    let folder = Folder::new();
    let spin = "while (clock() < CLOCKS_PER_SEC / 4) {} puts(\"1\");";
    folder.write("a.c", format!("#include <stdio.h>\n#include <time.h>\nint main() {{ {spin} }}"));
    folder.write("set/1.in", "1\n8\n0 0\n1 2\n");
    let report = folder.run("stress --tests set --sanitize --time-limit 250ms --json a.c").json(0);
    assert_eq!(report["borderline"], false);
}

/// The solution stops us, as Ctrl-Z does, and then waits on its full pipe for longer than any bound.
#[test]
fn being_stopped_changes_no_verdict() {
    let folder = Folder::new();
    folder.write("set/1.in", "1\n8\n0 0\n1 2\n");
    folder.write(
        "run.sh",
        "kill -STOP $PPID; (sleep 1.6; kill -CONT $PPID) & head -c 3000000 /dev/zero >&2; echo 1",
    );
    let report = folder.run("stress --tests set --time-limit 200ms --json -- sh run.sh").json(0);
    assert!(!report["warnings"].to_string().contains("TLE"), "{report}");
}

#[test]
fn a_command_with_named_files_replaces_none_of_the_users() {
    let folder = Folder::new();
    let script = "knight stress -f nakanj --files a.in,a.out -- knight solve a.in -o a.out";
    folder.shell(script).says(0, &["AC"]);
    assert!(folder.names(".").is_empty());
    folder.write("a.out", "mine").shell(script).says(2, &["a.out", "would overwrite"]);
    assert_eq!(folder.read("a.out"), "mine");
}

#[test]
fn tests_are_found_under_every_usual_name_and_the_rest_is_named() {
    let folder = Folder::new();
    for name in ["set/input1.txt", "set/2.in", "elsewhere/3.in"] {
        folder.write(name, "1\n8\n0 0\n1 2\n");
    }
    folder.write("set/output1.txt", "1\n").write("set/._1.in", "\0").write("set/notes.md", "");
    folder.shell("gzip set/2.in; ln -s ../elsewhere set/more; ln -s nowhere set/broken").exits(0);
    let report = folder.run("stress --tests set --json -- echo 1").json(0);
    let files =
        Vec::from_iter(report["tests"].as_array().unwrap().iter().map(|test| &test["file"]));
    assert_eq!(json!(files), json!(["set/2.in.gz", "set/input1.txt", "set/more/3.in"]));
    assert_eq!(report["skipped"], json!(["set/broken", "set/notes.md"]));
    folder
        .write("set/output1.txt", "2\n")
        .run("stress --tests set -- echo 1")
        .says(2, &["output1.txt", "notes.md: skipped"]);
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_a_class_gets_one_table() {
    let folder = Folder::new();
    let include = |name: &str| solution(&format!("{name}.cpp"));
    let trust = class_flag();
    let slow = "#include <ctime>\nint slow = [] { while (clock() < CLOCKS_PER_SEC / 40) {} return 0; }();\n";
    folder
        .write("class/a-slow.cpp", slow.to_owned() + &include("right-search"))
        .write("class/b-quick.cpp", include("right-search"))
        .write("class/=wrong.cpp", include("no-side-of-4"))
        .write("class/broken.cpp", "((")
        .write("class/notes.txt", "");
    folder.run("gen --suite set --side 4..4 --seed 1").exits(0);
    for flags in ["--seed 1 --side 4..4 --budget 600s", "--tests ../set"] {
        let script = format!(
            "cd class; knight stress *.cpp {trust} {flags} --json --csv ../grades.csv --save ../found"
        );
        let report = folder.shell(&script).json(1);
        let row =
            |solution: &Value| json!([solution["source"], solution["verdict"], solution["rank"]]);
        assert_eq!(
            json!(Vec::from_iter(report["solutions"].as_array().unwrap().iter().map(row))),
            json!([
                ["b-quick.cpp", "AC", 1],
                ["a-slow.cpp", "AC", 2],
                ["=wrong.cpp", "WA", null],
                ["broken.cpp", "CE", null]
            ])
        );
        assert_eq!(report["solutions"][2]["expected"], "5\n");
        assert!(folder.read("grades.csv").contains("\"\",\"'=wrong.cpp\",\"WA\""));
        assert_eq!(folder.names("found/b-quick.cpp"), ["report.html"]);
        folder.run("check found/=wrong.cpp/fail.in found/=wrong.cpp/fail.out found/=wrong.cpp/fail.ans").exits(1);
    }
    folder
        .shell(&format!(
            "rm class/{{a-slow,=wrong,broken}}.cpp; knight stress class {trust} --budget 100ms"
        ))
        .says(0, &["1 of 1 solution accepted", "notes.txt: skipped"]);
}
