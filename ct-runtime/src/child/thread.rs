//! A row on a thread, where no child can be started.

use std::cell::Cell;

use ct_core::{Kind, Outcome, Row, Run};
use ct_driver::Job;
use ct_driver::task::Task;
use ct_driver::test_binary::timed_out;

use crate::body;
use crate::suite::{Body, Entry, Suite};

thread_local! {
    /// The row that this thread is to run, and then its outcome.
    static ASSIGNED: Cell<Option<Row>> = const { Cell::new(None) };
    static ANSWERED: Cell<Option<Outcome>> = const { Cell::new(None) };
}

pub(super) fn run(suite: &'static Suite, job: &Job) -> Outcome {
    let row = job.row.clone();
    let is_rerun = job.run == Run::Rerun;
    let work = move || {
        if is_rerun {
            body::silence_this_thread();
        }
        ASSIGNED.set(Some(row));
        let _ = std::panic::catch_unwind(|| match (&suite.body, &suite.entry) {
            // A case is already inside its attributes, and may hold their locks.
            (Body::Sync(_), _) if !is_rerun => suite.case(0),
            (_, Entry::Supported(entry)) => entry(),
            (Body::Sync(_), _) => suite.case(0),
            (Body::Async(_), _) => {}
        });
        ANSWERED.take()
    };
    match Task::start(&suite.test_name_for(&job.row), work).map(|task| task.wait(job.limit)) {
        Ok(Some(Some(outcome))) => outcome,
        Ok(None) => timed_out(job.limit.unwrap_or_default()),
        _ if is_rerun => Outcome::Unresolved,
        _ => {
            let why = "this case could be run neither in a process nor on a thread of its own";
            Outcome::fail(Kind::Error, "", why)
        }
    }
}

pub(super) fn take_row() -> Option<Row> {
    ASSIGNED.take()
}

pub(super) fn answer(outcome: Outcome) {
    ANSWERED.set(Some(outcome));
}
