//! Where reports go: to standard output, and onto the page if one is asked for.

use std::io::{ErrorKind, Write};

use anyhow::{Context, Result};
use ct_driver::{Report, RunLog, Style, Wording};

use super::html;
use crate::cli::ReportArgs;
use crate::statistics::sample::Sample;
use crate::statistics::tree::Tree;

/// Takes the reports of one command.
pub(crate) struct Publisher<'a> {
    args: &'a ReportArgs,
    wording: Wording,
    /// The page's body so far.
    sections: String,
}

impl<'a> Publisher<'a> {
    pub(crate) fn new(args: &'a ReportArgs, wording: Wording) -> Self {
        Publisher { args, wording, sections: String::new() }
    }

    /// Prints `report` as text or as JSON, and adds it to the page.
    pub(crate) fn publish(&mut self, report: &Report, log: &RunLog) -> Result<()> {
        if self.args.json {
            print_line(&report.json())?;
        } else {
            print_line(&report.text(Style { wording: self.wording, ..Style::for_stdout() }))?;
        }
        if self.args.html.is_some() {
            let sample = Sample::new(report.model, log.records());
            self.add_to_page(report, log, &sample, &Tree::new(&sample));
        }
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

    /// Writes the page.
    pub(crate) fn finish(self) -> Result<()> {
        let Some(path) = &self.args.html else { return Ok(()) };
        let page = html::page(&self.sections);
        std::fs::write(path, page).with_context(|| format!("cannot write {}", path.display()))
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
