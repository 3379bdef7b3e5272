//! Factors and their values.

use super::condition::Condition;
use super::schema::ValueId;
use crate::SortOnce;
use crate::lean::CollectVec;

/// One of the things that a factor can be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    /// What reports call it.
    pub label: String,
    /// How strongly it is preferred where coverage leaves a choice. 1 is neutral.
    pub weight: u32,
    /// Whether it is an error input. A row holds at most one, and then covers only tuples with it.
    pub invalid: bool,
}

impl Value {
    /// A valid value of neutral weight.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), weight: 1, invalid: false }
    }
}

/// A parameter of the system under test.
#[derive(Clone, Debug)]
pub struct Factor {
    /// What reports call it.
    pub name: String,
    /// What it can be.
    pub values: Vec<Value>,
    /// Where this is false, the factor covers nothing and is in no cause. It then takes the first
    /// value that the constraints allow.
    pub only_if: Option<Condition>,
}

impl Factor {
    /// A factor that always counts, with one valid value for each label.
    pub fn new<L: Into<String>>(
        name: impl Into<String>,
        labels: impl IntoIterator<Item = L>,
    ) -> Self {
        Self {
            name: name.into(),
            values: labels.into_iter().map(Value::new).collect_vec(),
            only_if: None,
        }
    }

    /// The values from least to greatest, if the labels are distinct numbers, as `-1`, `2.5` and
    /// `10_000` are. Labels with a point must be listed in order, since `3.9, 3.10` are versions.
    pub fn ascending(&self) -> Option<Vec<ValueId>> {
        let mut numbers = Vec::new();
        for value in &self.values {
            let number: f64 = value.label.replace('_', "").parse().ok()?;
            numbers.push(Some(number).filter(|number| number.is_finite())?);
        }
        let is_in_order = numbers.is_sorted() || numbers.iter().rev().is_sorted();
        if !is_in_order && self.values.iter().any(|value| value.label.contains('.')) {
            return None;
        }
        let number = |&value: &ValueId| numbers[usize::from(value)];
        let mut values = self.values_where(|_| true);
        values.order_by(&|a, b| number(a).total_cmp(&number(b)));
        let are_distinct = values.windows(2).all(|pair| number(&pair[0]) < number(&pair[1]));
        are_distinct.then_some(values)
    }

    /// The values from least to greatest if they are [numbers](Factor::ascending), and else as declared.
    pub fn natural_order(&self) -> Vec<ValueId> {
        self.ascending().unwrap_or_else(|| self.values_where(|_| true))
    }

    /// The values that `keep` accepts.
    pub fn values_where(&self, keep: impl Fn(&Value) -> bool) -> Vec<ValueId> {
        let mut kept = Vec::new();
        for (id, value) in self.values.iter().enumerate() {
            if keep(value) {
                kept.push(id as ValueId);
            }
        }
        kept
    }
}
