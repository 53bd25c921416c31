//! A class as people hand it in.

use crate::programs::folder_with;
use crate::stress::has;
use crate::support::{Folder, class_flag, solution};

const SIX: &str = "#include <stdio.h>\nint main() { puts(\"6\"); }";
const USES_HELPER: &str =
    "#include <stdio.h>\n#include \"util.h\"\nint main () { printf(\"%d\", six()); }";
const HEADER: &str = "int six();";
const HELPER: &str = "#include \"util.h\"\n// int main() {}\n/* main() */ int six() { return 6; }";

/// Each row as `student verdict reason`, in order of the students.
fn rows(folder: &Folder, flags: &str, code: i32) -> Vec<String> {
    let stress = format!("stress --tests set --time-limit 60s c --json {flags} {}", class_flag());
    let report = folder.run(&stress).json(code);
    let mut rows = Vec::from_iter(report["solutions"].as_array().unwrap().iter().map(|row| {
        let texts = ["student", "verdict", "reason"].map(|key| row[key].as_str().unwrap_or(""));
        texts.join(" ").trim().lines().next().unwrap().to_owned()
    }));
    rows.sort();
    rows
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_each_folder_and_each_loose_source_is_a_student_and_none_is_left_out() {
    let folder = folder_with(&[
        ("c/ann/src/main.cpp", USES_HELPER),
        ("c/ann/include/util.h", HEADER),
        ("c/ann/src/util.cpp", HELPER),
        ("c/ann/tests/check.cpp", SIX),
        ("c/ann/build/CMakeFiles/id.c", SIX),
        ("c/ann/.git/hook.py", ""),
        ("c/bob/a.c", SIX),
        ("c/bob/b.c", SIX),
        ("c/cat/report.pdf", ""),
        ("c/dan.c", SIX),
        ("c/eve.cpp", "#include \"dan.c\""),
        ("c/fay/test.c", SIX),
        ("c/fay/notes.c", "to do"),
        ("c/gus/.keep", ""),
        ("c/__MACOSX/ann/main.cpp", ""),
    ]);
    std::os::unix::fs::symlink("../dan.c", folder.path("c/gus/a.c")).unwrap();
    let mut rows = rows(&folder, "--csv grades.csv", 1);
    // Unconfined, a compiler finds any header that the user could.
    assert_eq!(rows.remove(4).starts_with("eve CE"), class_flag().is_empty());
    let expected = [
        "ann AC",
        "bob CE 2 main programs: a.c, b.c",
        "cat CE no source among report.pdf",
        "dan AC",
        "fay AC",
        "gus CE no file was submitted",
    ];
    assert_eq!(rows, expected);
    assert!(folder.read("grades.csv").contains("\"no source among report.pdf\",\"cat\""));
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_the_downloads_of_moodle_and_canvas_are_read() {
    let folder = folder_with(&[
        ("c/Ann Lée_12_assignsubmission_file/a.c", SIX),
        ("c/Ann Lée_12_assignsubmission_onlinetext/onlinetext.html", ""),
        ("c/Ann Lée_13_assignsubmission_file_/a.c", &SIX.replace('6', "7")),
        ("c/Bob_14_assignsubmission_file_my_sol.c", SIX),
        ("c/catlee_LATE_21_901_sol-1.cpp", USES_HELPER),
        ("c/catlee_LATE_21_902_util-1.h", HEADER),
        ("c/catlee_LATE_21_903_util.cpp", HELPER),
        ("c/dan_22_904_work.zip", ""),
        ("c/eve_23_text.html", ""),
    ]);
    let expected = [
        "Ann Lée (12) AC",
        "Ann Lée (13) WA",
        "Bob AC",
        "catlee AC",
        "dan CE no source among work.zip",
        "eve CE no source among text.html",
    ];
    // The second time, the folder of saved failures is among the students'.
    for _ in 0..2 {
        assert_eq!(rows(&folder, "--save c/found", 1), expected);
    }
    assert_eq!(folder.names("c/found").len(), expected.len());
    assert_eq!(folder.read("c/found/Ann Lée (13)/fail.out"), "7\n");

    let stress = format!("stress c -f ccc10j5 --seed 1 --json {}", class_flag());
    let report = folder.run(&stress).json(1);
    let row = report["solutions"].as_array().unwrap().iter().find(|row| row["student"] == "catlee");
    assert_eq!(folder.shell(row.unwrap()["replay"].as_str().unwrap()).exits(0), "6");
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_helpers_are_built_or_imported_in_each_language() {
    let java = "package app; public class App { public static void main(String[] a) { System.out.println(lib.Six.N); } }";
    let files = [
        ("javac", "c/java/src/app/App.java", java),
        (
            "javac",
            "c/java/src/lib/Six.java",
            "package lib; public class Six { public static int N = 6; }",
        ),
        ("javac", "c/java/src/app/AppTest.java", "import org.junit.Test;"),
        ("python3", "c/python/run.py", "from lib import six\nsix.show()"),
        ("python3", "c/python/lib/__init__.py", ""),
        ("python3", "c/python/lib/six.py", "def show(): print(6)"),
        ("python3", "c/python/test_run.py", "import run"),
        ("node", "c/node/index.js", "import {\n  six\n} from './lib.js'\nconsole.log(six)"),
        ("node", "c/node/lib.js", "export const six = 6"),
        ("node", "c/node/package.json", r#"{"type": "module"}"#),
        ("rustc", "c/rust/src/main.rs", "mod six;\nfn main() { println!(\"{}\", six::N) }"),
        ("rustc", "c/rust/src/six/mod.rs", "pub const N: u8 = 6;"),
    ];
    let folder = folder_with(&[("c/c.c", SIX)]);
    let mut expected = vec!["c AC".to_owned()];
    for (_, name, text) in files.into_iter().filter(|(tool, ..)| has(tool)) {
        folder.write(name, text);
        expected.push(format!("{} AC", name.split('/').nth(1).unwrap()));
    }
    expected.sort();
    expected.dedup();
    assert_eq!(rows(&folder, "", 0), expected);
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_everyone_gets_the_same_files_whatever_their_speed() {
    let right = solution("right-search.cpp");
    let slow = "#include <unistd.h>\nint slow = usleep(20000);\n".to_owned() + &right;
    let folder = folder_with(&[("c/quick.cpp", &right), ("c/slow.cpp", &slow)]);
    let stress = format!("stress c --side 4..12 --budget 400ms --json {}", class_flag());
    let report = folder.run(&stress).json(0);
    let [quick, slow] = [0, 1].map(|row| &report["solutions"][row]);
    assert!(quick["cases_tried"].as_u64() > quick["core_cases"].as_u64());
    assert_eq!([&quick["cases_tried"], &quick["runs"]], [&slow["cases_tried"], &slow["runs"]]);
}

const SUBTASKS: &str = "input = 'side / sx sy / tx ty'\nlimits = { side = '4..9', cases = 500 }
[[groups]]\nname = 'four'\npoints = 12.5\nlimits = { side = '4..4' }
[[groups]]\nname = 'more'\npoints = 30\nlimits = { side = '5..9' }";

#[test]
#[ignore = "slow; CI runs it"]
fn slow_a_student_earns_the_points_of_each_group_that_passes() {
    let (right, wrong) = (solution("right-search.cpp"), solution("no-side-of-4.cpp"));
    let class = [("c/ann.cpp", &wrong[..]), ("c/bob.cpp", &right), ("c/cat/a.txt", "")];
    let folder = folder_with(&class);
    folder.write("p.toml", SUBTASKS);
    let stress = format!("stress -f p.toml c --csv grades.csv {}", class_flag());
    folder.run(&format!("{stress} --tests set")).says(2, &["no test", "`four`"]);
    folder.write("set/2.in", "1\n4\n0 0\n0 3\n");
    for flags in ["--budget 50ms", "--tests set"] {
        folder.run(&format!("{stress} {flags}")).says(1, &["points  four  more", "30  WA    AC"]);
        let sheet = folder.read("grades.csv").replace('"', "");
        let ends =
            ["points,group_four,group_more", "bob,42.5,AC,AC", "ann,30,WA,AC", "cat,0,CE,CE"];
        assert_eq!(sheet.lines().count(), ends.len());
        assert!(sheet.lines().zip(ends).all(|(row, end)| row.ends_with(end)), "{sheet}");
    }
    for (points, cause) in [("", "has no points"), ("points = -1", "not a score")] {
        folder.write("p.toml", SUBTASKS.replace("points = 30", points));
        folder.run(&stress).says(2, &["p.toml: line", cause]);
    }
}

#[test]
fn an_interrupted_class_leaves_the_earlier_sheet() {
    let stop = "#include <signal.h>\n#include <unistd.h>\nint main() { kill(getppid(), SIGINT); pause(); }";
    let folder = folder_with(&[("c/a.c", stop), ("grades.csv", "earlier")]);
    assert_eq!(folder.run("stress --tests set c --unconfined --csv grades.csv").code, None);
    assert_eq!(folder.read("grades.csv"), "earlier");
    assert_eq!(folder.names("."), ["c", "grades.csv", "set"]);
}

#[test]
fn each_student_gets_a_page_of_their_own_until_they_pass() {
    let wrong = SIX.replace('6', "<script>");
    let folder = folder_with(&[("c/<i>ann/a.c", &wrong), ("c/bob/a.c", "((")]);
    let stress = format!("stress --tests set c --save back {}", class_flag());
    folder.run(&stress).exits(1);
    let page = folder.read("back/<i>ann/report.html");
    for part in ["&lt;i&gt;ann", "0 of 100", "\n7 7\n", "\n6\n", "&lt;script&gt;", "<svg"] {
        assert!(page.contains(part), "no {part} in {page}");
    }
    assert!(["<i>", "<script", "bob"].iter().all(|part| !page.contains(part)), "{page}");
    assert!(folder.read("back/bob/report.html").contains("c/bob/a.c:1"));

    folder.write("c/<i>ann/a.c", SIX).run(&stress).exits(1);
    assert_eq!(folder.names("back/<i>ann"), ["report.html"]);
    assert!(folder.read("back/<i>ann/report.html").contains("100 of 100"));
}

#[test]
fn nothing_is_saved_among_the_students_files_or_the_tests() {
    let own = [("c/ann/report.html", "hers"), ("c/ann/fail.in", "hers"), ("c/ann/a.c", SIX)];
    let folder = folder_with(&own);
    folder.write("linked/bob/keep", "");
    std::os::unix::fs::symlink("../c/ann", folder.path("linked/ann")).unwrap();
    let saves = ["c", "c/ann", "c/ann/new", "c/new/..", "linked", "set"];
    let flags = saves.map(|place| format!("--save {place}"));
    for flags in flags.iter().map(String::as_str).chain(["--csv c/ann/report.html"]) {
        let stress = format!("stress --tests set c {flags} {}", class_flag());
        assert_eq!(folder.run(&stress).exits(2), "", "{flags}");
        assert!(own.iter().all(|(name, text)| folder.read(name) == *text), "{flags}");
        assert_eq!(
            [folder.names("c").len(), folder.names("c/ann").len(), folder.names("set").len()],
            [1, 3, 2]
        );
    }
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_names_that_only_look_like_a_download_get_a_row_each() {
    let folder =
        folder_with(&[("c/hw_1_2_alice.c", SIX), ("c/hw_1_2_bob.c", &SIX.replace('6', "7"))]);
    assert_eq!(rows(&folder, "", 1), ["hw_1_2_alice AC", "hw_1_2_bob WA"]);
    if has("python3") {
        let folder =
            folder_with(&[("c/hw_4_1001_cy.py", "print(6)"), ("c/hw_4_1002_di.py", "1 / 0")]);
        assert_eq!(rows(&folder, "", 1), ["hw_4_1001_cy AC", "hw_4_1002_di RE"]);
    }
}

#[test]
fn the_download_of_blackboard_and_the_rarer_names_of_canvas_are_read() {
    let folder = folder_with(&[
        ("c/HW_3_1001_attempt_2025-03-01-10-00-00.txt", ""),
        ("c/HW_3_1001_attempt_2025-03-01-10-00-00_a.c", "(("),
        ("c/HW_3_1001_attempt_2025-03-02-10-00-00_a.c", SIX),
        ("c/HW_3_2_b_attempt_2025-03-01-11-00-00.txt", ""),
        ("c/HW_3_2_b_attempt_2025-03-01-11-00-00_sol.cpp", USES_HELPER),
        ("c/HW_3_2_b_attempt_2025-03-01-11-00-00_util.h", "int six() { return 6; }"),
    ]);
    assert_eq!(rows(&folder, "", 0), ["1001 AC", "2_b AC"]);
    let folder = folder_with(&[
        ("c/ann_102_9003_sol.cpp", USES_HELPER),
        ("c/ann_102_9004_util-0a1b2c3d-0a1b-4a1b-8a1b-0a1b2c3d4e5f.h", "int six() { return 6; }"),
        ("c/LATE_anon_x7Kq_9005_sol.cpp", USES_HELPER),
        ("c/LATE_anon_x7Kq_9006_util.h", "int six() { return 6; }"),
    ]);
    assert_eq!(rows(&folder, "", 0), ["ann AC", "anon_x7Kq AC"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_of_any_name_is_a_student() {
    let folder = folder_with(&[("c/target/a.c", SIX), ("c/王小明/a.c", SIX)]);
    let script =
        r"for name in $'\xcd\xf5' $'\xc0\xee'; do mkdir c/$name && cp c/target/a.c c/$name; done";
    folder.shell(script).exits(0);
    assert_eq!(
        rows(&folder, "--csv grades.csv", 0),
        [r"\xc0\xee AC", r"\xcd\xf5 AC", "target AC", "王小明 AC"]
    );
    assert!(folder.read("grades.csv").starts_with('\u{feff}'));
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_the_tools_find_the_main_program_whatever_the_text_says() {
    let in_string = "#include <stdio.h>\nconst char *open = \"/*\";\nint six();\nint main() { printf(\"%d\", six()); }";
    let folder = folder_with(&[
        ("c/ann/a.cpp", "const char *text = \"int main()\";\nint six() { return 6; }"),
        ("c/ann/b.cpp", in_string),
        ("c/ann/notes.cpp", "to do"),
        ("c/bob/a.c", "int six(void);\nint main() { return six(); }"),
    ]);
    let mut expected = vec!["ann AC", "bob CE c/bob/a.c: does not compile:"];
    if has("python3") {
        folder.write("c/cat/run.py", "import bfs\nbfs.show()").write("c/cat/conftest.py", "");
        folder
            .write("c/cat/bfs.py", "\'\'\'Helpers to import from run\'\'\'\ndef show(): print(6)");
        folder.write("c/cat/gen.py", "print(1, 8, 0, 0, 7, 7)");
        expected.push("cat AC");
    }
    assert_eq!(rows(&folder, "", 1), expected);
    let table = folder.run(&format!("stress --tests set c {}", class_flag()));
    table.never_says(&["ld returned"]).says(1, &["six", "c/ann/notes.cpp: skipped"]);
}
