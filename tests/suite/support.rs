//! Running the binary in a folder of its own, and making seeded cases with their answers.

use std::{fmt::Write, fs, path::PathBuf, time::Duration};

use rand_pcg::{Pcg64Mcg, rand_core::Rng};

use crate::naive::{Naive, Point};

pub(crate) const KNIGHT: &str = env!("CARGO_BIN_EXE_knight");

pub(crate) fn testdata(name: &str) -> String {
    // A backslash would be lost when a command is split into words.
    format!("{}/testdata/{name}", env!("CARGO_MANIFEST_DIR").replace('\\', "/"))
}

/// The text of a solution in `testdata/solutions`, with its own headers pasted in.
pub(crate) fn solution(name: &str) -> String {
    let text = fs::read_to_string(testdata(&format!("solutions/{name}"))).unwrap();
    let paste = |line: &str| match line.strip_prefix("#include \"") {
        Some(header) => solution(header.trim_end().trim_end_matches('"')),
        None => line.to_owned(),
    };
    text.split_inclusive('\n').map(paste).collect()
}

/// The reason is written past the test harness, which hides what a passing test prints.
pub(crate) fn can_confine() -> bool {
    let refusal = Folder::new().write("a.txt", "").run("stress --side 4..4 a.txt a.txt").stderr;
    let can = !refusal.contains("cannot sandbox");
    if !can {
        _ = std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("skipped: {refusal}").as_bytes(),
        );
    }
    can
}

/// What a class needs on this system.
pub(crate) fn class_flag() -> &'static str {
    if can_confine() { "" } else { "--unconfined" }
}

#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Outcome {
    /// Standard output, after the given exit code.
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> String {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self.stdout
    }

    /// Standard output, after the given exit code. Each phrase must be on one stream or the other.
    #[track_caller]
    pub(crate) fn says(self, code: i32, phrases: &[&str]) -> String {
        for phrase in phrases {
            assert!(self.has_said(phrase), "no {phrase:?} in {self:#?}");
        }
        self.exits(code)
    }

    /// Asserts that no phrase is on either stream.
    #[track_caller]
    pub(crate) fn never_says(self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            assert!(!self.has_said(phrase), "{phrase:?} is in {self:#?}");
        }
        self
    }

    fn has_said(&self, phrase: &str) -> bool {
        self.stdout.contains(phrase) || self.stderr.contains(phrase)
    }

    #[track_caller]
    pub(crate) fn json(self, code: i32) -> serde_json::Value {
        serde_json::from_str(&self.exits(code)).unwrap()
    }
}

/// QEMU has threads and memory of its own, which a tight limit on ours would count.
#[cfg(unix)]
pub(crate) fn is_emulated() -> bool {
    let is_emulated = std::env::var_os("QEMU_LD_PREFIX").is_some();
    if is_emulated {
        eprintln!("skipped: under emulation");
    }
    is_emulated
}

/// Whoever started the tests may have had signals ignored, and our children would inherit that.
pub(crate) fn heed_signals() {
    #[cfg(unix)]
    for signal in [libc::SIGCHLD, libc::SIGHUP, libc::SIGINT, libc::SIGQUIT] {
        // SAFETY: the calls take plain numbers, and a pointer to a zeroed C struct.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            if action.sa_sigaction == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_DFL);
            }
        }
    }
}

pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        heed_signals();
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn names(&self, inner: &str) -> Vec<String> {
        let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
        let mut names: Vec<_> =
            fs::read_dir(self.path(inner)).unwrap().flatten().map(name).collect();
        names.sort();
        names
    }

    /// Runs `knight` with these words, split as a shell would, and nothing on standard input.
    pub(crate) fn run(&self, words: &str) -> Outcome {
        self.pipe(words, "")
    }

    pub(crate) fn pipe(&self, words: &str, input: impl AsRef<[u8]>) -> Outcome {
        self.finish(
            assert_cmd::Command::new(KNIGHT)
                .args(shlex::split(words).unwrap())
                .write_stdin(input.as_ref()),
        )
    }

    /// Runs a script in which `knight` is the binary under test.
    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> Outcome {
        let folder = std::path::Path::new(KNIGHT).parent().unwrap().display();
        let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
        self.finish(assert_cmd::Command::new("bash").args(["-c", script]).env("PATH", path))
    }

    fn finish(&self, command: &mut assert_cmd::Command) -> Outcome {
        // The time-out only keeps a hang from stopping the whole suite.
        let output =
            command.current_dir(self.0.path()).timeout(Duration::from_secs(300)).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        // Whatever a test expects, a panic of ours is never that.
        assert!(!text(&output.stderr).contains("panicked at src"), "{}", text(&output.stderr));
        Outcome {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

pub(crate) fn run(words: &str) -> Outcome {
    Folder::new().run(words)
}

pub(crate) fn pipe(words: &str, input: impl AsRef<[u8]>) -> Outcome {
    Folder::new().pipe(words, input)
}

/// For work that mostly waits: each item gets a thread.
pub(crate) fn all_at_once<T: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
    std::thread::scope(|scope| {
        for item in items {
            scope.spawn(|| work(item));
        }
    });
}

pub(crate) struct Random(Pcg64Mcg);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::new(u128::from(seed) << 1 | 0xcafe_f00d_d15e_a5e5 << 64))
    }

    pub(crate) fn below(&mut self, bound: i64) -> i64 {
        (self.0.next_u64() % bound as u64) as i64
    }

    pub(crate) fn point(&mut self, width: i64, height: i64) -> Point {
        (self.below(width), self.below(height))
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as i64) as usize]
    }
}

pub(crate) fn answer_line(distance: Option<u64>) -> String {
    distance.map_or("-1\n".to_owned(), |moves| format!("{moves}\n"))
}

/// A `square` or `rect` file on boards of up to `max_side`, and the oracle's answers.
pub(crate) fn cases(format: &str, count: usize, max_side: i64, seed: u64) -> (String, String) {
    let (mut random, mut input, mut answers) =
        (Random::new(seed), format!("{count}\n"), String::new());
    for _ in 0..count {
        let width = 1 + random.below(max_side);
        let height = if format == "square" { width } else { 1 + random.below(max_side) };
        let (start @ (a, b), target @ (c, d)) =
            (random.point(width, height), random.point(width, height));
        match format {
            "square" => writeln!(input, "{width}\n{a} {b}\n{c} {d}").unwrap(),
            _ => writeln!(input, "{width} {height} {a} {b} {c} {d}").unwrap(),
        }
        answers += &answer_line(Naive::knight(width, height).distance(start, target));
    }
    (input, answers)
}

pub(crate) fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}
