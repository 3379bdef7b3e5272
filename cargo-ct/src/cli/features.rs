//! The arguments of `cargo ct features`.

use clap::{Args, ValueEnum};

use super::array::ArrayArgs;
use super::explore::ExploreArgs;
use super::narrow::NarrowArgs;
use super::packages::PackageArgs;
use super::report::{ReportArgs, ResultsArgs};

/// Which features to vary, and what cargo is to do with them.
#[derive(Args)]
pub(crate) struct FeaturesArgs {
    /// Features that stay off, with those that imply them
    #[arg(long, value_name = "A,B")]
    pub(crate) skip: Vec<String>,
    /// Features that are on only where others imply them, as for cargo-hack
    #[arg(long, value_name = "A,B")]
    pub(crate) exclude_features: Vec<String>,
    /// The only features to vary. All others are off unless implied
    #[arg(long, value_name = "A,B")]
    pub(crate) only: Vec<String>,
    /// Features that are on in every build, of the package or of its dependencies
    #[arg(short = 'F', long, value_name = "A,DEP/B")]
    pub(crate) features: Vec<String>,
    /// Also build every exact set of up to so many features
    #[arg(long, value_name = "N")]
    pub(crate) depth: Option<usize>,
    /// Leave out each feature alone, and what the source's conditions call for
    #[arg(long)]
    pub(crate) no_singles: bool,
    /// Do not fail for the package's own `compile_error!` guards or its nightly-only features
    #[arg(long)]
    pub(crate) allow_guards: bool,
    /// Print the planned cargo commands, one a line, and run nothing
    #[arg(long)]
    pub(crate) list: bool,
    /// The same, and say why each build is there
    #[arg(long)]
    pub(crate) why: bool,
    /// Print the plan in this form, and run nothing
    #[arg(long, value_name = "FORMAT")]
    pub(crate) format: Option<PlanFormat>,
    /// The cargo subcommand and its arguments [default: check]
    #[arg(value_name = "SUBCOMMAND", trailing_var_arg = true, allow_hyphen_values = true)]
    pub(crate) cargo: Vec<String>,
    #[command(flatten)]
    pub(crate) packages: PackageArgs,
    #[command(flatten)]
    pub(crate) array: ArrayArgs,
    #[command(flatten)]
    pub(crate) explore: ExploreArgs,
    #[command(flatten)]
    pub(crate) narrow: NarrowArgs,
    #[command(flatten)]
    pub(crate) report: ReportArgs,
    #[command(flatten)]
    pub(crate) results: ResultsArgs,
}

/// A form in which the plan is printed.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum PlanFormat {
    /// A matrix for GitHub Actions
    Github,
}
