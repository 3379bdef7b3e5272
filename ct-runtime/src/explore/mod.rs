//! Spending spare time on what the cases leave open, without ever failing a sound test.
//!
//! There are two kinds of work, which take turns: `further` rows, and the `shared_cases` alone. Both
//! are done in `children`, within the `budget`. A failure is logged only once it counts, and so
//! narrowing never hears of the others.

mod budget;
mod children;
mod further;
mod obstacle;
mod shared_cases;

use std::time::{Duration, Instant};

use ct_core::{Cause, Model, Outcome, Row, Run};
use ct_driver::{Reach, Record, RunLog};

use crate::output::warn;
use crate::results::Results;
use crate::suite::Suite;
use budget::{Allowance, LONE_ROW};
pub(crate) use budget::{Budget, setting, wanted};
use children::{Alone, Children};
use further::Further;
use obstacle::Obstacle;
use shared_cases::{Checked, SharedCases};

/// Why the test `explore` fails, if it does.
pub(crate) const FAILURE_MESSAGE: &str = "a row beyond the cases failed: see the function's report";

/// The most further rows that are logged if they do not fail. A minute's would fill the memory.
const MAX_LOGGED: usize = 10_000;

/// Exploring that is asked to take longer than this is announced, so as not to be taken for a hang.
const QUIET_TIME: Duration = Duration::from_secs(2);

/// While both have work, further rows get so many times as much time as the cases. They find more.
const FURTHER_SHARE: u32 = 3;

/// Explores one function.
pub(crate) struct Explorer<'m> {
    model: &'m Model,
    allowance: Allowance,
    children: Children,
    further: Further<'m>,
    shared_cases: SharedCases,
    time_on_further: Duration,
    time_on_cases: Duration,
    /// The runs that have not been handed over.
    records: Vec<Record>,
    logged: usize,
    reach: Reach,
    note: Option<String>,
    has_hung: bool,
}

/// What is left to say once a function has been explored.
#[derive(Default)]
pub(crate) struct Explored {
    pub(crate) reach: Reach,
    /// What stood in the way, if the user should know.
    pub(crate) note: Option<String>,
    /// How many of the runs are in no log.
    pub(crate) unlogged: usize,
}

enum Work {
    FurtherRows,
    CaseAlone,
}

/// Whether a step has found a failure that counts.
#[derive(PartialEq)]
enum Found {
    Failure,
    Nothing,
}

impl<'m> Explorer<'m> {
    /// `None` if the function is left out.
    pub(crate) fn new(
        suite: &'static Suite,
        model: &'m Model,
        results: &Results,
        budget: &mut Budget,
    ) -> Option<Self> {
        let start = Instant::now();
        let allowance = budget.allow(suite, results)?;
        if allowance.is_asked && allowance.time > QUIET_TIME {
            warn(&format!("exploring {} for up to {:?}", suite.name(), allowance.time));
        }
        Some(Explorer {
            model,
            allowance,
            children: Children::new(suite, allowance, results),
            further: Further::new(suite, model, results, allowance)?,
            shared_cases: SharedCases::of(&results.log),
            time_on_further: start.elapsed(),
            time_on_cases: Duration::ZERO,
            records: Vec::new(),
            logged: 0,
            reach: Reach {
                is_partial: !results.is_complete(suite),
                is_of_inputs: !suite.inputs.is_empty(),
                ..Reach::default()
            },
            note: None,
            has_hung: false,
        })
    }

    /// Goes on outside `causes` and the rows of `log`, up to a failure that counts. Returns the runs
    /// to add to the log, which end with that failure if there is one.
    pub(crate) fn go_on(&mut self, log: &RunLog, causes: &[Cause]) -> Vec<Record> {
        self.further.leave_out(log.records(), causes);
        while let Some(work) = self.next_work() {
            let found = match work {
                Work::FurtherRows => self.try_further_rows(),
                Work::CaseAlone => self.try_a_case_alone(),
            };
            if found == Found::Failure {
                break;
            }
        }
        self.logged += self.records.len();
        std::mem::take(&mut self.records)
    }

    /// Pays for the time.
    pub(crate) fn finish(mut self, budget: &mut Budget) -> Explored {
        budget.charge(self.allowance, self.time_on_further + self.time_on_cases, self.has_hung);
        if self.time_left() < LONE_ROW {
            self.reach.cases_not_alone = self.shared_cases.unchecked();
        }
        self.reach.is_partial |= !self.further.is_exhausted();
        Explored { reach: self.reach, note: self.note, unlogged: self.children.runs - self.logged }
    }

    fn next_work(&mut self) -> Option<Work> {
        // Time running out is no reason to forget a failure.
        if self.further.has_suspects() {
            return Some(Work::FurtherRows);
        }
        let has_rows = self.further.has_rows();
        // A child that overruns takes its time from the functions that are still to come.
        let has_cases = self.shared_cases.unchecked() > 0 && self.time_left() >= LONE_ROW;
        let are_cases_due = self.time_on_cases * FURTHER_SHARE < self.time_on_further;
        if has_cases && (are_cases_due || !has_rows) {
            return Some(Work::CaseAlone);
        }
        let is_first = self.children.runs == 0 && !self.allowance.time.is_zero();
        self.reach.ran_out_of_time = has_rows && !is_first && self.time_left() < LONE_ROW;
        (has_rows && !self.reach.ran_out_of_time).then_some(Work::FurtherRows)
    }

    fn time_left(&self) -> Duration {
        self.allowance.time.saturating_sub(self.time_on_further + self.time_on_cases)
    }

    fn try_further_rows(&mut self) -> Found {
        let start = Instant::now();
        let found = self.further_step();
        self.time_on_further += start.elapsed();
        found.unwrap_or_else(|obstacle| {
            // The cases have their snapshots, and may still fail alone.
            if !matches!(
                obstacle,
                Obstacle::Snapshot | Obstacle::OtherSnapshot(_) | Obstacle::OnlyCasesPass(_)
            ) {
                self.shared_cases.give_up();
            }
            self.stop_further_rows(&obstacle)
        })
    }

    fn try_a_case_alone(&mut self) -> Found {
        let start = Instant::now();
        let checked = self.shared_cases.check_next(&mut self.children);
        self.time_on_cases += start.elapsed();
        match checked {
            Ok(Checked { call, alone }) => self.log_alone(&call.row, alone),
            Err(obstacle) => {
                self.shared_cases.give_up();
                self.stop_further_rows(&obstacle)
            }
        }
    }

    fn stop_further_rows(&mut self, obstacle: &Obstacle) -> Found {
        self.further.give_up();
        self.reach.is_partial = true;
        self.reach.met_a_snapshot |= matches!(obstacle, Obstacle::Snapshot);
        self.has_hung |= matches!(obstacle, Obstacle::Slow(..));
        let note = obstacle::note(obstacle, self.model, self.allowance.is_asked);
        self.note = note.or(self.note.take());
        Found::Nothing
    }

    /// Looks into a row that has failed, or else runs a batch.
    fn further_step(&mut self) -> Result<Found, Obstacle> {
        let Some(call) = self.further.take_suspect()? else {
            let time = self.time_left();
            for (row, outcome) in self.further.run_batch(&mut self.children, time)? {
                self.note_further_row(row, outcome);
            }
            return Ok(Found::Nothing);
        };
        match self.children.run_alone(&call)? {
            Alone::Cleared(outcome) => {
                self.note_further_row(call.row, outcome);
                Ok(Found::Nothing)
            }
            Alone::Fails(failures) => {
                if let Some(case) = self.shared_cases.check_in_a_child(&mut self.children)? {
                    return Ok(self.log_alone(&case.call.row, case.alone));
                }
                self.shared_cases.check_here(&call, &failures, &mut self.children)?;
                Ok(self.log_alone(&call.row, Alone::Fails(failures)))
            }
        }
    }

    fn note_further_row(&mut self, row: Row, outcome: Outcome) {
        match outcome {
            Outcome::Pass => self.reach.passed += 1,
            _ => self.reach.skipped += 1,
        }
        if self.reach.passed + self.reach.skipped <= MAX_LOGGED {
            self.records.push(Record { row, outcome, run: Run::SharedExplored, elapsed: None });
        }
    }

    fn log_alone(&mut self, row: &Row, alone: Alone) -> Found {
        let (outcomes, found) = match alone {
            Alone::Fails(failures) => (failures, Found::Failure),
            Alone::Cleared(Outcome::Pass) => (vec![Outcome::Pass], Found::Nothing),
            Alone::Cleared(_) => return Found::Nothing,
        };
        for outcome in outcomes {
            self.records.push(Record {
                row: row.clone(),
                outcome,
                run: Run::Explored,
                elapsed: None,
            });
        }
        found
    }
}
