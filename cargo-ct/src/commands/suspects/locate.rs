//! Which runs are traced and compared for each cause.

use anyhow::Result;
use ct_core::{Cause, Choice, Model, Outcome, Row, Run, Schema, Space};

use super::lines::{self, SuspectLine};
use super::score::{self, Contrast, Scores};
use crate::trace::{Counts, Trace, Tracer};

/// How many lines are kept for a cause. The JSON has them all.
const MAX_LINES: usize = 20;

const NO_CASE: &str = "no case has this cause";
const NO_PROFILE: &str = "the failing run died before it could write its coverage";
const NO_PASSING_ROW: &str = "no passing row was found beside the failing ones";
const NO_DIFFERENCE: &str = "no line outside the test sets the failing runs apart; if the fault is \
                             in a dependency, give `--deps`";

/// The suspects for one cause.
pub(super) struct Ranking {
    /// The best first, or why there are none.
    pub(super) lines: Result<Vec<SuspectLine>, &'static str>,
    /// How many runs they come from.
    pub(super) traced: usize,
}

fn best_lines(scores: &Scores) -> Result<Vec<SuspectLine>, &'static str> {
    let lines = lines::rank(scores, MAX_LINES);
    if lines.is_empty() { Err(NO_DIFFERENCE) } else { Ok(lines) }
}

/// For each cause, contrasts a few failing rows with the passing rows next to them.
pub(super) fn by_neighbours(
    causes: &[Cause],
    model: &Model,
    tracer: &mut Tracer,
) -> Result<Vec<Ranking>> {
    causes.iter().map(|cause| contrast_cause(cause, model, tracer)).collect()
}

fn contrast_cause(cause: &Cause, model: &Model, tracer: &mut Tracer) -> Result<Ranking> {
    let mut space = model.space()?;
    let earlier_runs = tracer.runs();
    let mut contrasts = Vec::new();
    let mut why_none = NO_PASSING_ROW;
    for row in failing_rows(cause, &mut space) {
        let trace = tracer.trace(&row, Run::Rerun)?;
        let signature = trace.outcome.failure().map(|failure| &failure.signature);
        if signature != Some(&cause.failure.signature) {
            continue;
        }
        let Some(failing) = trace.counts else {
            why_none = NO_PROFILE;
            continue;
        };
        let passing = passing_counts(&neighbours(&row, cause, &mut space), tracer)?;
        if !passing.is_empty() {
            contrasts.push(Contrast { failing, passing });
        }
    }
    let lines = match &contrasts[..] {
        [] => Err(why_none),
        contrasts => best_lines(&score::by_contrast(contrasts)),
    };
    Ok(Ranking { lines, traced: tracer.runs() - earlier_runs })
}

/// The plainest row with `cause`, and its example.
fn failing_rows(cause: &Cause, space: &mut Space) -> Vec<Row> {
    let schema = cause.schema_in(&cause.example);
    let mut rows = Vec::from_iter(space.complete(&schema));
    rows.push(cause.example.clone());
    rows.dedup();
    rows
}

/// The valid rows nearest to `row` that have one value of `cause` changed to one that passed.
fn neighbours(row: &Row, cause: &Cause, space: &mut Space) -> Vec<Row> {
    let mut neighbours = Vec::new();
    for term in &cause.when {
        // Another value may take the same path, so two that are far apart are tried.
        let values = match term.passing[..] {
            [first, .., last] => vec![first, last],
            _ => term.passing.clone(),
        };
        for value in values {
            let change = Schema::from_iter([Choice { factor: term.factor, value }]);
            neighbours.extend(space.nearest(row, &change));
        }
    }
    neighbours
}

/// Traces `rows`, and keeps those that pass.
fn passing_counts(rows: &[Row], tracer: &mut Tracer) -> Result<Vec<Counts>> {
    let mut passing = Vec::new();
    for row in rows {
        let trace = tracer.trace(row, Run::Rerun)?;
        if trace.outcome == Outcome::Pass {
            passing.extend(trace.counts);
        }
    }
    Ok(passing)
}

/// For each cause, compares the failing cases that have it with all that pass.
pub(super) fn by_all_cases(
    causes: &[Cause],
    cases: &[(String, Row)],
    tracer: &mut Tracer,
) -> Result<Vec<Ranking>> {
    if causes.is_empty() {
        return Ok(Vec::new());
    }
    let mut traces = Vec::new();
    for (_, row) in cases {
        traces.push((row, tracer.trace(row, Run::Case)?));
    }
    Ok(causes.iter().map(|cause| compare_cases(cause, &traces)).collect())
}

fn compare_cases(cause: &Cause, traces: &[(&Row, Trace)]) -> Ranking {
    let mut failing = Vec::new();
    let mut passing = Vec::new();
    for (row, trace) in traces {
        let Some(counts) = &trace.counts else { continue };
        match trace.outcome {
            Outcome::Pass => passing.push(counts),
            Outcome::Fail(_) if cause.is_in(row) => failing.push(counts),
            _ => {}
        }
    }
    let lines = if !failing.is_empty() {
        best_lines(&score::by_ochiai(&failing, &passing))
    } else if cause.cases == 0 {
        Err(NO_CASE)
    } else {
        Err(NO_PROFILE)
    };
    Ranking { lines, traced: traces.len() }
}
