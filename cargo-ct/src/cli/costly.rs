//! The option for factors that are costly to change.

use anyhow::Result;
use clap::Args;

use crate::costly::Costly;
use crate::formats::model::ModelFile;

/// Their names.
#[derive(Args)]
#[command(next_help_heading = "The array")]
pub(crate) struct CostlyArgs {
    /// Use few settings of these factors, such as OS,Arch, and keep the rows of each together
    #[arg(long, value_name = "FACTORS", value_delimiter = ',')]
    costly: Vec<String>,
}

impl CostlyArgs {
    /// Those factors of `file`.
    pub(crate) fn of(&self, file: &ModelFile) -> Result<Costly> {
        Costly::named(&self.costly, file)
    }
}
