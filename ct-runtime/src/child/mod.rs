//! Running rows apart from everything else, in this binary started again.

mod command;
mod serve;

use std::time::Duration;

use ct_core::Outcome;
use ct_driver::task::Task;
use ct_driver::test_binary::{self, Answer, Request};
use ct_driver::{Attempt, Job};

use crate::body::running::Entered;
use crate::harness::Harness;
use crate::suite::Suite;
use crate::{body, folder};
use command::wrapper;
pub(crate) use serve::serve;

/// Runs `job` in a process of its own, or says why that cannot be done.
pub(crate) fn run(suite: &'static Suite, job: &Job) -> Result<Attempt, String> {
    run_under(&wrapper()?, suite, job)
}

/// Runs a row beyond the cases. It is isolated as surely as they were, and otherwise as far as can be.
pub(crate) fn rerun(suite: &'static Suite, job: &Job, harness: Harness) -> Result<Attempt, String> {
    let _turn = folder::take_turn(suite);
    if harness.isolates(suite) {
        return run(suite, job);
    }
    // The cases have had the wrapper's verdict, and the body's own is all that narrowing needs.
    let in_child = run_under(&wrapper().unwrap_or_default(), suite, job);
    in_child.or_else(|_| Ok(Attempt { outcome: on_a_thread(suite, job), output: String::new() }))
}

/// Runs rows that are being explored in one process, which may take as long as `limit`.
pub(crate) fn explore(
    suite: &'static Suite,
    request: &Request,
    limit: Duration,
) -> Result<Answer, String> {
    // Isolated cases have failed already if they lack their wrapper.
    let mut command = command::new(&wrapper().unwrap_or_default())?;
    test_binary::leave_nothing_behind(&mut command);
    let test = suite.test_name_for(&request.rows[0]);
    let _turn = folder::take_turn(suite);
    test_binary::run_rows(command, &test, request, Some(limit)).map_err(|error| error.to_string())
}

fn run_under(wrapper: &[String], suite: &'static Suite, job: &Job) -> Result<Attempt, String> {
    let command = command::new(wrapper)?;
    let _entered = Entered::new(suite, &job.row);
    let attempt = test_binary::run_row(command, &suite.test_name_for(&job.row), job);
    attempt.map_err(|error| match wrapper.first() {
        Some(program) => format!("under `{program}`: {error}"),
        None => error.to_string(),
    })
}

/// Runs `job` in this process.
pub(crate) fn on_a_thread(suite: &'static Suite, job: &Job) -> Outcome {
    let row = job.row.clone();
    let work = move || {
        body::silence_this_thread();
        body::execute(suite, &row)
    };
    match Task::start(&suite.test_name_for(&job.row), work).map(|task| task.wait(job.limit)) {
        Ok(Some(outcome)) => outcome,
        Ok(None) => test_binary::timed_out(job.limit.unwrap_or_default()),
        Err(_) => Outcome::Unresolved,
    }
}
