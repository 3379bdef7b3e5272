//! From names as people and spreadsheets write them to a model's factors and values.

use std::collections::HashMap;

use anyhow::{Result, bail};
use ct_core::{FactorId, Model, ValueId};

use crate::formats::model::ModelFile;
use crate::formats::number::number;
use crate::message::hint;

/// Finds factors and values by name.
pub(crate) struct Lookup<'m> {
    pub(crate) model: &'m Model,
    factors: Names<FactorId>,
    values: Vec<Names<ValueId>>,
}

/// Things by their exact names, and by looser ones. A loose name that two things have finds neither.
struct Names<T> {
    exact: HashMap<String, T>,
    loose: HashMap<String, Option<T>>,
}

/// `name` without what a spreadsheet changes: case, spacing, and the spelling of a number.
fn loosely(name: &str) -> String {
    let name = name.trim().trim_start_matches('\'').trim_matches('"').to_uppercase();
    // `1,234` is a thousand in some places and about one in others.
    let is_decimal_comma = name.split_once(',').is_some_and(|(_, decimals)| decimals.len() != 3);
    let number = number(&if is_decimal_comma { name.replace(',', ".") } else { name.clone() });
    number.map_or_else(
        || name.split_whitespace().collect::<Vec<_>>().join(" "),
        |number| number.to_string(),
    )
}

impl<T: Copy + PartialEq> Names<T> {
    fn new(named: impl Iterator<Item = (String, T)>) -> Self {
        let mut names = Names { exact: HashMap::new(), loose: HashMap::new() };
        for (name, thing) in named {
            let known = names.loose.entry(loosely(&name)).or_insert(Some(thing));
            *known = known.filter(|known| *known == thing);
            names.exact.entry(name).or_insert(thing);
        }
        names
    }

    fn get(&self, name: &str) -> Option<T> {
        let exact = |name: &str| self.exact.get(name).copied();
        exact(name)
            .or_else(|| exact(name.trim().trim_start_matches('\'')))
            .or_else(|| *self.loose.get(&loosely(name))?)
    }
}

impl<'m> Lookup<'m> {
    /// By the labels of `model`.
    pub(crate) fn new(model: &'m Model) -> Self {
        let labels = |factor: &ct_core::Factor| {
            Names::new(factor.values.iter().map(|value| value.label.clone()).zip(0..))
        };
        let factors = Names::new(model.factors.iter().map(|factor| factor.name.clone()).zip(0..));
        Lookup { model, factors, values: model.factors.iter().map(labels).collect() }
    }

    /// By every alias too, and for an invalid value with or without its mark.
    pub(crate) fn of_file(file: &'m ModelFile) -> Self {
        let values = |(id, factor): (usize, &ct_core::Factor)| {
            let mut named: Vec<(String, ValueId)> = file
                .names(id)
                .flat_map(|(value, names)| names.iter().map(move |name| (name.clone(), value)))
                .collect();
            named.sort_by_key(|(_, value)| factor.values[usize::from(*value)].invalid);
            let invalid =
                named.iter().filter(|(_, value)| factor.values[usize::from(*value)].invalid);
            let marked: Vec<_> =
                invalid.map(|(name, value)| (file.mark_invalid(name), *value)).collect();
            Names::new(named.into_iter().chain(marked))
        };
        Lookup {
            values: file.model.factors.iter().enumerate().map(values).collect(),
            ..Lookup::new(&file.model)
        }
    }

    pub(crate) fn factor(&self, name: &str) -> Option<FactorId> {
        self.factors.get(name)
    }

    pub(crate) fn find_value(&self, factor: FactorId, name: &str) -> Option<ValueId> {
        self.values[factor].get(name)
    }

    pub(crate) fn value(&self, factor: FactorId, name: &str) -> Result<ValueId> {
        let (found, factor) = (self.find_value(factor, name), &self.model.factors[factor]);
        match found {
            Some(value) => Ok(value),
            None if name.trim().is_empty() => bail!("`{}` has no value", factor.name),
            None => bail!(
                "`{name}` is not a value of `{}`{}",
                factor.name,
                hint(name, factor.values.iter().map(|value| &*value.label))
            ),
        }
    }
}
