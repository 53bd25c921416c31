//! Running programs that misbehave.

use serde_json::json;

use crate::support::Folder;

/// Prints `left` if the process named in the file `pid` still runs after some seconds.
const WAIT_FOR_DEATH: &str = "for _ in $(seq 500); do
        state=$(ps -o stat= -p $(cat pid)); case $state in ''|Z*) exit;; esac; sleep 0.01
    done; echo left";

fn one_test(flags: &str, script: &str) -> (Folder, serde_json::Value) {
    let folder = Folder::new();
    folder.write("set/1.in", "1\n8\n0 0\n1 2\n").write("run.sh", script);
    let outcome = folder.run(&format!("stress --tests set --json {flags} -- sh run.sh"));
    let report: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    (folder, report["tests"][0].clone())
}

#[test]
fn no_child_outlives_its_run() {
    let stubborn = "(trap '' TERM; exec sleep 600) & echo $! > pid;";
    for (flags, ending, verdict) in
        [("--time-limit 60s", "echo 1", "AC"), ("--time-limit 200ms", "while :; do :; done", "TLE")]
    {
        let (folder, test) = one_test(flags, &format!("{stubborn} {ending}"));
        assert_eq!(
            (&test["verdict"], folder.shell(WAIT_FOR_DEATH).stdout),
            (&json!(verdict), String::new())
        );
    }
    let folder = Folder::new();
    let script = format!(
        "set -m; mkdir tmp; TMPDIR=tmp knight stress --time-limit 600s -- sh run.sh &
        until test -s pid; do sleep 0.01; done; kill -INT %1; wait; ls tmp; {WAIT_FOR_DEATH}"
    );
    assert_eq!(folder.write("run.sh", format!("{stubborn} wait")).shell(&script).stdout, "");
}

#[test]
fn floods_crashes_and_sizes_get_their_verdicts() {
    let verdicts = [
        ("yes", "OLE", "output limit"),
        ("yes >&2", "OLE", "output limit"),
        ("head -c 3000000 /dev/zero >&2; echo 1", "AC", ""),
        ("echo 1; exit 3", "RE", "exit code 3"),
        ("kill -ABRT $$", "RE", "SIGABRT"),
        ("tail /dev/zero", "MLE", "memory limit"),
        ("exec tail /dev/zero", "MLE", "memory limit"),
    ];
    for (script, verdict, reason) in verdicts {
        let (_, test) = one_test("--time-limit 60s --memory-limit 64MiB", script);
        assert_eq!(test["verdict"], verdict, "{script}");
        assert!(test["reason"].as_str().unwrap_or("").contains(reason), "{test}");
    }
}

#[test]
fn a_solution_gets_a_large_stack() {
    // QEMU ignores a request to change this limit.
    if crate::support::is_emulated() {
        return;
    }
    let script = "test $(ulimit -s) -gt 100000 -o $(ulimit -s) = $(ulimit -Hs) && echo 1";
    assert_eq!(one_test("--time-limit 60s", script).1["verdict"], "AC");
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_a_program_need_not_read_and_is_not_charged_for_our_memory() {
    // A million cases make us far larger than the limit.
    let script = "knight stress --cases 1e6 --side 4..30 --budget 1s --time-limit 60s --memory-limit 20MiB -- sh -c 'sed 1q > n; exit 5'";
    Folder::new().shell(script).says(1, &["RE", "exit code 5"]);
    if crate::support::is_emulated() {
        return;
    }
    let right = "knight stress --cases 5e5 --side 4..30 --budget 1s --time-limit 60s --memory-limit 40MiB -- knight solve -j1";
    Folder::new().shell(right).says(0, &["AC"]);
}

#[test]
fn output_is_shown_with_control_bytes_escaped() {
    let outcome = Folder::new()
        .write("run.sh", r"printf '\033[2J\377'; printf 'oops\007' >&2")
        .run("stress -- sh run.sh");
    outcome.never_says(&["\x1b", "\x07"]).says(1, &[r"\x1b[2J\xff", r"oops\x07"]);
}

#[test]
fn signals_that_our_parent_ignored_change_no_verdict() {
    let folder = Folder::new();
    folder.write("set/1.in", "1\n8\n0 0\n1 2\n");
    let stress =
        "exec perl -e '$SIG{CHLD} = $SIG{INT} = \"IGNORE\"; exec @ARGV' knight stress --tests set";
    folder.shell(&format!("{stress} -- echo 1")).says(0, &["AC"]);
    folder.shell(&format!("{stress} -- sh -c 'kill -INT $$; echo 1'")).says(1, &["SIGINT"]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow; CI runs it"]
fn slow_children_that_nobody_waits_for_use_up_the_time() {
    // Each keeps within the limit. With that signal ignored, the system reaps them itself.
    let script = "exec perl -e '$SIG{CHLD} = q(IGNORE);
        for (1..20) { fork or do { 1 while (times)[0] + (times)[1] < 0.1; exit }; wait } print 1'";
    assert_eq!(one_test("--time-limit 500ms", script).1["verdict"], "TLE");
}
