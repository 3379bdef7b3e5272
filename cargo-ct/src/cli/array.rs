//! The options that decide the rows.

use std::path::PathBuf;
use std::str::FromStr;

use clap::Args;
use clap::builder::RangedI64ValueParser;
use ct_core::{Generator, Purpose};

/// Which covering array to generate, and which part of it to take.
#[derive(Args)]
#[command(next_help_heading = "The array")]
pub(crate) struct ArrayArgs {
    /// Cover every combination of so many factors [default: 3 for features, else 2]
    #[arg(short = 't', long, value_name = "N", value_parser = strength())]
    pub(crate) strength: Option<u16>,
    /// Another seed gives another array
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
    /// Multiplies the search for a smaller array
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) effort: u32,
    /// Take only the Kth of N parts of the rows
    #[arg(long, value_name = "K/N")]
    pub(crate) shard: Option<Shard>,
}

impl ArrayArgs {
    /// The generator with this seed and effort.
    pub(crate) fn generator(&self) -> Generator {
        Generator { seed: self.seed, effort: self.effort, ..Generator::default() }
    }

    /// Those of `all` that are this machine's to run.
    pub(crate) fn share<T>(&self, all: Vec<T>) -> Vec<T> {
        match self.shard {
            Some(shard) => all.into_iter().skip(shard.number - 1).step_by(shard.count).collect(),
            None => all,
        }
    }

    /// The rest of `all`.
    pub(crate) fn left_to_others<T: Clone>(&self, all: &[T]) -> Vec<T> {
        let Some(shard) = self.shard else { return Vec::new() };
        let others = (0..all.len()).filter(|position| position % shard.count != shard.number - 1);
        others.map(|position| all[position].clone()).collect()
    }
}

/// Reads the value of `--strength`.
pub(super) fn strength() -> RangedI64ValueParser<u16> {
    clap::value_parser!(u16).range(1..)
}

/// One of `count` parts of the rows. The first has the `number` 1.
#[derive(Clone, Copy)]
pub(crate) struct Shard {
    pub(super) number: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected K/N with K from 1 to N, such as 2/4";
        let (number, count) = text.split_once('/').ok_or(EXPECTED)?;
        let number = number.parse().or(Err(EXPECTED))?;
        let count = count.parse().or(Err(EXPECTED))?;
        if number == 0 || number > count {
            return Err(EXPECTED);
        }
        Ok(Shard { number, count })
    }
}

/// What a model file's array is to do besides covering.
#[derive(Args)]
#[command(next_help_heading = "The array")]
pub(crate) struct RowsArgs {
    /// Keep the whole or partial rows of this table, and complete them
    #[arg(long, value_name = "ROWS")]
    pub(crate) extend: Option<PathBuf>,
    /// A larger array whose outcomes single out one faulty interaction
    #[arg(long, conflicts_with_all = ["detecting", "costly"])]
    pub(crate) locating: bool,
    /// A still larger one, whose outcomes also show when there are several
    #[arg(long, conflicts_with = "costly")]
    pub(crate) detecting: bool,
}

impl RowsArgs {
    /// The kind of array that is asked for.
    pub(crate) fn purpose(&self) -> Purpose {
        if self.locating {
            Purpose::Locating
        } else if self.detecting {
            Purpose::Detecting
        } else {
            Purpose::Covering
        }
    }
}
