//! The results that this process has collected, and concluding them.

use std::sync::{Mutex, MutexGuard, PoisonError};

use ct_core::Level;
use ct_driver::Record;
use ct_driver::test_binary::Handover;

use crate::conclusion::{self, Ending, Narrower};
use crate::explore::Budget;
use crate::harness::Harness;
use crate::launch::LAUNCH;
use crate::output::say;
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

/// Keeps a share of `budget` for each function of which a case has run.
#[cfg(feature = "runner")]
pub(crate) fn reserve_for_all(budget: &mut Budget) {
    for (suite, results) in functions().iter() {
        budget.reserve(suite, results);
    }
}

/// Narrows the cases in `results`, explores within `budget` if that is due, and adds the runs.
pub(crate) fn conclude(
    suite: &'static Suite,
    results: &mut Results,
    harness: Harness,
    budget: &mut Budget,
) -> Ending {
    if let Some(ending) = nextest::conclude(suite, results, harness) {
        return ending;
    }
    if results.is_clean() && results.is_complete(suite) {
        conclusion::forget_saved_report(suite);
    }
    if results.is_clean() && !results.is_to_be_explored && !LAUNCH.hands_over() {
        return Ending::default();
    }
    let model = suite.model();
    let mut narrower = Narrower::new(suite, &model, harness);
    // Whoever asks for one case, as from an editor or under a debugger, wants no other run.
    let is_one_case = LAUNCH.is_for_one_test() && !results.is_to_be_explored;
    if is_one_case {
        narrower.options.level = Level::Off;
    }
    let budget = results.is_to_be_explored.then_some(budget);
    let mut examined = narrower.examine(narrower.driver(results), results, budget);
    if let Some(report) = &mut examined.report {
        if is_one_case && results.log.cases().any(Record::has_failed) {
            report.coverage = None;
            let command = replay_command::for_all_cases(suite);
            let note =
                format!("only this case was run; to learn the cause, run them all:\n{command}");
            report.notes.push(note);
        }
        conclusion::save(suite, report);
    }
    if LAUNCH.hands_over() {
        let report = examined.report.get_or_insert_with(|| narrower.report_so_far(results));
        say(&Handover::encode(report));
    }
    Ending::new(suite, examined, results)
}
