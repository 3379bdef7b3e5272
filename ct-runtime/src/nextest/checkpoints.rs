//! Keeping what narrowing has found so far, since nextest may kill the process without warning.

use std::time::{Duration, Instant};

use ct_core::Run;
use ct_driver::{Observer, Record};

use super::store::Store;
use crate::conclusion::{self, Narrower};
use crate::output::warn;
use crate::results::Results;
use crate::suite::Suite;

/// Narrowing that ends sooner than this is safe from any time limit that people set.
const FIRST_AFTER: Duration = Duration::from_millis(500);

/// The next checkpoint comes once narrowing has taken so many times as long. A kill then loses at
/// most a third of the work, and a long narrowing has few of them.
const GROWTH: f64 = 1.5;

/// Shares each rerun with the function's other cases, and now and then says and saves the causes.
pub(super) struct Checkpoints<'a> {
    suite: &'static Suite,
    narrower: &'a Narrower<'a>,
    store: &'a mut Store,
    start: Instant,
    next_after: Duration,
    said: Vec<String>,
}

impl<'a> Checkpoints<'a> {
    pub(super) fn new(suite: &'static Suite, narrower: &'a Narrower, store: &'a mut Store) -> Self {
        let start = Instant::now();
        Checkpoints { suite, narrower, store, start, next_after: FIRST_AFTER, said: Vec::new() }
    }

    fn say_new_causes(&mut self) {
        let report = self.narrower.report_so_far(&self.store.read());
        for cause in report.causes_in_brief() {
            if !self.said.contains(&cause) {
                warn(&format!("so far, `{}` fails with {cause}", report.name));
                self.said.push(cause);
            }
        }
    }
}

impl<E> Observer<E> for Checkpoints<'_> {
    fn finished(&mut self, record: &Record, _: &str) -> Result<(), E> {
        if !is_shared(record) {
            return Ok(());
        }
        self.store.add(Results { log: vec![record.clone()].into(), ..Results::default() });
        if self.start.elapsed() >= self.next_after {
            self.say_new_causes();
            save_so_far(self.suite, self.store, self.narrower);
            self.next_after = self.start.elapsed().mul_f64(GROWTH);
        }
        Ok(())
    }
}

/// Whether the function's other tests are told of `record`. They would only be slowed by the many
/// further rows that passed.
pub(super) fn is_shared(record: &Record) -> bool {
    record.run != Run::SharedExplored
}

/// Saves the report of all that is in `store`, if reports are saved. It runs nothing.
pub(super) fn save_so_far(suite: &Suite, store: &Store, narrower: &Narrower) {
    if conclusion::keeps_reports() {
        let _lock = store.lock_saved_report();
        conclusion::save(suite, &narrower.report_so_far(&store.read()));
    }
}
