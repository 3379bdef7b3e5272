//! The processes in which one function is explored.

use std::time::Duration;

use ct_core::{Failure, Kind, Outcome, Run};
use ct_driver::test_binary::{Answer, Call, Request};

use super::budget::Allowance;
use super::obstacle::Obstacle;
use crate::body::{INSTA_FAILURE, NAMED};
use crate::child;
use crate::results::Results;
use crate::suite::Suite;

/// How often a row must fail alone to count. A test that flakes one time in ten does so four times
/// running once in 10,000.
const CONFIRMATIONS: usize = 4;

/// Where nobody has asked for it, a row may take so many times as long as a case, and always this long.
const ROW_FACTOR: u32 = 10;
const LEAST_ROW_LIMIT: Duration = Duration::from_millis(500);

/// What shows, in a failure or its output, that a row has reached what only cases have: its name,
/// or a snapshot of insta, expect-test, goldenfile or snapbox.
const SNAPSHOT_SIGNS: [&str; 5] =
    [NAMED, INSTA_FAILURE, "expect test failed", "goldenfile changed", "SNAPSHOTS=overwrite"];

/// What insta prints if the snapshot is there.
const INSTA_DIFFERENCE: &str = "-old snapshot";

/// What shows, in lower case, that a row may have failed for a port or a lock that is taken.
const CONTENTION_SIGNS: [&str; 6] =
    ["addrinuse", "in use", "wouldblock", "unavailable", "lock", "busy"];

/// What the runs of a row alone showed.
pub(super) enum Alone {
    /// It failed every time, in these ways.
    Fails(Vec<Outcome>),
    /// It did this instead, at least once.
    Cleared(Outcome),
}

pub(super) struct Children {
    suite: &'static Suite,
    row_limit: Duration,
    /// How many rows they have run.
    pub(super) runs: usize,
}

impl Children {
    pub(super) fn new(suite: &'static Suite, allowance: Allowance, results: &Results) -> Self {
        let limits = suite.time_limits().after(&results.log);
        let mut row_limit =
            LEAST_ROW_LIMIT.max(results.time_per_case().unwrap_or_default() * ROW_FACTOR);
        if allowance.is_asked {
            row_limit = row_limit
                .max(allowance.time.min(limits.limit(Run::Rerun).unwrap_or(Duration::MAX)));
        }
        Children { suite, row_limit: suite.timeout().unwrap_or(row_limit), runs: 0 }
    }

    /// Runs `calls` in one process, until one fails or `time` has passed.
    pub(super) fn run(&mut self, calls: &[Call], time: Duration) -> Result<Answer, Obstacle> {
        let time = if calls.len() == 1 { Duration::ZERO } else { time };
        let request = Request { calls: calls.to_vec(), batch_time: Some(time) };
        let answer =
            child::batch(self.suite, &request, time + self.row_limit).map_err(Obstacle::NoChild)?;
        self.runs += answer.outcomes.len();

        let Some(failure) = answer.last_outcome().failure() else { return Ok(answer) };
        let row = calls[answer.outcomes.len() - 1].row.clone();
        let is_shown = |sign: &&str| failure.message.contains(sign) || answer.output.contains(sign);
        if SNAPSHOT_SIGNS.iter().any(is_shown) {
            let differs = answer.output.contains(INSTA_DIFFERENCE);
            return Err(if differs { Obstacle::OtherSnapshot(row) } else { Obstacle::Snapshot });
        }
        if failure.kind == Kind::Timeout && self.suite.timeout().is_none() {
            return Err(Obstacle::Slow(row, self.row_limit));
        }
        Ok(answer)
    }

    /// Whether `call`, which fails so in any child, does so for what this process holds. Another test
    /// may have taken that. Only a run here can tell.
    pub(super) fn is_kept_out(&mut self, call: &Call, failure: &Failure) -> bool {
        let message = failure.message.to_lowercase();
        if failure.kind == Kind::Crash
            || !CONTENTION_SIGNS.iter().any(|sign| message.contains(sign))
        {
            return false;
        }
        self.runs += 1;
        child::on_a_thread(self.suite, call.clone(), Some(self.row_limit)) == Outcome::Pass
    }

    /// Runs `call` in fresh processes, until it is clear whether it fails there.
    pub(super) fn run_alone(&mut self, call: &Call) -> Result<Alone, Obstacle> {
        let mut failures = Vec::new();
        while failures.len() < CONFIRMATIONS {
            let answer = self.run(std::slice::from_ref(call), Duration::ZERO)?;
            let outcome = answer.last_outcome().clone();
            let Some(failure) = outcome.failure() else { return Ok(Alone::Cleared(outcome)) };
            // Each of these takes the whole time limit.
            let has_hung = failure.kind == Kind::Timeout;
            failures.push(outcome);
            if has_hung {
                break;
            }
        }
        Ok(Alone::Fails(failures))
    }
}
