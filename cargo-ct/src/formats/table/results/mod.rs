//! The results table: a column for each factor, `outcome`, `message`, and a few of ct's own.

mod campaign;
mod file;
mod read;
mod verdict;
mod write;

pub(crate) use campaign::{Campaign, Inputs};
pub(crate) use file::{IfExists, ResultsFile, ResultsOptions, is_of_first_release};
pub(crate) use read::read_results;
pub(crate) use write::write_unrun;
