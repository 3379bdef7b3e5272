//! What the reader of any format returns: a model, and where in the file each part of it stands.

use ct_core::{Condition, Factor, Group, Model, Value};

/// A model as its file has it, not yet checked.
pub(super) struct ParsedModel<'t> {
    pub(super) factors: Vec<ParsedFactor<'t>>,
    /// How many variables the constraints have beyond the factors.
    pub(super) helpers: usize,
    pub(super) constraints: Vec<ParsedConstraint<'t>>,
    pub(super) groups: Vec<Group>,
    pub(super) strength: usize,
    /// The rows that the file has, as the text of a table.
    pub(super) test_set: Option<String>,
}

/// A factor, and the text that declares it.
pub(super) struct ParsedFactor<'t> {
    pub(super) place: &'t str,
    pub(super) name: String,
    pub(super) declared: Type,
    pub(super) values: Vec<ParsedValue>,
}

/// What a file says that a factor's values are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Type {
    /// It does not say.
    Inferred,
    Integer,
    Enum,
    Boolean,
    /// Off or on. That the constraints leave it only one of those is common, and no sign of a slip.
    Variable,
}

/// A value, with all its names.
#[derive(Clone)]
pub(super) struct ParsedValue {
    /// The main name, and then any aliases.
    pub(super) names: Vec<String>,
    pub(super) weight: u32,
    pub(super) is_invalid: bool,
}

/// A constraint, and the text where it starts.
pub(super) struct ParsedConstraint<'t> {
    pub(super) place: &'t str,
    pub(super) condition: Condition,
    /// Those of its divisions whose divisor has a value of zero.
    pub(super) divisions: Vec<Division<'t>>,
}

/// A division that may be by zero. That is an error only if the constraints allow it.
pub(super) struct Division<'t> {
    pub(super) place: &'t str,
    /// The rows in which it is evaluated, and the divisor is zero.
    pub(super) by_zero: Condition,
}

impl<'t> ParsedModel<'t> {
    /// One that has nothing but `factors`.
    pub(super) fn new(factors: Vec<ParsedFactor<'t>>, strength: usize) -> Self {
        ParsedModel {
            factors,
            helpers: 0,
            constraints: Vec::new(),
            groups: Vec::new(),
            strength,
            test_set: None,
        }
    }

    /// The same, for the engine. Factors, values and constraints keep their positions.
    pub(super) fn to_model(&self) -> Model {
        let mut model = Model::new(self.factors.iter().map(ParsedFactor::to_factor).collect());
        model.constraints = self.constraints.iter().map(|each| each.condition.clone()).collect();
        model.helpers = self.helpers;
        model.groups = self.groups.clone();
        model.strength = self.strength;
        model
    }
}

impl ParsedFactor<'_> {
    fn to_factor(&self) -> Factor {
        let values = self.values.iter().map(ParsedValue::to_value).collect();
        Factor { name: self.name.clone(), values, only_if: None }
    }
}

impl ParsedValue {
    /// The main name, which is the one that constraints and reports use.
    pub(super) fn label(&self) -> &str {
        &self.names[0]
    }

    fn to_value(&self) -> Value {
        Value { label: self.label().to_owned(), weight: self.weight, invalid: self.is_invalid }
    }
}
