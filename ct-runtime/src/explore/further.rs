//! The rows beyond the cases, in batches that share a process.

use std::collections::VecDeque;
use std::time::Duration;

use ct_core::lean::CollectVec;
use ct_core::{Cause, Failure, FurtherRows, Model, Outcome, Row, Run};
use ct_driver::Record;
use ct_driver::test_binary::Call;

use super::budget::{Allowance, FURTHER_ROWS, SHARED_ROW};
use super::children::Children;
use super::obstacle::Obstacle;
use crate::input::{self, Random};
use crate::results::Results;
use crate::suite::Suite;

/// The rows of the first batch. Each later one has so many times as many as the one before got
/// through, so that few rows are sent to a child that ends early…
const FIRST_BATCH: usize = 64;
const GROWTH: usize = 4;

/// …and at most this many, for at most this long, which bounds what a leak can take.
const LARGEST_BATCH: usize = 1_000;
const TIME_FOR_A_BATCH: Duration = Duration::from_millis(100);

/// If so many fail before any has passed, only the cases can pass.
const FAILURES_WITHOUT_A_PASS: usize = 16;

/// A row that has failed once, perhaps for what others left behind.
struct Suspect {
    call: Call,
    failure: Failure,
}

pub(super) struct Further<'m> {
    suite: &'static Suite,
    model: &'m Model,
    source: FurtherRows,
    /// For the inputs.
    random: Random,
    /// How many more the source may give.
    room: usize,
    /// Rows that it has given, and that no child has got to.
    waiting: VecDeque<Call>,
    suspects: Vec<Suspect>,
    /// `None` if each row needs a process of its own.
    batch_size: Option<usize>,
    has_passed: bool,
}

impl<'m> Further<'m> {
    pub(super) fn new(
        suite: &'static Suite,
        model: &'m Model,
        results: &Results,
        allowance: Allowance,
    ) -> Option<Self> {
        let mut source = FurtherRows::new(model, suite.settings.seed).ok()?;
        // With new inputs, the row of a case is as good as any.
        for case in suite.cases.iter().filter(|_| suite.inputs.is_empty()) {
            source.leave_out(case.row);
        }
        if results.has_skipped() {
            source.make_up_for(model, results.log.resolved_rows().collect_vec());
        }
        Some(Further {
            suite,
            model,
            source,
            random: Random::new(!suite.settings.seed),
            room: if allowance.is_asked { usize::MAX } else { FURTHER_ROWS },
            waiting: VecDeque::new(),
            suspects: Vec::new(),
            batch_size: (!suite.settings.isolate).then_some(FIRST_BATCH),
            has_passed: false,
        })
    }

    /// Leaves out the rows of `records`, and those that have one of `causes`.
    pub(super) fn leave_out(&mut self, records: &[Record], causes: &[Cause]) {
        for record in records {
            if self.suite.inputs.is_empty() {
                self.source.leave_out(&record.row);
            }
            self.has_passed |= record.run == Run::Rerun && self.is_new_pass(record, records);
        }
        self.source.avoid(causes);
        let is_open = |call: &Call| !causes.iter().any(|cause| cause.is_in(&call.row));
        self.waiting.retain(is_open);
        self.suspects.retain(|suspect| is_open(&suspect.call));
    }

    fn is_new_pass(&self, record: &Record, all: &[Record]) -> bool {
        let is_its_case = |other: &Record| other.is_case() && other.row == record.row;
        !self.has_passed
            && self.is_telling(&record.row, &record.outcome)
            && !all.iter().any(is_its_case)
    }

    /// Whether this shows that a row beyond the cases can pass. One with an invalid value may be
    /// rejected before it needs its golden file.
    fn is_telling(&self, row: &Row, outcome: &Outcome) -> bool {
        *outcome == Outcome::Pass && self.model.invalid_choice(row).is_none()
    }

    pub(super) fn has_rows(&mut self) -> bool {
        self.fill(1);
        !self.waiting.is_empty()
    }

    pub(super) fn give_up(&mut self) {
        self.room = 0;
        self.waiting.clear();
        self.suspects.clear();
    }

    /// Whether every valid row has had its run.
    pub(super) fn is_exhausted(&mut self) -> bool {
        self.suite.inputs.is_empty()
            && self.waiting.is_empty()
            && self.source.next().is_none()
            && self.source.is_exhausted()
    }

    pub(super) fn has_suspects(&self) -> bool {
        !self.suspects.is_empty()
    }

    /// The next row whose failure has to be looked into. There is none while no row has passed.
    pub(super) fn take_suspect(&mut self) -> Result<Option<Call>, Obstacle> {
        if self.has_passed {
            return Ok(self.suspects.pop().map(|suspect| suspect.call));
        }
        if self.has_suspects()
            && (self.suspects.len() >= FAILURES_WITHOUT_A_PASS || !self.has_rows())
        {
            return Err(Obstacle::OnlyCasesPass(self.suspects.remove(0).failure));
        }
        Ok(None)
    }

    /// Runs a batch for at most `time`. Returns the rows that did not fail, with their outcomes.
    pub(super) fn run_batch(
        &mut self,
        children: &mut Children,
        time: Duration,
    ) -> Result<Vec<(Row, Outcome)>, Obstacle> {
        let most_in_time = FIRST_BATCH.max(time.div_duration_f64(SHARED_ROW) as usize);
        let size = self.batch_size.unwrap_or(1).min(most_in_time);
        self.fill(size);
        let waiting = self.waiting.make_contiguous();
        let batch = &waiting[..size.min(waiting.len())];
        let mut answer = children.run(batch, time.min(TIME_FOR_A_BATCH))?;
        if let Some(exit_failure) = answer.exit_failure {
            // A leak checker does not say which row it objects to.
            if answer.outcomes.len() > 1 {
                self.batch_size = None;
                return Ok(Vec::new());
            }
            answer.outcomes[0] = exit_failure;
        }
        if let Some(size) = &mut self.batch_size {
            *size = LARGEST_BATCH.min(answer.outcomes.len() * GROWTH);
        }

        let mut settled = Vec::new();
        for outcome in answer.outcomes {
            let call = self.waiting.pop_front().expect("each outcome is that of a call");
            self.has_passed = self.has_passed || self.is_telling(&call.row, &outcome);
            match outcome {
                Outcome::Fail(failure) => self.suspects.push(Suspect { call, failure }),
                outcome => settled.push((call.row, outcome)),
            }
        }
        Ok(settled)
    }

    /// Draws rows until so many are waiting, if it can.
    fn fill(&mut self, count: usize) {
        while self.waiting.len() < count
            && self.room > 0
            && let Some(row) = self.next_row()
        {
            let picks = input::fresh(self.suite, &mut self.random);
            self.waiting.push_back(Call { row, input: input::encode(self.suite, &picks) });
            self.room -= 1;
        }
    }

    /// With inputs, the rows go round.
    fn next_row(&mut self) -> Option<Row> {
        let row = self.source.next();
        if row.is_some() || self.suite.inputs.is_empty() {
            return row;
        }
        self.source.start_over();
        self.source.next()
    }
}
