//! The tuples that an array has to cover, and the means to number, list and count them.
//!
//! A *tuple* is a value for each of `t` factors. A `Layer` numbers all tuples of one strength, and
//! the `Requirements` of a model say which layers it has and which of their tuples are wanted.

mod coverage;
mod layer;
mod list;
mod numbering;
mod orders;
mod requirements;

pub use coverage::Coverage;
pub(crate) use layer::{FREE, Layer, Scratch};
pub(crate) use list::TupleList;
pub(crate) use numbering::Numbering;
pub(crate) use orders::{add_numbers, steps_of};
pub use requirements::MAX_TUPLES;
pub(crate) use requirements::{Part, Requirements};
