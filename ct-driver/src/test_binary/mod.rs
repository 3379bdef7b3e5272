//! Both ends of the talk with a test binary: asking it to run rows, to describe its functions, or for a report.

mod channel;
mod child;
mod description;
mod handover;
mod outcome;
mod role;

pub use channel::{Call, Reply, Request};
pub use child::{Answer, leave_nothing_behind, run_row, run_rows, timed_out};
pub use description::{Description, replay_with_row, row_text};
pub use handover::{HandedCause, Handover};
pub use outcome::{read_outcome, write_outcome};
pub use role::{REPLAY, Role};
