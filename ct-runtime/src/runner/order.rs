//! The order in which the runner starts cases: where history expects a failure, first.

use ct_core::lean::CollectVec;
use ct_core::{Model, Row};
use ct_driver::HistoryFile;

use crate::folder;
use crate::suite::{Case, Suite};

pub(super) type Cases = Vec<(&'static Suite, &'static Case)>;

/// What earlier runs have shown of `suite`.
pub(super) fn history_file(suite: &Suite) -> Option<HistoryFile> {
    Some(HistoryFile::load(&folder::path()?, &suite.file_stem()))
}

/// Every case of `suites`, as the expansions have them.
pub(super) fn as_listed(suites: &[&'static Suite]) -> Cases {
    let mut cases = Cases::new();
    for &suite in suites {
        cases.extend(suite.cases.iter().map(|case| (suite, case)));
    }
    cases
}

/// Every case of `suites`, and a further one for each recent cause that no case has.
pub(super) fn by_history(suites: &[&'static Suite]) -> Cases {
    let mut suspects = Cases::new();
    let mut others = Cases::new();
    for &suite in suites {
        let history = history_file(suite).map(|file| file.history).unwrap_or_default();
        if history.is_empty() {
            others.extend(as_listed(&[suite]));
            continue;
        }
        let model = suite.model();
        let array = suite.array();
        let rows =
            history.arrange(&model, array.iter().map(|case| case.row.to_vec()).collect_vec());
        // Only the rows that lead go ahead of other functions' cases.
        let leading = rows.iter().take_while(|row| history.is_suspect(&model, row)).count();
        for (number, row) in (1..).zip(rows) {
            let list = if number <= leading { &mut suspects } else { &mut others };
            let listed = array.iter().find(|case| case.row == row);
            list.push((suite, listed.unwrap_or_else(|| added_case(&model, number, row))));
        }
        others.extend(suite.cases[array.len()..].iter().map(|known_bug| (suite, known_bug)));
    }
    suspects.extend(others);
    suspects
}

/// It is leaked, since it lasts as long as the cases of an expansion do.
fn added_case(model: &Model, number: usize, row: Row) -> &'static Case {
    let name = format!("recent_{number}_{}", ct_text::slug(model, &row, ct_text::CASE_SLUG_LENGTH));
    Box::leak(Box::new(Case { name: name.leak(), row: row.leak(), known: None }))
}
