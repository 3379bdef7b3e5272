//! The values that make rows fail, and how well that was checked.

use super::outcome::Failure;
use crate::lean::CollectVec;
use crate::model::crossed;
use crate::{Choice, Condition, FactorId, Row, Schema, ValueId};

/// How well a cause was checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Certainty {
    /// No row that has it passed.
    Suspected,
    /// It failed with each of its own values, and with every value of every other factor.
    Likely,
    /// It failed with every pair of those values, and not by chance. A cause with few rows is never
    /// merely confirmed: it is `Likely` until it is `Proven`.
    Confirmed,
    /// Every valid row that has it was run, and failed, and not by chance.
    Proven,
    /// The system under test says that it rejects these values, and a run has borne that out.
    /// Narrowing never gives this: it is for causes that a caller makes with [`Cause::new`].
    Declared,
}

/// A set of values for each of some factors, with which rows fail.
///
/// One bug may take several causes to describe, as `a > b` does. They then have the same signature.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cause {
    /// A row fails when it meets all of these. With none, every row tried failed.
    pub when: Vec<Term>,
    /// Other schemas that the constraints put in exactly the same rows, so no run can choose.
    pub alternatives: Vec<Schema>,
    /// How well it was checked.
    pub certainty: Certainty,
    /// Whether the checks left out rows that have an invalid value, or are skipped.
    pub qualified: bool,
    /// A failing row that has this cause and no other: a case if there is one, and else the plainest.
    pub example: Row,
    /// How `example` failed. For a case, that is its own failure and not a rerun's.
    pub failure: Failure,
    /// One failure for each other signature that its rows had, up to a few.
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
    /// The values that fail, ascending.
    pub failing: Vec<ValueId>,
    /// The values that were seen to pass beside the rest of the cause.
    pub passing: Vec<ValueId>,
}

impl Certainty {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Certainty::Suspected => "suspected",
            Certainty::Likely => "likely",
            Certainty::Confirmed => "confirmed",
            Certainty::Proven => "proven",
            Certainty::Declared => "declared",
        }
    }
}

impl Cause {
    /// A cause that is known by other means than narrowing. `example` has `schema`, and fails so.
    pub fn new(schema: &Schema, certainty: Certainty, example: Row, failure: Failure) -> Self {
        let term = |choice: &Choice| Term {
            factor: choice.factor,
            failing: vec![choice.value],
            passing: Vec::new(),
        };
        Cause {
            when: schema.choices().iter().map(term).collect_vec(),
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
        self.when.iter().all(|term| term.failing.binary_search(&row[term.factor]).is_ok())
    }

    /// Whether `row` has this cause, and its `failure` is one of this cause's.
    pub fn explains(&self, row: &[ValueId], failure: &Failure) -> bool {
        self.is_in(row) && self.failures().any(|own| own.is_like(failure))
    }

    /// Every way in which its rows were seen to fail: `failure`, and then `other_failures`.
    pub fn failures(&self) -> impl Iterator<Item = &Failure> {
        std::iter::once(&self.failure).chain(&self.other_failures)
    }

    /// That a row has this cause.
    pub fn condition(&self) -> Condition {
        let meets = |term: &Term| Condition::one_of(term.factor, term.failing.iter().copied());
        Condition::all(self.when.iter().map(meets))
    }

    /// The values that `row` has for the factors of this cause.
    pub fn schema_in(&self, row: &[ValueId]) -> Schema {
        Schema::of_row(row, self.when.iter().map(|term| term.factor))
    }

    /// Every way to take one value from each term. There may be very many.
    pub fn schemas(&self) -> Vec<Schema> {
        let mut schemas = vec![Schema::default()];
        for term in &self.when {
            schemas = crossed(&schemas, term.factor, &term.failing);
        }
        schemas
    }
}
