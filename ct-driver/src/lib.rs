//! Runs rows and says what they showed, for every kind of thing that ct tests.
//!
//! This crate is a part of ct's workings, and may change with any release.
//!
//! A test function, a cargo build and a command are each a [`System`], which can
//! run one row. The rest is here:
//!
//! 1. A [`Driver`] runs the cases within their [`TimeLimits`], or is given those that a harness has
//!    run. Each run becomes a [`Record`] in its [`RunLog`], and is shown to its [`Observer`]s.
//! 2. [`Driver::narrow`] runs the rows that the engine asks for, and returns the [`Findings`].
//! 3. [`Driver::report`] makes a [`Report`] of them, which settles the status and has a text and a
//!    JSON form.
//!
//! Systems start their children through [`process`], and talk to test binaries through
//! [`test_binary`].

mod file;
#[cfg(feature = "history")]
mod history_file;
pub mod process;
mod report;
mod rerun;
mod run_log;
pub mod shell;
pub mod task;
pub mod test_binary;
pub mod toolchain;

pub use file::replace_file;
#[cfg(feature = "history")]
pub use history_file::HistoryFile;
pub use report::{Counts, Entry, Findings, Json, Reach, Report, Style, Wording, count};
pub use rerun::{Attempt, Driver, Job, Observer, System, TimeLimits};
#[cfg(feature = "commands")]
pub use rerun::{Exploration, OnFailure};
pub use run_log::{Extent, Record, RunLog};
