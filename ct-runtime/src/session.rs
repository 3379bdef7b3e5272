//! The results that this process has collected, and concluding them.

use std::sync::{Mutex, MutexGuard, PoisonError};

use ct_core::Level;
use ct_driver::Record;

use crate::conclusion::{self, Ending, Narrower};
use crate::harness::Harness;
use crate::launch::LAUNCH;
use crate::results::Results;
use crate::suite::Suite;
use crate::{nextest, replay_command};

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
pub(crate) fn conclude(suite: &'static Suite, results: &mut Results, harness: Harness) -> Ending {
    if let Some(ending) = nextest::conclude(suite, results, harness) {
        return ending;
    }
    if !results.has_failed() && !results.has_skipped() {
        if results.is_complete(suite) {
            conclusion::forget_saved_report(suite);
        }
        return Ending::default();
    }
    let model = suite.model();
    let mut narrower = Narrower::new(suite, &model, harness);
    // Whoever asks for one case, as from an editor or under a debugger, wants no other run.
    let is_one_case = LAUNCH.is_for_one_test();
    if is_one_case {
        narrower.options.level = Level::Off;
    }
    let (mut report, log) = narrower.narrow(narrower.driver(results), results);
    if is_one_case && results.log.cases().any(Record::has_failed) {
        report.coverage = None;
        let command = replay_command::for_all_cases(suite);
        report
            .notes
            .push(format!("only this case was run; to learn the cause, run them all:\n{command}"));
    }
    results.log = log;
    conclusion::save(suite, &report);
    let reported = conclusion::print(&report, results);
    results.reported.extend(reported);
    Ending::of(&report, results)
}
