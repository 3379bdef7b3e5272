//! Calling a test's body in this process, and reading its outcome.

mod panics;
mod row_name;
pub(crate) mod running;
mod verdict;

use std::panic::{self, AssertUnwindSafe};
use std::task::Poll;

use ct_core::{Kind, Outcome, ValueId};

use crate::suite::{Body, Suite};
use panics::Panic;
pub(crate) use panics::silence_this_thread;
pub use row_name::row_name;
use running::Entered;
pub use verdict::Verdict;

/// The payload with which `assume!` leaves the body.
struct Unmet;

/// Leaves the row unresolved unless `condition` holds.
pub fn assume(condition: bool) {
    if !condition {
        panic::resume_unwind(Box::new(Unmet));
    }
}

/// Runs the body on `row`. It is ready at once unless the body is async.
pub(crate) async fn execute(suite: &'static Suite, row: &[ValueId]) -> Outcome {
    let entered = Entered::new(suite, row);
    let mut future = None;
    let ending = std::future::poll_fn(|context| {
        let step = AssertUnwindSafe(|| match suite.body {
            Body::Sync(call) => Poll::Ready(call(row)),
            Body::Async(call) => {
                future.get_or_insert_with(|| call(row.to_vec())).as_mut().poll(context)
            }
        });
        match entered.within(|| panics::catch(step)) {
            Ok(poll) => poll.map(Ok),
            Err(panic) => Poll::Ready(Err(panic)),
        }
    });
    match ending.await {
        Ok(Ok(())) if suite.settings.should_panic.is_some() => {
            Outcome::fail(Kind::Error, "no panic", "test did not panic as expected")
        }
        Ok(Ok(())) => Outcome::Pass,
        Ok(Err(error)) => returned_error(&error),
        Err(panic) if panic.payload.is::<Unmet>() => Outcome::Unresolved,
        Err(panic) if lacks_snapshot(&panic, &entered) => Outcome::Unresolved,
        Err(panic) => panic.outcome(suite.settings.should_panic),
    }
}

fn returned_error(error: &str) -> Outcome {
    // The first word is a variant's name or a message's start. What follows holds values.
    let first_word = error.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    Outcome::fail(Kind::Error, first_word.unwrap_or_default(), format!("Error: {error}"))
}

/// Only the cases have snapshots that insta could compare with.
fn lacks_snapshot(panic: &Panic, entered: &Entered) -> bool {
    panic.text().starts_with("snapshot assertion for") && entered.was_named() && !entered.is_case()
}
