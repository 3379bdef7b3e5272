//! The headings of the columns that come after the factors.

/// How a run ended.
pub(super) const OUTCOME: &str = "outcome";

/// What people call that column, if they do not call it so.
pub(super) const OUTCOME_SYNONYMS: [&str; 4] = ["result", "test result", "status", "verdict"];

/// How it failed.
pub(super) const MESSAGE: &str = "message";

/// Stands for a line break in a message, so that a run is one line of the file.
pub(super) const LINE_BREAK: &str = r" \n ";

/// Whether the row was a `case`, a `rerun` or `explored`.
pub(super) const RUN: &str = "ct_run";

/// The kind of failure, such as `crash` or `build`.
pub(super) const KIND: &str = "ct_kind";

/// What tells one failure from another.
pub(super) const SIGNATURE: &str = "ct_signature";

/// How long the run took.
pub(super) const SECONDS: &str = "ct_seconds";

/// Which model, command and seed the row is from. It is last, so a line that has it is whole.
pub(super) const CAMPAIGN: &str = "ct_campaign";

/// Those of rows that have been run, in order.
pub(super) const OF_RESULTS: &[&str] = &[OUTCOME, MESSAGE, RUN, KIND, SIGNATURE, SECONDS, CAMPAIGN];

/// The same in a table of release 0.1, which keeps its columns when it is resumed.
pub(super) const OF_UNTIMED_RESULTS: &[&str] = &[OUTCOME, MESSAGE, RUN, KIND, SIGNATURE, CAMPAIGN];

/// Those of rows that are yet to be run, in order.
pub(super) const OF_UNRUN: &[&str] = &[OUTCOME, MESSAGE, RUN];

/// Whether `cell` is the heading of this `name`.
pub(super) fn is_heading(cell: &str, name: &str) -> bool {
    cell.trim().eq_ignore_ascii_case(name)
}

/// Whether `cell` heads any of these columns.
pub(super) fn is_of_results(cell: &str) -> bool {
    OF_RESULTS.iter().chain(&OUTCOME_SYNONYMS).any(|name| is_heading(cell, name))
}
