//! Small crates that depend on `ct-runtime`, built and run as users would.

mod faults;
mod harnesses;
mod mistakes;
mod project;
mod replay;
mod reports;
mod survival;
#[cfg(unix)]
mod whole_reports;
