//! Why a test binary was started.
//!
//! A role comes as one more test filter, which matches no test. Unlike a variable, an argument is
//! not passed on to what a test spawns, and cannot be left exported.

/// The argument with which a replay command asks for `CT_ROW` and nothing else. `=` and a
/// package may follow it.
pub const REPLAY: &str = "ct-replay";

/// The argument with which `cargo ct` asks what functions there are.
pub(super) const DESCRIBE: &str = "ct-describe";

/// The argument with which a parent has rows run.
pub(super) const CHILD: &str = "ct-child";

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
    /// To run rows for a parent, and tell it the outcomes.
    Child,
}

impl Role {
    /// The role of a binary that has these arguments.
    pub fn of(arguments: &[String]) -> Role {
        for argument in arguments {
            if argument == CHILD {
                return Role::Child;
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
