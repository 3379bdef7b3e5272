//! The option for rows beyond the plan.

use std::time::Duration;

use clap::Args;
use ct_core::Row;
use ct_driver::Exploration;

use super::array::ArrayArgs;

/// How long to go on after the plan.
#[derive(Args)]
#[command(next_help_heading = "The array")]
pub(crate) struct ExploreArgs {
    /// After the plan, go on with other rows for this long, such as 10m
    #[arg(long, value_name = "TIME", value_parser = ct_text::parse_duration)]
    explore: Option<Duration>,
}

impl ExploreArgs {
    /// What is asked for, if anything. The rows `elsewhere` are those of the other shards.
    pub(crate) fn exploration(
        &self,
        array: &ArrayArgs,
        elsewhere: Vec<Row>,
    ) -> Option<Exploration> {
        // Each shard draws other rows.
        let shard = array.shard.map_or(0, |shard| shard.number as u64);
        let seed = array.seed ^ (shard << u32::BITS);
        Some(Exploration::new(self.explore?, seed, elsewhere))
    }
}
