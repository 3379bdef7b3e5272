//! Which combinations of features are built, and in which order.
//!
//! Features only add, so many bugs read "X is on, and nothing that supplies what it needs". A dense
//! array hides those, and X alone shows them. So the plan starts from sparse rows.

use anyhow::Result;
use ct_core::{Choice, Generator, Model, Row, Schema, Space, ValueId};

use super::graph::{Graph, ON};

/// The rows of `model` that are still to be built, given the valid rows that are `done`.
pub(super) fn rows(
    graph: &Graph,
    model: &Model,
    has_singles: bool,
    generator: &Generator,
    done: &[Row],
) -> Result<Vec<Row>> {
    let (mut space, width) = (model.space()?, model.factors.len());
    let ends = [vec![0; width], graph.row_of(&graph.defaults()), vec![ON; width]]
        .map(|wish| nearest(&mut space, &wish, None));
    let mut singles: Vec<_> = (0..width)
        .filter(|_| has_singles)
        .map(|factor| nearest(&mut space, &vec![0; width], Some(factor)))
        .collect();
    // A feature comes after those that it implies, so that the first to fail is the one to blame.
    singles.sort_by_key(|row| row.iter().flatten().filter(|&&value| value == ON).count());
    let mut fixed: Vec<Row> = done.to_vec();
    for row in ends.iter().cloned().chain(singles).flatten() {
        fixed.extend((!fixed.contains(&row)).then_some(row));
    }
    let included = fixed.iter().map(|row| Schema::of_row(row, 0..width)).collect();
    let mut rows = generator.generate(&Model { included, ..model.clone() })?.rows;
    rows.retain(|row| !done.contains(row));
    let first = rows.iter().take_while(|row| fixed.contains(row)).count();
    arrange(graph, &mut rows, first);
    Ok(rows)
}

/// The valid row that has `needed` on, and as much of `wish` as it can.
pub(super) fn nearest(space: &mut Space, wish: &[ValueId], needed: Option<usize>) -> Option<Row> {
    let mut schema = Schema::new(needed.map(|factor| (factor, ON)));
    space.is_possible(&schema).then_some(())?;
    let mut choices: Vec<Choice> =
        wish.iter().enumerate().map(|(factor, &value)| Choice { factor, value }).collect();
    choices.retain(|choice| Some(choice.factor) != needed);
    choices.sort_by_key(|choice| choice.value != ON);
    for choice in choices {
        schema =
            Some(schema.with(choice)).filter(|longer| space.is_possible(longer)).unwrap_or(schema);
    }
    space.complete(&schema)
}

/// After the `first` rows, puts next the one that asks least of the dependencies that is new.
fn arrange(graph: &Graph, rows: &mut [Row], first: usize) {
    let mut settings: Vec<_> = rows.iter().map(|row| graph.dependency_settings(row)).collect();
    for at in first.max(1)..rows.len() {
        let distance =
            |other: &usize| settings[*other].symmetric_difference(&settings[at - 1]).count();
        let next = (at..rows.len()).min_by_key(distance).unwrap_or(at);
        rows[at..=next].rotate_right(1);
        settings[at..=next].rotate_right(1);
    }
}
