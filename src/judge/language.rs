//! The table of the languages that a solution may be written in.

use std::{path::Path, time::Duration};

/// How to build and run a solution in one language. `build` and `run` may hold these placeholders:
///
/// | Placeholder | Stands for |
/// |---|---|
/// | `{source}` | The main source |
/// | `{driver}` | The driver's files, if the solution is only a function |
/// | `{entry}` | The driver if there is one, and otherwise the main source |
/// | `{origin}` | The folder of the helpers, which are the solution's other files |
/// | `{linked}` | The helpers that must be passed to the compiler |
/// | `{folder}` | The folder for the compiler's output |
/// | `{binary}` | The built program, in that folder |
/// | `{classes}` | The class to start. If there is a driver, its class comes first |
#[derive(Debug)]
pub(crate) struct Language {
    pub(super) name: &'static str,
    pub(super) extensions: &'static [&'static str],
    /// The extensions of the other files that a source may import.
    helper_extensions: &'static [&'static str],
    /// The arguments that make the compiler print a source's imports, as a rule for `make`. The
    /// source follows them. Empty if the compiler cannot do this.
    pub(super) list_imports: &'static [&'static str],
    /// For an interpreted language, the compiler only checks the syntax.
    pub(super) compiler: Tool,
    pub(super) build: &'static [&'static str],
    pub(super) linking: Linking,
    /// The flag that adds a folder to the search path for headers.
    pub(super) header_flag: Option<&'static str>,
    /// The environment variables whose flags go at the end of the command, where a linker needs
    /// them.
    pub(super) link_variables: &'static [&'static str],
    /// The environment variables that list folders for the tools to search.
    pub(super) path_variables: &'static [&'static str],
    /// The smallest source that builds.
    pub(super) empty_program: &'static str,
    /// The flags to try in turn if the source does not build. It may have been written for another
    /// language standard.
    pub(super) fallbacks: &'static [&'static [&'static str]],
    /// The flags that add run-time checks and warnings. Empty if the language always checks at run
    /// time.
    pub(super) checks: &'static [&'static str],
    pub(super) runtime: Option<Runtime>,
    /// The command that runs the program. If there is a runtime, these are its arguments.
    pub(super) run: &'static [&'static str],
    /// True if a source file must be named after its class.
    pub(crate) has_classes: bool,
    pub(super) allowance: Allowance,
    /// `None` if a solution must be a whole program.
    pub(super) calling: Option<Calling>,
}

/// How a solution that is only a function is called.
#[derive(Clone, Copy, Debug)]
pub(super) struct Calling {
    /// The name and the template of each file: first the driver, and then the classes that the
    /// judge sites supply. A template has placeholders such as `@NAME@`.
    pub(super) files: &'static [(&'static str, &'static str)],
    /// The prefix that qualifies the name of the driver's variable.
    pub(super) scope: &'static str,
    /// The text before and after the values of a list.
    pub(super) brackets: [&'static str; 2],
    /// The name of the 64-bit integer type.
    pub(super) wide_type: &'static str,
    /// The smallest source that builds with the driver.
    pub(super) empty_function: &'static str,
}

/// The extra time and memory that a language gets when the limits were set for C++. Each pair is a
/// factor, and an amount to add after multiplying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Allowance {
    seconds: (u32, u64),
    mebibytes: (u64, u64),
}

impl Allowance {
    pub(super) const NONE: Self = Self { seconds: (1, 0), mebibytes: (1, 0) };
    const JVM: Self = Self { seconds: (2, 1), mebibytes: (2, 16) };
    const SCRIPT: Self = Self { seconds: (3, 2), mebibytes: (2, 32) };
    const GO: Self = Self { seconds: (1, 2), mebibytes: (1, 512) };
    /// The allowance for a program whose language is unknown.
    pub(super) const ANY: Self = Self { seconds: (3, 2), mebibytes: (2, 512) };

    pub(super) fn time(self, stated: Duration) -> Duration {
        stated * self.seconds.0 + Duration::from_secs(self.seconds.1)
    }

    pub(super) fn memory(self, stated_bytes: u64) -> u64 {
        stated_bytes * self.mebibytes.0 + (self.mebibytes.1 << 20)
    }
}

/// Which of a student's other sources are passed to the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Linking {
    /// No other sources. The compiler finds the imported ones itself.
    None,
    /// The sources in the same folder as the main source.
    Beside,
    All,
}

/// A compiler or an interpreter, and its flags. As with `make`, environment variables can choose
/// both.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tool {
    pub(super) variable: &'static str,
    /// The default program is the first of these that is installed.
    pub(super) names: &'static [&'static str],
    pub(super) flags_variable: &'static str,
    pub(super) flags: &'static [&'static str],
    /// How to find the real program: the arguments that make the tool print a path, and a suffix to
    /// add to that path. Any further lines of output are folders that the tool reads.
    pub(super) locator: Option<(&'static [&'static str], &'static str)>,
}

/// A program that runs the solution.
#[derive(Clone, Copy, Debug)]
pub(super) struct Runtime {
    pub(super) tool: Tool,
    /// The flag that sets the heap limit to `{MiB}`, and the message that the runtime prints when
    /// the heap is full.
    pub(super) heap_limit: Option<(&'static str, &'static str)>,
    /// The memory that the runtime may use in addition to the heap. It is not charged to the
    /// solution.
    pub(super) own_bytes: u64,
    /// The message that ends an infinite recursion, if the runtime keeps its call stack on the
    /// heap.
    pub(super) recursion_error: Option<&'static str>,
}

/// On Windows, the linker sets the stack size. GCC has no sanitizer library there, so undefined
/// behaviour only stops the program, with no report.
const C_FLAGS: &[&str] = if cfg!(windows) {
    &["-O2", "-DONLINE_JUDGE", "-Wl,--stack,536870912"]
} else {
    &["-O2", "-DONLINE_JUDGE"]
};
const SANITIZERS: [&str; 2] = if cfg!(windows) {
    ["-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"]
} else {
    ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
};

const C: Language = Language {
    name: "C",
    extensions: &["c"],
    helper_extensions: &["h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tpp", "c"],
    list_imports: &["-MM", "-MG", "-xc"],
    compiler: Tool {
        variable: "CC",
        names: &["gcc", "cc"],
        flags_variable: "CFLAGS",
        flags: C_FLAGS,
        locator: None,
    },
    build: &["{source}", "{linked}", "-o", "{binary}", "-lm"],
    linking: Linking::All,
    header_flag: Some("-iquote"),
    link_variables: &["CPPFLAGS", "LDFLAGS", "LDLIBS"],
    path_variables: &["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"],
    empty_program: "int main(void) { return 0; }\n",
    fallbacks: &[&["-std=gnu99"], &["-std=gnu89"]],
    checks: &[
        "-g",
        SANITIZERS[0],
        SANITIZERS[1],
        "-D_GLIBCXX_ASSERTIONS",
        "-Wall",
        "-Wextra",
        "-Wno-unused-result",
    ],
    runtime: None,
    run: &["{binary}"],
    has_classes: false,
    allowance: Allowance::NONE,
    calling: None,
};

pub(super) const CPP: Language = Language {
    name: "C++",
    extensions: &["cpp", "cc", "cxx", "c++"],
    compiler: Tool {
        variable: "CXX",
        names: &["g++", "c++"],
        flags_variable: "CXXFLAGS",
        ..C.compiler
    },
    list_imports: &["-MM", "-MG", "-xc++"],
    build: &["{entry}", "{linked}", "-o", "{binary}"],
    fallbacks: &[
        &["-std=gnu++20"],
        &["-std=gnu++2b"],
        &["-std=gnu++14"],
        &["-std=gnu++11"],
        &["-std=gnu++98"],
    ],
    calling: Some(Calling {
        files: &[("knight-driver.cpp", include_str!("drivers/driver.cpp"))],
        scope: "knight_driver::",
        brackets: ["knight_driver::named({", "})"],
        wide_type: "long long",
        empty_function: "template <class... T> int @NAME@(T...) { return 0; }",
    }),
    ..C
};

const PLAIN: Language = Language {
    helper_extensions: &[],
    list_imports: &[],
    linking: Linking::None,
    header_flag: None,
    link_variables: &[],
    path_variables: &[],
    empty_program: "",
    fallbacks: &[],
    checks: &[],
    calling: None,
    ..CPP
};

const SCRIPT_CALLING: Calling =
    Calling { files: &[], scope: "", brackets: ["[", "]"], wide_type: "", empty_function: "" };

const JVM: Runtime = Runtime {
    tool: Tool {
        variable: "JAVA",
        names: &["java"],
        flags_variable: "JAVAFLAGS",
        // A stack overflow must be reported within the limits. With a larger stack the report takes
        // seconds, and with reserved pages it takes gigabytes.
        flags: &[
            "-Xss64m",
            "-XX:StackReservedPages=0",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-DONLINE_JUDGE=true",
        ],
        locator: None,
    },
    heap_limit: Some(("-Xmx{MiB}m", "java.lang.OutOfMemoryError")),
    // This covers the JVM's code and the whole stack.
    own_bytes: 384 << 20,
    recursion_error: None,
};
const PYTHON: Tool = Tool {
    variable: "PYTHON",
    // On Windows, `python3` is often only a link to the Microsoft Store.
    names: if cfg!(windows) { &["py", "python"] } else { &["python3", "python"] },
    flags_variable: "PYTHONFLAGS",
    flags: &[],
    // Without `-E`, an empty entry of `PYTHONPATH` would be listed as the current folder.
    locator: Some((
        &["-E", "-c", "import sys; print('\\n'.join([sys.executable] + sys.path))"],
        "",
    )),
};
const NODE: Tool = Tool {
    variable: "NODE",
    names: &["node", "nodejs"],
    flags_variable: "NODEFLAGS",
    flags: &["--stack-size=65500"],
    locator: Some((&["-p", "process.execPath"], "")),
};

static LANGUAGES: [Language; 9] = [
    C,
    CPP,
    Language {
        name: "Rust",
        extensions: &["rs"],
        list_imports: &["--emit=dep-info=-"],
        compiler: Tool {
            variable: "RUSTC",
            names: &["rustc"],
            flags_variable: "RUSTFLAGS",
            flags: &["--edition=2021", "-Copt-level=2", "--crate-name=solution"],
            locator: Some((&["--print", "sysroot"], "/bin/rustc")),
        },
        empty_program: "fn main() {}",
        checks: &["-Coverflow-checks=on", "-Cdebug-assertions=on"],
        ..PLAIN
    },
    Language {
        name: "Java",
        extensions: &["java"],
        linking: Linking::All,
        compiler: Tool {
            variable: "JAVAC",
            names: &["javac"],
            flags_variable: "JAVACFLAGS",
            // `javac` ends too soon to gain from the JVM's optimising compiler.
            flags: &["-J-Duser.language=en", "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8"],
            locator: None,
        },
        build: &["-sourcepath", "{origin}", "-d", "{folder}", "{source}", "{driver}", "{linked}"],
        fallbacks: &[&["-encoding", "ISO-8859-1"]],
        runtime: Some(JVM),
        run: &["-cp", "{folder}", "{classes}"],
        has_classes: true,
        calling: Some(Calling {
            files: &[
                ("knight/Driver.java", include_str!("drivers/Driver.java")),
                ("javafx/util/Pair.java", include_str!("drivers/Pair.java")),
            ],
            scope: "",
            brackets: ["new @TYPE@[] {", "}"],
            wide_type: "long",
            empty_function: "",
        }),
        allowance: Allowance::JVM,
        ..PLAIN
    },
    Language {
        name: "Python",
        extensions: &["py"],
        list_imports: &["-c", include_str!("drivers/imports.py")],
        compiler: PYTHON,
        path_variables: &["PYTHONPATH"],
        build: &[
            "-c",
            "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')",
            "{source}",
        ],
        runtime: Some(Runtime {
            tool: PYTHON,
            heap_limit: None,
            own_bytes: 0,
            recursion_error: Some("RecursionError"),
        }),
        calling: Some(Calling {
            files: &[("knight-driver.py", include_str!("drivers/driver.py"))],
            ..SCRIPT_CALLING
        }),
        allowance: Allowance::SCRIPT,
        run: &["{entry}"],
        ..PLAIN
    },
    Language {
        name: "JavaScript",
        extensions: &["js", "mjs", "cjs"],
        helper_extensions: &["json"],
        compiler: NODE,
        path_variables: &["NODE_PATH"],
        build: &["--check", "{source}"],
        runtime: Some(Runtime {
            tool: NODE,
            heap_limit: Some(("--max-old-space-size={MiB}", "heap out of memory")),
            own_bytes: 64 << 20,
            recursion_error: None,
        }),
        calling: Some(Calling {
            files: &[("knight-driver.cjs", include_str!("drivers/driver.cjs"))],
            ..SCRIPT_CALLING
        }),
        allowance: Allowance::SCRIPT,
        run: &["{entry}"],
        ..PLAIN
    },
    Language {
        name: "Go",
        extensions: &["go"],
        helper_extensions: &["mod"],
        linking: Linking::Beside,
        compiler: Tool {
            variable: "GO",
            names: &["go"],
            flags_variable: "GOBUILDFLAGS",
            flags: &["build"],
            locator: Some((&["env", "GOROOT", "GOROOT"], "/bin/go")),
        },
        empty_program: "package main\nfunc main() {}",
        build: &["-o", "{binary}", "{source}", "{linked}"],
        allowance: Allowance::GO,
        ..PLAIN
    },
    Language {
        name: "Pascal",
        extensions: &["pas", "pp"],
        helper_extensions: &["inc"],
        compiler: Tool {
            variable: "FPC",
            names: &["fpc"],
            flags_variable: "FPCFLAGS",
            flags: &["-O2", "-dONLINE_JUDGE", "-l-", "-v0ew"],
            locator: None,
        },
        path_variables: &["PPC_CONFIG_PATH"],
        empty_program: "begin end.",
        build: &["-FE{folder}", "-o{binary}", "{source}"],
        ..PLAIN
    },
    Language {
        name: "Kotlin",
        extensions: &["kt"],
        linking: Linking::All,
        compiler: Tool {
            variable: "KOTLINC",
            names: &["kotlinc"],
            flags_variable: "KOTLINCFLAGS",
            flags: &["-include-runtime"],
            locator: None,
        },
        build: &["{source}", "{linked}", "-d", "{binary}.jar"],
        runtime: Some(JVM),
        run: &["-jar", "{binary}.jar"],
        allowance: Allowance::JVM,
        ..PLAIN
    },
];

impl Language {
    pub(crate) fn of(source: &Path) -> Option<&'static Self> {
        let extension = source.extension()?.to_str()?.to_ascii_lowercase();
        LANGUAGES.iter().find(|language| language.extensions.contains(&extension.as_str()))
    }

    pub(super) fn may_import(&self, file: &Path) -> bool {
        let extension = file.extension().unwrap_or_default();
        let mut known = self.extensions.iter().chain(self.helper_extensions);
        known.any(|known| extension.eq_ignore_ascii_case(known))
    }

    pub(super) fn names() -> String {
        Vec::from_iter(LANGUAGES.iter().map(|language| language.name)).join(", ")
    }

    pub(super) fn is_c_or_cpp(&self) -> bool {
        self.name == C.name || self.is_cpp()
    }

    pub(super) fn is_cpp(&self) -> bool {
        self.name == CPP.name
    }

    /// True if the solution runs from its source, so that the user has nothing to build.
    pub(super) fn is_interpreted(&self) -> bool {
        self.run.contains(&"{entry}")
    }
}
