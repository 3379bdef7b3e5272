//! Running the row in `CT_ROW`.
//!
//! It is no case, so no harness has a name for it. It is shown here, as the test `function::replay`.

mod request;

use std::sync::atomic::{AtomicBool, Ordering};

use ct_core::Outcome;
use ct_driver::task::Task;
use ct_driver::test_binary::{Call, Role, row_text};

use crate::case::{self, CaseRun};
use crate::harness::Harness;
use crate::input;
use crate::launch::LAUNCH;
use crate::output::{FAILURE_STATUS, say, warn};
use crate::suite::{self, Suite};
use request::requested_call;

/// Whether a replay has found its function, or has said that it did not.
static IS_SETTLED: AtomicBool = AtomicBool::new(false);

/// For the replay command: if it asks for a row of `suite`, runs that and ends the process.
pub(crate) fn take_over(suite: &'static Suite, harness: Harness) {
    if is_for_another_package() {
        return;
    }
    let Some(requested) = requested_call(suite) else { return };
    IS_SETTLED.store(true, Ordering::Relaxed);
    if show(suite, requested, harness) {
        say("\ntest result: ok. 1 passed; 0 failed\n\n");
        std::process::exit(0);
    }
    say("\ntest result: FAILED. 0 passed; 1 failed\n\n");
    std::process::exit(FAILURE_STATUS.into());
}

/// For an ordinary run: runs the row too, if it is one of `suite`. Returns whether that failed.
pub(crate) fn run_beside_cases(suite: &'static Suite, harness: Harness) -> bool {
    match requested_call(suite) {
        None => false,
        Some(Ok(call)) => !show(suite, Ok(call), harness),
        // The variable may have been left exported long ago.
        Some(Err(why)) => {
            warn(&why);
            false
        }
    }
}

/// Why the replay command fails, once it is clear that no function takes the row. It is said once.
pub(crate) fn unmatched() -> Option<String> {
    let is_replay = matches!(LAUNCH.role, Role::Replay { .. });
    if !is_replay || is_for_another_package() || IS_SETTLED.swap(true, Ordering::Relaxed) {
        return None;
    }
    let Some(text) = LAUNCH.variable("CT_ROW") else {
        return Some("nothing was replayed: CT_ROW is not set".into());
    };
    let function = text.split(": ").next().unwrap_or(&text);
    Some(format!("nothing was replayed: there is no combinatorial test `{function}` here"))
}

fn is_for_another_package() -> bool {
    let Role::Replay { package: Some(wanted) } = &LAUNCH.role else { return false };
    let own = match suite::all().next() {
        Some(suite) => Some(suite.origin.package.to_owned()),
        None => LAUNCH.variable("CARGO_PKG_NAME"),
    };
    own.is_some_and(|own| own != *wanted)
}

/// Runs the row and prints its verdict. Returns whether it passed.
fn show(suite: &'static Suite, requested: Result<Call, String>, harness: Harness) -> bool {
    let test = format!("{}::replay", suite.name());
    let verdict = requested.and_then(|call| {
        let input = input::describe(suite, &input::decode(suite, &call.input));
        say(&format!("replaying {}\n", row_text(suite.name(), &suite.model(), &call.row, &input)));
        // In a child, the row runs in the place of a case, whose name its thread then has.
        let stand_in = format!("thread '{}'", suite.test_name_for(&call.row));
        let run = run_as(&test, suite, call, harness)?;
        say(&run.output.replace(&stand_in, &format!("thread '{test}'")));
        judge(&run, suite)
    });
    match &verdict {
        Ok(()) => say(&format!("test {test} ... ok\n")),
        Err(why) => say(&format!("{why}\ntest {test} ... FAILED\n")),
    }
    verdict.is_ok()
}

/// A panic's message has the name of its thread, so that is the test's.
fn run_as(
    test: &str,
    suite: &'static Suite,
    call: Call,
    harness: Harness,
) -> Result<CaseRun, String> {
    let task = Task::start(test, move || case::run(suite, &call.row, &call.input, harness));
    let task = task.map_err(|error| format!("cannot start a thread: {error}"))?;
    task.wait(None).expect("without a limit, there is a result")
}

fn judge(run: &CaseRun, suite: &Suite) -> Result<(), String> {
    let has_draws = suite.inputs.iter().any(|input| input.sequence.is_none());
    match &run.record.outcome {
        Outcome::Pass => Ok(()),
        Outcome::Fail(failure) if has_draws => {
            Err(format!("the row in CT_ROW failed: {}\n{}", failure.message, run.row_lines(suite)))
        }
        Outcome::Fail(failure) => Err(format!("the row in CT_ROW failed: {}", failure.message)),
        Outcome::Unresolved => Err("the row in CT_ROW was skipped, so nothing was tested".into()),
    }
}
