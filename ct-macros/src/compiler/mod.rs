//! What the macro learns from outside its tokens: rustc's arguments, and the crate's source files.

pub(crate) mod harness;
pub(crate) mod invocation;
