//! What the compiler knows beyond the tokens: how it was started, and what else is in the crate.

pub(crate) mod arguments;
pub(crate) mod imports;
pub(crate) mod lost_tests;
pub(crate) mod origin;
