//! From names as people and spreadsheets write them to a model's factors and values.

use anyhow::{Context, Result, bail};
use ct_core::{Choice, Factor, FactorId, Model, ValueId};

use super::names::{Escape, Names};
use crate::formats::model::ModelFile;
use crate::message::hint;

/// Finds factors and values by name, and writes names that find them.
pub(crate) struct Lookup<'m> {
    pub(crate) model: &'m Model,
    /// Stands before an invalid value.
    invalid_prefix: String,
    /// The line of the model's file on which each constraint starts.
    constraint_lines: &'m [usize],
    factors: Names<FactorId>,
    /// One for each factor.
    values: Vec<Names<ValueId>>,
}

/// When an invalid value is written with its mark.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marking {
    Always,
    /// Only if a valid value has the same name.
    WhereNeeded,
}

impl<'m> Lookup<'m> {
    /// By the labels of `model`, which has no invalid values.
    pub(crate) fn new(model: &'m Model) -> Self {
        Lookup::with_prefix(model, String::new())
    }

    /// In the spelled model, where an invalid value is found with or without its mark.
    pub(crate) fn of_file(file: &'m ModelFile) -> Self {
        let lookup = Lookup::with_prefix(&file.spelled, file.syntax.invalid_prefix.into());
        Lookup { constraint_lines: &file.constraint_lines, ..lookup }
    }

    fn with_prefix(model: &'m Model, invalid_prefix: String) -> Self {
        let mut factors = Names::default();
        let mut values = Vec::new();
        for (id, factor) in model.factors.iter().enumerate() {
            factors.add(&factor.name, id);
            values.push(value_names(factor, &invalid_prefix));
        }
        Lookup { model, invalid_prefix, constraint_lines: &[], factors, values }
    }

    /// A heading for each factor that reads back as that factor.
    pub(super) fn headings(&self, escape: Escape) -> Result<Vec<String>> {
        let mut headings = Vec::new();
        for (id, factor) in self.model.factors.iter().enumerate() {
            let heading = self.factors.cell(id, &factor.name, escape);
            headings.push(heading.with_context(|| lost(&factor.name))?);
        }
        Ok(headings)
    }

    /// A cell for each value of `row` that reads back as that value.
    pub(super) fn cells(
        &self,
        row: &[ValueId],
        marking: Marking,
        escape: Escape,
    ) -> Result<Vec<String>> {
        let mut cells = Vec::new();
        for (factor, &id) in row.iter().enumerate() {
            let value = self.model.value(Choice { factor, value: id });
            let cell = |name: &str| self.values[factor].cell(id, name, escape);
            let may_be_bare = !value.invalid || marking == Marking::WhereNeeded;
            let bare = cell(&value.label).filter(|_| may_be_bare);
            let marked = || cell(&format!("{}{}", self.invalid_prefix, value.label));
            cells.push(bare.or_else(marked).with_context(|| lost(&value.label))?);
        }
        Ok(cells)
    }

    /// The names of all factors and all values.
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        self.model
            .factors
            .iter()
            .flat_map(|factor| factor.values.iter().map(|value| &value.label).chain([&factor.name]))
    }

    /// Says why `row` is not valid.
    pub(super) fn describe_breach(&self, row: &[ValueId]) -> String {
        let mut constraints = self.model.constraints.iter().zip(self.constraint_lines);
        // With helpers, no one constraint need be to blame.
        match constraints.find(|(constraint, _)| self.model.helpers == 0 && !constraint.holds(row))
        {
            Some((_, line)) => {
                format!("the values break the constraint on line {line} of the model")
            }
            None => "the values break the model's constraints, or two are invalid".into(),
        }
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

fn lost(name: &str) -> String {
    format!("in this format, {name:?} would read as another name; rename it, or use CSV")
}

/// Of two values with one name the first here keeps it, so that in `0, ~0` a bare `0` is valid.
fn value_names(factor: &Factor, invalid_prefix: &str) -> Names<ValueId> {
    let label = |value: ValueId| &factor.values[usize::from(value)].label;
    let mut names = Names::default();
    for value in factor.values_where(|value| !value.invalid) {
        names.add(label(value), value);
    }
    let invalid = factor.values_where(|value| value.invalid);
    for prefix in [invalid_prefix, ""] {
        for &value in &invalid {
            names.add(&format!("{prefix}{}", label(value)), value);
        }
    }
    names
}
