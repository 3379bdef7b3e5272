//! Every run of one test, package or command.

use std::time::Duration;

use ct_core::lean::{CollectVec, SortOnce};
use ct_core::{Outcome, Row, Run};

/// One run of one row.
#[derive(Clone, Debug)]
pub struct Record {
    /// The values.
    pub row: Row,
    /// What it showed.
    pub outcome: Outcome,
    /// Why it was run.
    pub run: Run,
    /// How long it took, if that is known.
    pub elapsed: Option<Duration>,
}

impl Record {
    /// Whether it was planned.
    pub fn is_case(&self) -> bool {
        self.run.is_case()
    }

    /// Whether its outcome is a pass.
    pub fn has_passed(&self) -> bool {
        self.outcome == Outcome::Pass
    }

    /// Whether its outcome is a failure.
    pub fn has_failed(&self) -> bool {
        self.outcome.failure().is_some()
    }
}

/// How much of its array a run got through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Every case ran.
    Whole,
    /// Some did not, so the report says what coverage was lost.
    Partial,
}

/// Runs, in the order in which they ended.
#[derive(Clone, Debug, Default)]
pub struct RunLog(Vec<Record>);

impl RunLog {
    /// Adds a run that has ended.
    pub fn push(&mut self, record: Record) {
        self.0.push(record);
    }

    /// Every run.
    pub fn records(&self) -> &[Record] {
        &self.0
    }

    /// The runs that were planned.
    pub fn cases(&self) -> impl Iterator<Item = &Record> {
        self.0.iter().filter(|record| record.is_case())
    }

    /// The cases in the order of their rows, and then the other runs. So neither history, nor shards,
    /// nor the order in which threads happened to finish changes what narrowing asks for.
    pub fn in_steady_order(&self) -> Vec<&Record> {
        let mut records: Vec<&Record> = self.cases().collect_vec();
        records.order_by_key(|&case| &case.row);
        records.extend(self.0.iter().filter(|record| !record.is_case()));
        records
    }

    /// The runs for which there was time to spare.
    pub fn explored(&self) -> impl Iterator<Item = &Record> {
        self.0.iter().filter(|record| record.run.is_explored())
    }

    /// The rows that passed.
    pub fn passing_rows(&self) -> impl Iterator<Item = &Row> {
        self.0.iter().filter(|record| record.has_passed()).map(|record| &record.row)
    }

    /// The rows that passed or failed. Only those cover anything.
    pub fn resolved_rows(&self) -> impl Iterator<Item = &Row> {
        let resolved = self.0.iter().filter(|record| record.outcome != Outcome::Unresolved);
        resolved.map(|record| &record.row)
    }
}

impl From<Vec<Record>> for RunLog {
    fn from(records: Vec<Record>) -> Self {
        RunLog(records)
    }
}
