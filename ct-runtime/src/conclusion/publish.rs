//! Where a function's report goes: to the output, and to the folder in `CT_REPORT`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use ct_core::Status;
use ct_driver::{Report, Style, replace_file};

use crate::launch::{LAUNCH, say, warn};
use crate::results::Results;
use crate::suite::Suite;

/// Prints `report`, or only points to an earlier one of `results` that had the same causes. Returns
/// what to add to [`Results::reported`].
pub(crate) fn print(report: &Report, results: &Results) -> Option<String> {
    if report.status() == Status::Passed {
        if let Some(loss) = report.lost_coverage() {
            warn(&format!("{}: {loss}", report.name));
        }
        return None;
    }
    let mut conditions = BTreeSet::new();
    for cause in report.causes() {
        conditions
            .insert(Vec::from_iter(cause.when.iter().map(|term| (term.factor, &term.failing))));
    }
    let causes = format!("{conditions:?}");
    let has_news = !results.reported.contains(&causes)
        || !report.diagnosis().unexplained.is_empty()
        || !results.complaints.is_empty();
    let text = if has_news {
        report.text(Style::for_stdout())
    } else {
        let name = &report.name;
        format!(
            "ct: the causes of `{name}` are in the report of the first case that failed with them\n"
        )
    };
    say(&(text + "\n"));
    Some(causes)
}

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
