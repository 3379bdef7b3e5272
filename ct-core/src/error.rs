//! Why a model cannot be used.

use std::fmt;

/// Why a model cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A factor, strength or index is out of range. The text says which.
    Malformed(String),
    /// No row is valid.
    Unsatisfiable {
        /// Positions of constraints that contradict each other. Each is needed for that.
        constraints: Vec<usize>,
    },
    /// No valid row contains the included row at this position.
    ImpossibleInclude(usize),
    /// The search for a valid row gave up.
    TooHard,
    /// The model is past a size limit.
    TooLarge {
        /// How many it needs at least.
        count: u128,
        /// What is counted, such as "tuples".
        what: &'static str,
        /// How many it may need.
        limit: usize,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Malformed(why) => f.write_str(why),
            Error::Unsatisfiable { .. } => {
                f.write_str("no combination of values satisfies the constraints")
            }
            Error::ImpossibleInclude(at) => {
                write!(f, "included row {} breaks the constraints", at + 1)
            }
            Error::TooHard => f.write_str(
                "the search for rows that satisfy the constraints gave up: look for factors that \
                 must all differ but have too few values, or simplify the constraints",
            ),
            Error::TooLarge { count, what, limit } => write!(
                f,
                "the model needs {count} {what}, and the limit is {limit}: \
                 lower the strength, keep a high one for a few factors only, or list fewer values"
            ),
        }
    }
}

impl std::error::Error for Error {}
