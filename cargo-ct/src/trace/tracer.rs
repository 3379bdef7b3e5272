//! Running a function's rows one by one, and reading what each executed.

use std::fs;
use std::time::Duration;

use anyhow::{Error, Result};
use ct_core::{Outcome, Row, Run};
use ct_driver::{Driver, RunLog, TimeLimits};

use super::build::Scope;
use super::function::Function;
use super::profile::{self, Counts};

/// A run with its coverage.
pub(crate) struct Trace {
    pub(crate) outcome: Outcome,
    pub(crate) elapsed: Duration,
    /// `None` if the process died before it could write them.
    pub(crate) counts: Option<Counts>,
}

/// Traces rows of one function. These runs are not shown, and are in no report.
pub(crate) struct Tracer<'f> {
    function: &'f Function,
    driver: Driver<'f, Error>,
}

impl<'f> Tracer<'f> {
    pub(crate) fn new(function: &'f Function, limits: TimeLimits) -> Self {
        Tracer { function, driver: Driver::new(function, limits, RunLog::default()) }
    }

    /// How many rows have been traced.
    pub(crate) fn runs(&self) -> usize {
        self.driver.log().records().len()
    }

    /// Runs `row`, and reads what it executed outside the function's own source.
    pub(crate) fn trace(&mut self, row: &Row, run: Run) -> Result<Trace> {
        // An earlier run's profile must not pass for this one's.
        let _ = fs::remove_file(self.function.profile_path());
        let record = self.driver.run_one(row.clone(), run)?;
        let outcome = record.outcome.clone();
        let elapsed = record.elapsed.unwrap_or_default();
        Ok(Trace { outcome, elapsed, counts: self.read_counts()? })
    }

    fn read_counts(&self) -> Result<Option<Counts>> {
        let Function { description, workspace, binary, scope, .. } = self.function;
        let path = self.function.profile_path();
        let is_written = fs::metadata(&path).is_ok_and(|file| file.len() > 0);
        if !is_written {
            return Ok(None);
        }
        let mut counts = profile::read(&path, &binary.path, workspace)?;
        if *scope == Scope::Workspace {
            counts.retain(|region, _| region.file.starts_with(workspace));
        }
        let test_file = workspace.join(&description.file);
        counts.retain(|region, _| {
            *region.file != test_file || !description.lines.contains(&region.start.line)
        });
        Ok(Some(counts))
    }
}
