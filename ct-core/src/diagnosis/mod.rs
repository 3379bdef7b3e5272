//! What narrowing is told and what it answers: outcomes, and the data behind a report.

mod cause;
mod outcome;

use crate::{Row, Schema};
pub use cause::{Cause, Certainty, Term};
pub use outcome::{Failure, Given, Kind, Outcome};

/// What the runs so far show.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The result in a word.
    pub status: Status,
    /// How many cases ran.
    pub cases: usize,
    /// How many of them failed. A case that failed stays failed, whatever reruns show.
    pub failed: usize,
    /// How many of them were unresolved.
    pub skipped: usize,
    /// How many runs there were beyond the cases.
    pub reruns: usize,
    /// Causes that explain the failures, none of which can be left out. The most frequent is first.
    pub causes: Vec<Cause>,
    /// Failing rows that no cause explains.
    pub unexplained: Vec<Unexplained>,
    /// Schemas that no run has settled, if narrowing was stopped. At most a few are listed.
    pub pending: Vec<Pending>,
    /// Rows that both passed and failed.
    pub unsteady: Vec<Unsteady>,
    /// Whether narrowing had more rows to ask for.
    pub stopped: bool,
    /// Whether rows beyond the cases failed whatever their values, as for want of a snapshot. They
    /// are then no evidence, and the causes rest on the cases alone.
    pub only_cases_pass: bool,
}

/// A [`Diagnosis`] in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Nothing failed.
    Passed,
    /// Every failure has a cause, and the `normal` steps are done.
    Explained,
    /// A row gave two different outcomes.
    Flaky,
    /// The budget ran out, a failure has no cause, or every row was unresolved.
    Incomplete,
}

/// A failing row without a cause.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unexplained {
    /// The row.
    pub row: Row,
    /// How it failed.
    pub failure: Failure,
    /// Its likeliest causes with their probabilities, best first.
    pub suspects: Vec<(Schema, f64)>,
}

/// Schemas of a failing row that are in no passing row and hold no cause, from largest to smallest.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pending {
    /// Each is a part of this.
    pub largest: Schema,
    /// Each has a minimal one as a part. These are the first few of those.
    pub smallest: Vec<Schema>,
}

/// A row that both passed and failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unsteady {
    /// The row.
    pub row: Row,
    /// How it failed.
    pub failure: Failure,
    /// How the outcomes differed.
    pub pattern: Pattern,
}

/// How the outcomes of an [`Unsteady`] row differed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pattern {
    /// Runs of the same kind disagreed.
    Flaky,
    /// It failed in a process shared with other tests, and passed every time in its own.
    PassesAlone,
    /// It passed in a process shared with other tests, and failed every time in its own.
    FailsAlone,
}

impl Status {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Status::Passed => "passed",
            Status::Explained => "explained",
            Status::Flaky => "flaky",
            Status::Incomplete => "incomplete",
        }
    }
}

impl Pattern {
    /// Words that stand for it, and that later releases keep.
    pub fn name(self) -> &'static str {
        match self {
            Pattern::Flaky => "flaky",
            Pattern::PassesAlone => "passes alone",
            Pattern::FailsAlone => "fails alone",
        }
    }
}
