//! A file's name is text wherever it is shown, and a replay command still finds the file.

use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

use crate::support::{Folder, KNIGHT, gzip, solution, zstd};

const NAME: &str = "a\x1b[2J\x07\nb\u{9b}";
const SHOWN: &str = r"a\x1b[2J\x07\nb\u{9b}";

#[test]
fn control_characters_in_a_name_never_reach_the_terminal() {
    let folder = Folder::new();
    folder.write(&format!("{NAME}.in"), "1\n8\n0 0\n7 7\n").write(&format!("{NAME}.bad"), "1\nx\n");
    folder.write(&format!("{NAME}.toml"), "input = \"side sx sy tx ty\"\n").write("six", "6\n");
    let commands = [
        "solve @.bad",
        "solve @.missing",
        "solve @.in -o @/out",
        "solve @.in -o @.in",
        "solve -f @.bad six",
        "solve --out-dir @.in/x six",
        "solve --out-dir x @.in @.bad",
        "validate @.in @.bad",
        "validate -f @.toml @.in",
        "check @.in six @.bad",
        "check @.in @.bad --save @.saved",
        "gen --suite @.in/x",
        "gen -f @.toml --side 4..5 --suite @",
        "stress @.cpp",
        "stress --tests . -- @",
        "bench @.in --engine formula --budget 10ms",
        "path --map @.bad 0,0 1,1",
    ];
    for command in commands {
        let words = command.replace('@', &format!("'{NAME}'"));
        let outcome = folder.run(&words);
        let said = outcome.stdout + &outcome.stderr;
        assert!(said.contains(SHOWN) && !said.contains(['\x07', '\u{9b}']), "{command}: {said}");
    }
    for command in ["path 8 @ 1,1", "solve --engine @", "@"] {
        let said = folder.run(&command.replace('@', &format!("'{NAME}'"))).stderr;
        assert!(!said.contains(['\x1b', '\x07', '\u{9b}']), "{command}: {said}");
    }
    let report = folder.run(&format!("validate --json '{NAME}.in'")).json(0);
    assert_eq!(report["files"][0]["file"], format!("{NAME}.in"));
}

#[test]
fn a_replay_finds_its_files_whatever_their_bytes() {
    let folder = Folder::new();
    let source = OsStr::from_bytes(if cfg!(target_os = "linux") {
        b"-'\xff\x1b$x.cpp"
    } else {
        b"-'\x1b$x.cpp"
    });
    let text = solution("wrong-move.cpp");
    std::fs::write(folder.path("").join(source), text).unwrap();
    let mut stress = std::process::Command::new(KNIGHT);
    stress.current_dir(folder.path("")).args(["stress", "--json", "--seed=1", "--save=a\n"]);
    let output = stress.arg(std::path::Path::new(".").join(source)).output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let replay = report["replay"].as_str().unwrap();
    assert!(!replay.contains(char::is_control), "{replay}");
    assert_eq!(folder.shell(replay).exits(0), folder.read("a\n/fail.out"));
}

#[test]
fn a_problem_file_is_known_by_its_text_and_not_by_its_name() {
    let folder = Folder::new();
    folder.write("cases.toml", "1\n8\n0 0\n7 x\n").write("problem", "input = 'side sx sy tx ty'");
    folder.run("solve cases.toml").says(2, &["cases.toml: line 4", "not a number"]);
    folder.run("solve problem").says(2, &["goes after --format"]);
}

#[test]
fn an_extension_means_the_same_in_upper_case() {
    let folder = Folder::new();
    folder.write("set/1.IN.GZ", gzip(b"1\n8\n0 0\n7 7\n")).write("set/1.Ans.ZST", zstd(b"6\n"));
    folder.write("set/input2.TXT", "1\n8\n7 7\n0 0\n").write("set/output2.TXT", "6\n");
    folder.write("six.h", "#define SIX \"6\"");
    folder.write("a.CC", "#include <cstdio>\n#include \"six.h\"\nint main() { puts(SIX); }");
    folder.run("stress --tests set a.CC").never_says(&["skipped"]).says(0, &["2 of 2"]);
    let report = folder.run("stress -f ccc10j5 --seed 1 --json a.CC").json(1);
    assert_eq!(folder.shell(report["replay"].as_str().unwrap()).exits(0), "6\n");
    folder.write("set/1.Ans.ZST", zstd(b"7\n"));
    folder.run("stress --tests set -- echo 6").says(2, &["1.Ans.ZST", "expected 6"]);
}
