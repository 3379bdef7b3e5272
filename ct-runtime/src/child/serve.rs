//! The child's end: running the rows that the parent asks for.

use std::io;
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use ct_core::Outcome;
use ct_driver::task;
use ct_driver::test_binary::{Call, Reply};

use crate::body::{self, running};
use crate::output::warn;
use crate::suite::Suite;

/// Runs the rows, and tells the parent. The process must then end as it would after any test.
pub(crate) fn serve(suite: &'static Suite) {
    if let Err(error) = answer(suite) {
        warn(&format!("cannot talk to the parent: {error}"));
    }
}

fn answer(suite: &'static Suite) -> io::Result<()> {
    let (request, reply) = Reply::open()?;
    let reply = running::PARENT.get_or_init(|| reply);
    running::IS_EXPLORING.store(request.batch_time.is_some(), Ordering::Relaxed);
    let is_alone = request.calls.len() == 1;
    let test = suite.test_name_for(&request.calls[0].row);
    let start = Instant::now();
    for call in request.calls {
        let outcome = if is_alone {
            body::execute(suite, &call.row, &call.input)
        } else {
            on_a_fresh_thread(suite, call, &test)?
        };
        reply.send(&outcome)?;
        // A failure may have poisoned what the rows share.
        let is_late = request.batch_time.is_some_and(|time| start.elapsed() >= time);
        if is_late || outcome.failure().is_some() {
            break;
        }
    }
    reply.close()
}

/// Like a case, the row so gets thread-locals of its own.
fn on_a_fresh_thread(suite: &'static Suite, call: Call, name: &str) -> io::Result<Outcome> {
    let outcome = Arc::new(OnceLock::new());
    let slot = Arc::clone(&outcome);
    let work = move || {
        let outcome = body::execute(suite, &call.row, &call.input);
        let _ = slot.set(outcome);
    };
    // Joining waits for the thread's destructors too.
    let _ = task::spawn(name, Box::new(work))?.join();
    Ok(outcome.get().cloned().unwrap_or(Outcome::Unresolved))
}
