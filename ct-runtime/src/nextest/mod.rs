//! Under nextest each case has a process, so a function's results are shared through a file.
//!
//! The first case that fails narrows it, with the outcomes so far. A later failure takes that
//! further. All this counts towards the case's time limit, so no case ever waits for another
//! function, and one that passed waits for nothing. The test `explore` starts from what they found.

mod checkpoints;
mod exploring;
mod skips;
mod store;

use std::fs::File;

use ct_core::lean::CollectVec;
use ct_core::{Status, ValueId};
use ct_driver::Report;
use ct_driver::process::defer_termination;

use crate::conclusion::{self, Ending, Narrower};
use crate::explore::Budget;
use crate::harness::Harness;
use crate::results::Results;
use crate::suite::Suite;
use checkpoints::{Checkpoints, is_shared, save_so_far};
pub(crate) use exploring::explore;
use store::Store;

/// Under nextest, keeps other processes from running the case of `row` until the result is dropped.
pub(crate) fn claim(suite: &Suite, row: &[ValueId]) -> Option<File> {
    let position = suite.array().iter().position(|case| case.row == row)?;
    let file = Store::open(suite)?.case_lock(position)?;
    file.lock().ok()?;
    Some(file)
}

/// Adds `own` to what the function's other cases have found, and reports if that falls to this one.
/// `None` unless nextest started this process.
pub(crate) fn conclude(suite: &'static Suite, own: &Results, harness: Harness) -> Option<Ending> {
    let mut store = Store::open(suite)?;
    store.add(own.clone());
    if own.has_failed() {
        return Some(examine(suite, store, harness, None));
    }
    if own.has_skipped() {
        skips::try_other_cases(suite, &mut store, harness);
    }
    let all = store.read();
    if all.has_failed() || all.has_further_failure() {
        // Even a case that passed changes the counts in a saved report.
        save_so_far(suite, &store, &Narrower::new(suite, &suite.model(), harness));
    } else if all.is_complete(suite) && all.has_skipped() {
        return Some(examine(suite, store, harness, None));
    } else if all.is_complete(suite) {
        conclusion::forget_saved_report(suite);
    }
    Some(Ending::default())
}

/// Narrows and saves all that is in `store`, once no other test of the function is doing so. The test
/// `explore` has a `budget` too, and answers only for what no case led to.
fn examine(
    suite: &'static Suite,
    mut store: Store,
    harness: Harness,
    budget: Option<&mut Budget>,
) -> Ending {
    // At its time limit nextest sends a signal, and then leaves enough time for a report.
    defer_termination();
    let _turn = store.wait_for_turn();
    let mut all = store.read();
    let is_exploring = budget.is_some();
    let before = Counts { held: all.held.len(), unlogged_reruns: all.unlogged_reruns };
    let model = suite.model();
    let narrower = Narrower::new(suite, &model, harness);
    let mut driver = narrower.driver(&all);
    driver.observe(Checkpoints::new(suite, &narrower, &mut store));
    let mut examined = narrower.examine(driver, &mut all, budget);
    share_new_results(&mut store, &all, &before, examined.explored.unlogged);

    if let Some(report) = &mut examined.report {
        save_report(suite, &store, &narrower, &all, report);
        if !all.is_complete(suite) {
            report.coverage = None;
            let cases = suite.array().len();
            report.notes.push(format!("the counts are of the cases so far; there are {cases}"));
        }
        if is_exploring && !all.has_further_failure() && report.status() != Status::Passed {
            return Ending::default();
        }
    }
    let mut ending = Ending::new(suite, examined, &mut all);
    ending.fails_the_run |= is_exploring && all.has_further_failure();
    store.add(Results { reported: all.reported.pop().collect_vec(), ..Results::default() });
    ending
}

/// How much some [`Results`] had of what examining adds to them.
struct Counts {
    held: usize,
    unlogged_reruns: usize,
}

/// Adds to `store` what `all` has gained since `before`, beyond the runs that [`Checkpoints`] shared.
/// Exploring has made so many `unlogged` runs besides.
fn share_new_results(store: &mut Store, all: &Results, before: &Counts, unlogged: usize) {
    let unshared = all.log.explored().filter(|record| !is_shared(record)).count();
    store.add(Results {
        unlogged: unlogged + unshared,
        held: all.held[before.held..].to_vec(),
        unlogged_reruns: all.unlogged_reruns - before.unlogged_reruns,
        ..Results::default()
    });
}

/// Saves the `report` on `all`, and then a newer one if more cases have ended meanwhile.
fn save_report(
    suite: &'static Suite,
    store: &Store,
    narrower: &Narrower,
    all: &Results,
    report: &Report,
) {
    let lock = store.lock_saved_report();
    conclusion::save(suite, report);
    drop(lock);
    if store.read().log.cases().count() > all.log.cases().count() {
        save_so_far(suite, store, narrower);
    }
}
