//! Running rows apart from everything else, in this binary started again.

mod command;
mod serve;

use std::time::Duration;

use ct_core::Outcome;
use ct_driver::process::is_terminating;
use ct_driver::task::Task;
use ct_driver::test_binary::{self, Answer, Call, Request, Role};
use ct_driver::{Attempt, Job};

use crate::body::running::Entered;
use crate::harness::Harness;
use crate::launch::LAUNCH;
use crate::suite::Suite;
use crate::{body, folder, input};
use command::wrapper;
pub(crate) use serve::serve;

/// Why no more children are started after a signal.
pub(crate) const TERMINATED: &str = "the test was told to end, as at nextest's time limit";

/// Whether this platform can start a process.
const HAS_CHILDREN: bool = cfg!(all(any(unix, windows), not(miri)));

/// Runs `job` in a process of its own, or says why that cannot be done. `input` has the codes of one
/// input, or none for all of the row's own.
pub(crate) fn run(suite: &'static Suite, job: &Job, input: &[String]) -> Result<Attempt, String> {
    let wrapper = wrapper()?;
    if !suite.settings.isolate || suite.inputs.is_empty() || !input.is_empty() {
        return run_under(&wrapper, suite, job, input);
    }
    let mut output = String::new();
    let outcome = input::run_each(input::of_row(suite, &job.row), &mut |picks| {
        let attempt = run_under(&wrapper, suite, job, &input::encode(suite, &picks))?;
        output = attempt.output;
        Ok::<_, String>(attempt.outcome)
    })?;
    Ok(Attempt { outcome, output })
}

/// Runs a row beyond the cases. It is isolated as surely as they were, and otherwise as far as can be.
pub(crate) fn rerun(
    suite: &'static Suite,
    job: &Job,
    input: &[String],
    harness: Harness,
) -> Result<Attempt, String> {
    let _turn = folder::take_turn(suite);
    if harness.isolates(suite) {
        return run(suite, job, input);
    }
    // On a thread, nothing keeps it from writing snapshots, so that is only for where there is no other way.
    if !HAS_CHILDREN {
        let call = Call { row: job.row.clone(), input: input.to_vec() };
        return Ok(Attempt { outcome: on_a_thread(suite, call, job.limit), output: String::new() });
    }
    // The cases have had the wrapper's verdict, and the body's own is all that narrowing needs.
    run_under(&wrapper().unwrap_or_default(), suite, job, input)
}

/// Makes calls that nobody watches in one process, which may take as long as `limit`.
pub(crate) fn batch(
    suite: &'static Suite,
    request: &Request,
    limit: Duration,
) -> Result<Answer, String> {
    // Isolated cases have failed already if they lack their wrapper.
    let mut command = command::new(&wrapper().unwrap_or_default())?;
    test_binary::leave_nothing_behind(&mut command);
    let test = suite.test_name_for(&request.calls[0].row);
    let _turn = folder::take_turn(suite);
    let answer = test_binary::run_rows(command, &test, request, Some(limit));
    // The signal has killed the child, which is no row's fault.
    if is_terminating() {
        return Err(TERMINATED.into());
    }
    answer.map_err(|error| error.to_string())
}

fn run_under(
    wrapper: &[String],
    suite: &'static Suite,
    job: &Job,
    input: &[String],
) -> Result<Attempt, String> {
    let mut command = command::new(wrapper)?;
    // A row that history adds runs as a case, but has no snapshot of its own.
    if LAUNCH.role == Role::Tests && !suite.cases.iter().any(|case| case.row == job.row) {
        test_binary::leave_nothing_behind(&mut command);
    }
    let _entered = Entered::new(suite, &job.row, Vec::new());
    let attempt = test_binary::run_row(command, &suite.test_name_for(&job.row), job, input);
    attempt.map_err(|error| match wrapper.first() {
        Some(program) => format!("under `{program}`: {error}"),
        None => error.to_string(),
    })
}

/// Makes `call` in this process.
pub(crate) fn on_a_thread(suite: &'static Suite, call: Call, limit: Option<Duration>) -> Outcome {
    let test = suite.test_name_for(&call.row);
    let work = move || {
        body::silence_this_thread();
        body::execute(suite, &call.row, &call.input)
    };
    match Task::start(&test, work).map(|task| task.wait(limit)) {
        Ok(Some(outcome)) => outcome,
        Ok(None) => Outcome::Fail(test_binary::timed_out(limit.unwrap_or_default())),
        Err(_) => Outcome::Unresolved,
    }
}
