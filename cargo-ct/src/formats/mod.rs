//! The files that are read and written: models and tables.

pub(crate) mod pict;
pub(crate) mod table;
pub(crate) mod text_file;
