//! `cargo ct`, run as users would.

mod analyze;
#[cfg(unix)]
mod ci;
mod coverage;
mod exploring;
mod features;
mod long_reports;
mod models;
#[cfg(unix)]
mod released;
#[cfg(unix)]
mod run;
mod sandbox;
#[cfg(unix)]
mod whole_reports;
