//! Under nextest each case has a process, so a function's results are shared through a file.
//!
//! The first case that fails narrows it, with the outcomes so far. A later failure takes that further.

mod store;

use crate::conclusion::{self, Ending, Skips};
use crate::launch::LAUNCH;
use crate::results::Results;
use crate::suite::Suite;
use store::Store;

/// Whether nextest started this process. What a test spawns inherits only the variable.
pub(crate) fn is_running() -> bool {
    run_id().is_some() && LAUNCH.has_flag("--exact")
}

fn run_id() -> Option<String> {
    LAUNCH.variable("NEXTEST_RUN_ID")
}

/// Adds `own` to what the function's other cases have found, and reports if it is this one's turn.
pub(crate) fn conclude(suite: &'static Suite, own: Results, skips: Skips) -> Ending {
    let mut store = Store::open(suite, &run_id().unwrap_or_default());
    let has_failed_here = own.has_failed();
    let all = store.exchange(own);
    let is_needed = if all.has_failed() {
        // Even a case that passed changes the counts in a saved report.
        has_failed_here || conclusion::keeps_reports()
    } else {
        all.is_complete(suite) && all.has_skipped()
    };
    if !is_needed {
        if all.is_complete(suite) && !all.has_failed() {
            conclusion::forget_saved_report(suite);
        }
        return Ending::default();
    }
    // nextest shows only the output of the cases that fail.
    let is_seen = has_failed_here || !all.has_failed();

    let _turn = store.lock_narrowing();
    // Another process may have narrowed while this one waited.
    let all = store.exchange(Results::default());
    let model = suite.model();
    let (mut report, reruns) = conclusion::narrow(suite, &model, &all, skips);
    conclusion::save(suite, &report);
    let mut added = Results { log: reruns, ..Results::default() };
    if is_seen {
        if !all.is_complete(suite) {
            report.coverage = None;
            let cases = suite.array().len();
            report.notes.push(format!("the counts are of the cases so far; there are {cases}"));
        }
        added.reported.extend(conclusion::print(&report, &all));
    }
    store.exchange(added);
    Ending::of(&report, &all)
}
