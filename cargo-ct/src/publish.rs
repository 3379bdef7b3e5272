//! Where reports go.

use std::io::Write;

use anyhow::Result;
use ct_core::Status;
use ct_runtime::__shared::{Report, Style};

use crate::Exit;
use crate::cli::ReportArgs;

/// Prints `report` as text or as JSON.
pub(crate) fn print(report: &Report, args: &ReportArgs, features: bool) -> Result<()> {
    let text = if args.json {
        report.json().to_string()
    } else {
        report.text(Style { features, ..Style::for_stdout() })
    };
    // The exit status has to tell of a failure even if nobody reads on.
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// The exit status for a report.
pub(crate) fn exit(report: &Report) -> Exit {
    if report.diagnosis.status == Status::Passed {
        Exit::NothingFailed
    } else {
        Exit::SomethingFailed
    }
}

/// A matrix for GitHub Actions with one job for each of `jobs`.
pub(crate) fn github_matrix(jobs: Vec<serde_json::Value>) -> serde_json::Value {
    const MAX_JOBS: usize = 256;
    if jobs.len() > MAX_JOBS {
        crate::console::warn(format!(
            "GitHub runs at most {MAX_JOBS} jobs in a matrix, and this one has {}; see `--shard`",
            jobs.len()
        ));
    }
    serde_json::json!({"include": jobs})
}
