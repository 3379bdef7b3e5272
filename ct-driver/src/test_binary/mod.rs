//! Both ends of the talk with a test binary: asking it to run one row, or to describe its functions.

mod child;
mod description;
mod outcome;
mod role;

pub use child::{Reply, leave_nothing_behind, run_row, timed_out};
pub use description::{Description, replay_with_row, row_text};
pub use outcome::{read_outcome, write_outcome};
pub use role::{REPLAY, Role};
