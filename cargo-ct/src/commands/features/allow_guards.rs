//! `--allow-guards`: when the failures of a package are let pass.

use ct_core::Status;
use ct_driver::{Record, Report, RunLog};

use super::factors::Factors;
use super::notes::is_guard;

/// Whether every failure in `report` is explained, and by a guard.
pub(super) fn has_only_guards(report: &Report) -> bool {
    let causes = report.causes();
    report.status() == Status::Explained && !causes.is_empty() && causes.iter().all(is_guard)
}

/// Why those guards count as failures all the same: they stop every user.
pub(super) fn objection(report: &Report, log: &RunLog, factors: &Factors) -> Option<&'static str> {
    let has_built = log.records().iter().any(Record::has_passed);
    if !has_built {
        return Some("no combination builds");
    }
    // `--skip` and `--only` may leave some of the defaults out of their row.
    let row = factors.default_row();
    let mut defaults = factors.graph.defaults();
    defaults.remove("default");
    let has_all_defaults = defaults.is_subset(&factors.enabled(&row));
    if has_all_defaults && report.causes().iter().any(|guard| guard.is_in(&row)) {
        return Some("the default features run into one");
    }
    None
}
