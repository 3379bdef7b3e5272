//! The arguments of `cargo ct generate`.

use clap::Args;

use super::array::{ArrayArgs, RowsArgs};
use super::costly::CostlyArgs;
use super::model::ModelArgs;
use crate::formats::table::Format;

/// A model, and how to print its rows.
#[derive(Args)]
pub(crate) struct GenerateArgs {
    /// How to print the rows
    #[arg(long, default_value = "tsv")]
    pub(crate) format: Format,
    /// Also count the combinations that are covered
    #[arg(long)]
    pub(crate) statistics: bool,
    #[command(flatten)]
    pub(crate) model: ModelArgs,
    #[command(flatten)]
    pub(crate) array: ArrayArgs,
    #[command(flatten)]
    pub(crate) rows: RowsArgs,
    #[command(flatten)]
    pub(crate) costly: CostlyArgs,
}
