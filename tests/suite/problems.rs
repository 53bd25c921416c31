//! Problem files: every way to spell a problem, in every command.

use std::fmt::Write;

use knight_moves::{Batch, Format, Problem};

use crate::naive::{Naive, Point};
use crate::pipeline::{has_vectors, statistic};
use crate::support::{Folder, Random, run, testdata};

/// A problem drawn at random, which can spell its cases and answers without the product's help.
struct Drawn {
    /// The words of `input`, line by line.
    lines: Vec<Vec<&'static str>>,
    cases: &'static str,
    base: i64,
    board: &'static str,
    start: Option<Point>,
    target: Option<Point>,
    is_worded: bool,
}

impl Drawn {
    fn new(random: &mut Random, has_names: bool) -> Self {
        let boards = ["side", "width height", "7x5", "plane", "quadrant"];
        let board = random.pick(&boards[..if has_names { 3 } else { 5 }]);
        let fixed = Some(random.point(3, 3));
        let (start, target) =
            random.pick(&[(None, None), (None, None), (fixed, None), (None, fixed)]);
        let mut words = Vec::new();
        if ["side", "width height"].contains(&board) {
            words.extend(board.split(' '));
        }
        for (square, name, numbers) in [(start, "start", "sx sy"), (target, "target", "tx ty")] {
            if square.is_none() {
                words.extend(if has_names { name } else { numbers }.split(' '));
            }
        }
        let mut lines = vec![Vec::new()];
        while !words.is_empty() {
            let word = words.swap_remove(random.below(words.len() as i64) as usize);
            lines.last_mut().unwrap().push(word);
            if !words.is_empty() && random.below(3) == 0 {
                lines.push(Vec::new());
            }
        }
        let cases = random.pick(&["count", "eof", "until STOP", "until -99"]);
        Self {
            lines,
            cases,
            base: random.below(2),
            board,
            start,
            target,
            is_worded: random.below(2) == 0,
        }
    }

    fn file(&self) -> String {
        let input = Vec::from_iter(self.lines.iter().map(|line| line.join(" "))).join(" / ");
        let mut file =
            format!("input = '{input}'\ncases = '{}'\nbase = {}\n", self.cases, self.base);
        for (key, square) in [("start", self.start), ("target", self.target)] {
            if let Some((x, y)) = square {
                writeln!(file, "{key} = '{},{}'", x + self.base, y + self.base).unwrap();
            }
        }
        if self.is_worded {
            writeln!(file, "output = '#{{case}} {{{{{{{}}}}}}}: {{moves}}'", self.lines[0][0])
                .unwrap();
            file += "unreachable_output = '#{case} no way'\n";
        }
        file + &match self.board {
            "side" => "[limits]\nside = '3..9'\n".to_owned(),
            "width height" => "[limits]\nwidth = '3..9'\nheight = '5..12'\n".to_owned(),
            "plane" => "board = 'plane'\n[limits]\ncoordinate = '-3..9'\n".to_owned(),
            "quadrant" => {
                format!("board = 'quadrant'\n[limits]\ncoordinate = '{}..9'\n", self.base)
            }
            board => format!("board = '{board}'\n"),
        }
    }

    /// An input, and its answers by the naive search.
    fn spell(&self, count: usize, random: &mut Random) -> (String, String) {
        let mut input = if self.cases == "count" { format!("{count}\n") } else { String::new() };
        let mut answers = String::new();
        for number in 1..=count {
            let (width, height) = match self.board {
                "side" => [3 + random.below(7); 2].into(),
                "width height" => (3 + random.below(7), 5 + random.below(8)),
                "7x5" => (7, 5),
                _ => (8, 8),
            };
            let start = self.start.unwrap_or(random.point(width, height));
            let target = self.target.unwrap_or(random.point(width, height));
            let distance = match self.board {
                "plane" => Naive::knight(18, 18)
                    .distance((start.0 + 5, start.1 + 5), (target.0 + 5, target.1 + 5)),
                "quadrant" => Naive::knight(13, 13).distance(start, target),
                _ => Naive::knight(width, height).distance(start, target),
            };
            let name = |(x, y): Point| format!("{}{}", (b'a' + x as u8) as char, y + 1);
            let value = |word: &&str| match *word {
                "side" | "width" => width.to_string(),
                "height" => height.to_string(),
                "sx" => (start.0 + self.base).to_string(),
                "sy" => (start.1 + self.base).to_string(),
                "tx" => (target.0 + self.base).to_string(),
                "ty" => (target.1 + self.base).to_string(),
                "start" => name(start),
                _ => name(target),
            };
            for line in &self.lines {
                writeln!(input, "{}", Vec::from_iter(line.iter().map(value)).join(" ")).unwrap();
            }
            answers += &match (self.is_worded, distance) {
                (true, Some(moves)) => {
                    format!("#{number} {{{}}}: {moves}\n", value(&self.lines[0][0]))
                }
                (true, None) => format!("#{number} no way\n"),
                (false, _) => crate::support::answer_line(distance),
            };
        }
        if let Some(closing) = self.cases.strip_prefix("until ") {
            writeln!(input, "{closing}").unwrap();
        }
        (input, answers)
    }
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_any_spelling_gets_the_naive_answers_and_is_its_exact_form() {
    let mut random = Random::new(20);
    for round in 0..120 {
        let problem = Drawn::new(&mut random, round % 4 == 0);
        let (input, answers) = problem.spell(random.pick(&[1, 2, 400]), &mut random);
        let folder = Folder::new();
        folder.write("p.toml", problem.file()).write("in", input);
        for flags in ["", "--chunk-size 50 -j3", "--engine bfs", "--vectors portable"] {
            let found = folder.run(&format!("solve -f p.toml in {flags}"));
            assert_eq!(
                (&found.stdout, &found.stderr[..]),
                (&answers, ""),
                "{flags}\n{}",
                problem.file()
            );
        }
        folder.run("validate -f p.toml --strict -q in").exits(0);
        folder.pipe("check -f p.toml in -", &answers).exits(0);
    }
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_any_spelling_is_generated_within_its_limits() {
    check_generated_spellings(12);
}

#[test]
#[ignore = "slow; CI runs it"]
fn slow_more_spellings_are_generated_within_their_limits() {
    check_generated_spellings(40);
}

fn check_generated_spellings(rounds: usize) {
    let mut random = Random::new(21);
    let profiles =
        ["random", "corners", "narrow", "near", "far", "alternating", "tricky", "exhaustive"];
    for round in 0..rounds {
        let problem = Drawn::new(&mut random, round % 4 == 0);
        let folder = Folder::new();
        folder.write("p.toml", problem.file());
        for profile in profiles {
            folder
                .run(&format!("gen -f p.toml --profile {profile} --seed 1 -o in --answers ans"))
                .exits(0);
            folder.run("validate -f p.toml --strict -q in").exits(0);
            assert_ne!(folder.read("ans"), "", "{profile}\n{}", problem.file());
            assert_eq!(
                folder.run("solve -f p.toml in").exits(0),
                folder.read("ans"),
                "{}",
                problem.file()
            );
        }
    }
}

#[test]
fn any_order_of_numbers_takes_the_vector_path() {
    let mut random = Random::new(22);
    for _ in 0..25 {
        let problem = Drawn { cases: "until 99", ..Drawn::new(&mut random, false) };
        let folder = Folder::new();
        folder.write("p.toml", problem.file()).write("in", problem.spell(700, &mut random).0);
        if has_vectors(&folder) {
            assert_eq!(
                statistic(&folder, "-f p.toml in", "by vector formula"),
                640,
                "{}",
                problem.file()
            );
        }
    }
}

#[test]
fn a_closing_line_ends_the_file_and_is_never_generated_as_a_case() {
    let folder = Folder::new();
    folder.write("p.toml", "cases = 'until 0 0'\ninput = 'tx ty'\nboard = 'plane'\nstart = '1,2'");
    for flags in ["", "--chunk-size 1"] {
        let solve = |input| folder.pipe(&format!("solve -f p.toml {flags}"), input);
        assert_eq!(solve("1 0\n0 1\n0 0\n").exits(0), "2\n2\n");
        assert_eq!(solve("0 0").exits(0), "");
        assert_eq!(solve("1 0\n0 0\n0 1\n0 0\n").says(2, &["line 3", "follow the closing"]), "2\n");
        solve("1 0\n0 1\n").says(2, &["without 0 0"]);
    }
    let all = folder.run("gen -f p.toml --profile exhaustive --side 0..1").exits(0);
    assert_eq!((all.lines().count(), all.lines().filter(|&line| line == "0 0").count()), (9, 1));
}

#[test]
fn a_file_of_one_case_has_no_second() {
    let folder = Folder::new();
    assert_eq!(folder.pipe("solve -f ccc10j5", "2 1\n3 3\n").exits(0), "1\n");
    folder.pipe("solve -f ccc10j5", "2 1\n3 3\n4 2\n7 5\n").says(2, &["line 3", "one case"]);
    folder.run("gen -f eolymp997 -n 2 --seed 1").says(2, &["exactly one case", "--suite"]);
    folder.run("bench -f eolymp997 -n 1000 --budget 50ms").says(0, &["1,000 cases"]);
}

#[test]
fn the_built_in_formats_are_problem_files_that_can_be_copied() {
    let list = run("formats").exits(0);
    for format in Format::all().filter(|&format| format != Format::PAIRS) {
        let folder = Folder::new();
        folder.write("copy.toml", run(&format!("formats {format}")).exits(0));
        let input = testdata(&format!("{format}.in"));
        let answers = std::fs::read_to_string(testdata(&format!("{format}.out"))).unwrap();
        assert_eq!(folder.run(&format!("solve -f copy.toml '{input}'")).exits(0), answers);
        let [own, copied] = [format.name(), "copy.toml"]
            .map(|name| folder.run(&format!("gen -f {name} --seed 1")).exits(0));
        assert!(own == copied && list.contains(format.name()), "{format}");
    }
    for (alias, format) in [("poj1915", "square"), ("t1450", "square"), ("hdu1372", "uva439")] {
        assert_eq!(Format::named(alias).unwrap().name(), format);
    }
    run("solve -f sqare").says(2, &["no format `sqare`", "square, rect"]);
}

#[test]
fn flags_override_the_file_and_the_library_reads_it_too() {
    let text = "input = 'side / sx sy tx ty'\nbase = 1\npiece = 'camel'\nunreachable = 'never'";
    let input = "2\n8\n1 1 2 4\n8\n1 1 2 3\n";
    let folder = Folder::new();
    folder.write("p.toml", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(folder.pipe("solve -f p.toml", input).exits(0), "1\nnever\n");
    assert_eq!(folder.pipe("solve -f p.toml --unreachable no", input).exits(0), "1\nno\n");
    assert_eq!(folder.pipe("solve -f p.toml --piece knight", input).exits(0), "2\n1\n");
    assert_eq!(folder.pipe("solve -f p.toml --base 0", "1 4 0 0 1 3").exits(0), "1\n");
    folder.run("gen -f p.toml -o p.toml").says(2, &["same file"]);

    let mut answers = Vec::new();
    let mut batch = Batch::new().problem(text.parse::<Problem>().unwrap());
    let summary = batch.solve(input.as_bytes(), &mut answers).unwrap();
    assert_eq!((&answers[..], summary.cases), (&b"1\nnever\n"[..], 2));
}

#[test]
fn a_wrong_file_is_an_error_with_its_line_its_key_and_what_would_be_right() {
    let square = "input = 'side sx sy tx ty'\n";
    let faults = [
        (format!("{square}bass = 1"), 2, "bass", "`base`"),
        (format!("{square}base = 2"), 2, "base", "0 or 1"),
        (format!("{square}base = 'one'"), 2, "base", "0 or 1, without quotes"),
        (format!("{square}title =\u{a0}'a'"), 2, "title", "U+00A0"),
        (format!("{square}title\u{a0}= 'a'"), 2, "title", "U+00A0"),
        (format!("{square}title = “a”"), 2, "title", "U+201C"),
        (format!("{square}cases = 'many'"), 2, "cases", "count, eof, one"),
        (format!("{square}board = '8x8'"), 2, "board", "remove one"),
        (format!("{square}piece = 'rook'"), 2, "piece", "knight, horse"),
        (format!("{square}output = 'Case {{n}}: {{moves}}'"), 2, "output", "`{n}`"),
        (format!("{square}output = 'Case {{case}}'"), 2, "output", "{moves}"),
        (format!("{square}sample = '1 8 0 0 8 8'"), 2, "sample", "off the board"),
        (format!("{square}[limits]\nsides = '1..9'"), 3, "sides", "`side`"),
        (format!("{square}[limits]\nside = '9..4'"), 3, "side", "4..9"),
        (format!("{square}[limits]\nwidth = '4..9'"), 3, "width", "`side`"),
        (format!("{square}[limits]\ncoordinate = '4..9'"), 3, "coordinate", "plane"),
        (format!("{square}[limits]\nside = '4..9'\ntotal_area = 15"), 4, "total_area", "16"),
        (format!("{square}[limits]\nmemory = 256"), 3, "memory", "256MiB"),
        (
            "input = 'side tx ty'\nstart = '9,0'\n[limits]\nside = '4..9'".into(),
            4,
            "side",
            "side of 10",
        ),
        ("input = 'side sx sy'".into(), 1, "input", "no target"),
        ("input = 'side x y tx ty'".into(), 1, "input", "sx, sy"),
        ("input = 'width sx sy tx ty'".into(), 1, "input", "`height`"),
        ("input = 'sx sy tx ty'".into(), 1, "input", "board = "),
        ("base = 1".into(), 1, "input", "missing"),
    ];
    for (text, line, key, phrase) in faults {
        let error = text.parse::<Problem>().unwrap_err();
        assert_eq!((error.line(), error.key()), (line, Some(key)), "{error}");
        let place = format!("p.toml: line {line}, key `{key}`");
        Folder::new()
            .write("p.toml", text)
            .run("solve -f p.toml")
            .says(2, &[&place, phrase, "\nhelp: "]);
    }
}

#[cfg(unix)]
#[test]
fn a_counterexample_comes_in_the_problems_own_spelling() {
    let folder = Folder::new();
    let problem = "cases = 'until 0 0'\ninput = 'height width / ty tx'\nbase = 1\nstart = '1,1'
        output = 'Case #{case}: {moves}'\n[limits]\nwidth = '4..60'\nheight = '5..9'";
    let script = "knight stress -f p.toml --seed 1 --budget 60s --json -- sh -c 'knight solve -f p.toml | sed s/\\ 5$/\\ 3/'";
    let report = folder.write("p.toml", problem).shell(script).json(1);
    let expected = serde_json::json!(["5 4\n1 4\n0 0\n", "Case #1: 5\n", "Case #1: 3\n"]);
    assert_eq!(
        serde_json::json!([report["input"], report["expected"], report["actual"]]),
        expected
    );
}

#[test]
fn a_word_in_the_wrong_place_is_told_where_it_goes() {
    let folder = Folder::new();
    folder.write("late.toml", "input = 'side sx sy tx ty'\n[limits]\nbase = 1");
    folder.write("unmarked.toml", "input = 'side / grid'\ntarget = '0,0'");
    folder.write("in", "1\n8 0 0 1 2\n");
    folder.run("solve -f late.toml in").says(2, &["line 3", "move it above"]);
    folder.run("solve -f unmarked.toml in").says(2, &["no start", "under [grid]"]);
    folder.run("solve late.toml in").says(2, &["goes after --format"]);
    let program = if cfg!(windows) { "cmd" } else { "sh" };
    folder.run(&format!("stress {program} in")).says(2, &["put -- before it"]);
}
