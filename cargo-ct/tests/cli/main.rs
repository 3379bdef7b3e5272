//! `cargo ct`, run as users would.

mod features;
mod sandbox;
