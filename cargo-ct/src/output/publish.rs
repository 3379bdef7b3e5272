//! Where reports go.

use std::io::Write;

use anyhow::{Context, Result};
use ct_core::Status;
use ct_runtime::__shared::{Report, Style};

use crate::cli::ReportArgs;
use crate::executor::Record;
use crate::exit::Exit;
use crate::output::html;

/// Prints `report` as text or as JSON.
pub(crate) fn print(report: &Report, args: &ReportArgs, features: bool) -> Result<()> {
    let text = if args.json {
        report.json()
    } else {
        report.text(Style { features, ..Style::for_stdout() })
    };
    print_line(&text)
}

pub(crate) fn print_line(text: &str) -> Result<()> {
    // The exit status has to tell of a failure even if nobody reads on.
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// The part of the page for `report`, or nothing if no page is asked for.
pub(crate) fn section(
    args: &ReportArgs,
    report: &Report,
    records: &[Record],
    features: bool,
) -> String {
    args.html.as_ref().map(|_| html::section(report, records, features)).unwrap_or_default()
}

/// Writes the page, if one is asked for.
pub(crate) fn write_page(args: &ReportArgs, sections: &str) -> Result<()> {
    let Some(path) = &args.html else { return Ok(()) };
    std::fs::write(path, html::page(sections))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// The exit status for a report.
pub(crate) fn exit(report: &Report) -> Exit {
    if report.diagnosis.status == Status::Passed {
        Exit::NothingFailed
    } else {
        Exit::SomethingFailed
    }
}
