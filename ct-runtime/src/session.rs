//! The results that this process has collected, and concluding them.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::conclusion::{self, Ending, Skips};
use crate::nextest;
use crate::results::Results;
use crate::suite::Suite;

/// The functions of which a case has run, in the order of their names.
static FUNCTIONS: Mutex<Vec<(&'static Suite, Results)>> = Mutex::new(Vec::new());

fn functions() -> MutexGuard<'static, Vec<(&'static Suite, Results)>> {
    FUNCTIONS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets `change` have the results of `suite`. No other case can record its own meanwhile.
pub(crate) fn update<T>(suite: &'static Suite, change: impl FnOnce(&mut Results) -> T) -> T {
    let mut functions = functions();
    let position = functions.partition_point(|(other, _)| other.module < suite.module);
    if functions.get(position).is_none_or(|(other, _)| other.module != suite.module) {
        functions.insert(position, (suite, Results::default()));
    }
    let (_, results) = &mut functions[position];
    change(results)
}

/// Takes the results of every function of which a case has run.
#[cfg(any(feature = "runner", all(unix, not(miri))))]
pub(crate) fn take_all() -> Vec<(&'static Suite, Results)> {
    std::mem::take(&mut *functions())
}

/// Narrows and reports the cases in `results`, if there is anything to say, and adds the reruns.
pub(crate) fn conclude(suite: &'static Suite, results: &mut Results, skips: Skips) -> Ending {
    if nextest::is_running() {
        return nextest::conclude(suite, std::mem::take(results), skips);
    }
    if !results.has_failed() && !results.has_skipped() {
        if results.is_complete(suite) {
            conclusion::forget_saved_report(suite);
        }
        return Ending::default();
    }
    let model = suite.model();
    let (report, reruns) = conclusion::narrow(suite, &model, results, skips);
    conclusion::save(suite, &report);
    let reported = Vec::from_iter(conclusion::print(&report, results));
    results.append(Results { log: reruns, reported, ..Results::default() });
    Ending::of(&report, results)
}
