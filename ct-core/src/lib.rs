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
//!
//! # A model
//!
//! A [`Factor`] is something that can vary, with a list of its values. A [`Row`] has one value for
//! each factor. Both factors and values are named by position, so the row `[2, 0]` gives the first
//! factor its third value. A [`Schema`] is part of a row.
//!
//! ```
//! use ct_core::{Factor, Model, Schema};
//!
//! let model = Model::new(vec![
//!     Factor::new("os", ["linux", "mac", "windows"]),
//!     Factor::new("tls", ["off", "on"]),
//! ]);
//! let row = [2, 0];
//! assert!(model.labels(&row).eq([("os", "windows"), ("tls", "off")]));
//!
//! let on_windows = Schema::new([(0, 2)]);
//! assert!(on_windows.is_in(&row));
//! ```
//!
//! # Constraints
//!
//! A [`Condition`] is a statement about a row. A row is *valid* when all of
//! [`Model::constraints`] hold for it, and the engine only ever gives valid rows. [`Model::space`]
//! answers questions about them. If there is none, its error names the constraints to blame.
//!
//! ```
//! use ct_core::{Condition, Error, Model, Schema};
//!
//! let mut model = Model::with_levels(&[2, 2, 2]);
//! model.constraints.push(Condition::is(0, 1).implies(Condition::is(1, 1)));
//! model.forbid(&Schema::new([(1, 1), (2, 1)]));
//!
//! // No constraint says this, but it follows from the two.
//! let mut space = model.space()?;
//! assert!(!space.is_possible(&Schema::new([(0, 1), (2, 1)])));
//!
//! model.constraints.push(Condition::is(0, 1) | Condition::is(2, 1));
//! model.constraints.push(Condition::is(0, 1) & Condition::is(2, 1));
//! assert_eq!(model.space().err(), Some(Error::Unsatisfiable { constraints: vec![0, 1, 3] }));
//! # Ok::<(), Error>(())
//! ```
//!
//! # Conditional factors and invalid values
//!
//! Some factors matter only in some rows, as a level matters only to a codec that compresses. Where
//! [`Factor::only_if`] is false, the factor covers nothing, and has the first value that the
//! constraints allow.
//!
//! A [`Value::invalid`] is an input that should be rejected. One rejection would hide another, so a
//! row has at most one. Such a row covers only the combinations that have that value.
//!
//! ```
//! use ct_core::{Condition, Factor, Generator, Model};
//!
//! let codec = Factor::new("codec", ["raw", "zip"]);
//! let mut level = Factor::new("level", ["1", "9"]);
//! level.only_if = Some(Condition::is(0, 1));
//! let mut size = Factor::new("size", ["4096", "-1"]);
//! size.values[1].invalid = true;
//!
//! let mut rows = Generator::default().generate(&Model::new(vec![codec, level, size]))?.rows;
//! rows.sort();
//! // `raw` never meets level 9, and all that runs with size -1 also runs without it.
//! assert_eq!(rows, [[0, 0, 0], [0, 0, 1], [1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]]);
//! # Ok::<(), ct_core::Error>(())
//! ```
//!
//! # Generating rows
//!
//! Most failures need only a few values to meet. A *tuple* is a value for each of `t` factors, and a
//! *covering array* of *strength* `t` has every possible tuple in some row. Its size grows only with
//! the logarithm of the number of factors. The same model and [`Generator`] give the same rows on
//! every platform.
//!
//! ```
//! use ct_core::{Generator, Model};
//!
//! let mut model = Model::with_levels(&[2; 10]);
//! assert_eq!(model.combinations(), 1024.0);
//!
//! let pairs = Generator::default().generate(&model)?;
//! assert_eq!(pairs.rows.len(), 6);
//! assert!(pairs.is_optimal());
//!
//! model.strength = 3;
//! assert_eq!(Generator::default().generate(&model)?.rows.len(), 12);
//! # Ok::<(), ct_core::Error>(())
//! ```
//!
//! [`Model::groups`] gives some factors a strength of their own, and [`Model::included`] has rows
//! that the array must contain.
//!
//! # Measuring coverage
//!
//! [`Coverage`] measures any rows, such as those of tests that you already have.
//!
//! ```
//! use ct_core::{Coverage, Model, Schema};
//!
//! let model = Model::with_levels(&[2, 2]);
//! let rows = [vec![0, 0], vec![0, 1], vec![1, 0]];
//!
//! let coverage = Coverage::measure(&model, &rows, 10)?;
//! assert_eq!(coverage.share(), 0.75);
//! assert_eq!(coverage.examples, [Schema::new([(0, 1), (1, 1)])]);
//! # Ok::<(), ct_core::Error>(())
//! ```
//!
//! # Narrowing, and reading a diagnosis
//!
//! A failing row has a value for every factor, and most of them are innocent. [`Narrowing`] finds
//! those that are not. [`tell`](Narrowing::tell) it the [`Outcome`] of each row of the array. Then
//! [`ask`](Narrowing::ask) it for a row, run that and tell it, until it asks for no more. You may
//! stop at any time, and the [`Diagnosis`] then claims only what the runs so far show.
//!
//! ```
//! use ct_core::{Certainty, Generator, Kind, Level, Model, Narrowing};
//! use ct_core::{Options, Outcome, Run, Status};
//!
//! let model = Model::with_levels(&[2, 3, 4, 2, 2]);
//! let test = |row: &[u16]| {
//!     if row[0] == 1 && row[2] >= 2 {
//!         // Failures with one signature are taken to be one bug.
//!         Outcome::fail(Kind::Panic, "buffer.rs:7", "overflow")
//!     } else {
//!         Outcome::Pass
//!     }
//! };
//!
//! let options = Options { level: Level::Thorough, ..Options::default() };
//! let mut narrowing = Narrowing::new(&model, options)?;
//! for row in Generator::default().generate(&model)?.rows {
//!     narrowing.tell(&row, test(&row), Run::Case);
//! }
//! while let Some(row) = narrowing.ask() {
//!     narrowing.tell(&row, test(&row), Run::Rerun);
//! }
//!
//! let diagnosis = narrowing.diagnosis();
//! assert_eq!(diagnosis.status, Status::Explained);
//! let [cause] = &diagnosis.causes[..] else { panic!("expected one cause") };
//! assert_eq!(cause.certainty, Certainty::Proven);
//! assert_eq!(cause.failure.message, "overflow");
//!
//! // A row fails when it meets every term of the cause.
//! let [first, second] = &cause.when[..] else { panic!("expected two terms") };
//! assert_eq!((first.factor, &first.failing[..]), (0, &[1][..]));
//! assert_eq!((second.factor, &second.failing[..]), (2, &[2, 3][..]));
//! assert_eq!(second.passing, [0, 1]);
//! # Ok::<(), ct_core::Error>(())
//! ```
//!
//! Read [`Diagnosis::status`] first. Unless it is [`Status::Passed`] or [`Status::Explained`], see
//! [`unexplained`](Diagnosis::unexplained) for failures without a cause, and
//! [`unsteady`](Diagnosis::unsteady) for rows that both passed and failed. Report a row that could
//! not be run as [`Outcome::Unresolved`], and narrowing works around it.
//!
//! # Exploring
//!
//! An array meets a cause of more than `t` values only by luck. If rows are cheap, run
//! [`FurtherRows`] after it, and tell them to narrowing as [`Run::Explored`].
//!
//! # History
//!
//! What failed last time is the likeliest to fail next time. A [`History`] learns from each run, and
//! puts such rows first. It knows values by name, so it outlasts edits to the model. Storing it
//! between runs is up to you.
//!
//! ```
//! use ct_core::{Cause, Certainty, Failure, Generator, History, Kind, Model, Schema};
//!
//! let model = Model::with_levels(&[3, 3, 3, 3]);
//! let rows = Generator::default().generate(&model)?.rows;
//!
//! // The last row failed, and narrowing blamed two of its values.
//! let failing = rows.last().unwrap().clone();
//! let blamed = Schema::of_row(&failing, [0, 1]);
//! let failure = Failure::new(Kind::Error, "io", "denied");
//! let cause = Cause::new(&blamed, Certainty::Likely, failing.clone(), failure);
//!
//! let mut history = History::default();
//! history.learn(&model, &[], &[&failing], &[cause]);
//! assert_eq!(history.arrange(&model, rows)[0], failing);
//! # Ok::<(), ct_core::Error>(())
//! ```
//!
//! # Optional parts
//!
//! The crate's `classics` feature adds the published narrowing methods to [`Strategy`], to compare
//! the default one with. Without `large`, which is on by default, the generator has only its
//! [basic methods](Generator::generate_basic), and no `fewest_settings`.

// Most users run this crate unoptimised, inside a procedural macro or a test. There, each step of
// an iterator, each index into a `Vec` and each small function is a call, while a slice pattern and
// an index into a slice are not. That is why the hot loops are `while` loops over slices, their
// tables are boxed slices, and their one-line functions are `#[inline(always)]`.

#![forbid(unsafe_code)]

// Small leaves, which use nothing else of the crate.
mod bits;
mod combinatorics;
mod ddmin;
mod error;
mod rng;

// From the bottom up: each of these uses only those before it.
#[doc(hidden)]
pub mod lean;
mod model;

pub mod arithmetic;
mod diagnosis;
mod solve;
mod tuples;

mod order;

mod explore;
mod generate;
mod narrow;

pub use ddmin::ddmin;
pub use diagnosis::{
    Cause, Certainty, Diagnosis, Failure, Given, Kind, Outcome, Pattern, Pending, Status, Term,
    Unexplained, Unsteady,
};
pub use error::Error;
pub use explore::FurtherRows;
pub use generate::{
    Array, Generator, Inseparable, MAX_ROWS, Progress, Purpose, covering_sequences,
};
use lean::SortOnce;
pub use model::{
    Choice, Condition, Factor, FactorId, Group, MAX_FACTORS, MAX_STEPS, MAX_STRENGTH, MAX_VALUES,
    Model, Node, Permutation, Row, Schema, StepId, Value, ValueId, order_of,
};
pub use narrow::{Level, Narrowing, Options, Run, Strategy};
pub use order::{Blame, History, NamedValue, RecentCause};
pub use solve::Space;
pub use tuples::{Coverage, MAX_TUPLES};
