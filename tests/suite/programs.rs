//! Right programs that must not be blamed, and reports that must not mislead.

use crate::stress::has;
use crate::support::{Folder, class_flag};

/// A folder with these files, and with a test in `set` whose answer is 6.
pub(crate) fn folder_with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("set/1.in", "1\n8\n0 0\n7 7\n").write("set/1.ans", "6\n");
    for (name, text) in files {
        folder.write(name, text);
    }
    folder
}

#[test]
fn the_shared_header_may_be_included_twice() {
    let once = "#include <bits/stdc++.h>\nint main() { puts(\"6\"); }";
    let twice = &format!("#include <bits/stdc++.h>\n{once}");
    let class = [("c/a.cpp", once), ("c/b.cpp", once), ("c/c.cpp", once), ("c/twice.cpp", twice)];
    let folder = folder_with(&class);
    // The real header takes seconds to compile.
    folder.write("quick/bits/stdc++.h", "#include <stdio.h>\n");
    let script = "CPLUS_INCLUDE_PATH=$PWD/quick knight stress -f square --tests set c";
    folder.shell(&format!("{script} {}", class_flag())).says(0, &["4 of 4"]);
}

#[test]
fn each_hosts_way_of_naming_tests_is_read() {
    let namings = [
        ("set", "set/a.in", "set/a.out"),
        ("set", "set/input1.txt", "set/output1.txt"),
        ("set", "set/input/input1.txt", "set/output/output1.txt"),
        ("set", "set/tests/01", "set/tests/01.a"),
        ("set", "set/a.in1", "set/a.out1"),
        ("set", "set/in/a.in", "set/out/a.out"),
        ("set/in", "set/in/a.in", "set/out/a.out"),
        ("set", "set/in/test_00", "set/out/test_00"),
        ("set", "set/in/a.txt", "set/out/a.txt"),
        ("set", "set/in/01", "set/out/01"),
    ];
    for (tests, input, answer) in namings {
        let folder = Folder::new();
        let stress = format!("stress --tests {tests} -- echo 6");
        folder.write(input, "1\n8\n0 0\n7 7\n").write(answer, "6\n");
        folder.run(&stress).never_says(&["skipped"]).says(0, &["1 of 1"]);
        folder.write(answer, "7\n").run(&stress).says(2, &[answer, "expected 6"]);
    }
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_no_neighbour_shadows_a_library_or_changes_the_language() {
    let java = |name, six| {
        let main = format!("public static void main(String[] a) {{ System.out.println({six}); }}");
        format!("import java.util.*; public class {name} {{ {main} }}")
    };
    let folder = folder_with(&[
        ("c/Queue.java", &java("Queue", "6")),
        ("c/a.java", &java("Main", "((Queue<Integer>) new ArrayDeque<>(List.of(6))).poll()")),
        ("c/queue.py", "print(6)"),
        ("c/b.py", "import queue\nprint(queue.Queue(6).maxsize)"),
        ("c/ok.js", "require('fs').writeSync(1, '6')"),
        ("c/package.json", r#"{"type": "module"}"#),
    ]);
    if ["javac", "python3", "node"].into_iter().all(has) {
        folder
            .run(&format!("stress --tests set --time-limit 60s c {}", class_flag()))
            .says(0, &["5 of 5"]);
    }
}

#[test]
fn a_source_gets_the_helpers_that_it_imports() {
    let folder = folder_with(&[
        ("a.py", "from parts import six\nprint(six.SIX)"),
        ("parts/__init__.py", "TWO = 2"),
        ("parts/six.py", "from . import TWO\nimport three\nSIX = TWO * three.THREE"),
        ("three.py", "THREE = 3"),
        ("a.js", "console.log(require('./the-six'))"),
        ("the-six.js", "module.exports = 6"),
        ("a.rs", "mod six;\nfn main() { println!(\"{}\", six::SIX) }"),
        ("six/mod.rs", "pub const SIX: u8 = 6;"),
        ("a.pas", "uses\n  Six;\nbegin writeln(Value) end."),
        ("six.pas", "unit Six; interface const Value = 6; implementation end."),
    ]);
    for (tool, name) in [("python3", "a.py"), ("node", "a.js"), ("rustc", "a.rs"), ("fpc", "a.pas")]
    {
        if has(tool) {
            folder.run(&format!("stress --tests set --time-limit 60s {name}")).says(0, &["AC"]);
        }
    }
}

#[test]
fn a_report_quotes_only_the_solutions_own_files_by_their_own_names() {
    let forger = "#include <stdio.h>\nint main() { fputs(\"c/secret.c:1:1: runtime error: x\", stderr); return 1; }";
    let folder = folder_with(&[
        ("c/forger.c", forger),
        ("c/secret.c", "the secret"),
        ("c/a.c", "#include \"half.h\"\nint main(int count) { return half(count - 1); }"),
        ("c/half.h", "int half(int zero) { return 5 / zero; }"),
    ]);
    let stress = |name| folder.run(&format!("stress --tests set --sanitize {name}"));
    assert!(!stress("c/forger.c").says(1, &["RE"]).contains("the secret"));
    stress("c/a.c").says(1, &[" c/half.h:1: int half", "\n  c/a.c:2:"]);
}

#[test]
fn a_missing_or_broken_toolchain_is_not_the_students_fault() {
    let six = "#include <stdio.h>\nint main() { puts(\"6\"); }";
    let folder = folder_with(&[("c/a.c", six), ("c/b.cpp", six)]);
    for fault in ["CXX=no-such-compiler", "CXXFLAGS=--no-such-flag"] {
        let script = format!("{fault} knight stress --tests set c --json {}", class_flag());
        let rows = &folder.shell(&script).json(2)["solutions"];
        assert_eq!([&rows[0]["verdict"], &rows[1]["verdict"]], ["AC", "FAIL"]);
    }
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_a_class_name_that_no_file_can_have_fails_only_its_student() {
    if has("javac") {
        let java = format!("public class {} {{}}", "A".repeat(300));
        let six = "#include <stdio.h>\nint main() { puts(\"6\"); }";
        let folder = folder_with(&[("c/a.c", six), ("c/b.java", &java)]);
        let report = folder.run(&format!("stress --tests set c --json {}", class_flag())).json(1);
        let rows = &report["solutions"];
        assert_eq!([&rows[0]["verdict"], &rows[1]["verdict"]], ["AC", "CE"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow; CI runs it"]
fn slow_endless_recursion_is_a_crash_under_any_memory_limit() {
    let dive = "int dive(volatile char *above) { volatile char here[999]; here[0] = *above; return dive(here) + here[0]; }";
    let folder = folder_with(&[("a.c", &format!("{dive} int main() {{ return dive(\"\"); }}"))]);
    if !crate::support::is_emulated() {
        let stress = "CFLAGS=-fno-sanitize=all knight stress --tests set --memory-limit 32MiB a.c";
        folder.shell(stress).says(1, &["RE", "stack overflow"]);
    }
    let start = "import sys\nsys.setrecursionlimit(300000)\n";
    let scripts = [("def f(): f()\nf()", "stack overflow"), ("b = b'x' * 10**8", "MLE")];
    for (script, result) in scripts.into_iter().filter(|_| has("python3")) {
        folder.write("a.py", start.to_owned() + script);
        folder.run("stress --tests set --memory-limit 24MiB a.py").says(1, &[result]);
    }
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_only_a_built_in_limit_is_extended_for_a_slower_language() {
    let six = "#include <stdio.h>\nint main() { puts(\"6\"); }";
    let folder = folder_with(&[("a.c", six), ("a.py", "print(6)")]);
    folder.write("own.toml", folder.run("formats square").exits(0));
    let runs = [
        ("-f square a.c", "Limits: 1s and 256 MiB."),
        ("-f square a.py", "Limits: 5s and 544 MiB, with the allowance for Python."),
        ("-f square -- echo 6", "Limits: 5s and 1024 MiB, with the allowance for a command."),
        ("-f square --time-limit 3s a.py", "Limits: 3s and 544 MiB, with"),
        ("-f square --time-limit 3s --memory-limit 99MiB a.py", "Limits: 3s and 99 MiB."),
        ("-f own.toml a.py", "Limits: 1s and 256 MiB."),
    ];
    for (words, limits) in runs.into_iter().filter(|_| has("python3")) {
        folder.run(&format!("stress --tests set {words}")).says(0, &[limits]);
    }
}

#[test]
fn a_reference_gives_the_answers_and_its_own_failure_is_no_verdict() {
    let program = |body: &str| {
        format!(
            "#include <stdio.h>\n#include <unistd.h>\nint main() {{ int n, a, b, c, d; scanf(\"%*d\"); \
             while (scanf(\"%d%d%d%d%d\", &n, &a, &b, &c, &d) == 5) {{ {body}; }} }}"
        )
    };
    let folder = folder_with(&[
        ("c/area.c", &program(r#"printf("area %d\n", n * n)"#)),
        ("c/right.c", &program(r#"printf("area\n%d ", n * n)"#)),
        ("c/wrong.c", &program(r#"printf("area %d\n", n * n + (n > 6))"#)),
    ]);
    let stress = "stress --side 4..9 --budget 50ms --seed 1 --json --reference";
    let report = folder.run(&format!("{stress} c/area.c c {}", class_flag())).json(1);
    let [right, wrong] = &report["solutions"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!([&right["student"], &right["verdict"]], ["right", "AC"]);
    assert_eq!([&wrong["input"], &wrong["expected"]], ["1\n7\n0 0\n0 0\n", "area 49\n"]);

    let faults = [
        ("return 3", "exit code 3"),
        ("", "printed nothing"),
        (r#"printf("%d\n", getpid())"#, "something else"),
    ];
    for (body, cause) in faults {
        let failed = folder.write("bad.c", program(body)).run(&format!("{stress} bad.c -- echo 1"));
        let printed = failed.says(2, &["bad.c: the reference failed", cause, "Input:"]);
        assert!(printed.starts_with(r#"{"error":"#), "{printed}");
    }
}
