//! What earlier runs say about where the next failure is (after Kawabata and Mizuno).

use super::{greedy, leaders};
use crate::lean::CollectVec;
use crate::{Cause, Choice, Model, Row, Schema, SortOnce, ValueId};

/// What is left of the counts after each run. They halve in about two runs.
const FADING: f64 = 0.7;

/// A count that has faded below this is dropped, so that a history does not grow for ever.
const NEGLIGIBLE: f64 = 0.01;

/// In how many runs a cause has to pass before it is forgotten.
const RUNS_TO_FORGET: usize = 3;

/// The blame for the other values of a cause's factors, to which a fault often moves.
const SIBLING_SHARE: f64 = 0.5;

/// How many causes are remembered. Each may add a row to every run.
const MAX_CAUSES: usize = 20;

/// How much more than another value one weighs that is in every failure.
const EMPHASIS: f64 = 8.0;

/// How many values a failure is taken to need, before any has been seen.
const TYPICAL_DEGREE: f64 = 2.0;

/// A factor's value by its name and label, which outlast edits to the model.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NamedValue {
    /// The factor's name.
    pub factor: String,
    /// The value's label.
    pub label: String,
}

/// How often a value was to blame.
#[derive(Clone, Debug, PartialEq)]
pub struct Blame {
    /// The value.
    pub value: NamedValue,
    /// The faded number of runs in which it was to blame for a failure.
    pub runs: f64,
}

/// A cause that an earlier run found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecentCause {
    /// Its values.
    pub values: Vec<NamedValue>,
    /// In how many runs it has passed since.
    pub passes: usize,
}

/// The failures of earlier runs of one test. It only ever reorders and adds rows.
///
/// Its fields are public so that a caller can store it between runs.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct History {
    /// The values that were to blame, in their order.
    pub blame: Vec<Blame>,
    /// The faded number of runs with a failure.
    pub failing_runs: f64,
    /// Recent causes, the latest first.
    pub causes: Vec<RecentCause>,
}

/// A [`RecentCause`] in the terms of the present model.
struct Remembered {
    schema: Schema,
    passes: usize,
}

impl NamedValue {
    fn of(model: &Model, choice: Choice) -> Self {
        NamedValue {
            factor: model.factors[choice.factor].name.clone(),
            label: model.value(choice).label.clone(),
        }
    }

    /// The choice of this name, if `model` still has it.
    fn find(&self, model: &Model) -> Option<Choice> {
        let factor = model.factors.iter().position(|factor| factor.name == self.factor)?;
        let values = &model.factors[factor].values;
        let value = values.iter().position(|value| value.label == self.label)?;
        Some(Choice { factor, value: value as ValueId })
    }
}

impl History {
    /// Whether nothing has failed that is worth remembering.
    pub fn is_empty(&self) -> bool {
        self.causes.is_empty() && self.failing_runs < NEGLIGIBLE
    }

    /// Adds a run. A failing row is blamed on its cause, or else on all its values.
    pub fn learn(&mut self, model: &Model, passing: &[&Row], failing: &[&Row], causes: &[Cause]) {
        let mut found: Vec<Schema> = Vec::new();
        for cause in causes {
            found.append(&mut schemas_to_remember(cause, failing));
        }
        // A cause that every row has says nothing about which row to run first.
        found.retain(|schema| schema.degree() > 0);

        let shares = shares_of_blame(model, failing, &found);
        self.update_blame(model, &shares);
        self.update_causes(model, passing, found);
        self.failing_runs *= FADING;
        if !failing.is_empty() {
            self.failing_runs += 1.0;
        }
    }

    /// Fades each value's blame, and adds its share of the latest run's.
    fn update_blame(&mut self, model: &Model, shares: &[Vec<f64>]) {
        let mut blame = Vec::new();
        for (factor, shares) in shares.iter().enumerate() {
            for (value, share) in (0..).zip(shares) {
                let value = NamedValue::of(model, Choice { factor, value });
                let runs = FADING * self.blame_of(&value) + share;
                if runs >= NEGLIGIBLE {
                    blame.push(Blame { value, runs });
                }
            }
        }
        blame.order_by(&|a, b| a.value.cmp(&b.value));
        self.blame = blame;
    }

    /// Puts the causes just `found` before the older ones, and forgets those that keep passing.
    fn update_causes(&mut self, model: &Model, passing: &[&Row], found: Vec<Schema>) {
        let mut kept: Vec<Remembered> =
            found.into_iter().map(|schema| Remembered { schema, passes: 0 }).collect_vec();
        for mut old in self.remembered(model) {
            if passing.iter().any(|row| old.schema.is_in(row)) {
                old.passes += 1;
            }
            let is_kept_already = kept.iter().any(|other| other.schema == old.schema);
            if old.passes < RUNS_TO_FORGET && !is_kept_already {
                kept.push(old);
            }
        }
        kept.truncate(MAX_CAUSES);

        self.causes.clear();
        for Remembered { schema, passes } in kept {
            let values = schema.choices().iter().map(|&choice| NamedValue::of(model, choice));
            self.causes.push(RecentCause { values: values.collect_vec(), passes });
        }
    }

    fn blame_of(&self, value: &NamedValue) -> f64 {
        match self.blame.binary_search_by(|other| other.value.cmp(value)) {
            Ok(at) => self.blame[at].runs,
            Err(_) => 0.0,
        }
    }

    /// The probability that the next failure needs `choice`: by Bayes' rule, from a prior that is
    /// worth one run, and that takes a failure to need two values.
    pub fn chance(&self, model: &Model, choice: Choice) -> f64 {
        let needs_factor = (TYPICAL_DEGREE / model.factors.len() as f64).min(1.0);
        let prior = needs_factor / model.factors[choice.factor].values.len() as f64;
        let blame = self.blame_of(&NamedValue::of(model, choice));
        (blame + prior) / (self.failing_runs + 1.0)
    }

    /// The recent causes that `model` still has the values for.
    fn remembered(&self, model: &Model) -> Vec<Remembered> {
        let mut remembered = Vec::new();
        for cause in &self.causes {
            let schema: Option<Schema> = cause.values.iter().map(|each| each.find(model)).collect();
            if let Some(schema) = schema {
                remembered.push(Remembered { schema, passes: cause.passes });
            }
        }
        remembered
    }

    /// Whether `row` has a cause that has not passed since it was found.
    pub fn is_suspect(&self, model: &Model, row: &Row) -> bool {
        self.remembered(model).iter().any(|cause| cause.passes == 0 && cause.schema.is_in(row))
    }

    /// `rows`, the likeliest to fail first, with a row added for each recent cause that none has.
    ///
    /// A few rows lead that have the recent causes between them, and then those causes with one value
    /// changed. After them, each row is the one that covers most of what is new, with every value weighted by its [`chance`](History::chance).
    pub fn arrange(&self, model: &Model, mut rows: Vec<Row>) -> Vec<Row> {
        if self.is_empty() {
            return rows;
        }
        let Ok(mut space) = model.space() else { return rows };

        // A cause that has passed since keeps its row, but not its place at the front.
        let mut unfixed = Vec::new();
        for cause in self.remembered(model) {
            let has_row = rows.iter().any(|row| cause.schema.is_in(row));
            if !has_row && let Some(row) = space.complete(&cause.schema) {
                rows.push(row);
            }
            if cause.passes == 0 {
                unfixed.push(cause.schema);
            }
        }
        let leading = leaders::move_to_front(&mut rows, &unfixed, &model.levels());

        let weights = self.weights(model);
        let weight = |choice: Choice| weights[choice.factor][usize::from(choice.value)];
        let order = greedy::by_coverage(model, &rows, leading, Some(&weight));
        order.into_iter().map(|at| std::mem::take(&mut rows[at])).collect_vec()
    }

    /// For each factor and value, the model's weight, raised by the chance of being to blame.
    fn weights(&self, model: &Model) -> Vec<Vec<f64>> {
        let mut weights = vec![Vec::new(); model.factors.len()];
        for (factor, declared) in model.factors.iter().enumerate() {
            for (id, value) in (0..).zip(&declared.values) {
                let chance = self.chance(model, Choice { factor, value: id });
                weights[factor].push(f64::from(value.weight) * (1.0 + EMPHASIS * chance));
            }
        }
        weights
    }
}

/// The schemas of `cause`. It may have millions, and then only those of `failing` rows are taken.
fn schemas_to_remember(cause: &Cause, failing: &[&Row]) -> Vec<Schema> {
    let count: f64 = cause.when.iter().map(|term| term.failing.len() as f64).product();
    if count <= MAX_CAUSES as f64 {
        return cause.schemas();
    }
    let rows = failing.iter().filter(|row| cause.is_in(row));
    let mut schemas: Vec<Schema> = rows.map(|row| cause.schema_in(row)).collect_vec();
    schemas.order();
    schemas.dedup();
    schemas.truncate(MAX_CAUSES);
    schemas
}

/// For each factor and value, how much it is to blame for one run's failures, from 0 to 1.
fn shares_of_blame(model: &Model, failing: &[&Row], causes: &[Schema]) -> Vec<Vec<f64>> {
    let mut shares: Vec<Vec<f64>> =
        model.levels().iter().map(|&count| vec![0.0; count]).collect_vec();

    let mut unexplained = failing.to_vec();
    unexplained.retain(|row| !causes.iter().any(|cause| cause.is_in(row)));
    for row in &unexplained {
        for (shares, &value) in shares.iter_mut().zip(*row) {
            shares[usize::from(value)] += 1.0 / unexplained.len() as f64;
        }
    }

    for choice in causes.iter().flat_map(Schema::choices) {
        let shares = &mut shares[choice.factor];
        for share in shares.iter_mut() {
            *share = share.max(SIBLING_SHARE);
        }
        shares[usize::from(choice.value)] = 1.0;
    }
    shares
}
