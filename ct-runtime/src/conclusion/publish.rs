//! A function's report as a file, in the folder that `CT_REPORT` names.

use std::path::PathBuf;

use ct_core::Status;
use ct_driver::{Report, replace_file};

use crate::launch::LAUNCH;
use crate::output::warn;
use crate::suite::Suite;

/// Whether reports are to be saved.
pub(crate) fn keeps_reports() -> bool {
    LAUNCH.variable("CT_REPORT").is_some()
}

/// Brings the function's file in `CT_REPORT` up to date.
pub(crate) fn save(suite: &Suite, report: &Report) {
    if report.status() == Status::Passed {
        return forget_saved_report(suite);
    }
    let Some(path) = path(suite) else { return };
    if let Err(error) = replace_file(&path, &(report.json() + "\n")) {
        warn(&format!("CT_REPORT: cannot write {}: {error}", path.display()));
    }
}

/// Removes the report that an earlier run wrote for a function that now passes.
pub(crate) fn forget_saved_report(suite: &Suite) {
    if let Some(path) = path(suite) {
        let _ = std::fs::remove_file(path);
    }
}

fn path(suite: &Suite) -> Option<PathBuf> {
    let folder = LAUNCH.folder.join(LAUNCH.variable("CT_REPORT")?);
    Some(folder.join(suite.file_stem() + ".json"))
}
