//! Which rows are valid, and the nearest valid row to one that is not.
//!
//! Conditions are compiled to `rule`s. The `solver` then answers each question by the cheapest
//! means that settles it:
//!
//! 1. Most changes to a valid row break nothing, which the few rules on the changed cell show.
//! 2. Most of the rest are put right on the spot, by `repair`.
//! 3. Only then does a complete search run, in `sat`, and only on the factors that are connected to
//!    the broken rule. It has a `budget`.
//!
//! [`Space`] is the public face of all this.

mod budget;
mod cnf;
mod compile;
mod engine;
mod repair;
mod rule;
mod sat;
mod solver;
mod space;
#[cfg(feature = "large")]
mod stepwise;

pub(crate) use budget::Budget;
pub(crate) use solver::Solver;
pub use space::Space;
#[cfg(feature = "large")]
pub(crate) use stepwise::{Stepwise, Symbol, Symbols};
