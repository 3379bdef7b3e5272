//! The tests of one run: the cases on several threads, and then each function's `explore`.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use ct_driver::task;

use super::arguments::Arguments;
use super::exploring::Exploring;
use super::order::{self, Cases};
use super::printer::{Counts, Printer};
use super::trial::{self, Verdict};
use crate::explore;
use crate::suite::{Explore, Suite};

pub(super) struct Schedule {
    arguments: Arguments,
    printer: Mutex<Printer>,
    cases: Cases,
    /// The position of the first case that no thread has taken.
    next_case: AtomicUsize,
    explored: Vec<&'static Suite>,
    filtered_out: usize,
}

impl Schedule {
    /// Has the tests of `suites` that `arguments` select.
    pub(super) fn new(suites: &[&'static Suite], arguments: Arguments) -> Result<Self, String> {
        // nextest lists the tests in one process and runs each in another, so they must not change.
        let is_fixed = arguments.wants_list || arguments.is_exact;
        let mut cases = if is_fixed { order::as_listed(suites) } else { order::by_history(suites) };
        let mut explored = suites.to_vec();
        explored.retain(|suite| explore::setting(suite) != Explore::Off);
        let all = cases.len() + explored.len();
        cases.retain(|(suite, case)| arguments.selects(&suite.test_name(case), suite.is_ignored()));
        explored.retain(|suite| arguments.selects(&explore_name(suite), suite.is_ignored()));
        Ok(Schedule {
            printer: Printer::new(&arguments)?.into(),
            filtered_out: all - cases.len() - explored.len(),
            next_case: AtomicUsize::new(0),
            arguments,
            cases,
            explored,
        })
    }

    pub(super) fn list(&self) {
        for (suite, case) in &self.cases {
            self.printer().listed(&suite.test_name(case));
        }
        for suite in &self.explored {
            self.printer().listed(&explore_name(suite));
        }
    }

    /// Runs and prints them all.
    pub(super) fn run(self) -> (Counts, Exploring) {
        self.printer().run_started(self.cases.len() + self.explored.len());
        let schedule = Arc::new(self);
        let mut threads = Vec::new();
        for _ in 1..schedule.arguments.threads().min(schedule.cases.len()) {
            let shared = Arc::clone(&schedule);
            // If no further thread can start, this one does its share.
            threads.extend(task::spawn("ct-runner", Box::new(move || shared.run_cases())));
        }
        schedule.run_cases();
        for thread in threads {
            thread.join().expect("a case's own panic is in another process");
        }

        let mut exploring = Exploring::after_the_cases();
        for &suite in &schedule.explored {
            schedule.run_test(suite, &explore_name(suite), &mut || exploring.run(suite));
        }
        let mut printer = schedule.printer();
        printer.run_ended(schedule.filtered_out);
        (printer.counts, exploring)
    }

    fn run_cases(&self) {
        while let Some(&(suite, case)) =
            self.cases.get(self.next_case.fetch_add(1, Ordering::Relaxed))
        {
            let run = &mut || trial::run(suite, case, &self.arguments);
            self.run_test(suite, &suite.test_name(case), run);
        }
    }

    fn run_test(&self, suite: &Suite, name: &str, run: &mut dyn FnMut() -> Verdict) {
        self.printer().test_started(name);
        let has_failed = self.printer().counts.failed > 0;
        let verdict = if self.arguments.ignores(suite.is_ignored()) {
            Verdict::Ignored(None)
        } else if has_failed && self.arguments.fails_fast {
            Verdict::Ignored(Some("an earlier test failed"))
        } else {
            run()
        };
        self.printer().test_ended(name, &verdict);
    }

    fn printer(&self) -> MutexGuard<'_, Printer> {
        self.printer.lock().expect("printing does not panic")
    }
}

fn explore_name(suite: &Suite) -> String {
    format!("{}::explore", suite.name())
}
