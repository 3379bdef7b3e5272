//! What can stand in the way of exploring. None of it is a failure.

use std::time::Duration;

use ct_core::{Failure, Model, Row};

const HOW_TO_STOP: &str = "if that is as it should be, write `explore(off)`";

/// Why no more is explored, although rows are left and there is time.
pub(super) enum Obstacle {
    /// No child can start, for this reason.
    NoChild(String),
    /// A row has reached what only cases have.
    Snapshot,
    /// This row differs from a snapshot that is there.
    OtherSnapshot(Row),
    /// This row was stopped at a limit of our own guessing.
    Slow(Row, Duration),
    /// No further row passes, and one fails so.
    OnlyCasesPass(Failure),
    /// A row fails so in any process but this one.
    Elsewhere(Failure),
}

/// What to say of `obstacle`. What is as one would expect is said only to those who have `asked`.
pub(super) fn note(obstacle: &Obstacle, model: &Model, is_asked: bool) -> Option<String> {
    let first_line = |message: &str| message.lines().next().unwrap_or_default().to_owned();
    match obstacle {
        Obstacle::NoChild(why) => is_asked.then(|| format!("exploring stopped: {why}")),
        Obstacle::Snapshot => None,
        Obstacle::OtherSnapshot(row) => Some(format!(
            "exploring stopped at a row that differs from a snapshot; that is no failure unless \
             `include(..)` makes it a case: {}",
            ct_text::describe_row(model, row)
        )),
        Obstacle::Slow(row, limit) => Some(format!(
            "exploring stopped at a row that was still running after {limit:?}; if it waits for a \
             lock that this process holds, write `explore(off)`, and if it hangs, `timeout(..)`: {}",
            ct_text::describe_row(model, row)
        )),
        Obstacle::OnlyCasesPass(failure) => Some(format!(
            "no row beyond the cases passes, so that counts as no failure; {HOW_TO_STOP}: {}",
            first_line(&failure.message)
        )),
        Obstacle::Elsewhere(failure) => Some(format!(
            "exploring stopped at a row that fails in any other process, as when this one still \
             holds a lock or a port; {HOW_TO_STOP}: {}",
            first_line(&failure.message)
        )),
    }
}
