//! The one rule for how long a case, a rerun and all of narrowing may take.

use std::time::Duration;

use ct_core::{Kind, Outcome, Run};

use crate::run_log::{Record, RunLog};

/// A test's case that takes this long has hung, and would otherwise hold up CI for hours.
const HUNG_TEST: Duration = Duration::from_secs(10 * 60);

/// A rerun may take this many times as long as the slowest case, since other values may be slower…
const RERUN_FACTOR: u32 = 10;

/// …and always this long, since a busy machine can stall the quickest for seconds.
const LEAST_FOR_A_RERUN: Duration = Duration::from_secs(10);

/// Narrowing that nobody asked for may take this many times as long as the cases did…
const NARROWING_FACTOR: u32 = 2;

/// …and always this long, which is about as long as people wait for a red test.
const LEAST_FOR_NARROWING: Duration = Duration::from_secs(30);

/// How long the runs of one system may take.
#[derive(Clone, Copy, Debug, Default)]
pub struct TimeLimits {
    /// The user's limit for every run.
    timeout: Option<Duration>,
    /// Without that, the limit for a case.
    hung_case: Option<Duration>,
    /// Whether the cases tell how long a rerun should take.
    reruns_are_like_cases: bool,
    /// Whether narrowing as a whole has a limit.
    has_budget: bool,
    pace: Pace,
}

/// What the runs so far have taken.
#[derive(Clone, Copy, Debug, Default)]
struct Pace {
    /// Of those that ended by themselves.
    slowest_case: Option<Duration>,
    all_cases: Duration,
    all_reruns: Duration,
    has_hung_case: bool,
}

impl TimeLimits {
    /// For a test function, with its `timeout(..)` if it has one.
    pub fn for_test(timeout: Option<Duration>) -> Self {
        TimeLimits { hung_case: Some(HUNG_TEST), ..Self::for_command(timeout) }
    }

    /// For a command, whose cases may rightly take hours.
    pub fn for_command(timeout: Option<Duration>) -> Self {
        TimeLimits { timeout, reruns_are_like_cases: true, ..Self::none() }
    }

    /// No limits. That is for builds, where one rerun may compile what all the cases found cached.
    pub fn none() -> Self {
        Self::default()
    }

    /// The same, but narrowing stops once it has taken too long.
    #[must_use]
    pub fn with_budget(self) -> Self {
        TimeLimits { has_budget: true, ..self }
    }

    /// The same, once the runs of `log` have been noted.
    #[must_use]
    pub fn after(mut self, log: &RunLog) -> Self {
        for record in log.records() {
            self.note(record);
        }
        self
    }

    /// How long the next run of this kind may take.
    pub fn limit(&self, run: Run) -> Option<Duration> {
        if self.timeout.is_some() {
            return self.timeout;
        }
        if run.is_case() {
            return self.hung_case;
        }
        if !self.reruns_are_like_cases {
            return None;
        }
        // Cases from a table that has no times may have taken any time.
        let slowest = self.pace.slowest_case?;
        Some(LEAST_FOR_A_RERUN.max(slowest * RERUN_FACTOR))
    }

    /// What `outcome` counts as. A rerun that was stopped at a limit of our own guessing may only
    /// have been slow, unless a case has shown that rows can hang.
    pub fn interpret(&self, run: Run, outcome: Outcome) -> Outcome {
        let is_guessed = !run.is_case() && self.timeout.is_none() && !self.pace.has_hung_case;
        if is_guessed && is_timeout(&outcome) { Outcome::Unresolved } else { outcome }
    }

    /// Takes note of how long a run took.
    pub fn note(&mut self, record: &Record) {
        let Some(elapsed) = record.elapsed else { return };
        let pace = &mut self.pace;
        if record.run == Run::Rerun {
            pace.all_reruns += elapsed;
        }
        if !record.is_case() {
            return;
        }
        pace.all_cases += elapsed;
        // How long a hung case was allowed says nothing of how long a row needs.
        let has_hung = is_timeout(&record.outcome);
        let needed = if has_hung { Duration::ZERO } else { elapsed };
        pace.slowest_case = pace.slowest_case.max(Some(needed));
        pace.has_hung_case |= has_hung;
    }

    /// How much longer narrowing may go on.
    pub fn left_for_narrowing(&self) -> Option<Duration> {
        let budget = LEAST_FOR_NARROWING.max(self.pace.all_cases * NARROWING_FACTOR);
        self.has_budget.then(|| budget.saturating_sub(self.pace.all_reruns))
    }
}

fn is_timeout(outcome: &Outcome) -> bool {
    outcome.failure().is_some_and(|failure| failure.kind == Kind::Timeout)
}
