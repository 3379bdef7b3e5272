//! Model files.

mod pict;
mod syntax;

pub(crate) use pict::ModelFile;
pub(crate) use syntax::Syntax;
