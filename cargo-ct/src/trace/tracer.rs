//! Running a function's rows one by one, and reading what each executed.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ct_core::{Outcome, Row, Run};
use ct_driver::test_binary;
use ct_driver::{Job, Record, TimeLimits};

use super::build::Scope;
use super::function::Function;
use super::profile::{self, Counts};
use super::wrapper::COUNTS_IN_PLACE;

/// A run with its coverage.
pub(crate) struct Trace {
    pub(crate) run: Run,
    pub(crate) outcome: Outcome,
    pub(crate) elapsed: Duration,
    /// `None` if the process died before it could write them.
    pub(crate) counts: Option<Counts>,
    /// What it printed. For a case, that has the backtrace of any panic.
    pub(crate) output: String,
}

/// Traces rows of one function. These runs are not shown, and are in no report.
pub(crate) struct Tracer<'f> {
    function: &'f Function,
    limits: TimeLimits,
}

impl<'f> Tracer<'f> {
    pub(crate) fn new(function: &'f Function) -> Self {
        Tracer { function, limits: TimeLimits::for_test(function.description.timeout) }
    }

    /// Runs `row` with the codes of an `input`, or else with its own inputs, and reads what it
    /// executed outside the function's own source.
    pub(crate) fn trace(&mut self, row: &Row, input: &[String], run: Run) -> Result<Trace> {
        let description = &self.function.description;
        let scratch = tempfile::tempdir()?;
        let mut command = self.function.launch.command();
        // LLVM takes `%c` out of the name.
        let pattern = if COUNTS_IN_PLACE { "run%c.profraw" } else { "run.profraw" };
        command.env("LLVM_PROFILE_FILE", scratch.path().join(pattern));
        test_binary::leave_nothing_behind(&mut command);
        // Only this form has whole paths.
        command.env("RUST_BACKTRACE", "full");

        // A row that is no case runs in the place of the first.
        let own_case = description.cases.iter().find(|(_, own)| own == row);
        let (test, _) = own_case.unwrap_or(&description.cases[0]);
        let job = Job { row: row.clone(), run, limit: self.limits.limit(run) };
        let start = Instant::now();
        let attempt = test_binary::run_row(command, test, &job, input)
            .with_context(|| format!("cannot run `{}`", description.name))?;
        let elapsed = start.elapsed();
        let outcome = self.limits.interpret(run, attempt.outcome);
        let record = Record { row: job.row, outcome, run, elapsed: Some(elapsed) };
        self.limits.note(&record);

        let counts = self.read_counts(&scratch.path().join("run.profraw"))?;
        Ok(Trace { run, outcome: record.outcome, elapsed, counts, output: attempt.output })
    }

    fn read_counts(&self, path: &Path) -> Result<Option<Counts>> {
        let Function { workspace, launch, scope, .. } = self.function;
        let is_written = fs::metadata(path).is_ok_and(|file| file.len() > 0);
        if !is_written {
            return Ok(None);
        }
        let mut counts = profile::read(path, &launch.binary, workspace)?;
        if *scope == Scope::Workspace {
            counts.retain(|region, _| region.file.starts_with(workspace));
        }
        counts.retain(|region, _| !self.function.has_line(&region.file, region.start.line));
        Ok(Some(counts))
    }
}
