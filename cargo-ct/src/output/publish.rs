//! Where reports go: to standard output, to the files that are asked for, and to GitHub Actions.

use std::path::Path;

use anyhow::Result;
use ct_driver::{Report, RunLog, Style, Wording};

use super::{actions, html, junit};
use crate::cli::ReportArgs;
use crate::exit::Exit;
use crate::formats::model::ModelFile;
use crate::formats::text_file;
use crate::statistics::sample::Sample;
use crate::statistics::tree::Tree;
use crate::stream;

/// Takes the reports of one command.
pub(crate) struct Publisher<'a> {
    args: &'a ReportArgs,
    wording: Wording,
    /// What the paths in messages start from.
    source_folder: &'a Path,
    /// Where the reports' model is from, if it is from a file.
    model_file: Option<&'a ModelFile>,
    /// The page's body so far.
    sections: String,
    suites: Vec<junit::Suite>,
}

impl<'a> Publisher<'a> {
    pub(crate) fn new(args: &'a ReportArgs, wording: Wording) -> Self {
        let source_folder = Path::new(".");
        Publisher {
            args,
            wording,
            source_folder,
            model_file: None,
            sections: String::new(),
            suites: Vec::new(),
        }
    }

    /// One for the reports about the spelled model of `file`.
    pub(crate) fn of_file(args: &'a ReportArgs, file: &'a ModelFile) -> Self {
        Publisher { model_file: Some(file), ..Publisher::new(args, Wording::VALUES) }
    }

    pub(crate) fn set_source_folder(&mut self, folder: &'a Path) {
        self.source_folder = folder;
    }

    /// Prints `report` as text or as JSON, and adds it everywhere else. `exit` is what it comes to.
    pub(crate) fn publish(&mut self, report: &Report, log: &RunLog, exit: Exit) -> Result<()> {
        if self.args.json {
            stream::print_json(&report.json())?;
        } else {
            stream::print_text(
                &report.text(Style { wording: self.wording, ..Style::for_stdout() }),
            )?;
        }
        if self.args.html.is_some() {
            let sample = Sample::new(report.model, log.records());
            self.add_to_page(report, log, &sample, &Tree::new(&sample));
        }
        self.tell_ci(report, log, exit);
        Ok(())
    }

    /// Adds `report` to the page, for a caller that has the sample and the tree of `log` at hand.
    pub(crate) fn add_to_page(
        &mut self,
        report: &Report,
        log: &RunLog,
        sample: &Sample,
        tree: &Tree,
    ) {
        if self.args.html.is_none() {
            return;
        }
        let curve = match self.model_file {
            Some(file) => html::curve(&file.model, &file.aliases.fold_all(log.resolved_rows())),
            None => html::curve(report.model, &Vec::from_iter(log.resolved_rows().cloned())),
        };
        let curve = curve.unwrap_or_default();
        self.sections += &html::section(report, self.wording, log, sample, tree, &curve);
    }

    /// Adds `report` to the JUnit file, and shows it on GitHub Actions.
    pub(crate) fn tell_ci(&mut self, report: &Report, log: &RunLog, exit: Exit) {
        let style = Style { color: false, wording: self.wording };
        if self.args.junit.is_some() {
            self.suites.push(junit::Suite::new(report, log, style, exit));
        }
        if stream::is_on_actions() {
            actions::publish(report, style, exit, self.source_folder);
        }
    }

    /// Writes the files.
    pub(crate) fn finish(self) -> Result<()> {
        if let Some(path) = &self.args.html {
            text_file::write(path, html::page(&self.sections).as_bytes())?;
        }
        if let Some(path) = &self.args.junit {
            text_file::write(path, &junit::document(&self.suites)?)?;
        }
        Ok(())
    }
}
