//! Calling a test's function in this process, inside its other attributes, and reading its outcome.

mod checks;
#[cfg(feature = "proptest")]
mod draw;
mod leave;
mod panics;
mod parts;
mod row_name;
pub(crate) mod running;
mod verdict;
mod wrapped;

use std::convert::Infallible;
use std::panic::AssertUnwindSafe;

use ct_core::{Kind, Outcome, ValueId};

use crate::input::{self, Pick};
use crate::suite::{Body, Suite};
pub use checks::{
    AnyValue, Relation, Value, checked, is_equal_by_rank, is_ordered_by_rank, misread,
};
#[cfg(feature = "proptest")]
pub use draw::draw;
pub(crate) use leave::Refusal;
pub use leave::assume;
use panics::Panic;
pub(crate) use panics::silence_this_thread;
pub use parts::{Parts, collect, collect_flags, copy_row, steps};
pub use row_name::row_name;
use running::{Entered, Unmet};
pub use verdict::{AnyResult, Message, Returned, as_result};
pub use wrapped::Inside;

/// The message of a further row that has asked for its `row_name()`.
pub(crate) const NAMED: &str = "only a case has a row name while exploring";

/// The text of a drawn value, if the row failed before its strategy gave one.
pub(crate) const NOT_DRAWN: &str = "(not drawn)";

/// How the panic begins when a snapshot of insta's is missing or differs.
pub(crate) const INSTA_FAILURE: &str = "snapshot assertion for";

/// Runs the function on `row`, with the input that has these `codes`, or else with all of the row's own.
pub(crate) fn execute(suite: &'static Suite, row: &[ValueId], codes: &[String]) -> Outcome {
    if !codes.is_empty() || suite.inputs.is_empty() {
        return with_input(suite, row, input::decode(suite, codes));
    }
    let run = &mut |picks| Ok::<_, Infallible>(with_input(suite, row, picks));
    let Ok(outcome) = input::run_each(input::of_row(suite, row), run);
    outcome
}

fn with_input(suite: &'static Suite, row: &[ValueId], picks: Vec<Pick>) -> Outcome {
    let entered = Entered::new(suite, row, picks);
    entered.running().announce_input();
    let mut outcome = call(suite, row, &entered);
    if let Outcome::Fail(failure) = &mut outcome {
        failure.input = std::mem::take(&mut entered.running().input());
        for (given, parameter) in failure.input.iter_mut().zip(suite.inputs) {
            if parameter.sequence.is_none() && given.text == given.code {
                given.text = NOT_DRAWN.into();
            }
        }
    }
    outcome
}

/// Calls it once, as libtest would if it were a plain test.
fn call(suite: &'static Suite, row: &[ValueId], entered: &Entered) -> Outcome {
    let _current = entered.running().make_current();
    let ending = panics::catch(AssertUnwindSafe(|| match suite.body {
        Body::Plain(call) => call(row),
        Body::Wrapped(wrappers) => (wrappers[suite.position_for(row)].call)(),
    }));
    let should_panic =
        suite.wrapper().and_then(|wrapper| wrapper.should_panic).or(suite.settings.should_panic);

    let running = entered.running();
    if let Some(refusal) = running.refusal.get() {
        return Outcome::Fail(refusal.clone());
    }
    if running.was_named() && running.ends_at_its_name() {
        return Outcome::fail(Kind::Error, "", NAMED);
    }
    match ending {
        Ok(Err(error)) => returned_error(&error),
        Ok(Ok(())) if running.was_skipped() => Outcome::Unresolved,
        Ok(Ok(())) if should_panic.is_some() => {
            Outcome::fail(Kind::Error, "no panic", "test did not panic as expected")
        }
        Ok(Ok(())) => Outcome::Pass,
        Err(panic) if panic.payload.is::<Unmet>() => Outcome::Unresolved,
        Err(panic) if lacks_snapshot(&panic, entered) => Outcome::Unresolved,
        Err(panic) => panic.outcome(should_panic),
    }
}

fn returned_error(error: &str) -> Outcome {
    // The first word is a variant's name or a message's start. What follows holds values.
    let first_word = error.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    Outcome::fail(Kind::Error, first_word.unwrap_or_default(), format!("Error: {error}"))
}

/// Only the cases have snapshots that insta could compare with.
fn lacks_snapshot(panic: &Panic, entered: &Entered) -> bool {
    let running = entered.running();
    panic.text().starts_with(INSTA_FAILURE) && running.was_named() && !running.is_case()
}
