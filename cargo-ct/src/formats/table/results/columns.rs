//! The headings of the columns that come after the factors.

pub(super) use crate::formats::table::header::{MESSAGE, OUTCOME};

/// Whether the row was a `case`, a `rerun` or `explored`.
pub(super) const RUN: &str = "ct_run";

/// The kind of failure, such as `crash` or `build`.
pub(super) const KIND: &str = "ct_kind";

/// What tells one failure from another.
pub(super) const SIGNATURE: &str = "ct_signature";

/// Which model, command and seed the row is from. It is last, so a line that has it is whole.
pub(super) const CAMPAIGN: &str = "ct_campaign";

/// Those of rows that have been run, in order.
pub(super) const OF_RESULTS: [&str; 6] = [OUTCOME, MESSAGE, RUN, KIND, SIGNATURE, CAMPAIGN];

/// Those of rows that are yet to be run, in order.
pub(super) const OF_UNRUN: [&str; 3] = [OUTCOME, MESSAGE, RUN];
