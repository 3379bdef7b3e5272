//! The rows with as few features as can be.
//!
//! Features only add. So if some code lacks what it uses in any build, it lacks that in a *least
//! set* of its condition: a build that has the code, and would not with any feature less.

use anyhow::Result;
use ct_core::{Choice, Condition, Model, Row, Schema, Space, ValueId};

use crate::commands::features::factors::{OFF, ON};

/// The most least rows of one term. It has several only through the likes of `at-least-one-of`.
const MAX_LEAST_ROWS: usize = 8;

/// Finds such rows among the valid ones.
pub(crate) struct Sparse<'m> {
    model: &'m Model,
    pub(super) space: Space,
}

impl<'m> Sparse<'m> {
    pub(crate) fn new(model: &'m Model) -> Result<Self> {
        Ok(Sparse { model, space: model.space()? })
    }

    /// The row that has just the features of `term`, if that is valid.
    pub(super) fn exact(&mut self, term: &Schema) -> Option<Row> {
        let width = self.model.factors.len();
        let row: Row = (0..width).map(|factor| term.value(factor).unwrap_or(OFF)).collect();
        self.space.allows(&row).then_some(row)
    }

    /// A valid row with `term`, in which no other feature can be turned off.
    pub(crate) fn least_row(&mut self, term: &Schema) -> Option<Row> {
        let none = vec![OFF; self.model.factors.len()];
        self.exact(term).or_else(|| nearest(&mut self.space, term, &none))
    }

    /// The least sets of a condition with these `terms`.
    pub(super) fn least_sets(&mut self, terms: &[Schema]) -> Vec<Row> {
        let mut rows = Vec::new();
        for term in terms {
            match self.exact(term) {
                Some(row) => rows.push(row),
                None => rows.extend(self.least_rows(term)),
            }
        }
        let has_smaller =
            |row: &Row| rows.iter().any(|other| other != row && is_subset(other, row));
        rows.iter().filter(|row| !has_smaller(row)).cloned().collect()
    }

    /// The rows that [`Sparse::least_row`] could return.
    fn least_rows(&mut self, term: &Schema) -> Vec<Row> {
        let mut rows = Vec::from_iter(self.least_row(term));
        let none = vec![OFF; self.model.factors.len()];
        let mut others = None;
        while let Some(latest) = rows.last()
            && rows.len() < MAX_LEAST_ROWS
        {
            let on = Schema::of_row(latest, (0..latest.len()).filter(|&at| latest[at] == ON));
            let others = others.get_or_insert_with(|| self.model.clone());
            others.constraints.push(!Condition::contains(&on));
            let next = others.space().ok().and_then(|mut space| nearest(&mut space, term, &none));
            let Some(next) = next else { break };
            rows.push(next);
        }
        rows
    }

    /// The valid row that is most like `wish`.
    pub(super) fn most_like(&mut self, wish: Row) -> Option<Row> {
        if self.space.allows(&wish) {
            return Some(wish);
        }
        nearest(&mut self.space, &Schema::default(), &wish)
    }
}

fn is_subset(row: &[ValueId], other: &[ValueId]) -> bool {
    row.iter().zip(other).all(|(&value, &other)| value == OFF || other == ON)
}

/// The valid row that has `needed`, and as much of `wish` as it can.
fn nearest(space: &mut Space, needed: &Schema, wish: &[ValueId]) -> Option<Row> {
    let mut row = space.nearest(wish, needed)?;
    let mut schema = needed.clone();
    // The wishes for a feature come before those against one, which it may imply.
    for value in [ON, OFF] {
        for factor in 0..wish.len() {
            if wish[factor] != value || needed.value(factor).is_some() {
                continue;
            }
            let longer = schema.with(Choice { factor, value });
            if row[factor] != value {
                let Some(better) = space.nearest(&row, &longer) else { continue };
                row = better;
            }
            schema = longer;
        }
    }
    Some(row)
}
