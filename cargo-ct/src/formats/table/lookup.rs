//! From names as people and spreadsheets write them to a model's factors and values.

use anyhow::{Result, bail};
use ct_core::{Choice, Factor, FactorId, Model, ValueId};

use super::names::Names;
use crate::formats::model::ModelFile;
use crate::message::hint;

/// Finds factors and values by name.
pub(crate) struct Lookup<'m> {
    pub(crate) model: &'m Model,
    factors: Names<FactorId>,
    /// One for each factor.
    values: Vec<Names<ValueId>>,
}

impl<'m> Lookup<'m> {
    /// By the labels of `model`.
    pub(super) fn new(model: &'m Model) -> Self {
        Lookup::with_values(model, model.factors.iter().map(labels).collect())
    }

    /// By every alias too, and for an invalid value with or without its mark.
    pub(crate) fn of_file(file: &'m ModelFile) -> Self {
        let factors = 0..file.model.factors.len();
        Lookup::with_values(&file.model, factors.map(|factor| aliases(file, factor)).collect())
    }

    fn with_values(model: &'m Model, values: Vec<Names<ValueId>>) -> Self {
        let mut factors = Names::default();
        for (id, factor) in model.factors.iter().enumerate() {
            factors.add(&factor.name, id);
        }
        Lookup { model, factors, values }
    }

    /// The factor of this name.
    pub(crate) fn factor(&self, name: &str) -> Option<FactorId> {
        self.factors.get(name)
    }

    /// Whether `factor` has a value of this name.
    pub(super) fn has_value(&self, factor: FactorId, name: &str) -> bool {
        self.values[factor].get(name).is_some()
    }

    /// The value of this name, or an error that suggests one.
    pub(crate) fn value(&self, factor: FactorId, name: &str) -> Result<ValueId> {
        if let Some(value) = self.values[factor].get(name) {
            return Ok(value);
        }
        let factor = &self.model.factors[factor];
        if name.trim().is_empty() {
            bail!("`{}` has no value", factor.name);
        }
        let labels = factor.values.iter().map(|value| value.label.as_str());
        bail!("`{name}` is not a value of `{}`{}", factor.name, hint(name, labels))
    }
}

fn labels(factor: &Factor) -> Names<ValueId> {
    let mut names = Names::default();
    for (id, value) in (0..).zip(&factor.values) {
        names.add(&value.label, id);
    }
    names
}

fn aliases(file: &ModelFile, factor: FactorId) -> Names<ValueId> {
    let valid = file.model.factors[factor].values_where(|value| !value.invalid);
    let invalid = file.model.factors[factor].values_where(|value| value.invalid);
    let mut names = Names::default();
    // The valid come first, so that in `0, ~0` a bare `0` is the valid one.
    for &value in valid.iter().chain(&invalid) {
        for name in file.names(Choice { factor, value }) {
            names.add(name, value);
        }
    }
    for value in invalid {
        for name in file.names(Choice { factor, value }) {
            names.add(&file.mark_invalid(name), value);
        }
    }
    names
}
