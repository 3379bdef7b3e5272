//! The arguments of `cargo ct suspects`.

use clap::Args;

use super::narrow::NarrowArgs;
use super::test_selection::TestArgs;

/// Which tests to trace, and how.
#[derive(Args)]
pub(crate) struct SuspectsArgs {
    /// Rank the lines of dependencies too
    #[arg(long)]
    pub(crate) deps: bool,
    /// Trace every case and rank by Ochiai's coefficient, in the place of a few neighbouring rows
    #[arg(long)]
    pub(crate) all_cases: bool,
    /// Print one JSON report a line, and nothing else, on standard output
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) tests: TestArgs,
    #[command(flatten)]
    pub(crate) narrow: NarrowArgs,
}
