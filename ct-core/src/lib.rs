//! The engine of ct: covering arrays under constraints, and narrowing of failures to their causes.
//!
//! It knows nothing of macros, processes, files or terminals. It takes a [`Model`] and outcomes,
//! and answers with rows ([`Generator`]) and causes ([`Narrowing`]). To write tests, use the crate
//! `ct-runtime`; use this one to drive something else.
//!
//! ```
//! use ct_core::{Condition, Coverage, Factor, Generator, Model};
//!
//! let mut model = Model::new(vec![
//!     Factor::new("os", ["linux", "mac", "windows"]),
//!     Factor::new("tls", ["off", "on"]),
//!     Factor::new("threads", ["1", "4", "16"]),
//! ]);
//! model.constraints.push(Condition::is(0, 2).implies(!Condition::is(2, 2)));
//!
//! let array = Generator::default().generate(&model)?;
//! assert_eq!(array.rows.len(), 8);
//! assert_eq!(Coverage::measure(&model, &array.rows, 0)?.missing, 0);
//! # Ok::<(), ct_core::Error>(())
//! ```

#![forbid(unsafe_code)]

mod bits;
mod condition;
mod coverage;
mod diagnosis;
mod dice;
mod error;
mod generate;
mod history;
mod model;
mod narrow;
mod order;
mod outcome;
mod schema;
mod solve;
mod sorting;
mod tuples;

pub use condition::{Condition, Node};
pub use coverage::Coverage;
pub use diagnosis::{
    Cause, Certainty, Diagnosis, Pattern, Pending, Status, Term, Unexplained, Unsteady,
};
pub use error::Error;
pub use generate::{Array, Generator, Inseparable, MAX_ROWS, Purpose};
pub use history::{Blame, History, NamedValue, RecentCause};
pub use model::{Factor, Group, MAX_FACTORS, MAX_STRENGTH, MAX_VALUES, Model, Space, Value};
pub use narrow::{Level, Narrowing, Options, Run, Strategy};
pub use outcome::{Failure, Kind, Outcome};
pub use schema::{Choice, FactorId, Row, Schema, ValueId};
use sorting::SortOnce;
pub use tuples::MAX_TUPLES;
