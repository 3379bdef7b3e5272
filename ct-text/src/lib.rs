//! The text forms that the macros, the running tests and `cargo ct` share.
//!
//! This crate is a part of ct's workings, and may change with any release. It stands apart so that
//! the engine has no presentation in it, and the macros need not wait for the driver to compile.

#![forbid(unsafe_code)]

mod describe;
mod duration;
mod encoding;
mod labels;
mod slug;
mod spelling;
pub mod wire;

pub use describe::{cells, describe, describe_inseparable, describe_row, shown_cells};
pub use duration::parse_duration;
pub use encoding::{decode_model, encode_model};
pub use labels::{take_label, take_steps, write_steps};
pub use slug::{CASE_SLUG_LENGTH, slug};
pub use spelling::nearest_name;
