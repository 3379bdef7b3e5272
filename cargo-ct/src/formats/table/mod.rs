//! Tables of rows, with or without outcomes.

mod columns;
mod formula;
mod header;
mod line;
mod lookup;
mod names;
mod print;
mod printed;
mod read;
mod results;
#[cfg(test)]
mod tests;

pub(crate) use lookup::Lookup;
pub(crate) use print::{Format, render};
pub(crate) use read::Table;
pub(crate) use results::{
    Campaign, IfExists, Inputs, ResultsFile, ResultsOptions, is_of_first_release, read_results,
    write_unrun,
};
