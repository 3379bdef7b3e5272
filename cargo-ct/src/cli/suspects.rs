//! The arguments of `cargo ct suspects`.

use clap::Args;

use super::test_selection::TestArgs;

/// Which tests to trace, and how.
#[derive(Args)]
pub(crate) struct SuspectsArgs {
    /// Rank the lines of dependencies too
    #[arg(long)]
    pub(crate) deps: bool,
    /// Trace every case, and rank by Ochiai's coefficient alone
    #[arg(long)]
    pub(crate) all_cases: bool,
    /// How far to narrow failures, in the place of what each test says
    #[arg(long, value_name = "LEVEL", value_parser = ["off", "normal", "thorough"])]
    pub(crate) narrow: Option<String>,
    /// Print one JSON report a line, and nothing else, on standard output
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) tests: TestArgs,
}
