//! The options of narrowing.

use clap::Args;
use ct_core::{Certainty, Level, Options};
use ct_driver::{Findings, OnFailure};

/// What to do about failures.
#[derive(Args)]
#[command(next_help_heading = "Narrowing")]
pub(crate) struct NarrowArgs {
    /// How far to narrow failures: off, normal or thorough
    #[arg(long, value_name = "LEVEL", default_value = "normal")]
    pub(crate) narrow: Level,
    /// Repeat runs before believing them
    #[arg(long)]
    flaky: bool,
    /// The most reruns
    #[arg(long, value_name = "N", default_value_t = Options::default().reruns)]
    reruns: usize,
    /// Stop the cases at the first failure, and narrow that
    #[arg(long)]
    pub(crate) fail_fast: bool,
}

impl NarrowArgs {
    pub(crate) fn on_failure(&self) -> OnFailure {
        if self.fail_fast { OnFailure::Stop } else { OnFailure::GoOn }
    }

    /// Whether further rows are worth running, given `findings`.
    pub(crate) fn goes_on_after(&self, findings: &Findings) -> bool {
        // As among the cases, a guard that was read from the source stops nothing.
        let has_news = findings.causes().iter().any(|cause| cause.certainty != Certainty::Declared);
        findings.is_settled() && !(self.fail_fast && has_news)
    }

    /// The options, for the engine.
    pub(crate) fn options(&self, seed: u64) -> Options {
        Options {
            level: self.narrow,
            flaky: self.flaky,
            reruns: self.reruns,
            seed,
            ..Options::default()
        }
    }
}
