//! The tuples that an array has to cover, and the means to number and list them.

mod demand;
mod layer;
mod list;
mod numbering;

pub use demand::MAX_TUPLES;
pub(crate) use demand::{Demand, Part};
pub(crate) use layer::{FREE, Layer, Scratch, choose, tuple_count};
pub(crate) use list::TupleList;
pub(crate) use numbering::Numbering;
