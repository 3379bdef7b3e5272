//! The arguments of `cargo ct minimize`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::array::strength;
use super::model::SyntaxArgs;
use super::test_selection::TestArgs;

/// A model and a table, or tests whose code coverage is to be kept.
#[derive(Args)]
pub(crate) struct MinimizeArgs {
    /// Keep the combinations of so many factors [default: 2]
    #[arg(short = 't', long, value_name = "N", conflicts_with = "by_coverage", value_parser = strength())]
    pub(crate) strength: Option<u16>,
    /// Keep the code coverage of `#[combinatorial]` tests
    #[arg(long)]
    pub(crate) by_coverage: bool,
    /// What to make least
    #[arg(long, default_value = "count", requires = "by_coverage")]
    pub(crate) by: Cost,
    /// Keep the coverage of dependencies too
    #[arg(long, requires = "by_coverage")]
    pub(crate) deps: bool,
    /// Without `--by-coverage`, its filter is the model.
    #[command(flatten)]
    pub(crate) tests: TestArgs,
    /// A table with a column for each factor
    #[arg(conflicts_with = "by_coverage", help_heading = "Arguments")]
    pub(crate) rows: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) syntax: SyntaxArgs,
}

/// What a case costs.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Cost {
    /// The number of cases
    Count,
    /// The time that they take
    Time,
}
