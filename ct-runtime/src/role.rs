//! Why this process is running.
//!
//! A role comes as one more test filter, which matches no test. Unlike a variable, an argument is
//! not passed on to what a test spawns, and cannot be left exported.

use std::sync::LazyLock;

use ct_core::{Row, ValueId};

/// The argument with which a replay command asks for `CT_ROW` and nothing else.
pub(crate) const REPLAY: &str = "ct-replay";

/// The argument with which `cargo ct` asks what functions there are.
pub(crate) const DESCRIBE: &str = "ct-describe";

const CHILD: &str = "ct-row=";

pub(crate) enum Role {
    /// To run tests.
    Tests,
    /// To run the row in `CT_ROW`.
    Replay,
    /// To describe its functions, and run nothing.
    Describe,
    /// To run one row for a parent, and tell it the outcome.
    Child(Row),
}

pub(crate) static ARGUMENTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    std::env::args_os().map(|argument| argument.to_string_lossy().into_owned()).collect()
});

pub(crate) static ROLE: LazyLock<Role> = LazyLock::new(|| {
    let child = ARGUMENTS.iter().find_map(|argument| parse_row(argument.strip_prefix(CHILD)?));
    let has = |marker: &str| ARGUMENTS.iter().any(|argument| argument == marker);
    match child {
        Some(row) => Role::Child(row),
        None if has(REPLAY) => Role::Replay,
        None if has(DESCRIBE) => Role::Describe,
        None => Role::Tests,
    }
});

/// The arguments that make a child run `row` in the place of the test of this name.
pub(crate) fn child_arguments(test: &str, row: &[ValueId]) -> [String; 6] {
    [
        test,
        &format!("{CHILD}{}", format_row(row)),
        "--exact",
        "--nocapture",
        "--include-ignored",
        "--quiet",
    ]
    .map(String::from)
}

pub(crate) fn format_row(row: &[ValueId]) -> String {
    row.iter().map(|value| format!("{value},")).collect()
}

pub(crate) fn parse_row(text: &str) -> Option<Row> {
    text.split_terminator(',').map(|value| value.parse().ok()).collect()
}
