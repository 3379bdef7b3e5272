//! Why a test binary was started.
//!
//! A role comes as one more test filter, which matches no test. Unlike a variable, an argument is
//! not passed on to what a test spawns, and cannot be left exported.

use ct_core::{Row, ValueId};

/// The argument with which a replay command asks for `CT_ROW` and nothing else. `=` and a
/// package may follow it.
pub const REPLAY: &str = "ct-replay";

/// The argument with which `cargo ct` asks what functions there are.
pub(super) const DESCRIBE: &str = "ct-describe";

/// Begins the argument that has a child's row.
const CHILD: &str = "ct-row=";

/// Why a test binary was started.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// To run tests.
    Tests,
    /// To run the row in `CT_ROW`.
    Replay {
        /// The package that has the function, if the command starts the tests of several.
        package: Option<String>,
    },
    /// To describe its functions, and run nothing.
    Describe,
    /// To run this row for a parent, and tell it the outcome.
    Child(Row),
}

impl Role {
    /// The role of a binary that has these arguments.
    pub fn of(arguments: &[String]) -> Role {
        for argument in arguments {
            if let Some(row) = argument.strip_prefix(CHILD).and_then(parse_row) {
                return Role::Child(row);
            } else if argument == REPLAY {
                return Role::Replay { package: None };
            } else if let Some((REPLAY, package)) = argument.split_once('=') {
                return Role::Replay { package: Some(package.into()) };
            } else if argument == DESCRIBE {
                return Role::Describe;
            }
        }
        Role::Tests
    }
}

/// The argument that makes a binary a [`Role::Child`].
pub(super) fn child_argument(row: &[ValueId]) -> String {
    let mut argument = String::from(CHILD);
    for value in row {
        argument += &format!("{value},");
    }
    argument
}

fn parse_row(text: &str) -> Option<Row> {
    text.split_terminator(',').map(|value| value.parse().ok()).collect()
}
