//! What the attribute accepts, as tests that pass. Expansions must also be clean under these lints.

#![forbid(unsafe_code)]
#![deny(clippy::pedantic)]

mod constraints;
mod derived;
mod earlier;
mod functions;
mod holes;
mod imports;
mod inputs;
mod lints;
mod locating;
mod options;
mod parameters;
mod patterns;
mod rows;
mod values;
