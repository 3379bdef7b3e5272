//! Rows beyond a plan, for as long as the user has allowed. Each is run like a case.

use std::time::{Duration, Instant};

use ct_core::lean::CollectVec;
use ct_core::{Cause, FurtherRows, Model, Outcome, Row, Run};

use super::driver::Driver;
use super::schedule::Schedule;
use crate::report::Reach;
use crate::run_log::Record;

/// What is left of the time for further rows, and what they have shown.
pub struct Exploration {
    time_left: Duration,
    seed: u64,
    /// The rows of the plan that other machines run.
    elsewhere: Vec<Row>,
    /// How far it has got.
    pub reach: Reach,
}

impl Exploration {
    /// Narrowing does not count towards `time`. No row that is run `elsewhere` is run here.
    pub fn new(time: Duration, seed: u64, elsewhere: Vec<Row>) -> Self {
        let reach = Reach { is_partial: true, ..Reach::default() };
        Exploration { time_left: time, seed, elsewhere, reach }
    }
}

/// Further rows, up to the first that fails.
struct UntilFailure<'r> {
    rows: FurtherRows,
    deadline: Instant,
    reach: &'r mut Reach,
    has_failed: bool,
}

impl Schedule for UntilFailure<'_> {
    fn ask(&mut self) -> Option<(Row, Run)> {
        if self.has_failed {
            return None;
        }
        let row = self.rows.next()?;
        self.reach.ran_out_of_time = Instant::now() >= self.deadline;
        (!self.reach.ran_out_of_time).then_some((row, Run::Explored))
    }

    fn tell(&mut self, record: &Record) {
        match record.outcome {
            Outcome::Pass => self.reach.passed += 1,
            Outcome::Unresolved => self.reach.skipped += 1,
            Outcome::Fail(_) => self.has_failed = true,
        }
    }
}

impl<E: Send + From<ct_core::Error>> Driver<'_, E> {
    /// Runs new rows that have none of `causes`, until one fails. Returns whether one did.
    ///
    /// # Errors
    /// The system's or an observer's, and the engine's if the model has no valid row.
    pub fn explore(
        &mut self,
        model: &Model,
        causes: &[Cause],
        exploration: &mut Exploration,
    ) -> Result<bool, E> {
        let deadline = Instant::now() + exploration.time_left;
        let log = self.log();
        // With the seed of the last time, it would first draw all the same rows.
        let seed = exploration.seed.wrapping_add(log.records().len() as u64);
        let mut rows = FurtherRows::new(model, seed)?;
        for row in log.records().iter().map(|record| &record.row).chain(&exploration.elsewhere) {
            rows.leave_out(row);
        }
        rows.avoid(causes);
        if log.cases().any(|case| case.outcome == Outcome::Unresolved) {
            rows.make_up_for(model, log.resolved_rows().collect_vec());
        }

        let reach = &mut exploration.reach;
        let mut schedule = UntilFailure { rows, deadline, reach, has_failed: false };
        self.drive(&mut schedule)?;
        schedule.reach.is_partial =
            !schedule.rows.is_exhausted() || !exploration.elsewhere.is_empty();
        exploration.time_left = deadline.saturating_duration_since(Instant::now());
        Ok(schedule.has_failed)
    }
}
