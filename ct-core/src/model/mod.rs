//! What is tested: factors, their values, and which combinations matter.
//!
//! This is data only. Whatever needs a search, [`Model::space`] included, is in `solve`.

mod condition;
mod cube;
mod factor;
mod idle;
mod permutation;
mod schema;
mod validate;

use crate::SortOnce;
use crate::combinatorics::tuple_count;
use crate::lean::CollectVec;
pub use condition::{Condition, Node};
pub(crate) use cube::{Cube, Place, Side};
pub use factor::{Factor, Value};
pub use permutation::{MAX_STEPS, Permutation, StepId, order_of};
pub use schema::{Choice, FactorId, Row, Schema, ValueId};
pub(crate) use schema::{agrees, crossed};
pub use validate::{MAX_FACTORS, MAX_STRENGTH, MAX_VALUES};

/// Factors that are covered among themselves at a strength of their own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// Above the model's strength it adds tuples. Below, it waives those that lie within the group.
    pub strength: usize,
    /// The members. Groups may overlap.
    pub factors: Vec<FactorId>,
}

/// Factors, the rules that rows obey, and the coverage that is asked for.
#[derive(Clone, Debug)]
pub struct Model {
    /// The parameters.
    pub factors: Vec<Factor>,
    /// What every row must satisfy.
    pub constraints: Vec<Condition>,
    /// How many on/off variables the constraints have beyond the factors, which they follow in number.
    /// They are in no row and no tuple: a row is valid if some values of them satisfy the constraints.
    pub helpers: usize,
    /// Every valid combination of this many factors' values is covered.
    pub strength: usize,
    /// Exceptions to `strength`.
    pub groups: Vec<Group>,
    /// Whole or partial rows that an array must contain.
    pub included: Vec<Schema>,
    /// Those of the factors that are orders of steps.
    pub permutations: Vec<Permutation>,
}

impl Model {
    /// A model of strength 2 with no constraints.
    pub fn new(factors: Vec<Factor>) -> Self {
        Self {
            factors,
            constraints: vec![],
            helpers: 0,
            strength: 2,
            groups: vec![],
            included: vec![],
            permutations: vec![],
        }
    }

    /// A model of factors `P0`, `P1`, … with so many values each, labelled `0`, `1`, ….
    pub fn with_levels(levels: &[usize]) -> Self {
        let mut factors = Vec::new();
        for (id, &count) in levels.iter().enumerate() {
            let labels = (0..count).map(|value| value.to_string());
            factors.push(Factor::new(format!("P{id}"), labels));
        }
        Self::new(factors)
    }

    /// Rules out the rows that contain `schema`.
    pub fn forbid(&mut self, schema: &Schema) {
        self.constraints.push(!Condition::contains(schema));
    }

    /// How many values each factor has.
    pub fn levels(&self) -> Vec<usize> {
        self.factors.iter().map(|factor| factor.values.len()).collect_vec()
    }

    /// The same, but with one factor in the place of all those of a permutation. A tuple has no more.
    fn levels_in_tuples(&self) -> Vec<usize> {
        let mut levels = self.levels();
        for permutation in self.permutations.iter().rev() {
            levels.splice(permutation.factors(), [2]);
        }
        levels
    }

    /// How many rows there are, valid or not.
    pub fn combinations(&self) -> f64 {
        self.factors.iter().map(|factor| factor.values.len() as f64).product()
    }

    /// How many rows the largest factors alone would need if nothing were ruled out. It takes no
    /// search, so a caller can refuse a model by it at once.
    pub fn rows_without_constraints(&self) -> u128 {
        let mut rows = largest_product(self.levels_in_tuples(), self.strength);
        for group in &self.groups {
            rows = rows.max(largest_product(self.levels_of(group), group.strength));
        }
        rows
    }

    /// How many tuples of the model's and its groups' strengths there are, valid or not.
    pub fn tuples(&self) -> u128 {
        let levels = self.levels_in_tuples();
        let strength = self.strength.min(levels.len());
        let mut count = tuple_count(levels, strength);
        for group in &self.groups {
            let strength = group.strength.min(group.factors.len());
            count = count.saturating_add(tuple_count(self.levels_of(group), strength));
        }
        count
    }

    fn levels_of(&self, group: &Group) -> Vec<usize> {
        group.factors.iter().map(|&id| self.factors[id].values.len()).collect_vec()
    }

    /// The value that `choice` names.
    pub fn value(&self, choice: Choice) -> &Value {
        &self.factors[choice.factor].values[usize::from(choice.value)]
    }

    /// The factor's name and the value's label for each cell of `row`.
    pub fn labels<'a>(&'a self, row: &'a [ValueId]) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.factors.iter().zip(row).map(|(factor, &value)| {
            let label = &factor.values[usize::from(value)].label;
            (factor.name.as_str(), label.as_str())
        })
    }

    /// Whether `factor` counts in `row`, given its [`only_if`](Factor::only_if).
    pub fn is_active(&self, factor: FactorId, row: &[ValueId]) -> bool {
        self.factors[factor].only_if.as_ref().is_none_or(|condition| condition.holds(row))
    }

    /// The invalid value of `row`, if it has one.
    pub fn invalid_choice(&self, row: &[ValueId]) -> Option<Choice> {
        let factors = &self.factors[..];
        let mut factor = 0;
        while factor < row.len() {
            if factors[factor].values.as_slice()[row[factor] as usize].invalid {
                return Some(Choice { factor, value: row[factor] });
            }
            factor += 1;
        }
        None
    }

    /// The factors that do not count in `row`.
    pub(crate) fn idle_factors(&self, row: &[ValueId]) -> Vec<FactorId> {
        (0..row.len()).filter(|&factor| !self.is_active(factor, row)).collect_vec()
    }

    /// Everything that makes a row valid: first the constraints, in their order, and then what
    /// `only_if`, `invalid` and the permutations imply.
    pub(crate) fn rules(&self) -> Vec<Condition> {
        let mut rules = self.rules_given_orders();
        for permutation in &self.permutations {
            rules
                .append(&mut permutation.transitivity(&(0..permutation.steps.len()).collect_vec()));
        }
        rules
    }

    /// The same, for a row that is known to have an order of each permutation.
    pub(crate) fn rules_given_orders(&self) -> Vec<Condition> {
        let mut rules = self.constraints.clone();
        for (id, factor) in self.factors.iter().enumerate() {
            if let Some(is_active) = &factor.only_if {
                rules.push(is_active.clone() | self.has_idle_value(id));
            }
        }
        rules.push(Condition::at_most_one(&self.invalid_tests()));
        rules
    }

    /// For each factor with invalid values, the condition that it has one.
    pub(crate) fn invalid_tests(&self) -> Vec<Condition> {
        let mut tests = Vec::new();
        for (id, factor) in self.factors.iter().enumerate() {
            let invalid = factor.values_where(|value| value.invalid);
            if !invalid.is_empty() {
                tests.push(Condition::one_of(id, invalid));
            }
        }
        tests
    }
}

/// The product of the `count` largest of `levels`.
fn largest_product(mut levels: Vec<usize>, count: usize) -> u128 {
    levels.order();
    let mut product = 1u128;
    for &level in levels.iter().rev().take(count) {
        product = product.saturating_mul(level as u128);
    }
    product
}
