//! A setter's own problem: its reference, its own fields, its outputs and its stated solutions.

use std::{collections::HashSet, fs, path::Path};

use knight_moves::{Batch, Error, Problem};

use crate::naive::{Naive, Point};
use crate::strength::inputs;
use crate::support::{Folder, all_at_once, class_flag, gzip, numbers, pipe, testdata};

/// It prints each case's `side` times its `K`, which is no distance.
const PRODUCT: &str = r#"#include <stdio.h>
int main() {
    char line[200];
    long long side, k;
    fgets(line, sizeof line, stdin);
    while (fgets(line, sizeof line, stdin) && sscanf(line, "%lld %lld", &side, &k) == 2) {
        printf("%lld\n", side * k);
    }
}"#;

fn with_product(limits: &str) -> (Folder, String) {
    let folder = Folder::new();
    let problem = format!(
        "input = 'side K sx sy'\nreference = 'product.c'\n[limits]\nside = '1..9'\ncases = 20\ntests = 4\n{limits}"
    );
    folder.write("p/p.toml", problem).write("p/product.c", PRODUCT);
    (folder, format!("-f p/p.toml {}", class_flag()))
}

#[test]
fn an_exact_check_against_the_reference_compares_line_ends() {
    let (folder, flags) = with_product("K = '1..9'");
    folder.write("in", "2\n3 5 0 0\n4 2 1 1\n");
    for (output, code) in [("15\n8\n", 0), ("15\n8", 1)] {
        folder.write("out", output).run(&format!("check --exact in out {flags}")).exits(code);
    }
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_every_command_takes_its_answers_from_the_reference() {
    let (folder, flags) = &with_product("K = '1..1e9'");
    let run = |words: &str| folder.run(&format!("{words} {flags}"));
    // The reference could not read this as it is.
    let input = "# two cases\n2\n3, 5, 0, 0\n4, 1000000000000, 1, 1\n";
    assert_eq!(
        folder.pipe(&format!("solve {flags}"), gzip(input.as_bytes())).exits(0),
        "15\n4000000000000\n"
    );
    assert_eq!(folder.pipe(&format!("solve {flags}"), "1 3 5 0 0").exits(0), "15\n");
    folder.pipe(&format!("solve {flags}"), "1\n3 5 0 3\n").says(2, &["standard input: line 2"]);

    folder.write("set/2.in", "1\n2 3 0 0\n");
    run("gen -n 7 --seed 1 -o set/1.in --answers set/1.ans").exits(0);
    let products = numbers(&folder.read("set/1.in"))[1..]
        .chunks(4)
        .map(|case| case[0] * case[1])
        .collect::<Vec<_>>();
    assert_eq!(numbers(&folder.read("set/1.ans")), products);
    run("solve set").says(0, &["1 written", "1 unchanged"]);
    assert_eq!(folder.read("set/2.ans"), "6\n");
    run("check set").says(0, &["2 of 2"]);
    run("stress --tests set p/product.c").says(0, &["2 of 2"]);
    folder
        .write("two.c", "#include <stdio.h>\nint main() { puts(\"2\"); }")
        .write("pairs/1.in", "1\n8\n0 0\n1 2\n");
    folder.run("stress --tests pairs --reference two.c two.c").says(0, &["1 of 1"]);
    run("bench --budget 100ms --solution p/product.c").says(0, &["reference", "p/product.c"]);
    folder.write("one.c", PRODUCT.replace("side * k", "0LL"));
    run("bench --budget 100ms --solution one.c").says(1, &["wrong answer"]);

    folder.write("set/2.ans", "7\n");
    run("solve set").says(1, &["expected 6, got 7"]);
    run("stress --tests set p/product.c").says(2, &["2.ans", "expected 6"]);
    folder.pipe(&format!("check {flags} set/2.in - set/2.ans"), "6").says(3, &["2.ans is wrong"]);
    folder.write("in", "3\n2 3 0 0\n2 4 0 0\n2 5 0 0\n");
    folder
        .pipe(&format!("check {flags} in - --save wrong"), "6 9 11")
        .says(1, &["2 of 3", "case 2, line 3"]);
    assert_eq!(folder.read("wrong"), "2\n2 4 0 0\n2 5 0 0\n");

    run("solve in -o p/product.c").says(2, &["same file"]);
    for flag in ["--verify", "--base 1", "--piece camel"] {
        run(&format!("solve in {flag}")).says(2, &["`reference`", flag.split(' ').next().unwrap()]);
    }
}

#[test]
fn a_failing_reference_shows_its_input_and_leaves_no_answer() {
    let (folder, flags) = &with_product("K = '1..1e9'");
    let run = |words: &str| folder.run(&format!("{words} {flags}"));
    run("gen --suite set --seed 1").exits(0);
    let before = folder.read("set/.knight-manifest");
    folder.write("p/product.c", PRODUCT.replace("printf", "if (k == 1000000000) return 3; printf"));
    folder.write("big/1.in", "2\n2 3 0 0\n2 1000000000 0 0\n");
    let commands = [
        "gen --suite set --seed 2",
        "gen --suite new --seed 1",
        "solve big/1.in -o out",
        "solve big",
        "check big/1.in big/1.in",
        "gen -n 200 --seed 1 -o in --answers out",
    ];
    for command in commands {
        let script = format!("TMPDIR=$PWD/p knight {command} {flags}");
        folder.shell(&script).says(2, &["product.c: the reference failed", "Input:"]);
    }
    assert_eq!(folder.names("."), ["big", "p", "set"]);
    assert_eq!(folder.names("big"), ["1.in"]);
    assert_eq!(folder.read("set/.knight-manifest"), before);

    let failed =
        folder.shell(&format!("TMPDIR=$PWD/p knight gen -n 500 --seed 1 --answers out {flags}"));
    let kept =
        failed.stderr.split_once("The whole input is in ").unwrap().1.lines().next().unwrap();
    assert_eq!(fs::read_to_string(kept).unwrap(), run("gen -n 500 --seed 1").exits(0));
}

#[test]
fn the_library_refuses_a_problem_with_a_reference() {
    let problem: Problem = "input = 'side sx sy tx ty'\nreference = 'a.py'".parse().unwrap();
    let mut answers = Vec::new();
    let solved = Batch::new().problem(problem).solve("1 8 0 0 1 2".as_bytes(), &mut answers);
    assert!(matches!(solved, Err(Error::NeedsReference)) && answers.is_empty(), "{solved:?}");
}

#[test]
fn an_own_field_is_generated_at_both_ends_and_on_a_log_scale_and_validated() {
    for (range, ends) in
        [("1..1e9", [1, 10_i64.pow(9)]), ("-1e18..1e18", [-(10_i64.pow(18)), 10_i64.pow(18)])]
    {
        let (folder, flags) = with_product(&format!("K = '{range}'"));
        let input = folder.run(&format!("gen {flags} -n 600 --seed 1")).exits(0);
        let values = Vec::from_iter(numbers(&input)[1..].chunks(4).map(|case| case[1]));
        assert_eq!([values.iter().min(), values.iter().max()], ends.each_ref().map(Some));
        let digits =
            HashSet::<_>::from_iter(values.iter().filter_map(|value| value.abs().checked_ilog10()));
        assert_eq!(digits.len() as u32, ends[1].ilog10() + 1);
        folder.pipe("validate -f p/p.toml -q", input).exits(0);
    }
    let (folder, _) =
        with_product("K = '1..50'\n[[groups]]\nname = 'low'\nlimits = { K = '1..5' }");
    folder
        .pipe("validate -f p/p.toml", "1\n4 51 0 0\n")
        .says(1, &["line 2", "K 51", "the limit `K`"]);
    folder.pipe("validate -f p/p.toml --group low", "1\n4 6 0 0\n").says(1, &["1..5"]);
}

#[test]
fn an_own_field_is_shrunk() {
    let (folder, flags) = with_product("K = '1..1e9'");
    folder.write("a.c", PRODUCT.replace("side * k", "side * k + (k > 1000 && k % 2)"));
    let report = folder.run(&format!("stress {flags} --seed 1 --json a.c")).json(1);
    assert_eq!(report["input"], "1\n1 1001 0 0\n");
}

/// The squares that are one move from any of these.
fn after_a_move(squares: &HashSet<Point>, side: i64) -> HashSet<Point> {
    let all = (0..side).flat_map(|x| (0..side).map(move |y| (x, y)));
    all.filter(|(x, y)| squares.iter().any(|(a, b)| ((x - a) * (y - b)).abs() == 2)).collect()
}

fn shortest_routes(side: i64, start: Point, target: Point) -> i64 {
    let Some(moves) = Naive::knight(side, side).distance(start, target) else { return 0 };
    let mut walks = std::collections::HashMap::from([(start, 1)]);
    for _ in 0..moves {
        for ((x, y), count) in std::mem::take(&mut walks) {
            for square in after_a_move(&[(x, y)].into(), side) {
                *walks.entry(square).or_default() += count;
            }
        }
    }
    walks[&target]
}

/// The answers for a file of one of the examples, or `None` where the file is too large for this oracle.
fn example_answers(example: &str, input: &str) -> Vec<Option<i64>> {
    if example == "meeting" {
        let (sides, grid) = input.split_once('\n').unwrap();
        let [height, width] = numbers(sides)[..] else { panic!("{input}") };
        assert!(grid.chars().all(|character| ".K\n".contains(character)), "{input}");
        let squares = Vec::from_iter((0..height).flat_map(|y| (0..width).map(move |x| (x, y))));
        let knights = Vec::from_iter(
            squares
                .iter()
                .zip(grid.replace('\n', "").bytes())
                .filter(|&(_, mark)| mark == b'K')
                .map(|(&square, _)| square),
        );
        if squares.len() > 100 {
            return vec![None];
        }
        let board = Naive::knight(width, height);
        let sums = squares.iter().filter_map(|&square| {
            knights.iter().map(|&knight| board.distance(knight, square)).sum::<Option<u64>>()
        });
        return vec![Some(sums.min().map_or(-1, |sum| sum as i64))];
    }
    let mut answers = Vec::new();
    for case in numbers(input)[1..].chunks(if example == "routes" { 5 } else { 4 }) {
        answers.push(match *case {
            [side, ..] if side > 10 => None,
            [side, sx, sy, tx, ty] => Some(shortest_routes(side, (sx, sy), (tx, ty))),
            [side, moves, sx, sy] => {
                let mut squares = HashSet::from([(sx - 1, sy - 1)]);
                for _ in 0..moves.min(20 + moves % 2) {
                    squares = after_a_move(&squares, side);
                }
                Some(squares.len() as i64)
            }
            _ => panic!("{input}"),
        });
    }
    answers
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_the_examples_make_legal_sets_with_the_right_answers() {
    all_at_once(["routes", "exactly", "meeting"], |example| {
        let folder = Folder::new();
        let problem = format!("-f '{}'", testdata(&format!("setter/{example}/problem.toml")));
        folder.run(&format!("gen {problem} --suite set --seed 1 {}", class_flag())).exits(0);
        folder
            .run(&format!("validate {problem} --strict set"))
            .says(0, &["no wrong solver was tried"]);
        let mut compared = 0;
        for path in inputs(&folder, "set") {
            let expected = example_answers(example, &fs::read_to_string(&path).unwrap());
            let answers = numbers(&fs::read_to_string(path.with_extension("ans")).unwrap());
            assert_eq!(answers.len(), expected.len());
            for (answer, expected) in answers.into_iter().zip(expected) {
                assert_eq!(answer, expected.unwrap_or(answer), "{}", path.display());
                compared += usize::from(expected.is_some());
            }
        }
        assert!(compared >= 4, "{example}");
    });
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_the_solutions_of_the_examples_get_what_is_stated() {
    for example in ["routes", "exactly", "meeting"] {
        let problem = testdata(&format!("setter/{example}/problem.toml"));
        let outcome =
            Folder::new().run(&format!("stress -f '{problem}' --seed 1 {}", class_flag()));
        outcome.says(0, &["Slowest accepted"]);
    }
}

#[test]
fn a_list_may_have_an_answer_to_a_line_and_a_length_counts_squares() {
    let folder = Folder::new();
    let input = "3\n8 2 0 0\n1 2\n7 7\n8 0 0 0\n3 2 0 0\n0 0\n1 1\n";
    let outputs = [
        ("separator = \"\\n\"", "1\n6\n0\n-1\n"),
        ("separator = \"\\n\"\noutput = \"#{case}\\n{length}\"", "#1\n2\n7\n#2\n#3\n1\n-1\n"),
        ("separator = ', '", "1, 6\n\n0, -1\n"),
    ];
    for (keys, answers) in outputs {
        folder
            .write("in", input)
            .write("p.toml", format!("input = 'side queries sx sy / targets'\n{keys}"));
        assert_eq!(folder.run("solve -f p.toml in").exits(0), answers);
        for flag in ["", "--exact"] {
            folder.pipe(&format!("check -f p.toml in - {flag}"), answers).exits(0);
            folder
                .pipe(&format!("check -f p.toml in - {flag}"), answers.replace("-1", "5"))
                .says(1, &["1 of 3", "case 3"]);
        }
    }
    folder.write("p.toml", "input = 'side sx sy tx ty'\noutput = '{length}'");
    let many = format!("200\n{}", "8 0 0 7 7\n3 0 0 1 1\n".repeat(100));
    assert_eq!(folder.pipe("solve -f p.toml", many).exits(0), "7\n-1\n".repeat(100));
    assert_eq!(pipe("solve -f boj2178", "3 3\n111\n101\n101\n").exits(0), "5\n");
    pipe("validate -f boj2178", "2 2\n10\n01\n").says(1, &["no path"]);
}

const GROUPS: &str = "input = 'side K sx sy'\nreference = 'product.c'\nextra_tests = 'mine'\n\
    [limits]\nside = '1..9'\nK = '1..1e9'\ncases = 5\ntests = 4\n\
    [[groups]]\nname = 'low'\npoints = 30\nlimits = { K = '1..9' }\n[[groups]]\nname = 'high'\npoints = 70\n";

fn stating(solutions: &[(&str, &str)]) -> String {
    let tables = solutions
        .iter()
        .map(|(source, stated)| format!("[[solutions]]\nsource = '{source}'\n{stated}\n"));
    GROUPS.to_owned() + &String::from_iter(tables)
}

#[test]
fn each_stated_solution_must_get_its_verdict_or_its_points() {
    let folder = Folder::new();
    // Only the setter's own test shows this fault.
    folder.write("odd.c", PRODUCT.replace("side * k", "side * k + (k == 123456789)"));
    folder.write("product.c", PRODUCT).write("mine/rare.in", "1\n2 123456789 0 0\n");
    let stress = format!("stress -f p.toml {}", class_flag());
    folder.write(
        "p.toml",
        stating(&[("product.c", "verdict = 'AC'"), ("odd.c", "verdict = 'wa'\npoints = 30")]),
    );
    folder.run(&format!("{stress} --seed 1 --budget 1ms")).says(0, &["2 of 2", "Slowest accepted"]);

    folder.run(&format!("gen -f p.toml --suite set --seed 1 {}", class_flag())).exits(0);
    let others = [
        ("odd.c", "verdict = 'AC'"),
        ("odd.c", "points = 70"),
        ("product.c", "verdict = 'TLE'"),
        ("product.c", "points = 100"),
    ];
    let phrases = [
        "odd.c should get AC, and got WA; it first fails on set/secret/high/",
        "should get 70 points, and got WA, 30 points",
        "product.c should get TLE, and got AC",
        "1 of 4",
    ];
    folder
        .write("p.toml", stating(&others))
        .run(&format!("{stress} --tests set"))
        .says(1, &phrases);

    folder.run(&format!("{stress} --group low")).says(2, &["--group does not apply"]);
    folder.write("p.toml", GROUPS).run(&stress).says(2, &["no solution to run", "[[solutions]]"]);
}

#[test]
fn the_times_of_the_accepted_and_of_the_too_slow_are_given() {
    let folder = Folder::new();
    folder
        .write("set/1.in", "1\n8 0 0 1 2\n")
        .write("right.c", "#include <stdio.h>\nint main() { puts(\"1\"); }");
    folder
        .write("endless.c", "int main() { for (volatile int going = 1; going;) {} }")
        .write("bad.c", "?");
    let problem = "input = 'side sx sy tx ty'\n[limits]\ntime = '100ms'\n\
        [[solutions]]\nsource = 'right.c'\nverdict = 'AC'\n[[solutions]]\nsource = 'endless.c'\nverdict = 'TLE'\n\
        [[solutions]]\nsource = 'bad.c'\npoints = 0";
    let report = folder
        .write("p.toml", problem)
        .run(&format!("stress -f p.toml --tests set --json {}", class_flag()))
        .json(1);
    let as_stated =
        report["solutions"].as_array().unwrap().iter().map(|row| row["as_stated"] == true);
    assert_eq!(Vec::from_iter(as_stated), [true, true, false]);
    assert_eq!(report["slowest_accepted"]["source"], "right.c");
    assert_eq!(
        report["fastest_too_slow"],
        serde_json::json!({"source": "endless.c", "seconds": 0.3, "stopped": true})
    );
}

#[test]
fn a_wrong_key_is_named_with_its_line_and_the_hint_fits_the_file() {
    const PAIR: &str = "input = 'side sx sy tx ty'\n";
    let faults: [(&str, &str, &[&str]); 21] = [
        (PAIR, "reference = 'b.py'", &["line 2, key `reference`", "no file b.py"]),
        (PAIR, "statement = 'b.md'", &["line 2, key `statement`", "no file b.md"]),
        (PAIR, "extra_tests = 'a.py'", &["line 2, key `extra_tests`", "no folder a.py"]),
        (
            PAIR,
            "[[solutions]]\nverdict = 'AC'\nsource = 'b.py'",
            &["line 4, key `source`", "no file"],
        ),
        (PAIR, "[[solutions]]\nsource = 'a.py'", &["line 3", "no expected verdict"]),
        (PAIR, "[[solutions]]\nsource = 'a.py'\nverdict = 'OK'", &["line 4", "AC, WA"]),
        (PAIR, "[[solutions]]\nsource = 'a.py'\npoints = 101", &["line 4", "worth 100"]),
        (PAIR, "answer = 'route'\nreference = 'a.py'", &["line 3", "a route"]),
        (PAIR, "[solutions]\nsource = 'a.py'", &["line 2", "write [[solutions]]"]),
        ("input = 'side K sx sy'\n", "[limits]\nK = 9\nreference = 'a.py'", &["line 4", "move it"]),
        ("input = 'side K sx sy'\n", "reference = 'a.py'\n[limits]\nk = 9", &["[limits] has `k`"]),
        ("input = 'side sx sy tx yt'\n", "reference = 'a.py'", &["`yt` has no range", " ty,"]),
        (PAIR, "separator = \"\\n\"", &["line 2", "not a list"]),
        (PAIR, "answer = 'sum'\noutput = '{length}'", &["line 3", "{moves}"]),
        ("input = 'side K sx sy'\n", "reference = 'a.py'", &["line 1", "`K` has no range"]),
        ("input = 'side K sx sy'\n", "[limits]\nK = '1..9'", &["line 1", "`K`, and there is none"]),
        (
            "input = 'side K K sx sy'\n",
            "reference = 'a.py'\n[limits]\nK = 1",
            &["`K` appears twice"],
        ),
        (
            "input = 'side time sx sy'\n",
            "reference = 'a.py'\n[limits]\ntime = 1",
            &["`time` is a key"],
        ),
        ("input = 'side / queries / sx sy tx ty'", "", &["no such list", "remove `queries`"]),
        ("input = 'side sx sy / targets'", "", &["add `queries` before"]),
        ("input = 'side sx sy tx ty / grid'\n", "[grid]\nblocked = ''", &["line 3, key `blocked`"]),
    ];
    let folder = Folder::new();
    folder.write("a.py", "");
    for (input, keys, phrases) in faults {
        folder.write("p.toml", format!("{input}{keys}")).run("gen -f p.toml").says(2, phrases);
    }

    folder.write("p.toml", "input = 'width height sx sy tx ty'\n[limits]\nwidth = '1..8'");
    let wide = "1\n9 9 0 0 0 0\n";
    folder.pipe("validate -f p.toml", wide).never_says(&["--side"]).says(1, &["the limit `width`"]);
    folder.pipe("validate -f p.toml --side 1..5", wide).says(1, &["--side"]);
}

#[test]
fn no_output_replaces_a_file_that_the_problem_file_names() {
    let folder = Folder::new();
    folder.write("p.toml", "input = 'side sx sy tx ty'\nstatement = 'text.md'");
    folder.write("text.md", "mine").write("in", "1\n8 0 0 1 2\n");
    for words in
        ["bench --markdown", "path in --svg", "solve in -o", "gen -o", "check in in --save"]
    {
        folder.run(&format!("{words} text.md -f p.toml")).says(2, &["text.md"]);
        assert_eq!(folder.read("text.md"), "mine", "{words}");
    }
}

#[test]
fn no_output_replaces_an_extra_test() {
    let folder = Folder::new();
    let problem = "input = 'side sx sy tx ty'\nextra_tests = 'extra'\n[limits]\nside = '4..9'";
    let test = "1\n8 0 0 7 7\n";
    folder.write("p.toml", problem).write("extra/fail.in", test).write("in", test);
    for command in [
        "stress -f p.toml --seed 1 --save extra -- echo 7",
        "gen -f p.toml -n 2 -o extra/fail.in",
        "solve -f p.toml in -o extra/fail.in",
        "bench -f p.toml -n 1 --csv extra/fail.in",
    ] {
        folder.run(command).says(2, &["same file"]);
        assert_eq!(folder.read("extra/fail.in"), test);
    }
}

/// For each case it prints `K` lines, each with the case's `side` and the line's number.
const LINES: &str = r#"#include <stdio.h>
int main() {
    int cases, side, k, x, y;
    for (scanf("%d", &cases); cases--;) {
        scanf("%d %d %d %d", &side, &k, &x, &y);
        for (int line = 1; line <= k; line++) printf("%d %d\n", side, line);
    }
}"#;

#[test]
fn the_wrong_case_is_named_when_answers_have_different_numbers_of_lines() {
    let (folder, flags) = with_product("K = '1..9'");
    let lengths = [1, 1, 7, 2, 1];
    let cases = Vec::from_iter((1..).zip(lengths).map(|(side, k)| format!("{side} {k} 0 0\n")));
    folder.write("p/product.c", LINES).write("in", format!("5\n{}", cases.concat()));
    let right = folder.run(&format!("solve in {flags}")).exits(0);
    for (case, line) in [(2, 1), (3, 1), (3, 7), (4, 2)] {
        let output = right.replace(&format!("{case} {line}\n"), "0 0\n");
        let report =
            folder.pipe(&format!("check in - --save wrong --json {flags}"), output).json(1);
        assert_eq!(report["mistakes"][0]["case"], case);
        assert_eq!(folder.read("wrong"), format!("1\n{}", cases[case - 1]));
    }
    folder
        .pipe(&format!("check in - {flags}"), right.replace("3 5\n", "3 6\n"))
        .says(1, &["at least 1 of 5", "case 3, line 4", "line 5 of the answer: expected 3 5"]);
}

/// It counts the coins of a grid, and reads the lines exactly as `input` gives them.
const COINS: &str = r#"#include <stdio.h>
int main() {
    char row[200];
    int height, width, coins = 0;
    sscanf(fgets(row, sizeof row, stdin), "%d %d", &height, &width);
    while (height--) {
        fgets(row, sizeof row, stdin);
        for (int x = 0; x < width; x++) coins += row[x] == '$';
    }
    printf("%d\n", coins);
}"#;

fn with_coins(keys: &str) -> (Folder, String) {
    let folder = Folder::new();
    let problem = format!(
        "input = 'height width / grid'\ncases = 'one'\n{keys}\n\
         [grid]\nfree = '.$'\nblocked = '#'\nstart = 'S'\n[limits]\nside = '1..30'\ntests = 16"
    );
    folder.write("p.toml", problem).write("coins.c", COINS);
    (folder, format!("-f p.toml {}", class_flag()))
}

#[test]
fn a_reference_gets_the_characters_of_a_grid_however_the_file_was_saved() {
    let (folder, flags) = with_coins("reference = 'coins.c'\nextra_tests = 'mine'");
    let exact = "2 4\nS..$\n#.$$\n";
    for text in [
        exact,
        "2 4\r\nS..$\r\n#.$$",
        "# three coins\n2 4\nS..$\n#.$$\n",
        "2\n4\nS . . $\n# . $ $\n",
    ] {
        assert_eq!(
            folder.write("mine/1.in", text).run(&format!("solve mine/1.in {flags}")).exits(0),
            "3\n"
        );
        folder.pipe(&format!("check mine/1.in - --save wrong {flags}"), "4").exits(1);
        assert_eq!(folder.read("wrong"), exact);
    }

    folder.run(&format!("gen --suite set --seed 1 {flags}")).exits(0);
    let mut shares = HashSet::new();
    for path in inputs(&folder, "set") {
        let input = fs::read_to_string(&path).unwrap();
        let [coins, dots] = ['$', '.'].map(|character| input.matches(character).count());
        assert_eq!(fs::read_to_string(path.with_extension("ans")).unwrap(), format!("{coins}\n"));
        assert!(input == exact || !path.to_string_lossy().contains("extra"), "{input}");
        if coins + dots > 50 {
            shares.insert(5 * coins / (coins + dots));
        }
    }
    assert!(shares.len() >= 3, "the grids must differ in their share of coins: {shares:?}");
}

#[test]
fn the_characters_of_a_grid_are_shrunk() {
    let (folder, flags) = with_coins("target = 'last'");
    // The grid must stay wide, so cutting it down does not remove the spare coins.
    folder.write("a.c", COINS.replace("coins);", "coins < 2 || width < 25 ? coins : 0);"));
    let report =
        folder.run(&format!("stress {flags} --reference coins.c --seed 1 --json a.c")).json(1);
    assert_eq!(report["input"].as_str().unwrap().matches('$').count(), 2, "{report}");
}

#[test]
fn an_extra_test_keeps_its_characters_without_a_reference() {
    let (folder, flags) = with_coins("target = 'last'\nextra_tests = 'mine'");
    folder
        .write("mine/1.in", "2 3\r\nS$$\r\n$..")
        .run(&format!("gen --suite set --seed 1 {flags}"))
        .exits(0);
    let texts = Vec::from_iter(inputs(&folder, "set").iter().map(|path| fs::read(path).unwrap()));
    assert!(texts.contains(&b"2 3\nS$$\n$..\n".to_vec()));
}

#[test]
fn an_existing_test_is_run_under_the_limits_of_each_of_its_groups() {
    // It fills 64 MiB, which only the second group allows.
    const GREEDY: &str = "#include <stdio.h>\nvolatile char room[64 << 20];\n\
        int main() { for (int at = 0; at < 64 << 20; at += 1024) room[at] = 1; puts(\"1\"); }";
    let folder = Folder::new();
    folder.write("set/1.in", "1\n4 0 0 1 2\n").write("greedy.c", GREEDY);
    let tight = "{ name = 'tight', points = 30, limits = { memory = '32MiB' } }";
    let loose = "{ name = 'loose', points = 70 }";
    for groups in [[tight, loose], [loose, tight]] {
        let problem = format!(
            "input = 'side sx sy tx ty'\nlimits = {{ memory = '256MiB' }}\ngroups = [{}]\n\
             solutions = [{{ source = 'greedy.c', verdict = 'MLE', points = 70 }}]",
            groups.join(", ")
        );
        let stress = format!("stress -f p.toml --tests set {}", class_flag());
        folder.write("p.toml", problem).run(&stress).says(0, &["1 of 1"]);
    }
}

#[test]
fn no_hint_names_a_flag_that_cannot_help() {
    let (folder, flags) = with_product("K = '1..9'");
    for (input, key) in [("1\n8 1 0 8\n", "the key `base`"), ("2\n8 1 0 0\n", "the key `cases`")] {
        for (command, code) in [("solve", 2), ("validate", 1)] {
            let flag = if command == "solve" { class_flag() } else { "" };
            let outcome = folder.pipe(&format!("{command} -f p/p.toml {flag}"), input);
            outcome.never_says(&[" --"]).says(code, &[key]);
        }
    }
    folder.write("set/1.in", "1\n2 3 0 0\n").write("set/1.ans", "7\n");
    folder
        .run(&format!("stress --tests set p/product.c {flags}"))
        .never_says(&["--piece"])
        .says(2, &["1.ans: this differs from the reference's output"]);

    folder.write("q.toml", "input = 'side sx sy tx ty'\nextra_tests = 'mine'");
    folder.write("mine/1.in", "1\n8 1 1 8 8\n");
    folder.run("gen -f q.toml --suite new --seed 1").says(2, &["1.in: line 2", "the key `base`"]);
}

/// Makes a suite of one case a file. Returns the numbers of each input, and its answer.
fn single_cases(keys: &str, reference: &str) -> Vec<(Vec<i64>, i64)> {
    let folder = Folder::new();
    folder.write("p.toml", format!("cases = 'one'\nreference = 'a.c'\n{keys}"));
    folder.write("a.c", format!("#include <stdio.h>\nint main() {{ {reference} }}"));
    folder.run(&format!("gen -f p.toml --suite set --seed 1 {}", class_flag())).exits(0);
    let read = |path: &Path| numbers(&fs::read_to_string(path).unwrap());
    let tests = inputs(&folder, "set").into_iter();
    tests.map(|path| (read(&path), read(&path.with_extension("ans"))[0])).collect()
}

#[test]
fn each_own_field_is_at_each_end_in_a_test_where_the_others_are_not() {
    let tests = single_cases(
        "input = 'K M W side sx sy'\n[limits]\nK = '0..1e18'\nM = '1..1e9'\nW = '-5..5'",
        r#"long long k; scanf("%lld", &k); printf("%lld", k);"#,
    );
    let ends: [&[i64]; 3] = [&[0, 10_i64.pow(18)], &[1, 10_i64.pow(9)], &[-5, 5]];
    for (field, value) in (0..3).flat_map(|field| ends[field].iter().map(move |&end| (field, end)))
    {
        let is_alone = |(case, _): &(Vec<i64>, i64)| {
            let at_an_end = (0..3).filter(|&other| ends[other].contains(&case[other]));
            case[field] == value && at_an_end.count() == 1
        };
        assert!(tests.iter().any(is_alone), "field {field} is never alone at {value}");
    }
    let small = tests.iter().filter(|(case, _)| (1..=case[3]).contains(&case[0]));
    assert!(small.count() >= 10, "{tests:?}");
}

#[test]
fn a_set_with_a_reference_has_varied_answers_and_boards() {
    // The answer is 0 for two cases in three.
    let tests = single_cases(
        "input = 'side sx sy tx ty'\n[limits]\nside = '1..60'\ntests = 20",
        r#"int side, sum = 0, value; scanf("%d", &side);
           while (scanf("%d", &value) == 1) sum += value;
           printf("%d", sum % 3 == 1 ? side * 1000 + sum : 0);"#,
    );
    assert_eq!(tests.len(), 20);
    assert!(tests.iter().filter(|&&(_, answer)| answer == 0).count() <= 5, "{tests:?}");
    assert!(tests.iter().filter(|(case, _)| case[0] > 8).count() >= 10, "{tests:?}");
    assert!(tests.iter().any(|(case, _)| case[1..3] == case[3..]), "no start is the target");
    let has_path = |case: &[i64]| {
        Naive::knight(case[0], case[0]).distance((case[1], case[2]), (case[3], case[4])).is_some()
    };
    assert!(!tests.iter().all(|(case, _)| has_path(case)));
}

#[test]
fn a_case_with_no_target_seldom_has_only_one_start() {
    let tests = single_cases(
        "input = 'width height knights / starts'\n[limits]\nside = '1..30'\nknights = '1..9'\ntests = 12",
        r#"int value, sum = 0; while (scanf("%d", &value) == 1) sum += value; printf("%d", sum);"#,
    );
    assert!(tests.iter().filter(|(case, _)| case[2] == 1).count() <= 3, "{tests:?}");
    assert!(tests.iter().any(|(case, _)| case[2] == 9), "{tests:?}");
}

#[test]
fn a_set_with_a_reference_says_when_it_has_no_room_for_the_required_tests() {
    let (folder, flags) = with_product("K = '1..9'");
    let command = format!("gen --suite set --seed 1 {flags}");
    let outcome = folder.run(&command);
    let note = outcome.stderr.clone();
    outcome.says(0, &["there is no room for", "set `tests = "]);
    let enough = note.split_once("`tests = ").unwrap().1.split_once('`').unwrap().0;
    let problem = folder.read("p/p.toml").replace("tests = 4", &format!("tests = {enough}"));
    folder.write("p/p.toml", problem).run(&command).never_says(&["no room"]).exits(0);
}
