//! A solution as a command that is ready to run, built from its source if need be.

use std::{
    ffi::OsString,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::{
    Error,
    java::JavaNames,
    toolchain::{C, CPP, JAVA, JAVAC, PYTHON, RUST, Tool, words_in},
};
use crate::os::{
    cleanup::Scratch,
    process::{self, Bounds, Run},
};

/// A solution that is ready to run.
#[derive(Debug)]
pub(crate) struct Program {
    command: Vec<OsString>,
    /// For the user to do the same by hand: the commands that build it, then the one that runs it.
    pub(crate) by_hand: Vec<Vec<OsString>>,
    _build: Option<Scratch>,
}

impl Program {
    /// `command` must not be empty.
    pub(crate) fn command(command: Vec<OsString>) -> Self {
        Self { by_hand: vec![command.clone()], command, _build: None }
    }

    pub(crate) fn build(source: &Path) -> Result<Self, Error> {
        let text = fs::read(source).map_err(|error| Error::Read(source.to_owned(), error))?;
        // A name such as `-a.c` must not pass for a flag.
        let is_flag_like = source.as_os_str().as_encoded_bytes().starts_with(b"-");
        let source = &if is_flag_like { Path::new(".").join(source) } else { source.to_owned() };
        let link = || {
            Ok::<_, Error>(
                [words_in("CPPFLAGS")?, words_in("LDFLAGS")?, words_in("LDLIBS")?].concat(),
            )
        };
        match source.extension().and_then(|end| end.to_str()) {
            Some("c") => Self::native(source, &C, [link()?, vec!["-lm".to_owned()]].concat()),
            Some("cpp" | "cc" | "cxx" | "c++" | "C" | "CPP") => Self::native(source, &CPP, link()?),
            Some("rs") => Self::native(source, &RUST, Vec::new()),
            Some("java") => Self::java(source, &String::from_utf8_lossy(&text)),
            Some("py") => {
                let parse = "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";
                PYTHON.run(&["-c".into(), parse.into(), source.into()], source)?;
                Ok(Self::command([PYTHON.command()?, vec![source.into()]].concat()))
            }
            _ => Err(Error::UnknownLanguage(source.to_owned())),
        }
    }

    fn native(source: &Path, tool: &Tool, last_words: Vec<String>) -> Result<Self, Error> {
        let last_words: Vec<_> = last_words.into_iter().map(OsString::from).collect();
        let arguments = |binary: &Path| {
            [vec![source.into(), "-o".into(), binary.into()], last_words.clone()].concat()
        };
        let build = Scratch::new().map_err(Error::Scratch)?;
        let binary = build.path().join("solution");
        tool.run(&arguments(&binary), source)?;
        let own_binary = in_this_folder(source, "bin");
        let by_hand =
            vec![[tool.command()?, arguments(&own_binary)].concat(), vec![own_binary.into()]];
        Ok(Self { command: vec![binary.into()], by_hand, _build: Some(build) })
    }

    /// Judges rename a Java source after its class, so people's own file names rarely match it.
    fn java(source: &Path, text: &str) -> Result<Self, Error> {
        let JavaNames { file, main } = JavaNames::of(text);
        let build = Scratch::new().map_err(Error::Scratch)?;
        let (classes, copy) =
            (OsString::from(build.path()), build.path().join(format!("{file}.java")));
        fs::write(&copy, text).map_err(Error::Scratch)?;
        JAVAC.run(&["-d".into(), classes.clone(), copy.into()], source)?;
        JAVA.run(&["-version".into()], source)?;
        let java = |classes: OsString| {
            Ok::<_, Error>([JAVA.command()?, vec!["-cp".into(), classes, (&main).into()]].concat())
        };
        let own_classes = in_this_folder(source, "classes");
        let own_copy = OsString::from(own_classes.join(format!("{file}.java")));
        let own_classes = OsString::from(own_classes);
        let by_hand = vec![
            vec!["mkdir".into(), "-p".into(), own_classes.clone()],
            vec!["cp".into(), source.into(), own_copy.clone()],
            [JAVAC.command()?, vec!["-d".into(), own_classes.clone(), own_copy]].concat(),
            java(own_classes)?,
        ];
        Ok(Self { command: java(classes)?, by_hand, _build: Some(build) })
    }

    /// Runs it once, with this file as its input.
    pub(crate) fn run(
        &self,
        input: &Path,
        output: &mut dyn Write,
        bounds: Bounds,
    ) -> Result<Run, Error> {
        let file = fs::File::open(input).map_err(|error| Error::Read(input.to_owned(), error))?;
        process::run(&self.command, file.into(), output, bounds).map_err(|error| {
            match error.kind() {
                io::ErrorKind::StorageFull | io::ErrorKind::FileTooLarge => Error::Scratch(error),
                _ => Error::Start(self.command[0].to_string_lossy().into_owned(), error),
            }
        })
    }
}

/// Where the user's own build of a source goes.
fn in_this_folder(source: &Path, extension: &str) -> PathBuf {
    Path::new(".").join(source.file_name().unwrap_or_default()).with_extension(extension)
}
