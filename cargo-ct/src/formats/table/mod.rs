//! Tables of rows, with or without outcomes.

mod formula;
mod header;
mod line;
mod lookup;
mod names;
mod print;
mod read;
mod results;

pub(crate) use lookup::Lookup;
pub(crate) use print::{Format, print};
pub(crate) use read::Table;
pub(crate) use results::{
    Campaign, IfExists, Inputs, ResultsFile, ResultsOptions, read_results, write_unrun,
};
