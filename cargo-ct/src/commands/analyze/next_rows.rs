//! The rows that are worth running next.

use std::collections::HashSet;

use ct_core::{Cause, Generator, Narrowing, Row, Schema};
use ct_driver::RunLog;

use crate::formats::model::ModelFile;

/// Up to `count` rows that narrowing can ask for without knowing the outcome of any.
pub(super) fn for_narrowing(narrowing: &mut Narrowing, count: usize) -> Vec<Row> {
    std::iter::from_fn(|| narrowing.ask()).take(count).collect()
}

/// Up to `count` untried rows without a known cause, which cover what the results do not.
pub(super) fn for_coverage(
    file: &ModelFile,
    causes: &[Cause],
    log: &RunLog,
    count: usize,
) -> Vec<Row> {
    let mut model = file.model.clone();
    model.constraints.extend(causes.iter().map(|cause| !file.aliases.restrict(&cause.condition())));
    let Ok(mut space) = model.space() else { return Vec::new() };
    let resolved = file.aliases.fold_all(log.resolved_rows());
    let covering = resolved.iter().filter(|row| space.allows(row));
    model.included = covering.map(|row| Schema::of_row(row, 0..row.len())).collect();
    // The results may have a great many rows, so no time is spent on shrinking the array.
    let generator = Generator { effort: 0, ..Generator::default() };
    let Ok(array) = generator.generate(&model) else { return Vec::new() };
    let tried: HashSet<Row> =
        log.records().iter().map(|record| file.aliases.fold(&record.row)).collect();
    array.rows.into_iter().filter(|row| !tried.contains(row)).take(count).collect()
}
