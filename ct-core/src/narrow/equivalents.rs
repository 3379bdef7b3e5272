//! Schemas that no run can tell apart, because they are in the same rows.

use super::knowledge::Knowledge;
use super::theory::Hypothesis;
use crate::solve::Solver;
use crate::{Choice, Schema, ValueId};

/// The other minimal schemas that the constraints put in exactly the rows of `fault`.
pub(super) fn alternatives(known: &Knowledge, fault: &Hypothesis) -> Vec<Schema> {
    let Some(schema) = fault.cube.as_schema() else { return Vec::new() };
    equivalents(known, &schema, &mut known.space.solver.clone())
}

/// A schema that is equivalent to `fault` where no other fault is, and has fewer first values. Those
/// are usually "off", and "`c` is on" says more than "`b` is off".
pub(super) fn plainer(known: &Knowledge, fault: &Hypothesis) -> Option<Schema> {
    let own = fault.cube.as_schema()?;
    let others = known.theory.avoidance(&|other| other.is_fault() && other.cube != fault.cube);
    let mut solver = known.solver(others)?;
    let is_cleared = |schema: &Schema| known.evidence.clears(&known.cube_of(schema));
    // Without its invalid value, a cause could not be checked in the rows that have it.
    let invalid = own.choices().iter().find(|&&choice| known.model.value(choice).invalid);
    let is_better = |other: &Schema| {
        obscurity(other) < obscurity(&own)
            && invalid.is_none_or(|choice| other.choices().contains(choice))
            && other.choices().iter().all(|choice| is_cleared(&other.without(choice.factor)))
            // A row with an invalid value can pass although it has another fault.
            && !is_cleared(other)
    };
    equivalents(known, &own, &mut solver).into_iter().find(is_better)
}

/// How many first values `schema` has, and then how many in all.
fn obscurity(schema: &Schema) -> [usize; 2] {
    let first_values = schema.choices().iter().filter(|choice| choice.value == 0).count();
    [first_values, schema.degree()]
}

/// Other minimal schemas that are in exactly those rows of `solver` that have `schema`.
fn equivalents(known: &Knowledge, schema: &Schema, solver: &mut Solver) -> Vec<Schema> {
    let first_values = vec![0; known.levels.len()];
    let Some(row) = solver.nearest(&first_values, schema.choices()) else { return Vec::new() };
    let mut closure = Schema::default();
    for (factor, &value) in row.iter().enumerate() {
        let choice = Choice { factor, value };
        if known.model.is_active(factor, &row) && implies(solver, schema, choice) {
            closure = closure.with(choice);
        }
    }
    let mut is_equivalent =
        |other: &Schema| schema.choices().iter().all(|&choice| implies(solver, other, choice));
    let mut found = Vec::new();
    for replaced in schema.choices() {
        let mut other = closure.without(replaced.factor);
        if !is_equivalent(&other) {
            continue;
        }
        for choice in closure.choices() {
            let shorter = other.without(choice.factor);
            if is_equivalent(&shorter) {
                other = shorter;
            }
        }
        if !found.contains(&other) {
            found.push(other);
        }
    }
    found
}

/// Whether every row of `solver` that has `schema` has `choice`.
fn implies(solver: &mut Solver, schema: &Schema, choice: Choice) -> bool {
    if schema.value(choice.factor).is_some() {
        return true;
    }
    let level = solver.levels()[choice.factor] as ValueId;
    let mut others = (0..level).filter(|&value| value != choice.value);
    !others.any(|value| solver.is_possible(schema.with(Choice { value, ..choice }).choices()))
}
