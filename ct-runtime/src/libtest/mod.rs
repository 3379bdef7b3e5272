//! Under libtest, each case is a `#[test]` that calls [`Suite::case`].
//!
//! Narrowing waits until libtest has ended and the process exits, where there is a hook for that.

#[cfg(all(unix, not(miri)))]
mod exit_hook;

use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Waker};

use ct_core::ValueId;
use ct_driver::test_binary::{Role, row_text};

use crate::case::{self, CaseRun};
use crate::child::Assignment;
use crate::conclusion::Skips;
use crate::launch::{LAUNCH, warn};
use crate::suite::{Case, Suite};
use crate::{body, replay, session};

const HAS_EXIT_HOOK: bool = cfg!(all(unix, not(miri)));

/// Whether a replay has found its function.
static HAS_REPLAYED: AtomicBool = AtomicBool::new(false);

/// Keeps the exit hook from saying that nothing was replayed.
pub(crate) fn note_replay() {
    HAS_REPLAYED.store(true, Ordering::Relaxed);
}

impl Suite {
    /// Runs the case at this position of a function that is not async.
    pub fn case(&'static self, position: usize) {
        let polled = pin!(self.case_async(position)).poll(&mut Context::from_waker(Waker::noop()));
        assert_eq!(polled, Poll::Ready(()), "only an async body waits");
    }

    /// Runs the case at this position, and panics if it fails.
    pub async fn case_async(&'static self, position: usize) {
        if let Some(assignment) = Assignment::take() {
            let outcome = body::execute(self, &assignment.row).await;
            return assignment.answer(outcome);
        }
        if LAUNCH.role == Role::Describe {
            return case::describe(self);
        }
        if let Err(why) = LAUNCH.narrowing_level() {
            fail(&why);
        }
        if LAUNCH.role == Role::Tests {
            test(self, &self.cases[position]).await;
        }
        // Only the first case heeds `CT_ROW`, and outside a replay only after its own row.
        if position == 0 {
            replay(self).await;
        }
    }
}

async fn test(suite: &'static Suite, case: &Case) {
    let run = run(suite, case.row).await;
    let verdict = run.judge(suite, case);
    if verdict.is_err() {
        println!("{}", case::row_line(suite, case));
    }
    let fails_the_run = !HAS_EXIT_HOOK && conclude_early(suite);
    match verdict {
        Err(why) if run.speaks_for_itself(case) => std::panic::resume_unwind(Box::new(why)),
        Err(why) => fail(&why),
        Ok(()) if fails_the_run => fail("no case of this function was tested"),
        Ok(()) => {}
    }
}

/// Concludes `suite` from inside a case, once one has failed or all have run. Returns whether that
/// fails the run.
fn conclude_early(suite: &'static Suite) -> bool {
    session::update(suite, |results| {
        let is_due = results.has_failed() || results.is_complete(suite) || LAUNCH.is_for_one_test();
        is_due && session::conclude(suite, results, Skips::Report).fails_the_run
    })
}

async fn replay(suite: &'static Suite) {
    let Some(requested) = replay::requested_row(suite) else { return };
    note_replay();
    let row = match requested {
        Ok(row) => row,
        Err(why) if LAUNCH.role == Role::Tests => return warn(&why),
        Err(why) => fail(&why),
    };
    println!("replaying {}", row_text(suite.name(), &suite.model(), &row));
    if let Err(why) = replay::judge(&run(suite, &row).await.record.outcome) {
        fail(&why);
    }
}

async fn run(suite: &'static Suite, row: &[ValueId]) -> CaseRun {
    if !suite.settings.isolate {
        return case::run_here(suite, row).await;
    }
    let run = case::run_isolated(suite, row);
    // This passes the child's output on to libtest's capture.
    print!("{}", run.output);
    run
}

/// Fails the test with `why`, and without a second panic message that points into this crate.
fn fail(why: &str) -> ! {
    eprintln!("{why}");
    std::panic::resume_unwind(Box::new(why.to_owned()))
}
