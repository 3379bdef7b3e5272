//! All that is known of one function in this run of the tests.

use std::time::Duration;

use ct_core::lean::{CollectVec, SortOnce};
use ct_core::{Diagnosis, Outcome};
use ct_driver::{Record, RunLog};

use crate::suite::Suite;

#[derive(Clone, Default)]
pub(crate) struct Results {
    pub(crate) log: RunLog,
    /// For each case of a known bug that did not fail as it should, why.
    pub(crate) known_bug_failures: Vec<String>,
    /// The causes in each report that was printed, so that none is printed twice.
    pub(crate) reported: Vec<String>,
    /// Whether some case is known not to be skipped, although that run of it is not in the log.
    pub(crate) is_testable: bool,
    /// Whether the function's test `explore` is among those that are run.
    pub(crate) is_to_be_explored: bool,
    /// How many runs exploring has made that are not in the log.
    pub(crate) unlogged: usize,
    /// For a function with inputs, the runs of each input that has been held.
    pub(crate) held: Vec<Held>,
    /// How many reruns are in no log: those of shrinking, and of inputs that gave way to smaller ones.
    pub(crate) unlogged_reruns: usize,
}

/// The runs of several rows with one input.
#[derive(Clone)]
pub(crate) struct Held {
    /// The first is the failure that the others were to narrow.
    pub(crate) log: RunLog,
    /// What they show of that failure, once this process has worked it out.
    pub(crate) diagnosis: Option<Diagnosis>,
}

impl Results {
    /// Whether a case has failed.
    pub(crate) fn has_failed(&self) -> bool {
        !self.known_bug_failures.is_empty() || self.log.cases().any(Record::has_failed)
    }

    /// Whether a row has failed that no failing case led to.
    pub(crate) fn has_further_failure(&self) -> bool {
        let has_any_failure = self.log.records().iter().any(Record::has_failed);
        self.log.explored().any(Record::has_failed) || (has_any_failure && !self.has_failed())
    }

    /// Whether there is nothing to narrow or to report.
    pub(crate) fn is_clean(&self) -> bool {
        !self.has_failed() && !self.has_further_failure() && !self.has_skipped()
    }

    /// What a case takes on average, if any has run.
    pub(crate) fn time_per_case(&self) -> Option<Duration> {
        let mut total = Duration::ZERO;
        let mut count = 0;
        for case in self.log.cases() {
            total += case.elapsed.unwrap_or_default();
            count += 1;
        }
        total.checked_div(count)
    }

    pub(crate) fn has_skipped(&self) -> bool {
        self.log.cases().any(|case| case.outcome == Outcome::Unresolved)
    }

    /// Whether every row of the array has run.
    pub(crate) fn is_complete(&self, suite: &Suite) -> bool {
        let mut rows = self.log.cases().map(|case| &case.row[..]).collect_vec();
        rows.order();
        suite.array().iter().all(|case| rows.binary_search(&case.row).is_ok())
    }

    pub(crate) fn append(&mut self, other: Results) {
        for record in other.log.records() {
            self.log.push(record.clone());
        }
        self.known_bug_failures.extend(other.known_bug_failures);
        self.reported.extend(other.reported);
        self.is_testable |= other.is_testable;
        self.unlogged += other.unlogged;
        self.held.extend(other.held);
        self.unlogged_reruns += other.unlogged_reruns;
    }
}
