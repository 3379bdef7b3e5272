//! The options that say where the outcomes go.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::formats::table::{IfExists, ResultsOptions};

/// The forms of the report.
#[derive(Args)]
#[command(next_help_heading = "The report")]
pub(crate) struct ReportArgs {
    /// Print one JSON report a line, and nothing else, on standard output
    #[arg(long)]
    pub(crate) json: bool,
    /// Also write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    pub(crate) html: Option<PathBuf>,
    /// Also write the report as JUnit XML, with one test case for each row
    #[arg(long, value_name = "FILE")]
    pub(crate) junit: Option<PathBuf>,
}

impl ReportArgs {
    /// The files that are to be written.
    pub(crate) fn files(&self) -> Vec<&Path> {
        self.html.iter().chain(&self.junit).map(PathBuf::as_path).collect()
    }
}

/// The results table.
#[derive(Args)]
#[command(next_help_heading = "The report")]
pub(crate) struct ResultsArgs {
    /// Write each run to this .csv or .tsv file as it ends
    #[arg(long, value_name = "FILE")]
    pub(crate) results: Option<PathBuf>,
    /// Replace the results file if it exists
    #[arg(long, requires = "results")]
    pub(crate) overwrite: bool,
    /// Go on from the runs in the results file
    #[arg(long, requires = "results", conflicts_with = "overwrite")]
    pub(crate) resume: bool,
}

impl ResultsArgs {
    /// The same, for the table's writer.
    pub(crate) fn options(&self) -> ResultsOptions<'_> {
        let if_exists = if self.resume {
            IfExists::Resume
        } else if self.overwrite {
            IfExists::Overwrite
        } else {
            IfExists::Refuse
        };
        ResultsOptions { path: self.results.as_deref(), if_exists }
    }
}
