//! Running one row apart from everything else, in this binary started again.

mod command;

use ct_core::{Outcome, ValueId};
use ct_driver::task::Task;
use ct_driver::test_binary::{self, Reply};
use ct_driver::{Attempt, Job};

use crate::body::running::Entered;
use crate::harness::Harness;
use crate::launch::warn;
use crate::suite::Suite;
use crate::{body, folder};
use command::wrapper;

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

fn run_under(wrapper: &[String], suite: &'static Suite, job: &Job) -> Result<Attempt, String> {
    let command = command::new(wrapper)?;
    let _entered = Entered::new(suite, &job.row);
    let attempt = test_binary::run_row(command, &suite.test_name_for(&job.row), job);
    attempt.map_err(|error| match wrapper.first() {
        Some(program) => format!("under `{program}`: {error}"),
        None => error.to_string(),
    })
}

fn on_a_thread(suite: &'static Suite, job: &Job) -> Outcome {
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

/// The child's end: runs `row` on this thread, and tells the parent. The process must then end as
/// it would after any test.
pub(crate) fn serve(suite: &'static Suite, row: &[ValueId]) {
    let told = Reply::open().and_then(|reply| reply.send(&body::execute(suite, row)));
    if let Err(error) = told {
        warn(&format!("cannot tell the outcome to the parent: {error}"));
    }
}
