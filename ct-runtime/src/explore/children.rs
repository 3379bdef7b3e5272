//! The processes in which one function is explored.

use std::time::Duration;

use ct_core::{Failure, Kind, Outcome, Row, Run};
use ct_driver::Job;
use ct_driver::process::is_terminating;
use ct_driver::test_binary::{Answer, Request};

use super::budget::Allowance;
use super::obstacle::Obstacle;
use crate::body::{INSTA_FAILURE, NAMED};
use crate::child;
use crate::suite::Suite;

/// How often a row must fail alone. A test that flakes one time in ten passes a thousand rows all
/// but one time in a hundred.
const CONFIRMATIONS: usize = 4;

/// How long a row may take where nobody has asked for it. That is ten times a slow case.
const UNASKED_ROW_LIMIT: Duration = Duration::from_millis(500);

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
    /// `rerun_limit` is how long a rerun may take, if that is known.
    pub(super) fn new(
        suite: &'static Suite,
        allowance: Allowance,
        rerun_limit: Option<Duration>,
    ) -> Self {
        let within_time = allowance.time.max(UNASKED_ROW_LIMIT);
        let asked = allowance.is_asked.then(|| rerun_limit.unwrap_or(within_time).min(within_time));
        let row_limit = suite.timeout().or(asked).unwrap_or(UNASKED_ROW_LIMIT);
        Children { suite, row_limit, runs: 0 }
    }

    /// Runs `rows` in one process, until one fails or `time` has passed.
    pub(super) fn run(&mut self, rows: &[Row], time: Duration) -> Result<Answer, Obstacle> {
        let time = if rows.len() == 1 { Duration::ZERO } else { time };
        let request = Request { rows: rows.to_vec(), exploring: Some(time) };
        let answer = child::explore(self.suite, &request, time + self.row_limit);
        // The signal has killed the child, which is no row's fault.
        if is_terminating() {
            return Err(Obstacle::NoChild("the test was told to end".into()));
        }
        let answer = answer.map_err(Obstacle::NoChild)?;
        self.runs += answer.outcomes.len();

        let ending = answer.aftermath.as_ref().or(answer.outcomes.last());
        let Some(failure) = ending.and_then(Outcome::failure) else { return Ok(answer) };
        let row = rows[answer.outcomes.len() - 1].clone();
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

    /// Whether `row`, which fails so in any child, does so for what this process holds. Another test
    /// may have taken that. Only a run here can tell.
    pub(super) fn is_kept_out(&mut self, row: &Row, failure: &Failure) -> bool {
        let message = failure.message.to_lowercase();
        if failure.kind == Kind::Crash
            || !CONTENTION_SIGNS.iter().any(|sign| message.contains(sign))
        {
            return false;
        }
        self.runs += 1;
        let job = Job { row: row.clone(), run: Run::SharedExplored, limit: Some(self.row_limit) };
        child::on_a_thread(self.suite, &job) == Outcome::Pass
    }

    /// Runs `row` in fresh processes, until it is clear whether it fails there.
    pub(super) fn run_alone(&mut self, row: &Row) -> Result<Alone, Obstacle> {
        let mut failures = Vec::new();
        while failures.len() < CONFIRMATIONS {
            let mut answer = self.run(std::slice::from_ref(row), Duration::ZERO)?;
            let outcome = answer.aftermath.unwrap_or(answer.outcomes.remove(0));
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
