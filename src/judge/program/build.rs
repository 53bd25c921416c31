//! Compiling a copy of a solution's own files.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use super::recipe::{BYTE_ORDER_MARK, Recipe};
use crate::judge::tool::{Outcome, first_lines};
use crate::judge::{
    Error, Language, PrecompiledHeader, Submission, driver, java, toolchain::Toolchain,
};
use crate::os::{cleanup::Scratch, files, process::Launch};

/// What a confined compiler may use. Go builds its library anew, with a process for each core.
const DISK_BYTES: u64 = 1 << 30;
const THREADS: u64 = 8192;

#[derive(Clone, Copy)]
pub(crate) struct BuildOptions<'a> {
    /// Whether to add run-time checks, where the language has them.
    pub(crate) is_checked: bool,
    pub(crate) memory_bytes: u64,
    pub(crate) header: Option<&'a PrecompiledHeader>,
}

#[derive(Debug)]
pub(super) struct Build {
    /// It has a driver only if it is judged as a function.
    pub(super) submission: Submission,
    pub(super) recipe: Recipe,
    /// `None` unless it is confined.
    pub(super) toolchain: Option<&'static Toolchain>,
    /// What the compiler said.
    pub(super) warnings: String,
    /// The folder of a precompiled header.
    header: Option<PathBuf>,
    _folder: Scratch,
}

impl Build {
    /// Copies the files to a folder of their own.
    pub(super) fn prepare(
        submission: Submission,
        language: &'static Language,
        options: BuildOptions<'_>,
    ) -> Result<Self, Error> {
        let toolchain = Toolchain::of(language, &submission.trust)?;
        let folder = Scratch::new().map_err(Error::Scratch)?;
        let recipe = Recipe::new(&submission, language, options.is_checked, folder.path())?;
        for file in &recipe.files {
            let text =
                fs::read(&file.path).map_err(|error| Error::Read(file.path.clone(), error))?;
            let mut text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text).to_vec();
            if submission.driver.is_some() && language.has_classes {
                driver::add_java_imports(&mut text);
            }
            write(&file.name, text)?;
        }
        if let (Some(driver), Some(calling), Some(path)) =
            (&submission.driver, language.calling, &recipe.driver)
        {
            write(path, driver.text(calling, recipe.source(), &submission.code(language)))?;
        }
        fs::create_dir_all(&recipe.origin).map_err(Error::Scratch)?;
        // Node obeys the nearest of these, in whatever folder above.
        write(&recipe.folder.join("package.json"), "{}")?;
        let header =
            options.header.filter(|_| language.is_cpp()).map(|header| header.folder().to_owned());
        Ok(Self { submission, recipe, toolchain, warnings: String::new(), header, _folder: folder })
    }

    /// Leaves the recipe as the one that worked.
    pub(super) fn compile(&mut self) -> Result<(), Error> {
        let mut outcome = self.try_each_fallback()?;
        // A stray source that does not build may be no part of the program.
        if !outcome.has_succeeded && self.recipe.files.iter().any(|file| file.is_linked) {
            self.recipe.files.iter_mut().for_each(|file| file.is_linked = false);
            let alone = self.try_each_fallback()?;
            if alone.has_succeeded {
                outcome = alone;
            }
        }
        let Outcome { has_succeeded, mut messages } = outcome;
        if has_succeeded {
            self.warnings = messages;
            return if self.recipe.language.has_classes { self.find_class() } else { Ok(()) };
        }
        self.try_empty_program()?;
        if self.toolchain.is_some() && messages.contains("Permission denied") {
            messages += "\nhelp: a source may read only its own files; name other folders in the \
                compiler's flags, as with -I, or pass --unconfined";
        }
        Err(Error::Compile(self.submission.path().to_owned(), messages))
    }

    /// The first outcome that is a success, or else the one with no fallback.
    fn try_each_fallback(&mut self) -> Result<Outcome, Error> {
        let plain = self.try_with(&[])?;
        if !plain.has_succeeded {
            for fallback in self.recipe.language.fallbacks {
                let outcome = self.try_with(fallback)?;
                if outcome.has_succeeded {
                    return Ok(outcome);
                }
            }
        }
        Ok(plain)
    }

    fn try_with(&mut self, fallback: &'static [&'static str]) -> Result<Outcome, Error> {
        self.recipe.fallback = fallback;
        let mut outcome = self.run_compiler()?;
        if self.recipe.language.has_classes
            && let Some(name) = java::file_asked_for(&outcome.messages)
        {
            let asked_for = self.recipe.source().with_file_name(name);
            // A name that no file can have is the source's fault, and the complaint stands.
            if fs::rename(self.recipe.source(), &asked_for).is_ok() {
                self.recipe.files[0].name = asked_for;
                outcome = self.run_compiler()?;
            }
        }
        outcome.messages = first_lines(&self.recipe.in_users_names(&outcome.messages));
        Ok(outcome)
    }

    fn run_compiler(&self) -> Result<Outcome, Error> {
        let Recipe { language, origin, folder, .. } = &self.recipe;
        let mut command = self.recipe.build_command()?;
        if let Some(header) = &self.header {
            command.extend(["-I".into(), header.into()]);
        }
        let Some(toolchain) = self.toolchain else {
            return language.compiler.run(Launch { command: &command, ..Launch::default() });
        };
        toolchain.resolve(&language.compiler, &mut command);
        let outcome = language.compiler.run(Launch {
            command: &command,
            folder: (!toolchain.needs_current_folder).then_some(origin),
            confinement: Some(toolchain.confinement(
                folder,
                self.header.as_deref(),
                DISK_BYTES,
                THREADS,
            )),
            ..Launch::default()
        });
        // The linker was not allowed to. Nor is Go's cache of any more use.
        #[cfg(unix)]
        let _ = fs::set_permissions(
            &self.recipe.binary,
            std::os::unix::fs::PermissionsExt::from_mode(0o700),
        );
        _ = fs::remove_dir_all(folder.join(".cache"));
        outcome
    }

    fn find_class(&mut self) -> Result<(), Error> {
        let recipe = &mut self.recipe;
        let (method, class) = match &self.submission.driver {
            Some(driver) => {
                recipe.classes.push(driver::JAVA_CLASS.to_owned());
                (driver.function(), java::class_with(&recipe.folder, driver.function()))
            }
            None => ("main", java::main_class(&recipe.folder, recipe.source())),
        };
        let Some(class) = class else {
            let cause = format!("no class in it has a method {method}");
            return Err(Error::Compile(self.submission.path().to_owned(), cause));
        };
        recipe.classes.push(class);
        Ok(())
    }

    /// A toolchain that builds nothing is not the solution's fault.
    fn try_empty_program(&self) -> Result<(), Error> {
        let Recipe { language, is_checked, .. } = self.recipe;
        let scratch = Scratch::new().map_err(Error::Scratch)?;
        let source = scratch.path().join("empty").with_extension(language.extensions[0]);
        write(&source, language.empty_program)?;
        let mut empty = Submission::loose(&source, &Default::default());
        empty.trust = self.submission.trust.clone();
        let options = BuildOptions { is_checked, memory_bytes: 0, header: None };
        let outcome = Self::prepare(empty, language, options)?.run_compiler()?;
        if outcome.has_succeeded {
            return Ok(());
        }
        let cause = Vec::from_iter(outcome.messages.lines().take(2)).join(" ");
        let way_out = if self.toolchain.is_some() { ", and may need --unconfined" } else { "" };
        let error =
            io::Error::other(format!("it fails on an empty program too ({cause}){way_out}"));
        Err(language.compiler.unusable(language.compiler.words()?[0].as_ref(), error))
    }
}

fn write(path: &Path, text: impl AsRef<[u8]>) -> Result<(), Error> {
    fs::create_dir_all(files::folder_of(path)).map_err(Error::Scratch)?;
    fs::write(path, text).map_err(Error::Scratch)
}
