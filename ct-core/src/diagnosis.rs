//! What narrowing found: the data behind every view of a report.

use crate::{FactorId, Failure, Row, Schema, ValueId};

/// What the runs so far show.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The verdict in a word.
    pub status: Status,
    /// How many cases ran.
    pub cases: usize,
    /// How many of them failed. A case that failed stays failed, whatever reruns show.
    pub failed: usize,
    /// How many of them were unresolved.
    pub skipped: usize,
    /// How many runs there were beyond the cases.
    pub reruns: usize,
    /// A smallest set of causes that explains the failures, the most frequent first.
    pub causes: Vec<Cause>,
    /// Failing rows that no cause explains.
    pub unexplained: Vec<Unexplained>,
    /// Schemas that no run has settled, if narrowing was stopped. At most a few are listed.
    pub pending: Vec<Pending>,
    /// Rows that both passed and failed.
    pub unsteady: Vec<Unsteady>,
    /// Whether narrowing had more rows to ask for.
    pub stopped: bool,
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

/// How well a cause was checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Certainty {
    /// No row that has it passed.
    Suspected,
    /// It failed with every value of every other factor.
    Likely,
    /// It failed with every pair of the other factors' values.
    Confirmed,
    /// The source says so, in the `#[cfg]` of a guard, and a run has borne that out.
    Declared,
}

/// Minimal failure-causing schemas that fail alike and differ only in some factors' values.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cause {
    /// A row fails when it meets all of these. With none, every row tried failed.
    pub when: Vec<Term>,
    /// Other schemas that the constraints put in exactly the same rows, so no run can choose.
    pub alternatives: Vec<Schema>,
    /// How well it was checked.
    pub certainty: Certainty,
    /// Whether the checks left out rows that have another cause, an invalid value, or are skipped.
    pub qualified: bool,
    /// The plainest failing row that has this cause and no other.
    pub example: Row,
    /// How `example` failed.
    pub failure: Failure,
    /// One failure for each other signature that its rows had.
    pub other_failures: Vec<Failure>,
    /// How many failing cases have it.
    pub cases: usize,
}

/// One factor's share in a [`Cause`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Term {
    /// The factor.
    pub factor: FactorId,
    /// The values that fail.
    pub failing: Vec<ValueId>,
    /// The values that were seen to pass beside the rest of the cause.
    pub passing: Vec<ValueId>,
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

/// Schemas of a failing row that are in no passing row and hold no cause, given by their borders.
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

impl Certainty {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Certainty::Suspected => "suspected",
            Certainty::Likely => "likely",
            Certainty::Confirmed => "confirmed",
            Certainty::Declared => "declared",
        }
    }
}

impl Cause {
    /// A cause that is known by other means than narrowing. `example` has `schema`, and fails so.
    pub fn new(schema: &Schema, certainty: Certainty, example: Row, failure: Failure) -> Self {
        let term = |choice: &crate::Choice| Term {
            factor: choice.factor,
            failing: vec![choice.value],
            passing: Vec::new(),
        };
        Cause {
            when: schema.choices().iter().map(term).collect(),
            alternatives: Vec::new(),
            certainty,
            qualified: false,
            example,
            failure,
            other_failures: Vec::new(),
            cases: 0,
        }
    }

    /// Whether `row` has this cause.
    pub fn is_in(&self, row: &[ValueId]) -> bool {
        self.when.iter().all(|term| term.failing.contains(&row[term.factor]))
    }

    /// The single-valued schemas that were merged into this cause.
    pub fn schemas(&self) -> Vec<Schema> {
        self.when.iter().fold(vec![Schema::default()], |schemas, term| {
            let choices =
                term.failing.iter().map(|&value| crate::Choice { factor: term.factor, value });
            choices
                .flat_map(|choice| schemas.iter().map(move |schema| schema.with(choice)))
                .collect()
        })
    }
}
