//! Which runs are traced and compared for a cause.
//!
//! A row with the cause, and that row with one value changed, differ in little but the faulty code
//! (Ghandehari et al.). The cases add runs that take many other paths.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use ct_core::{Choice, Failure, Outcome, Row, Run, Schema, ValueId};
use ct_driver::test_binary::HandedCause;

use super::stack::{self, Frame};
use crate::trace::{Counts, Function, Trace, Tracer};

/// More cases, or more neighbours, hardly improve the ranking.
const MAX_CASES: usize = 48;
const MAX_NEIGHBOURS: usize = 24;

/// So many of a function's causes get neighbours. Later ones are mostly further parts of the same bugs.
const CAUSES_WITH_NEIGHBOURS: usize = 5;

/// After this long with one function, a cause gets no more runs than it needs to have one that passes.
const PATIENCE: Duration = Duration::from_secs(20);

const NO_FAILURE: &str = "its row did not fail when it was traced";
const NO_CASE: &str = "no case has this cause";
const NO_PROFILE: &str = "the failing run died before it could write its coverage";
const NO_PASSING_ROW: &str = "no passing row was found to compare the failing ones with";

/// The runs that say where one cause's fault is.
#[derive(Default)]
pub(super) struct Contrast<'r> {
    /// Those that fail with the cause.
    pub(super) failing: Vec<&'r Counts>,
    /// Those that fail alike without it. Most often they have the same fault.
    pub(super) failing_alike: Vec<&'r Counts>,
    pub(super) passing: Vec<&'r Counts>,
    /// Where the cause's example panicked, and then its callers.
    pub(super) stack: Vec<Frame>,
}

/// A [`Contrast`], or why there is none.
type Comparison<'r> = Result<Contrast<'r>, &'static str>;

/// The traced runs of one function.
pub(super) struct Runs<'f> {
    function: &'f Function,
    tracer: Tracer<'f>,
    /// By the codes of their input, and then by their row.
    traces: HashMap<Vec<String>, HashMap<Row, Trace>>,
    causes_seen: usize,
    start: Instant,
}

impl<'f> Runs<'f> {
    pub(super) fn new(function: &'f Function) -> Self {
        let tracer = Tracer::new(function);
        Runs { function, tracer, traces: HashMap::new(), causes_seen: 0, start: Instant::now() }
    }

    /// How many runs have been traced.
    pub(super) fn count(&self) -> usize {
        self.traces.values().map(HashMap::len).sum()
    }

    /// Traces the example of `cause`, its neighbours and some cases, all with the example's input.
    pub(super) fn around(&mut self, cause: &HandedCause) -> Result<Comparison<'_>> {
        let HandedCause { example, input, .. } = cause;
        let Some(failure) = self.trace(example, input, Run::Case)?.outcome.failure().cloned()
        else {
            return Ok(Err(NO_FAILURE));
        };
        self.causes_seen += 1;
        let mut rows = self.cases(MAX_CASES);
        if self.causes_seen <= CAUSES_WITH_NEIGHBOURS {
            rows.splice(..0, self.neighbours(cause)?);
        }
        let mut has_pass = false;
        for row in &rows {
            if has_pass && self.start.elapsed() > PATIENCE {
                break;
            }
            has_pass |= self.trace(row, input, Run::Rerun)?.outcome == Outcome::Pass;
        }
        // An input may fail in every row, and then only other inputs pass.
        if !has_pass {
            for row in self.cases(MAX_CASES) {
                self.trace(&row, &[], Run::Rerun)?;
            }
        }

        let mut contrast = self.contrast(cause, input, Some(&failure));
        if !has_pass {
            contrast.passing = self.contrast(cause, &[], None).passing;
        }
        let output = &self.traces[input][example].output;
        contrast.stack = stack::of_panic(output, &failure, &self.function.workspace);
        contrast.stack.retain(|frame| !self.function.has_line(&frame.file, frame.position.line));
        Ok(match contrast {
            Contrast { failing, .. } if failing.is_empty() => Err(NO_PROFILE),
            Contrast { passing, stack, .. } if passing.is_empty() && stack.is_empty() => {
                Err(NO_PASSING_ROW)
            }
            contrast => Ok(contrast),
        })
    }

    /// Traces every case, with its own inputs.
    pub(super) fn all_cases(&mut self, cause: &HandedCause) -> Result<Comparison<'_>> {
        for row in self.cases(usize::MAX) {
            self.trace(&row, &[], Run::Case)?;
        }
        let contrast = self.contrast(cause, &[], None);
        Ok(if contrast.failing.is_empty() { Err(NO_CASE) } else { Ok(contrast) })
    }

    /// The first cases, which cover most.
    fn cases(&self, count: usize) -> Vec<Row> {
        self.function.description.cases.iter().take(count).map(|(_, row)| row.clone()).collect()
    }

    /// The valid rows nearest to the example of `cause` that have one value changed. The cause's own
    /// factors go first, and each factor has one change before any has two.
    fn neighbours(&self, cause: &HandedCause) -> Result<Vec<Row>> {
        let model = &self.function.description.model;
        let mut changes = Vec::new();
        for (factor, count) in model.levels().into_iter().enumerate() {
            let term = cause.terms.iter().find(|(own, _)| *own == factor);
            let own = usize::from(cause.example[factor]);
            let mut values =
                Vec::from_iter((1..count).map(|step| ((own + step) % count) as ValueId));
            values.retain(|value| term.is_none_or(|(_, failing)| !failing.contains(value)));
            for (round, value) in values.into_iter().enumerate() {
                changes.push(((round, term.is_none()), Choice { factor, value }));
            }
        }
        changes.sort_by_key(|&(urgency, _)| urgency);
        changes.truncate(MAX_NEIGHBOURS);

        let mut space = model.space()?;
        let changed = |(_, choice)| space.nearest(&cause.example, &Schema::from_iter([choice]));
        Ok(changes.into_iter().filter_map(changed).collect())
    }

    /// Runs `row` with `input`, unless that has been done.
    fn trace(&mut self, row: &Row, input: &[String], run: Run) -> Result<&Trace> {
        let traces = self.traces.entry(input.to_vec()).or_default();
        // Only a case's run has a backtrace.
        let is_enough = |trace: &Trace| !run.is_case() || trace.run.is_case();
        if !traces.get(row).is_some_and(is_enough) {
            traces.insert(row.clone(), self.tracer.trace(row, input, run)?);
        }
        Ok(&traces[row])
    }

    /// Sorts the runs that had `input`. With an `expected` failure, those that fail otherwise are left out.
    fn contrast(
        &self,
        cause: &HandedCause,
        input: &[String],
        expected: Option<&Failure>,
    ) -> Contrast<'_> {
        let mut contrast = Contrast::default();
        for (row, trace) in &self.traces[input] {
            let Some(counts) = &trace.counts else { continue };
            match &trace.outcome {
                Outcome::Pass => contrast.passing.push(counts),
                Outcome::Fail(failure)
                    if expected.is_some_and(|expected| expected.signature != failure.signature) => {
                }
                Outcome::Fail(_) if cause.is_in(row) => contrast.failing.push(counts),
                Outcome::Fail(_) => contrast.failing_alike.push(counts),
                Outcome::Unresolved => {}
            }
        }
        contrast
    }
}
