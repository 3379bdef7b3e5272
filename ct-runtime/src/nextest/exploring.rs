//! The test `explore`, which nextest starts while the function's last cases may still be running.

use std::time::{Duration, Instant};

use super::examine;
use super::store::{POLL_PERIOD, Store};
use crate::explore::{self, Budget};
use crate::harness::Harness;
use crate::suite::{Explore, Suite};

/// How long to wait for a case to begin, if none has. A partition or a filter may have none.
const TIME_TO_BEGIN: Duration = Duration::from_millis(100);

/// A case that runs for longer than this is slow, however busy the machine is.
const TIME_TO_END: Duration = Duration::from_secs(1);

/// Explores `suite`, and says why that fails the test if it does. `None` unless nextest started
/// this process.
pub(crate) fn explore(suite: &'static Suite, harness: Harness) -> Option<Result<(), &'static str>> {
    let store = Store::open(suite)?;
    if !wait_for_cases(suite, &store) {
        return Some(Ok(()));
    }
    let ending = examine(suite, store, harness, Some(&mut Budget::for_function()));
    let has_failed = ending.fails_the_run;
    ending.print();
    Some(if has_failed { Err(explore::FAILURE_MESSAGE) } else { Ok(()) })
}

/// Waits for the cases that are running. Returns whether the function is to be explored.
fn wait_for_cases(suite: &Suite, store: &Store) -> bool {
    let start = Instant::now();
    loop {
        let is_running = (0..suite.array().len()).any(|position| store.is_running(position));
        let known = store.read();
        let has_begun = known.log.cases().next().is_some() || start.elapsed() > TIME_TO_BEGIN;
        match explore::wanted(suite, &known) {
            Explore::Off => return false,
            _ if has_begun && !is_running => return true,
            Explore::Briefly if start.elapsed() > TIME_TO_END => return false,
            _ => std::thread::sleep(POLL_PERIOD),
        }
    }
}
