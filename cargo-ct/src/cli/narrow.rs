//! The options of narrowing.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ct_core::{Level, Options, Strategy};
use ct_driver::{Findings, OnFailure};

/// What to do about failures.
#[derive(Args)]
#[command(next_help_heading = "Narrowing")]
pub(crate) struct NarrowArgs {
    /// How far to narrow failures: off, normal or thorough
    #[arg(long, value_name = "LEVEL", default_value = "normal")]
    pub(crate) narrow: Level,
    /// How to choose reruns
    #[arg(long, value_name = "NAME", default_value = "default", value_parser = strategies())]
    strategy: Strategy,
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
        findings.is_settled() && (!self.fail_fast || findings.causes().is_empty())
    }

    /// The options, for the engine.
    pub(crate) fn options(&self, seed: u64) -> Options {
        Options {
            trusts_new_rows: false,
            costly: Vec::new(),
            level: self.narrow,
            flaky: self.flaky,
            reruns: self.reruns,
            seed,
            strategy: self.strategy,
        }
    }
}

/// Reads a strategy's name, and lists the names in the help.
fn strategies() -> impl TypedValueParser<Value = Strategy> {
    let names = Strategy::NAMED.map(|(name, _)| name);
    PossibleValuesParser::new(names).map(|name| {
        let named = Strategy::NAMED.into_iter().find(|(known, _)| *known == name);
        let (_, strategy) = named.expect("clap lets only these names through");
        strategy
    })
}
