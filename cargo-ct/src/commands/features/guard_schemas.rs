//! A condition spelled out as the combinations of features that meet it.
//!
//! One guard can stand for dozens of combinations, and narrowing each would take hundreds of builds.
//!
//! Take `a && (b || c)`. Some row that meets it is `a b c`. Without `b`, all rows with what is left
//! still meet it, and nothing more can go, so `a c` is one schema. A row that meets the condition
//! and lacks `a c` gives `a b` in the same way. Then no row is left.

use ct_core::{Condition, Model, Row, Schema, Space};

use super::factors::{OFF, ON};

/// A guard with more schemas than this is left to narrowing, since nobody would read them.
const MAX_SCHEMAS: usize = 500;

/// Minimal schemas that together have every valid row that meets `condition`, with none to spare.
pub(super) fn minimal_schemas(model: &Model, condition: &Condition) -> Option<Vec<Schema>> {
    let mut unmet = space_where(model, vec![!condition.clone()]);
    let mut schemas = Vec::new();
    while let Some(row) = uncovered_row(model, condition, &schemas) {
        if schemas.len() == MAX_SCHEMAS {
            return None;
        }
        schemas.push(match &mut unmet {
            Some(unmet) => minimize(&row, condition, unmet),
            None => Schema::default(),
        });
    }
    // Later schemas may together have all the rows of an earlier one.
    for at in (0..schemas.len()).rev() {
        let schema = schemas.remove(at);
        if uncovered_row(model, condition, &schemas).is_some() {
            schemas.push(schema);
        }
    }
    schemas.sort();
    Some(schemas)
}

/// The valid rows that also meet `constraints`, if there are any.
fn space_where(model: &Model, constraints: Vec<Condition>) -> Option<Space> {
    let mut model = model.clone();
    model.constraints.extend(constraints);
    model.space().ok()
}

/// A valid row that meets `condition` and has none of `schemas`.
fn uncovered_row(model: &Model, condition: &Condition, schemas: &[Schema]) -> Option<Row> {
    let mut constraints: Vec<Condition> =
        schemas.iter().map(|schema| !Condition::contains(schema)).collect();
    constraints.push(condition.clone());
    space_where(model, constraints)?.complete(&Schema::default())
}

/// Drops values from `row` for as long as no row of `unmet` has those that are left.
fn minimize(row: &Row, condition: &Condition, unmet: &mut Space) -> Schema {
    // Of two ways to say the same, this order keeps the feature that the condition itself names.
    let mut factors: Vec<usize> = (0..row.len()).collect();
    factors.sort_by_key(|&factor| {
        let mut flipped = row.clone();
        flipped[factor] = if row[factor] == ON { OFF } else { ON };
        !condition.holds(&flipped)
    });
    let mut schema = Schema::of_row(row, 0..row.len());
    for factor in factors {
        let shorter = schema.without(factor);
        if !unmet.is_possible(&shorter) {
            schema = shorter;
        }
    }
    schema
}
