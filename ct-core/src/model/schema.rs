//! Rows, and the parts of rows that coverage and diagnosis talk about.

use crate::SortOnce;
use crate::lean::CollectVec;

/// A factor's position in its [`Model`](crate::Model).
pub type FactorId = usize;

/// A value's position in its [`Factor`](crate::Factor).
pub type ValueId = u16;

/// One value for every factor, in the model's order.
pub type Row = Vec<ValueId>;

/// One factor set to one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Choice {
    /// The factor.
    pub factor: FactorId,
    /// Its value.
    pub value: ValueId,
}

/// Values for some of the factors. A row *contains* a schema when it agrees on all of them.
///
/// ```
/// use ct_core::Schema;
///
/// // Factor 0 has value 1, and factor 2 has value 3.
/// let schema = Schema::new([(0, 1), (2, 3)]);
/// assert!(schema.is_in(&[1, 0, 3]));
/// assert!(!schema.is_in(&[1, 0, 2]));
/// assert_eq!(schema.without(0), Schema::new([(2, 3)]));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Schema(Vec<Choice>);

impl Schema {
    /// The schema of these `(factor, value)` pairs. Of two values for one factor, the first stands.
    pub fn new(pairs: impl IntoIterator<Item = (FactorId, ValueId)>) -> Self {
        pairs.into_iter().map(|(factor, value)| Choice { factor, value }).collect()
    }

    /// The values that `row` has for `factors`.
    pub fn of_row(row: &[ValueId], factors: impl IntoIterator<Item = FactorId>) -> Self {
        Self::new(factors.into_iter().map(|factor| (factor, row[factor])))
    }

    /// The choices, in the order of their factors.
    pub fn choices(&self) -> &[Choice] {
        &self.0
    }

    /// How many factors have a value.
    pub fn degree(&self) -> usize {
        self.0.len()
    }

    /// The value of `factor`, if it has one.
    pub fn value(&self, factor: FactorId) -> Option<ValueId> {
        let at = self.0.binary_search_by_key(&factor, |choice| choice.factor).ok()?;
        Some(self.0[at].value)
    }

    /// These choices and `others`, unless they differ on some factor.
    pub fn union(&self, others: &[Choice]) -> Option<Schema> {
        let clashes =
            |other: &Choice| self.value(other.factor).is_some_and(|own| own != other.value);
        if others.iter().any(clashes) {
            return None;
        }
        Some(self.choices().iter().chain(others).copied().collect())
    }

    /// Whether `row` contains this schema.
    pub fn is_in(&self, row: &[ValueId]) -> bool {
        agrees(&self.0, row)
    }

    /// Whether every choice of this schema is also one of `other`.
    pub fn is_part_of(&self, other: &Schema) -> bool {
        self.0.iter().all(|choice| other.value(choice.factor) == Some(choice.value))
    }

    /// This schema with `choice` added, in place of any other value of its factor.
    #[must_use]
    pub fn with(&self, choice: Choice) -> Self {
        // Of two values for one factor, collecting keeps the first.
        std::iter::once(choice).chain(self.0.iter().copied()).collect()
    }

    /// This schema with no value for `factor`.
    #[must_use]
    pub fn without(&self, factor: FactorId) -> Self {
        Self(self.0.iter().copied().filter(|choice| choice.factor != factor).collect_vec())
    }
}

/// Each of `schemas` with each of `values` for `factor`.
pub(crate) fn crossed(schemas: &[Schema], factor: FactorId, values: &[ValueId]) -> Vec<Schema> {
    let mut longer = Vec::new();
    for &value in values {
        longer.extend(schemas.iter().map(|schema| schema.with(Choice { factor, value })));
    }
    longer
}

impl FromIterator<Choice> for Schema {
    fn from_iter<I: IntoIterator<Item = Choice>>(choices: I) -> Self {
        let mut choices: Vec<Choice> = choices.into_iter().collect_vec();
        if !choices.is_sorted() {
            choices.order_by_key(|choice| choice.factor);
        }
        choices.dedup_by_key(|choice| choice.factor);
        Self(choices)
    }
}

/// Whether `row` has every one of `choices`.
pub(crate) fn agrees(choices: &[Choice], row: &[ValueId]) -> bool {
    let mut rest = choices;
    while let [choice, tail @ ..] = rest {
        if row[choice.factor] != choice.value {
            return false;
        }
        rest = tail;
    }
    true
}
