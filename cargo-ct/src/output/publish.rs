//! Where reports go: to standard output, to the files that are asked for, and to GitHub Actions.

use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use ct_driver::{Report, RunLog, Style, Wording};

use super::{actions, html, junit};
use crate::cli::ReportArgs;
use crate::exit::Exit;
use crate::statistics::sample::Sample;
use crate::statistics::tree::Tree;

/// Takes the reports of one command.
pub(crate) struct Publisher<'a> {
    args: &'a ReportArgs,
    wording: Wording,
    /// What the paths in messages start from.
    source_folder: &'a Path,
    /// The page's body so far.
    sections: String,
    suites: Vec<junit::Suite>,
}

impl<'a> Publisher<'a> {
    pub(crate) fn new(args: &'a ReportArgs, wording: Wording) -> Self {
        let source_folder = Path::new(".");
        Publisher { args, wording, source_folder, sections: String::new(), suites: Vec::new() }
    }

    pub(crate) fn set_source_folder(&mut self, folder: &'a Path) {
        self.source_folder = folder;
    }

    /// Prints `report` as text or as JSON, and adds it everywhere else. `exit` is what it comes to.
    pub(crate) fn publish(&mut self, report: &Report, log: &RunLog, exit: Exit) -> Result<()> {
        if self.args.json {
            print_line(&report.json())?;
        } else {
            print_line(&report.text(Style { wording: self.wording, ..Style::for_stdout() }))?;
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
        if self.args.html.is_some() {
            self.sections += &html::section(report, self.wording, log, sample, tree);
        }
    }

    /// Adds `report` to the JUnit file, and shows it on GitHub Actions.
    pub(crate) fn tell_ci(&mut self, report: &Report, log: &RunLog, exit: Exit) {
        let style = Style { color: false, wording: self.wording };
        if self.args.junit.is_some() {
            self.suites.push(junit::Suite::new(report, log, style, exit));
        }
        if actions::is_running() {
            actions::publish(report, style, exit, self.source_folder);
        }
    }

    /// Writes the files.
    pub(crate) fn finish(self) -> Result<()> {
        if let Some(path) = &self.args.html {
            write(path, html::page(&self.sections).as_bytes())?;
        }
        if let Some(path) = &self.args.junit {
            write(path, &junit::document(&self.suites)?)?;
        }
        Ok(())
    }
}

fn write(path: &Path, contents: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    match std::fs::create_dir_all(folder).and_then(|()| std::fs::write(path, contents)) {
        // As for standard output, which it may be.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.with_context(|| format!("cannot write {}", path.display())),
    }
}

/// Prints a line on standard output.
pub(crate) fn print_line(text: &str) -> Result<()> {
    // The exit status has to tell of a failure even if nobody reads on.
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
