//! Running a fixed list of rows. A test function has no use for it: its harness starts its cases.

use std::collections::{HashSet, VecDeque};

use ct_core::{Row, Run};

use super::driver::Driver;
use super::schedule::Schedule;
use crate::run_log::{Extent, Record};

/// What becomes of the remaining cases once one has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnFailure {
    /// They run.
    GoOn,
    /// They do not.
    Stop,
}

struct Planned {
    rows: VecDeque<(Row, Run)>,
    on_failure: OnFailure,
    has_failed: bool,
}

impl Schedule for Planned {
    fn ask(&mut self) -> Option<(Row, Run)> {
        if self.has_failed && self.on_failure == OnFailure::Stop {
            return None;
        }
        self.rows.pop_front()
    }

    fn tell(&mut self, record: &Record) {
        self.has_failed |= record.has_failed();
    }
}

/// Cases, up to the first that does not pass.
struct WhilePassing<'r> {
    rows: &'r mut VecDeque<Row>,
    all_have_passed: bool,
}

impl Schedule for WhilePassing<'_> {
    fn ask(&mut self) -> Option<(Row, Run)> {
        if !self.all_have_passed {
            return None;
        }
        Some((self.rows.pop_front()?, Run::Case))
    }

    fn tell(&mut self, record: &Record) {
        self.all_have_passed &= record.has_passed();
    }
}

impl<E: Send> Driver<'_, E> {
    /// Runs `rows` in order, but for those that are in the log already. Returns how far it got.
    ///
    /// # Errors
    /// The system's or an observer's.
    pub fn run_planned(
        &mut self,
        mut rows: Vec<(Row, Run)>,
        on_failure: OnFailure,
    ) -> Result<Extent, E> {
        let earlier = self.log().records();
        let done: HashSet<&Row> = earlier.iter().map(|record| &record.row).collect();
        rows.retain(|(row, _)| !done.contains(row));
        let has_failed = earlier.iter().any(Record::has_failed);

        self.expect(rows.iter().filter(|(_, run)| run.is_case()).count());
        let mut planned = Planned { rows: rows.into(), on_failure, has_failed };
        self.drive(&mut planned)?;
        Ok(if planned.rows.is_empty() { Extent::Whole } else { Extent::Partial })
    }

    /// Takes cases from the front of `rows` and runs them, until one does not pass. Returns their runs.
    ///
    /// # Errors
    /// The system's or an observer's.
    pub fn run_while_passing(&mut self, rows: &mut VecDeque<Row>) -> Result<&[Record], E> {
        let earlier = self.log().records().len();
        self.drive(&mut WhilePassing { rows, all_have_passed: true })?;
        Ok(&self.log().records()[earlier..])
    }

    /// Runs one row, whether it has been run or not, for a caller that plans as it goes.
    ///
    /// # Errors
    /// The system's or an observer's.
    pub fn run_one(&mut self, row: Row, run: Run) -> Result<&Record, E> {
        let rows = VecDeque::from([(row, run)]);
        self.drive(&mut Planned { rows, on_failure: OnFailure::GoOn, has_failed: false })?;
        Ok(self.log().records().last().expect("the row has just been logged"))
    }
}
