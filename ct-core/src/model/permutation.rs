//! Steps that every row has once each, in an order of its own.
//!
//! An order is a set of factors, one for each two steps, which says which of them comes first. So
//! constraints and narrowing apply to it as to any values, and a cause names only the pairs that matter.

use std::ops::Range;

use super::Model;
use super::condition::Condition;
use super::factor::Factor;
use super::schema::{Choice, FactorId, ValueId};
use crate::lean::CollectVec;

/// The most steps of a permutation. The rules that make its factors an order grow with the cube.
pub const MAX_STEPS: usize = 40;

/// Any three steps are covered in every order. Two would take a mere two rows, and find little.
const LEAST_STRENGTH: usize = 3;

/// A step's position in its [`Permutation`].
pub type StepId = usize;

/// Some steps, and the factors that order them. See [`Model::add_permutation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Permutation {
    /// What reports call it.
    pub name: String,
    /// What they call each step.
    pub steps: Vec<String>,
    /// The first of its factors, which follow each other.
    pub start: FactorId,
    /// So many steps are covered in every valid order, or the model's strength if that is more.
    pub strength: usize,
}

impl Permutation {
    /// A permutation whose factors begin at `start`.
    pub fn new(name: impl Into<String>, steps: Vec<String>, start: FactorId) -> Self {
        Permutation { name: name.into(), steps, start, strength: LEAST_STRENGTH }
    }

    /// Its factors.
    pub fn factors(&self) -> Range<FactorId> {
        let count = self.steps.len();
        self.start..self.start + count * count.saturating_sub(1) / 2
    }

    /// What its factors are to be. With their first values, the steps are in the order of the list.
    pub fn new_factors(&self) -> Vec<Factor> {
        let mut factors = Vec::new();
        for (at, second) in self.steps.iter().enumerate() {
            for first in &self.steps[..at] {
                let labels =
                    [format!("{first} before {second}"), format!("{second} before {first}")];
                factors.push(Factor::new(format!("{}: {first}, {second}", self.name), labels));
            }
        }
        factors
    }

    /// That `first` comes before `second`, which is another step.
    #[inline(always)]
    pub fn before(&self, first: StepId, second: StepId) -> Choice {
        if first < second {
            Choice { factor: self.start + second * (second - 1) / 2 + first, value: 0 }
        } else {
            Choice { factor: self.start + first * (first - 1) / 2 + second, value: 1 }
        }
    }

    /// The two steps that `choice` puts in order, the first one first.
    pub fn steps_of(&self, choice: Choice) -> [StepId; 2] {
        let mut lower = choice.factor - self.start;
        let mut higher = 1;
        while lower >= higher {
            lower -= higher;
            higher += 1;
        }
        if choice.value == 0 { [lower, higher] } else { [higher, lower] }
    }

    /// The steps, in the order that the valid `row` gives them.
    pub fn order(&self, row: &[ValueId]) -> Vec<StepId> {
        order_of(&row[self.start..], self.steps.len())
    }

    /// What it takes for `steps`, which may be only some, to be in that order.
    pub fn choices(&self, steps: &[StepId]) -> Vec<Choice> {
        let mut choices = Vec::new();
        for (at, &second) in steps.iter().enumerate() {
            for &first in &steps[..at] {
                choices.push(self.before(first, second));
            }
        }
        choices
    }

    /// Gives `row` this `order` of all steps.
    pub(crate) fn set_order(&self, row: &mut [ValueId], order: &[StepId]) {
        for choice in self.choices(order) {
            row[choice.factor] = choice.value;
        }
    }

    /// That no three of `steps` come before each other in a circle.
    pub(crate) fn transitivity(&self, steps: &[StepId]) -> Vec<Condition> {
        let is_before = |first, second| {
            let choice = self.before(first, second);
            Condition::is(choice.factor, choice.value)
        };
        let mut rules = Vec::new();
        for (third_at, &c) in steps.iter().enumerate() {
            for (second_at, &b) in steps[..third_at].iter().enumerate() {
                for &a in &steps[..second_at] {
                    rules.push(Condition::any([is_before(a, b), is_before(b, c), is_before(c, a)]));
                    rules.push(Condition::any([is_before(b, a), is_before(c, b), is_before(a, c)]));
                }
            }
        }
        rules
    }
}

/// The order of so many `steps`, whose factors are the first of `cells`.
pub fn order_of(cells: &[ValueId], steps: usize) -> Vec<StepId> {
    // A step's place is the number of those before it.
    let mut places = vec![0; steps];
    let mut cells = cells.iter();
    for higher in 0..steps {
        for (lower, &cell) in (0..higher).zip(&mut cells) {
            places[if cell == 0 { higher } else { lower }] += 1;
        }
    }
    let mut order = vec![0; steps];
    for (step, place) in places.into_iter().enumerate() {
        order[place] = step;
    }
    order
}

impl Model {
    /// Adds steps that each row is to have in some order, and the factors for that.
    ///
    /// An array has any three of them in every valid order. Other factors meet each "a before b" as they
    /// meet a value.
    ///
    /// ```
    /// use ct_core::{Generator, Model, Schema};
    ///
    /// let mut model = Model::new(Vec::new());
    /// let steps = model.add_permutation("steps", ["open", "bind", "listen", "drop_root"]);
    /// model.forbid(&Schema::from_iter([steps.before(1, 0)]));
    ///
    /// for row in Generator::default().generate(&model)?.rows {
    ///     let order = steps.order(&row);
    ///     assert!(order.iter().position(|&step| step == 0) < order.iter().position(|&step| step == 1));
    /// }
    /// # Ok::<(), ct_core::Error>(())
    /// ```
    pub fn add_permutation<L: Into<String>>(
        &mut self,
        name: &str,
        steps: impl IntoIterator<Item = L>,
    ) -> Permutation {
        let steps = steps.into_iter().map(Into::into).collect_vec();
        let permutation = Permutation::new(name, steps, self.factors.len());
        self.factors.append(&mut permutation.new_factors());
        self.permutations.push(permutation.clone());
        permutation
    }

    /// How many steps of `permutation` are covered in every valid order.
    pub(crate) fn strength_of(&self, permutation: &Permutation) -> usize {
        permutation.strength.max(self.strength).min(permutation.steps.len())
    }

    /// The permutation that `factor` is one of the factors of.
    pub fn permutation_of(&self, factor: FactorId) -> Option<&Permutation> {
        self.permutations.iter().find(|permutation| permutation.factors().contains(&factor))
    }
}
