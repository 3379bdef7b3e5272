//! The arguments of `cargo ct analyze`.

use std::path::PathBuf;

use clap::Args;
use ct_core::Level;

use super::array::strength;
use super::costly::CostlyArgs;
use super::model::ModelArgs;
use super::report::ReportArgs;

/// A model, and tables of its results.
#[derive(Args)]
pub(crate) struct AnalyzeArgs {
    /// Measure the coverage of every combination of so many factors [default: 2]
    #[arg(short = 't', long, value_name = "N", value_parser = strength())]
    pub(crate) strength: Option<u16>,
    /// Write the rows that are worth running next to this .csv or .tsv file
    #[arg(long, value_name = "FILE")]
    pub(crate) next: Option<PathBuf>,
    /// The most rows to suggest
    #[arg(long, value_name = "N", default_value_t = 20)]
    pub(crate) reruns: usize,
    /// How far the suggested rows are to take narrowing: off, normal or thorough
    #[arg(long, value_name = "LEVEL", default_value = "normal")]
    pub(crate) narrow: Level,
    /// Believe a failure only when it has been repeated
    #[arg(long)]
    pub(crate) flaky: bool,
    /// Another seed suggests other rows
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
    #[command(flatten)]
    pub(crate) model: ModelArgs,
    /// Tables with a column for each factor, `outcome` and perhaps `message`
    #[arg(required = true, help_heading = "Arguments")]
    pub(crate) results: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) costly: CostlyArgs,
    #[command(flatten)]
    pub(crate) report: ReportArgs,
}
