//! Which combinations of features are built, and in which order.
//!
//! Features only add, so many bugs read "X is on, and nothing that supplies what it needs". A dense
//! array hides those, and X alone shows them. So the plan starts from sparse rows.

use anyhow::Result;
use ct_core::{Choice, FactorId, Generator, Model, Row, Schema, Space, ValueId};

use super::factors::{Factors, OFF, ON};
use crate::cli::FeaturesArgs;

/// How builds are planned.
pub(super) struct Planner {
    generator: Generator,
    /// Whether each feature is also built alone.
    has_singles: bool,
}

impl Planner {
    pub(super) fn new(args: &FeaturesArgs) -> Self {
        Planner { generator: args.array.generator(), has_singles: !args.no_singles }
    }

    /// The rows of `model` that are still to be built, given the valid rows that are `done`.
    pub(super) fn rows(&self, factors: &Factors, model: &Model, done: &[Row]) -> Result<Vec<Row>> {
        let mut space = model.space()?;
        let mut wanted = usual_rows(factors, &mut space);
        if self.has_singles {
            wanted.extend(single_rows(factors, &mut space));
        }
        let mut fixed = done.to_vec();
        for row in wanted {
            if !fixed.contains(&row) {
                fixed.push(row);
            }
        }

        let mut seeded = model.clone();
        seeded.included = fixed.iter().map(|row| Schema::of_row(row, 0..row.len())).collect();
        let mut rows = self.generator.generate(&seeded)?.rows;
        rows.retain(|row| !done.contains(row));
        let fixed_count = rows.iter().take_while(|row| fixed.contains(row)).count();
        order_by_dependencies(factors, &mut rows, fixed_count);
        Ok(rows)
    }
}

/// No features, the defaults and all features, or the nearest to each that is valid.
fn usual_rows(factors: &Factors, space: &mut Space) -> Vec<Row> {
    let width = factors.members.len();
    let wishes = [vec![OFF; width], factors.default_row(), vec![ON; width]];
    wishes.iter().filter_map(|wish| nearest(space, wish, None)).collect()
}

/// Each factor, with as few others as it can.
fn single_rows(factors: &Factors, space: &mut Space) -> Vec<Row> {
    let none = vec![OFF; factors.members.len()];
    let mut rows: Vec<Row> =
        (0..none.len()).filter_map(|factor| nearest(space, &none, Some(factor))).collect();
    // A feature comes after those that it implies, so that the first to fail is the one to blame.
    rows.sort_by_key(|row| row.iter().filter(|&&value| value == ON).count());
    rows
}

/// The valid row that has `needed` on, and as much of `wish` as it can.
pub(super) fn nearest(
    space: &mut Space,
    wish: &[ValueId],
    needed: Option<FactorId>,
) -> Option<Row> {
    let mut schema = Schema::new(needed.map(|factor| (factor, ON)));
    if !space.is_possible(&schema) {
        return None;
    }
    // The wishes for a feature come before those against one, which it may imply.
    for value in [ON, OFF] {
        for (factor, &wished) in wish.iter().enumerate() {
            if wished != value || Some(factor) == needed {
                continue;
            }
            let longer = schema.with(Choice { factor, value });
            if space.is_possible(&longer) {
                schema = longer;
            }
        }
    }
    space.complete(&schema)
}

/// Leaves the first `fixed_count` rows in place. After that, each next row is the one whose
/// dependencies are most like those of the row before, so that cargo has little to rebuild.
fn order_by_dependencies(factors: &Factors, rows: &mut [Row], fixed_count: usize) {
    let mut settings: Vec<_> =
        rows.iter().map(|row| factors.graph.dependency_settings(&factors.enabled(row))).collect();
    for at in fixed_count.max(1)..rows.len() {
        let previous = &settings[at - 1];
        let distance = |&other: &usize| settings[other].symmetric_difference(previous).count();
        let next = (at..rows.len()).min_by_key(distance).unwrap_or(at);
        rows[at..=next].rotate_right(1);
        settings[at..=next].rotate_right(1);
    }
}
