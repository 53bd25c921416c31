//! Where the measurements go: standard output, and files in other forms.

use std::io::Write;

use anyhow::{Result, ensure};

use crate::cli::{
    Exit, console,
    streams::{OutputPath, named_file},
};
use crate::io::Sink;
use crate::report::bench::Measurements;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct ExportFlags {
    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Write the table to FILE, for a spreadsheet
    #[arg(long, value_name = "FILE", value_parser = named_file())]
    csv: Option<OutputPath>,

    /// Write the table to FILE as Markdown
    #[arg(long, value_name = "FILE", value_parser = named_file())]
    markdown: Option<OutputPath>,

    /// Draw a chart in FILE
    #[arg(long, value_name = "FILE", value_parser = named_file())]
    svg: Option<OutputPath>,
}

#[derive(Clone, Copy)]
enum Form {
    Csv,
    Markdown,
    Svg,
}

/// The files are made before the work, so that a bad name does not waste it.
pub(super) struct Exports<'a> {
    is_json: bool,
    files: Vec<(Form, &'a OutputPath, Sink)>,
}

impl ExportFlags {
    pub(super) fn paths(&self) -> impl Iterator<Item = &OutputPath> {
        [&self.csv, &self.markdown, &self.svg].into_iter().flatten()
    }

    pub(super) fn create(&self) -> Result<Exports<'_>> {
        let mut files: Vec<(Form, &OutputPath, Sink)> = Vec::new();
        for (form, path) in
            [(Form::Csv, &self.csv), (Form::Markdown, &self.markdown), (Form::Svg, &self.svg)]
        {
            let Some(path) = path else { continue };
            ensure!(
                !files.iter().any(|(_, other, _)| other.is_same(path)),
                "{path}: two exports would go to this file; give each its own"
            );
            files.push((form, path, path.create()?));
        }
        Ok(Exports { is_json: self.json, files })
    }
}

impl Exports<'_> {
    pub(super) fn finish(self, report: &impl Measurements) -> Result<Exit> {
        console::show(report, self.is_json)?;
        for (form, path, mut sink) in self.files {
            let written = match form {
                Form::Csv => report.sheet().write_csv(&mut sink),
                Form::Markdown => report.sheet().write_markdown(&mut sink),
                Form::Svg => report.svg().and_then(|svg| sink.write_all(svg.as_bytes())),
            };
            written.map_err(|error| path.blame(error))?;
            path.commit(sink)?;
        }
        Ok(Exit::verdict(report.is_good()))
    }
}
