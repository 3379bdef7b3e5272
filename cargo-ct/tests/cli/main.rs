//! `cargo ct`, run as users would.

mod acts;
mod analyze;
mod arithmetic;
#[cfg(unix)]
mod ci;
#[cfg(unix)]
mod commands;
mod costly;
mod coverage;
mod dimacs;
mod exploring;
mod features;
mod long_reports;
#[cfg(unix)]
mod many_machines;
mod models;
#[cfg(unix)]
mod released;
#[cfg(unix)]
mod run;
mod sandbox;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod whole_reports;
