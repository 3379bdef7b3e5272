//! Tables of rows, with or without outcomes.

mod lookup;
mod read;
mod results;
mod write;

pub(crate) use lookup::Lookup;
pub(crate) use read::{Line, Table};
pub(crate) use results::{ResultsFile, read_results, write_unrun};
pub(crate) use write::{Format, print};
