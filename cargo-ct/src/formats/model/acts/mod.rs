//! The readers for the two formats of NIST's ACTS, which calls a factor a parameter.
//!
//! They differ only in how a file is laid out, and hand its parts to [`system`].

mod constraint;
mod system;
pub(super) mod text;
pub(super) mod xml;
