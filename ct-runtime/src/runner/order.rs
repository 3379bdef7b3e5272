//! The order in which the runner starts cases: where history expects a failure, first.

use crate::journal;
use crate::suite::{Case, Suite};

/// Every case of `suites`, and a further one for each recent cause that no case has.
pub(super) fn cases(
    suites: &[&'static Suite],
    heeds_history: bool,
) -> Vec<(&'static Suite, &'static Case)> {
    let mut all = Vec::new();
    for &suite in suites {
        let history = heeds_history
            .then(|| journal::memory(suite))
            .flatten()
            .map(|memory| memory.history)
            .filter(|history| !history.is_empty());
        let Some(history) = history else {
            all.extend(suite.cases.iter().map(|case| (false, suite, case)));
            continue;
        };
        let (model, (array, known)) = (suite.model(), suite.cases.split_at(suite.array_size()));
        for (at, row) in history
            .arrange(&model, array.iter().map(|case| case.row.to_vec()).collect())
            .into_iter()
            .enumerate()
        {
            let is_suspect = history.is_suspect(&model, &row);
            let added = |row: Vec<_>| Case {
                name: format!("recent_{}_{}", at + 1, ct_text::slug(&model, &row, 60)).leak(),
                row: row.leak(),
                known: None,
            };
            all.push((
                is_suspect,
                suite,
                array
                    .iter()
                    .find(|case| case.row == row)
                    .unwrap_or_else(|| Box::leak(added(row).into())),
            ));
        }
        all.extend(known.iter().map(|case| (false, suite, case)));
    }
    all.sort_by_key(|(is_suspect, ..)| !is_suspect);
    all.into_iter().map(|(_, suite, case)| (suite, case)).collect()
}
