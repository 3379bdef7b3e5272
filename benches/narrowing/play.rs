//! Running an array and then narrowing, against a test that is a function.

use std::time::{Duration, Instant};

use ct_core::{Diagnosis, Generator, Model, Narrowing, Options, Outcome, Row, Run, ValueId};

/// What narrowing made of one array.
pub(crate) struct Played {
    pub(crate) diagnosis: Diagnosis,
    /// All the time in the engine, and the longest that it took to choose one rerun.
    pub(crate) time: Duration,
    pub(crate) slowest: Duration,
}

pub(crate) fn array(model: &Model, seed: u64) -> Vec<Row> {
    Generator { seed, frugal: true, ..Generator::default() }.generate(model).unwrap().rows
}

/// `None` if no case fails, so that there is nothing to narrow.
pub(crate) fn play(
    model: &Model,
    cases: &[Row],
    options: Options,
    test: &mut dyn FnMut(&Row) -> Outcome,
) -> Option<Played> {
    let outcomes: Vec<Outcome> = cases.iter().map(&mut *test).collect();
    if outcomes.iter().all(|outcome| *outcome == Outcome::Pass) {
        return None;
    }
    let start = Instant::now();
    let mut narrowing = Narrowing::new(model, options).unwrap();
    for (row, outcome) in cases.iter().zip(outcomes) {
        narrowing.tell(row, outcome, Run::Case);
    }
    let mut slowest = Duration::ZERO;
    loop {
        let asked = Instant::now();
        let Some(row) = narrowing.ask() else { break };
        slowest = slowest.max(asked.elapsed());
        narrowing.tell(&row, test(&row), Run::Rerun);
    }
    let diagnosis = narrowing.diagnosis();
    Some(Played { diagnosis, time: start.elapsed(), slowest })
}

/// A failure if `fails`, and else a pass.
pub(crate) fn outcome(fails: bool) -> Outcome {
    if fails { Outcome::fail(ct_core::Kind::Panic, "bug", "") } else { Outcome::Pass }
}

/// Every row of factors with these numbers of values.
pub(crate) fn all_rows(levels: &[usize]) -> Vec<Row> {
    let mut rows = vec![Row::new()];
    for &level in levels {
        let mut longer = Vec::new();
        for row in &rows {
            longer.extend((0..level as ValueId).map(|value| [&row[..], &[value]].concat()));
        }
        rows = longer;
    }
    rows
}
