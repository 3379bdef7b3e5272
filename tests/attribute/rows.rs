//! Reading the array that an expansion holds.

use ct_runtime::__private::{Registration, Suite};

/// What the expansion says about the test function with this name.
pub(crate) fn suite(function: &str) -> &'static Suite {
    let mut suites = inventory::iter::<Registration>().map(|entry| entry.0);
    suites.find(|suite| suite.module.ends_with(&format!("::{function}"))).unwrap()
}

/// The names of the factors of the test function with this name, joined by spaces.
pub(crate) fn factors(function: &str) -> String {
    let model = ct_text::decode_model(suite(function).model).unwrap();
    model.factors.into_iter().map(|factor| factor.name).collect::<Vec<_>>().join(" ")
}

/// The cases of the test function with this name, sorted, each as its labels joined by spaces.
pub(crate) fn rows(function: &str) -> Vec<String> {
    let suite = suite(function);
    let model = ct_text::decode_model(suite.model).unwrap();
    let labels = |row| {
        let cells = ct_text::shown_cells(&model, row);
        cells.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    };
    let mut rows: Vec<String> = suite.cases.iter().map(|case| labels(case.row)).collect();
    rows.sort();
    rows
}
