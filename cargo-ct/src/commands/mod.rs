//! One module for each subcommand.

pub(crate) mod analyze;
pub(crate) mod features;
pub(crate) mod generate;
pub(crate) mod minimize;
pub(crate) mod run;
pub(crate) mod suspects;
