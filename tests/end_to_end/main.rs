//! Small crates that depend on `ct-runtime`, built and run as users would.

mod docs;
mod editor;
mod exploring;
mod faults;
mod harnesses;
#[cfg(target_os = "linux")]
mod inputs;
mod isolation;
mod mistakes;
mod nextest;
mod parts;
mod project;
mod replay;
mod reports;
mod rust_agrees;
mod survival;
mod valid_rust;
#[cfg(unix)]
mod whole_reports;
