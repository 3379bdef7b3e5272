//! What decides which rows run.

use std::time::{Duration, Instant};

use ct_core::{Narrowing, Row, Run};

use crate::run_log::Record;

/// A source of rows, which may depend on the outcomes so far.
pub(super) trait Schedule {
    /// The next row, or `None` if there is none until a running one ends.
    fn ask(&mut self) -> Option<(Row, Run)>;

    /// A run has ended.
    fn tell(&mut self, record: &Record);
}

/// The rows that narrowing asks for, while there is time.
pub(super) struct Reruns {
    pub(super) narrowing: Narrowing,
    deadline: Option<Instant>,
}

impl Reruns {
    pub(super) fn new(narrowing: Narrowing, time: Option<Duration>) -> Self {
        Reruns { narrowing, deadline: time.map(|time| Instant::now() + time) }
    }
}

impl Schedule for Reruns {
    fn ask(&mut self) -> Option<(Row, Run)> {
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return None;
        }
        Some((self.narrowing.ask()?, Run::Rerun))
    }

    fn tell(&mut self, record: &Record) {
        self.narrowing.tell(&record.row, record.outcome.clone(), record.run);
    }
}
