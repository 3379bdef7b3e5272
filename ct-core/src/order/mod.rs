//! The order in which to run rows, so that a run cut short has done the most.

mod greedy;
mod history;
mod leaders;

pub(crate) use greedy::{by_coverage, model_weights};
pub use history::{Blame, History, NamedValue, RecentCause};
