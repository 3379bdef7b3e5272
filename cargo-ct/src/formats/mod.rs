//! The files that are read and written: models and tables.

pub(crate) mod github;
pub(crate) mod model;
mod number;
pub(crate) mod table;
pub(crate) mod text_file;
