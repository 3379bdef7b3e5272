//! The factors of `--costly`, whose every setting means another machine, image or build.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use ct_core::{Condition, FactorId, Row, Schema, ValueId};

use crate::formats::model::ModelFile;
use crate::message::hint;

/// Perhaps none.
#[derive(Default)]
pub(crate) struct Costly {
    pub(crate) factors: Vec<FactorId>,
}

impl Costly {
    /// The factors of `file` that have these names.
    pub(crate) fn named(names: &[String], file: &ModelFile) -> Result<Self> {
        let mut factors = Vec::new();
        for name in names.iter().map(|name| name.trim()) {
            factors.push(file.factor(name).with_context(|| {
                format!("--costly: there is no factor `{name}`{}", hint(name, file.factor_names()))
            })?);
        }
        factors.sort_unstable();
        factors.dedup();
        Ok(Costly { factors })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.factors.is_empty()
    }

    fn setting(&self, row: &[ValueId]) -> Schema {
        Schema::of_row(row, self.factors.iter().copied())
    }

    /// That a row has the setting of one of `rows`.
    pub(crate) fn is_as_in<'r>(&self, rows: impl Iterator<Item = &'r Row>) -> Condition {
        let mut settings = Vec::from_iter(rows.map(|row| self.setting(row)));
        settings.sort();
        settings.dedup();
        Condition::contains_any(&settings)
    }

    /// `items` in a batch for each setting, in the order in which they first come. With no costly
    /// factors, each is a batch of its own.
    pub(crate) fn batches<T>(&self, items: Vec<T>, row: fn(&T) -> &Row) -> Vec<Vec<T>> {
        if self.is_empty() {
            return items.into_iter().map(|item| vec![item]).collect();
        }
        let mut batches = Vec::new();
        let mut positions = BTreeMap::new();
        for item in items {
            let position = *positions.entry(self.setting(row(&item))).or_insert(batches.len());
            if position == batches.len() {
                batches.push(Vec::new());
            }
            batches[position].push(item);
        }
        batches
    }

    /// `rows` with those of each setting together.
    pub(crate) fn grouped(&self, rows: Vec<Row>) -> Vec<Row> {
        self.batches(rows, |row| row).concat()
    }
}
