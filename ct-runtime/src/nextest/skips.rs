//! Learning whether a function tests anything at all.
//!
//! A partition has only some of the cases, and no process knows whether it is its partition's last.
//! So a case that was skipped, while none is known to have been tested, tries the others itself.

use std::fs::TryLockError;

use ct_core::{Outcome, Run};
use ct_driver::{Job, Record, RunLog};

use super::store::Store;
use crate::child;
use crate::harness::Harness;
use crate::results::Results;
use crate::suite::Suite;

/// Runs other cases until one is not skipped. If all are, adds them to `store`, which so has the
/// whole array. A failure is left for that case's own test to report, in whichever partition.
pub(super) fn try_other_cases(suite: &'static Suite, store: &mut Store, harness: Harness) {
    if is_settled(&store.read()) {
        return;
    }
    let _turn = store.wait_for_turn();
    let known = store.read();
    if is_settled(&known) {
        return;
    }
    let mut skipped = RunLog::default();
    // nextest begins with the first cases, so the last are the least likely to be held up.
    for (position, case) in suite.array().iter().enumerate().rev() {
        if known.log.cases().any(|record| record.row == case.row) {
            continue;
        }
        let claim = store.case_lock(position);
        if claim
            .as_ref()
            .is_some_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
        {
            // It is running. If it is skipped too, its process goes on with this.
            return;
        }
        let limit = suite.time_limits().limit(Run::Case);
        let job = Job { row: case.row.to_vec(), run: Run::Rerun, limit };
        let attempt = child::rerun(suite, &job, &[], harness);
        if !attempt.is_ok_and(|attempt| attempt.outcome == Outcome::Unresolved) {
            return store.add(Results { is_testable: true, ..Results::default() });
        }
        let outcome = Outcome::Unresolved;
        skipped.push(Record { row: job.row, outcome, run: Run::Case, elapsed: None });
    }
    store.add(Results { log: skipped, ..Results::default() });
}

fn is_settled(results: &Results) -> bool {
    results.is_testable || results.log.resolved_rows().next().is_some()
}
