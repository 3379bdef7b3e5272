//! Running one row again: the command that a report gives, and the `CT_ROW` that it sets.
//!
//! The row is named by its labels, so it survives edits to the lists. It runs in the place of the
//! function's first case, whose number is the one test name that never changes.

mod command;
mod request;

use ct_core::Outcome;

use crate::launch::LAUNCH;
pub(crate) use command::cargo_command;
pub(crate) use request::requested_row;

/// Whether a replay with this outcome fails, and why.
pub(crate) fn judge(outcome: &Outcome) -> Result<(), String> {
    match outcome {
        Outcome::Pass => Ok(()),
        Outcome::Fail(failure) => Err(format!("the row in CT_ROW failed: {}", failure.message)),
        Outcome::Unresolved => Err("the row in CT_ROW was skipped, so nothing was tested".into()),
    }
}

/// Why a replay fails in which no function took the row.
pub(crate) fn nothing_matched() -> String {
    let Some(text) = LAUNCH.variable("CT_ROW") else {
        return "nothing was replayed: CT_ROW is not set".into();
    };
    let function = text.split(": ").next().unwrap_or(&text);
    format!("nothing was replayed: there is no combinatorial test `{function}` here")
}
