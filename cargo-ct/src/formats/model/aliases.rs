//! Values with several names.
//!
//! An array covers `x|y` as one value, and its rows take the names in turn. A system may still fail
//! on `y` alone. So runs are recorded and narrowed in a *spelled* model, where each name is a value.
//! The aliases come after all main names, so a row of the plain model is one of the spelled model too.

use std::collections::HashSet;

use ct_core::{Choice, Condition, FactorId, Model, Row, Schema, Value, ValueId};

use super::parsed::ParsedFactor;

/// The way between a model and its spelled form.
pub(crate) struct Aliases {
    /// For each factor and each of its values, the spelled values that are its names.
    names: Vec<Vec<Vec<ValueId>>>,
    /// For each factor and each of its spelled values, the value that it is a name of.
    named: Vec<Vec<ValueId>>,
}

impl Aliases {
    /// Those of `factors`, and the spelled form of their `model`.
    pub(super) fn new(factors: &[ParsedFactor], model: &Model) -> (Self, Model) {
        let mut aliases = Aliases { names: Vec::new(), named: Vec::new() };
        let mut spelled = model.clone();
        for (parsed, factor) in factors.iter().zip(&mut spelled.factors) {
            let mut named = factor.values_where(|_| true);
            let mut names: Vec<Vec<ValueId>> = named.iter().map(|&value| vec![value]).collect();
            for (id, value) in parsed.values.iter().enumerate() {
                for alias in &value.names[1..] {
                    names[id].push(named.len() as ValueId);
                    named.push(id as ValueId);
                    factor.values.push(Value { label: alias.clone(), ..factor.values[id].clone() });
                }
            }
            aliases.names.push(names);
            aliases.named.push(named);
        }
        if aliases.exist() {
            spelled.constraints =
                model.constraints.iter().map(|each| aliases.widen(each)).collect();
        }
        (aliases, spelled)
    }

    fn exist(&self) -> bool {
        self.names.iter().zip(&self.named).any(|(values, spelled)| values.len() < spelled.len())
    }

    /// `condition`, for the spelled model: what holds of a value holds of each of its names.
    fn widen(&self, condition: &Condition) -> Condition {
        condition.rewrite(|factor, values| {
            let names = values.iter().flat_map(|&value| &self.names[factor][usize::from(value)]);
            Condition::one_of(factor, names.copied())
        })
    }

    /// A `condition` of the spelled model, for the rows that have main names only.
    pub(crate) fn restrict(&self, condition: &Condition) -> Condition {
        condition.rewrite(|factor, mut values| {
            values.retain(|&value| usize::from(value) < self.names[factor].len());
            Condition::one_of(factor, values)
        })
    }

    /// That a row spells each value as `rows` do, if they have but one name for each. Whoever ran
    /// them did not take the aliases in turn, and need not be asked to.
    pub(crate) fn is_spelled_as_in<'r>(
        &self,
        rows: impl Iterator<Item = &'r Row> + Clone,
    ) -> Condition {
        let mut unused = Vec::new();
        for (factor, values) in self.names.iter().enumerate() {
            for names in values.iter().filter(|names| names.len() > 1) {
                let mut others = names.clone();
                others.retain(|&name| rows.clone().all(|row| row[factor] != name));
                if others.len() + 1 < names.len() {
                    return Condition::constant(true);
                }
                // A value that no row has keeps its main name.
                let spared = usize::from(others.len() == names.len());
                unused.push(Condition::one_of(factor, others.split_off(spared)));
            }
        }
        !Condition::any(unused)
    }

    /// The row of the plain model that `spelled` is a spelling of.
    pub(crate) fn fold(&self, spelled: &[ValueId]) -> Row {
        self.named.iter().zip(spelled).map(|(named, &name)| named[usize::from(name)]).collect()
    }

    /// The same, for each of `rows`.
    pub(crate) fn fold_all<'r>(&self, rows: impl IntoIterator<Item = &'r Row>) -> Vec<Row> {
        rows.into_iter().map(|row| self.fold(row)).collect()
    }

    /// The same, for a part of a row.
    pub(crate) fn fold_schema(&self, spelled: &Schema) -> Schema {
        let fold = |&Choice { factor, value }| Choice {
            factor,
            value: self.named[factor][usize::from(value)],
        };
        spelled.choices().iter().map(fold).collect()
    }

    /// `rows` with each value's names taken in turn, but spelled as `given` where those are in them.
    /// The `steady` factors take a turn only where one of them has changed since the row before.
    pub(crate) fn spell(&self, rows: &[Row], given: &[Schema], steady: &[FactorId]) -> Vec<Row> {
        let mut spelled = rows.to_vec();
        if !self.exist() {
            return spelled;
        }
        for (factor, values) in self.names.iter().enumerate() {
            let mut turns: Vec<_> = values.iter().map(|names| names.iter().cycle()).collect();
            for (at, row) in rows.iter().enumerate() {
                let is_unchanged = |&other: &FactorId| rows[at - 1][other] == row[other];
                if at > 0 && steady.contains(&factor) && steady.iter().all(is_unchanged) {
                    spelled[at][factor] = spelled[at - 1][factor];
                } else {
                    let turn = &mut turns[usize::from(row[factor])];
                    spelled[at][factor] = *turn.next().expect("every value has a name");
                }
            }
        }
        let mut claimed = HashSet::new();
        for schema in given {
            let folded = self.fold_schema(schema);
            let hosts: Vec<usize> = (0..rows.len()).filter(|&at| folded.is_in(&rows[at])).collect();
            let free = hosts.iter().find(|at| !claimed.contains(*at));
            // Two given rows that differ only in their spelling were one to the generator.
            let host = free.copied().unwrap_or_else(|| {
                spelled.push(spelled[hosts[0]].clone());
                spelled.len() - 1
            });
            claimed.insert(host);
            for choice in schema.choices() {
                spelled[host][choice.factor] = choice.value;
            }
        }
        let mut seen = HashSet::new();
        spelled.retain(|row| seen.insert(row.clone()));
        spelled
    }
}
