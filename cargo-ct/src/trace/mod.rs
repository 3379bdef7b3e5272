//! Running the rows of `#[combinatorial]` tests with code coverage.

mod build;
mod function;
mod launch;
mod profile;
mod tracer;
mod wrapper;

pub(crate) use build::Scope;
pub(crate) use function::{Function, functions};
pub(crate) use launch::note_launch;
pub(crate) use profile::{Counts, Position, Region};
pub(crate) use tracer::{Trace, Tracer};
pub(crate) use wrapper::wrap_rustc;
