//! What earlier runs say about where the next failure is (after Kawabata and Mizuno).

use crate::{Cause, Choice, Model, Row, Schema, SortOnce, order};

/// What is left of the counts after each run.
const FADING: f64 = 0.7;

/// In how many runs a cause has to pass before it is forgotten.
const RUNS_TO_FORGET: usize = 3;

/// The blame for the other values of a cause's factors, to which a fault often moves.
const SIBLING_SHARE: f64 = 0.5;

const MAX_CAUSES: usize = 20;

/// How much more than another value one weighs that is in every failure.
const EMPHASIS: f64 = 8.0;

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

fn named(model: &Model, choice: Choice) -> NamedValue {
    NamedValue {
        factor: model.factors[choice.factor].name.clone(),
        label: model.value(choice).label.clone(),
    }
}

impl History {
    /// Whether nothing has failed that is worth remembering.
    pub fn is_empty(&self) -> bool {
        self.causes.is_empty() && self.failing_runs < 0.01
    }

    /// Adds a run. A failing row is blamed on its cause, or else on all its values.
    pub fn learn(&mut self, model: &Model, passing: &[&Row], failing: &[&Row], causes: &[Cause]) {
        let found: Vec<Schema> =
            causes.iter().flat_map(Cause::schemas).filter(|schema| schema.degree() > 0).collect();
        let mut shares: Vec<Vec<f64>> =
            model.levels().iter().map(|&count| vec![0.0; count]).collect();
        let unexplained: Vec<&&Row> =
            failing.iter().filter(|row| !found.iter().any(|schema| schema.is_in(row))).collect();
        for row in &unexplained {
            row.iter().zip(&mut shares).for_each(|(&value, shares)| {
                shares[usize::from(value)] += 1.0 / unexplained.len() as f64
            });
        }
        for choice in found.iter().flat_map(Schema::choices) {
            shares[choice.factor].iter_mut().for_each(|share| *share = share.max(SIBLING_SHARE));
            shares[choice.factor][usize::from(choice.value)] = 1.0;
        }
        let mut blame = Vec::new();
        for (factor, shares) in shares.iter().enumerate() {
            for (value, share) in (0..).zip(shares) {
                let name = named(model, Choice { factor, value });
                let count = FADING * self.blame_of(&name) + share;
                blame.extend((count >= 0.01).then_some(Blame { value: name, runs: count }));
            }
        }
        blame.order_by(&|a, b| a.value.cmp(&b.value));

        let mut recent: Vec<(Schema, usize)> =
            found.into_iter().map(|schema| (schema, 0)).collect();
        for (schema, passes) in self.recent(model) {
            let passes = passes + usize::from(passing.iter().any(|row| schema.is_in(row)));
            if passes < RUNS_TO_FORGET && recent.iter().all(|(other, _)| *other != schema) {
                recent.push((schema, passes));
            }
        }
        let spell = |(schema, passes): (Schema, usize)| RecentCause {
            values: schema.choices().iter().map(|&choice| named(model, choice)).collect(),
            passes,
        };
        let failing_runs = FADING * self.failing_runs + f64::from(!failing.is_empty());
        *self = History {
            blame,
            failing_runs,
            causes: recent.into_iter().take(MAX_CAUSES).map(spell).collect(),
        };
    }

    fn blame_of(&self, name: &NamedValue) -> f64 {
        self.blame
            .binary_search_by(|other| other.value.cmp(name))
            .map_or(0.0, |at| self.blame[at].runs)
    }

    /// The probability that the next failure needs `choice`: by Bayes' rule, from a prior that is
    /// worth one run, and that takes a failure to need two values.
    pub fn chance(&self, model: &Model, choice: Choice) -> f64 {
        let prior = (2.0 / model.factors.len() as f64).min(1.0)
            / model.factors[choice.factor].values.len() as f64;
        (self.blame_of(&named(model, choice)) + prior) / (self.failing_runs + 1.0)
    }

    /// The recent causes that `model` still has the values for.
    fn recent(&self, model: &Model) -> Vec<(Schema, usize)> {
        let choice = |NamedValue { factor: name, label }: &NamedValue| {
            let factor = model.factors.iter().position(|factor| factor.name == *name)?;
            Some(Choice {
                factor,
                value: *model.factors[factor]
                    .values_where(|value| value.label == *label)
                    .first()?,
            })
        };
        self.causes
            .iter()
            .filter_map(|RecentCause { values, passes }| {
                Some((values.iter().map(choice).collect::<Option<_>>()?, *passes))
            })
            .collect()
    }

    /// Whether `row` has a cause that has not passed since it was found.
    pub fn is_suspect(&self, model: &Model, row: &Row) -> bool {
        self.recent(model).iter().any(|(cause, passes)| *passes == 0 && cause.is_in(row))
    }

    /// `rows`, the likeliest to fail first, with a row added for each recent cause that none has.
    ///
    /// Rows with recent causes lead. Then each row is the one that covers most of what is new, with
    /// every value weighted by its [`chance`](History::chance).
    pub fn arrange(&self, model: &Model, mut rows: Vec<Row>) -> Vec<Row> {
        let (false, Ok(mut space)) = (self.is_empty(), model.space()) else { return rows };
        let recent = self.recent(model);
        for (cause, _) in &recent {
            if !rows.iter().any(|row| cause.is_in(row)) {
                rows.extend(space.complete(cause));
            }
        }
        // A cause that has passed since keeps its row, but not its place.
        let live: Vec<&Schema> =
            recent.iter().filter(|(_, passes)| *passes == 0).map(|(cause, _)| cause).collect();
        let (mut leading, mut unmet) = (0, live.clone());
        while !unmet.is_empty() {
            let met = |&at: &usize| unmet.iter().filter(|cause| cause.is_in(&rows[at])).count();
            let Some(at) = (leading..rows.len()).rev().max_by_key(met).filter(|at| met(at) > 0)
            else {
                break;
            };
            unmet.retain(|cause| !cause.is_in(&rows[at]));
            rows[leading..=at].rotate_right(1);
            leading += 1;
        }
        let of_factor = |(factor, count): (usize, usize)| {
            let weight = |choice| {
                f64::from(model.value(choice).weight)
                    * (1.0 + EMPHASIS * self.chance(model, choice))
            };
            (0..count as u16).map(|value| weight(Choice { factor, value })).collect()
        };
        let weights: Vec<Vec<f64>> =
            model.levels().into_iter().enumerate().map(of_factor).collect();
        let mut order = order::by_coverage(
            model,
            &rows,
            leading,
            Some(&|choice| weights[choice.factor][usize::from(choice.value)]),
        );
        order.order_by_key(|&at| !live.iter().any(|cause| cause.is_in(&rows[at])));
        order.into_iter().map(|at| std::mem::take(&mut rows[at])).collect()
    }
}
