//! Tables of rows, with or without outcomes.

mod campaign;
mod lookup;
mod read;
mod results;
mod write;

pub(crate) use campaign::Campaign;
pub(crate) use lookup::Lookup;
pub(crate) use read::{Line, Table};
pub(crate) use results::{IfExists, ResultsFile, ResultsOptions, read_results, write_unrun};
pub(crate) use write::{Format, print};
