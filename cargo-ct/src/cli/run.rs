//! The arguments of `cargo ct run`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::array::{ArrayArgs, RowsArgs};
use super::costly::CostlyArgs;
use super::explore::ExploreArgs;
use super::model::ModelArgs;
use super::narrow::NarrowArgs;
use super::report::{ReportArgs, ResultsArgs};

/// A model, and the command to run for its rows.
#[derive(Args)]
pub(crate) struct RunArgs {
    /// How many rows run at once
    #[arg(short, long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub(crate) jobs: u16,
    /// Fail a run that takes longer, such as 30s
    #[arg(long, value_name = "TIME", value_parser = ct_text::parse_duration)]
    pub(crate) timeout: Option<Duration>,
    /// An exit status that means "skipped"
    #[arg(long, value_name = "N", value_delimiter = ',')]
    pub(crate) skip_status: Vec<i32>,
    /// Skip the array and narrow this failure, given as `Name=value,…`
    #[arg(long, value_name = "ROW")]
    #[arg(conflicts_with_all = ["shard", "extend", "locating", "detecting"])]
    pub(crate) failing: Option<String>,
    /// A row that is known to pass, and that has the values which `--failing` leaves out
    #[arg(long, value_name = "ROW", requires = "failing")]
    pub(crate) passing: Option<String>,
    /// Run the rows of this table in the place of the array
    #[arg(long = "rows", value_name = "FILE")]
    #[arg(conflicts_with_all = ["failing", "extend", "locating", "detecting"])]
    pub(crate) only_rows: Option<PathBuf>,
    /// Take the runs in these tables as made, such as those of the shards, and go on from them
    #[arg(long, value_name = "RESULTS", num_args = 1.., conflicts_with_all = ["resume", "shard"])]
    pub(crate) known: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) model: ModelArgs,
    /// The command. `{Name}` in an argument is a factor's value, as is the variable CT_VALUE_Name.
    /// `{*Name}` is the value as any number of arguments. `{.dir}` and CT_DIR are an empty folder
    #[arg(last = true, required = true, help_heading = "Arguments")]
    pub(crate) command: Vec<String>,
    #[command(flatten)]
    pub(crate) array: ArrayArgs,
    #[command(flatten)]
    pub(crate) rows: RowsArgs,
    #[command(flatten)]
    pub(crate) costly: CostlyArgs,
    #[command(flatten)]
    pub(crate) explore: ExploreArgs,
    #[command(flatten)]
    pub(crate) narrow: NarrowArgs,
    #[command(flatten)]
    pub(crate) report: ReportArgs,
    #[command(flatten)]
    pub(crate) results: ResultsArgs,
}
