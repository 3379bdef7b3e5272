//! Running rows with one input held, where a strategy may not give that input in every row.
//!
//! A row that lacks the input does not fail with it, so narrowing takes it for a pass. The cause then
//! names the values that the input needs. But its body has not run, and no report says that it passed.

use std::sync::Mutex;

use ct_core::lean::CollectVec;
use ct_core::{Cause, Diagnosis, Given, Outcome, Row, ValueId};
use ct_driver::{Attempt, Job, RunLog, System};

use super::system::{Function, Stopped};
use crate::body::Refusal;

pub(super) struct Holding<'m> {
    function: Function<'m>,
    lacking: Mutex<Vec<Row>>,
}

impl<'m> Holding<'m> {
    pub(super) fn new(function: Function<'m>) -> Self {
        Holding { function, lacking: Mutex::default() }
    }

    /// Takes the rows that lacked the input out of `log`, and out of what `diagnosis` has seen pass.
    pub(super) fn keep_what_ran(self, log: &mut RunLog, diagnosis: &mut Diagnosis) {
        let lacking = self.lacking.into_inner().expect("no push panics");
        if lacking.is_empty() {
            return;
        }
        let ran = log
            .records()
            .iter()
            .filter(|record| record.has_failed() || !lacking.contains(&record.row));
        *log = ran.cloned().collect_vec().into();
        let passing_rows = log.passing_rows().collect_vec();
        for cause in &mut diagnosis.causes {
            keep_seen_passing(cause, &passing_rows);
        }
    }
}

fn keep_seen_passing(cause: &mut Cause, passing_rows: &[&Row]) {
    let terms = cause.when.clone();
    for term in &mut cause.when {
        let has_the_rest = |row: &Row| {
            let mut rest = terms.iter().filter(|other| other.factor != term.factor);
            rest.all(|other| other.failing.contains(&row[other.factor]))
        };
        term.passing.retain(|&value| {
            passing_rows.iter().any(|row| row[term.factor] == value && has_the_rest(row))
        });
    }
}

impl System for Holding<'_> {
    type Error = Stopped;

    fn run(&self, job: &Job) -> Result<Attempt, Stopped> {
        let mut attempt = self.function.run(job)?;
        if attempt.outcome.failure().and_then(Refusal::of) == Some(Refusal::AnotherValue) {
            self.lacking.lock().expect("no push panics").push(job.row.clone());
            attempt.outcome = Outcome::Pass;
        }
        Ok(attempt)
    }

    fn replay(&self, row: &[ValueId], input: &[Given]) -> String {
        self.function.replay(row, input)
    }
}
