//! The files that are read and written: models and tables.
//!
//! Nothing here knows of the command line, of cargo or of the console.

pub(crate) mod github;
pub(crate) mod model;
mod number;
pub(crate) mod table;
pub(crate) mod text_file;
