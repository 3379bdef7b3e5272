//! Calling a test's body in this process, and reading its outcome.

use std::any::Any;
use std::cell::Cell;
use std::fmt::Debug;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::Once;
use std::task::Poll;

use ct_core::{Kind, Outcome, ValueId};

use crate::current::Entered;
use crate::suite::{Body, Suite};

/// What a test function may return.
#[diagnostic::on_unimplemented(
    message = "a test must return `()`, a `Result` or an `ExitCode`, not `{Self}`"
)]
pub trait Verdict {
    /// `Ok` for a pass, or else what to show.
    fn into_verdict(self) -> Result<(), String>;
}

impl Verdict for () {
    fn into_verdict(self) -> Result<(), String> {
        Ok(())
    }
}

impl Verdict for ExitCode {
    fn into_verdict(self) -> Result<(), String> {
        if self == ExitCode::SUCCESS { Ok(()) } else { Err(format!("{self:?}")) }
    }
}

impl<T: Verdict, E: Debug> Verdict for Result<T, E> {
    fn into_verdict(self) -> Result<(), String> {
        self.map_err(|error| format!("{error:?}"))?.into_verdict()
    }
}

/// The payload with which `assume!` leaves the body.
struct Unmet;

/// Leaves the row unresolved unless `condition` holds.
pub fn assume(condition: bool) {
    if !condition {
        panic::resume_unwind(Box::new(Unmet));
    }
}

thread_local! {
    /// Where this thread last panicked.
    static PANIC_PLACE: Cell<Option<String>> = const { Cell::new(None) };
    /// Whether this thread's panics are kept from the user's hook.
    pub(crate) static IS_QUIET: Cell<bool> = const { Cell::new(false) };
}

fn note_panic_places() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let _ =
                PANIC_PLACE.try_with(|place| place.set(info.location().map(ToString::to_string)));
            if !IS_QUIET.get() {
                previous(info);
            }
        }));
    });
}

/// Runs the body on `row`. It is ready at once unless the body is async.
pub(crate) async fn execute(suite: &'static Suite, row: &[ValueId]) -> Outcome {
    note_panic_places();
    let entered = Entered::new(suite, row);
    let mut running = None;
    let ended = std::future::poll_fn(|context| {
        PANIC_PLACE.set(None);
        let step = AssertUnwindSafe(|| match suite.body {
            Body::Sync(call) => Poll::Ready(call(row)),
            Body::Async(call) => {
                running.get_or_insert_with(|| call(row.to_vec())).as_mut().poll(context)
            }
        });
        match entered.within(|| panic::catch_unwind(step)) {
            Ok(poll) => poll.map(Ok),
            Err(payload) => Poll::Ready(Err((payload, PANIC_PLACE.take()))),
        }
    });
    match (ended.await, suite.settings.should_panic) {
        (Ok(Ok(())), None) => Outcome::Pass,
        (Ok(Ok(())), Some(_)) => {
            Outcome::fail(Kind::Error, "no panic", "test did not panic as expected")
        }
        (Ok(Err(error)), _) => {
            // The first word is a variant's name or a message's start. What follows holds values.
            let first_word =
                error.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
            Outcome::fail(Kind::Error, first_word.unwrap_or_default(), format!("Error: {error}"))
        }
        (Err((payload, _)), _) if payload.is::<Unmet>() => Outcome::Unresolved,
        (Err((payload, place)), expected) => {
            let text = text_of(&*payload);
            let is_case = || suite.cases.iter().any(|case| case.row == row);
            let at = place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
            match expected {
                Some(expected) if text.contains(expected) => Outcome::Pass,
                // Only the cases have snapshots that insta could compare with.
                _ if text.starts_with("snapshot assertion for")
                    && entered.was_named()
                    && !is_case() =>
                {
                    Outcome::Unresolved
                }
                Some(expected) => Outcome::fail(
                    Kind::Panic,
                    at.clone(),
                    format!("panicked{at} without the expected text {expected:?}: {text}"),
                ),
                None => Outcome::fail(Kind::Panic, at.clone(), format!("panicked{at}: {text}")),
            }
        }
    }
}

fn text_of(payload: &(dyn Any + Send)) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    owned.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("Box<dyn Any>")
}
