//! Narrowing the failures of a function whose rows are run with inputs.
//!
//! A failure's input is shrunk with its row held, and then the row is narrowed with that input held. If
//! another row or another start gives a smaller input, both are done again from there. A failure that no
//! cause accounts for needs another input, and is taken up in its turn.

use std::time::{Duration, Instant};

use ct_core::lean::{CollectVec, SortOnce};
use ct_core::{
    Cause, Diagnosis, Factor, Failure, Kind, Level, Options, Outcome, Row, Run, Schema, ValueId,
};
use ct_driver::{Driver, Findings, Job, Record, RunLog, System, TimeLimits};

use super::holding::Holding;
use super::progress::ProgressLine;
use super::shrink::Shrinker;
use super::system::{Function, Stopped};
use crate::body::Refusal;
use crate::input;
use crate::results::{Held, Results};

/// The most inputs that are held. A report shows fewer.
const MAX_HELD: usize = 12;

/// The most narrowings. One input may need many, if a strategy uses the row's values.
const MAX_NARROWINGS: usize = 64;

/// Shrinking ends where no one step helps, and that depends on where it began. So it also begins from
/// so many other failing inputs.
const OTHER_INPUTS: usize = 2;

/// If those end at different inputs, a smaller one may be left, and it begins from up to so many.
const MAX_OTHER_INPUTS: usize = 8;

/// A drawn value may be tried so many times as often as a row may be rerun. proptest has the same
/// ratio to its cases.
const MOVES_PER_RERUN: usize = 4;

/// While a hang is shrunk, a try that takes this long has hung too, unless the test is slow. Hundreds
/// of them could not each wait for the real limit, which the result is then run with.
const BRIEF_HANG: Duration = Duration::from_millis(100);

/// How many times as long as the slowest passing case such a try may take. A case has many inputs.
const HANG_FACTOR: u32 = 2;

pub(super) struct InputNarrower<'a> {
    function: Function<'a>,
    options: Options,
    /// The runs with the rows' own inputs.
    log: &'a RunLog,
    limits: TimeLimits,
    deadline: Instant,
    results: &'a mut Results,
}

impl<'a> InputNarrower<'a> {
    pub(super) fn new(
        function: Function<'a>,
        options: Options,
        log: &'a RunLog,
        results: &'a mut Results,
    ) -> Self {
        let limits = function.suite.time_limits().after(log);
        let deadline = Instant::now() + limits.left_for_narrowing().unwrap_or_default();
        InputNarrower { function, options, log, limits, deadline, results }
    }

    /// Takes up each failure that is open, as far as the options allow.
    pub(super) fn findings(mut self) -> Result<Findings, Stopped> {
        for position in 0..self.results.held.len() {
            if self.results.held[position].diagnosis.is_none() {
                self.results.held[position] =
                    self.narrow(self.results.held[position].log.clone())?;
            }
        }
        let may_run = self.options.level != Level::Off && self.options.reruns > 0;
        let mut diagnosis = self.diagnosis();
        while may_run && let Some(origin) = self.next_origin(&diagnosis) {
            if self.has_held_enough() || Instant::now() >= self.deadline {
                diagnosis.stopped = true;
                break;
            }
            self.take_up(&origin)?;
            diagnosis = self.diagnosis();
        }
        Ok(Findings::new(diagnosis, self.options.level))
    }

    fn has_held_enough(&self) -> bool {
        let held = &self.results.held;
        let mut inputs = held.iter().map(|held| texts(&held.log.records()[0])).collect_vec();
        inputs.order();
        inputs.dedup();
        inputs.len() >= MAX_HELD || held.len() >= MAX_NARROWINGS
    }

    fn diagnosis(&self) -> Diagnosis {
        let mut runs = self
            .log
            .records()
            .iter()
            .map(|record| (&record.row, &record.outcome, record.run))
            .collect_vec();
        // Neither history nor the order in which threads ended is to decide what comes first.
        runs.order_by_key(|&(row, _, run)| (!run.is_case(), row));
        let mut diagnoses = Vec::new();
        for held in &self.results.held {
            runs.extend(
                held.log.records().iter().map(|record| (&record.row, &record.outcome, Run::Rerun)),
            );
            diagnoses.extend(&held.diagnosis);
        }
        let mut diagnosis = Diagnosis::across_inputs(self.function.model, &runs, &diagnoses);
        diagnosis.reruns += self.results.unlogged_reruns;
        diagnosis
    }

    /// A failure without a cause that has not been taken up.
    fn next_origin(&self, diagnosis: &Diagnosis) -> Option<Record> {
        let is_like = |record: &Record, row: &Row, failure: &Failure| {
            record.row == *row && fails_like(&record.outcome, failure)
        };
        let was_taken_up = |row: &Row, failure: &Failure| {
            self.results.held.iter().any(|held| {
                let [first, ..] = held.log.records() else { return false };
                fails_like(&first.outcome, failure)
                    && held.log.records().iter().any(|record| is_like(record, row, failure))
            })
        };
        let open =
            diagnosis.unexplained.iter().find(|open| !was_taken_up(&open.row, &open.failure))?;
        let is_shared = self
            .log
            .cases()
            .any(|case| case.run == Run::SharedCase && is_like(case, &open.row, &open.failure));
        let run = if is_shared { Run::SharedCase } else { Run::Case };
        Some(Record {
            row: open.row.clone(),
            outcome: Outcome::Fail(open.failure.clone()),
            run,
            elapsed: None,
        })
    }

    fn take_up(&mut self, origin: &Record) -> Result<(), Stopped> {
        let failure = origin.outcome.failure().expect("it has failed");
        // If it does not fail again, narrowing will say so.
        let mut least = self.shrunk(&origin.row, failure)?.unwrap_or_else(|| origin.clone());
        let mut held = self.narrow(vec![least.clone()].into())?;
        for other in self.other_ends(&held, origin, &least)? {
            if size(&other) >= size(&least) {
                continue;
            }
            least = other;
            let earlier = held;
            held = self.narrow(vec![least.clone()].into())?;
            if causes(&held).iter().any(|cause| cause.explains(&origin.row, failure)) {
                self.results.unlogged_reruns += earlier.log.records().len();
            } else {
                self.results.held.push(earlier);
            }
        }
        self.results.held.push(held);
        Ok(())
    }

    /// Where shrinking ends from other starts than `origin`, from which it ended at `first_end`. The
    /// smallest comes first.
    fn other_ends(
        &mut self,
        held: &Held,
        origin: &Record,
        first_end: &Record,
    ) -> Result<Vec<Record>, Stopped> {
        let failure = origin.outcome.failure().expect("it has failed");
        let mut ends = Vec::new();
        for (number, (row, start)) in self.other_inputs(held, failure).into_iter().enumerate() {
            if number >= OTHER_INPUTS && ends.iter().all(|end| texts(end) == texts(first_end)) {
                break;
            }
            ends.extend(self.shrunk(&row, &start)?);
        }
        for row in self.other_rows(held, &origin.row) {
            ends.extend(self.shrunk(&row, failure)?);
        }
        ends.order_by_key(size);
        Ok(ends)
    }

    /// The run of `row` with the least input on which it fails as `failure` did.
    fn shrunk(&mut self, row: &Row, failure: &Failure) -> Result<Option<Record>, Stopped> {
        let suite = self.function.suite;
        let limit = self.limits.limit(Run::Rerun).or(self.limits.limit(Run::Case));
        let mut limit_of_a_try = limit.unwrap_or_default();
        let passing = self.log.cases().filter(|case| case.has_passed());
        let brief = BRIEF_HANG
            .max(passing.filter_map(|case| case.elapsed).max().unwrap_or_default() * HANG_FACTOR);
        if failure.kind == Kind::Timeout {
            limit_of_a_try = limit_of_a_try.min(brief);
        }
        let runs = &mut self.results.unlogged_reruns;
        let mut shrinker = Shrinker {
            suite,
            row,
            failure,
            limit: limit_of_a_try,
            deadline: self.deadline,
            most_moves: self.options.reruns.saturating_mul(MOVES_PER_RERUN),
            runs,
        };
        let Some(input) = shrinker.shrink() else { return Ok(None) };

        let job = Job { row: row.clone(), run: Run::Rerun, limit };
        let outcome = Function { input: &input, ..self.function }.run(&job)?.outcome;
        let Some(shrunk) = outcome.failure().filter(|own| own.is_like(failure)) else {
            self.results.unlogged_reruns += 1;
            return Ok(None);
        };
        let outcome = Outcome::Fail(self.repeatable(&job, shrunk.clone())?);
        Ok(Some(Record { row: job.row, outcome, run: Run::Case, elapsed: None }))
    }

    /// `failure` of `job`, with codes that give its input again. A drawn value that prints differently
    /// each time, as one with a clock or a temporary path does, can be held only by its seed.
    fn repeatable(&mut self, job: &Job, mut failure: Failure) -> Result<Failure, Stopped> {
        let suite = self.function.suite;
        let codes = input::codes(&failure.input);
        let unchecked = input::encode(suite, &input::unchecked(suite, &failure.input));
        if codes == unchecked {
            return Ok(failure);
        }
        self.results.unlogged_reruns += 1;
        let again = Function { input: &codes, ..self.function }.run(job)?.outcome;
        if again.failure().and_then(Refusal::of) == Some(Refusal::AnotherValue) {
            for (given, code) in failure.input.iter_mut().zip(unchecked) {
                given.code = code;
            }
        }
        Ok(failure)
    }

    /// Narrows the failure that `log` begins with, with its input held.
    fn narrow(&self, log: RunLog) -> Result<Held, Stopped> {
        let failure = log.records()[0].outcome.failure().expect("it has failed").clone();
        let function = Function { input: &input::codes(&failure.input), ..self.function };
        let mut options = Options { trusts_new_rows: true, ..self.options.clone() };
        if function.model.factors.is_empty() {
            options.level = options.level.min(Level::Check);
        }
        let holding = Holding::new(function);
        let mut driver = Driver::new(&holding, self.limits, log);
        driver.observe(ProgressLine::new(function.suite.name()));
        let mut diagnosis = driver.narrow(function.model, options)?.diagnosis().clone();
        // Other failures have not had their input shrunk.
        diagnosis.causes.retain(|cause| cause.failures().any(|own| own.is_like(&failure)));
        let mut log = driver.finish();
        holding.keep_what_ran(&mut log, &mut diagnosis);
        Ok(Held { log, diagnosis: Some(diagnosis) })
    }

    /// A few runs that the causes of `held` explain, and that failed on other inputs than `failure`.
    fn other_inputs(&self, held: &Held, failure: &Failure) -> Vec<(Row, Failure)> {
        let mut records = self.log.records().collect_vec();
        records.order_by_key(|record| (!record.is_case(), &record.row));
        let mut others = Vec::new();
        for record in records {
            if let Some(own) = record.outcome.failure()
                && own.input != failure.input
                && causes(held).iter().any(|cause| cause.explains(&record.row, own))
            {
                others.push((record.row.clone(), own.clone()));
            }
        }
        others.truncate(MAX_OTHER_INPUTS);
        others
    }

    /// The rows with the first cause of `held` that have first values, and last ones, but for `origin`.
    fn other_rows(&self, held: &Held, origin: &Row) -> Vec<Row> {
        let model = self.function.model;
        let (Some(cause), Ok(mut space)) = (causes(held).first(), model.space()) else {
            return Vec::new();
        };
        let mut rows = Vec::new();
        for takes_last in [false, true] {
            let end = |values: &[ValueId]| values[if takes_last { values.len() - 1 } else { 0 }];
            let valid_end = |factor: &Factor| end(&factor.values_where(|value| !value.invalid));
            let preferred: Row = model.factors.iter().map(valid_end).collect_vec();
            let choices = cause.when.iter().map(|term| (term.factor, end(&term.failing)));
            rows.extend(
                space.nearest(&preferred, &Schema::new(choices)).filter(|row| row != origin),
            );
        }
        rows.dedup();
        rows
    }
}

fn fails_like(outcome: &Outcome, failure: &Failure) -> bool {
    outcome.failure().is_some_and(|own| own.is_like(failure))
}

fn causes(held: &Held) -> &[Cause] {
    held.diagnosis.as_ref().map_or(&[], |diagnosis| &diagnosis.causes)
}

/// The input of `record`, as a report has it.
fn texts(record: &Record) -> Vec<&str> {
    let input = record.outcome.failure().map_or(&[][..], |failure| &failure.input);
    input.iter().map(|given| given.text.as_str()).collect_vec()
}

/// How much there is to read of it.
fn size(record: &Record) -> usize {
    texts(record).concat().len()
}
