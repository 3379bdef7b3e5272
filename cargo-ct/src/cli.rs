//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use ct_core::{Generator, Level, Options, Strategy};

/// Combinatorial testing: few runs, and the cause of each failure.
///
/// The exit status is 0 if nothing failed, 1 if something did, and 2 if the input or the call is wrong.
#[derive(Parser)]
#[command(name = "cargo-ct", bin_name = "cargo ct", version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Build or test combinations of a package's features, and name those that break
    Features(FeaturesArgs),
}

/// Reads the arguments, or exits with a message. Cargo passes the word `ct` first.
pub(crate) fn parse() -> Command {
    let arguments =
        std::env::args_os().enumerate().filter(|(at, argument)| *at != 1 || argument != "ct");
    Cli::parse_from(arguments.map(|(_, argument)| argument)).command
}

#[derive(Args)]
#[command(next_help_heading = "The array")]
pub(crate) struct ArrayArgs {
    /// Cover every combination of so many factors [default: 3 for features, else 2]
    #[arg(short = 't', long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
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
    pub(crate) fn generator(&self) -> Generator {
        Generator { seed: self.seed, effort: self.effort, ..Generator::default() }
    }

    /// Those of `all` that are this machine's to run.
    pub(crate) fn share<T>(&self, all: Vec<T>) -> Vec<T> {
        let Shard { number, count } = self.shard.unwrap_or(Shard { number: 1, count: 1 });
        all.into_iter().skip(number - 1).step_by(count).collect()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Shard {
    number: usize,
    count: usize,
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('/').and_then(|(number, count)| {
            Some(Shard { number: number.parse().ok()?, count: count.parse().ok()? })
        });
        parts
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or("expected K/N with K from 1 to N, such as 2/4")
    }
}

#[derive(Args)]
#[command(next_help_heading = "Narrowing")]
pub(crate) struct NarrowArgs {
    /// How far to narrow failures: off, normal or thorough
    #[arg(long, value_name = "LEVEL", default_value = "normal")]
    pub(crate) narrow: Level,
    /// How to choose reruns
    #[arg(long, value_name = "NAME", default_value = "default", value_parser = strategies())]
    strategy: Strategy,
    /// Repeat runs before believing them
    #[arg(long)]
    flaky: bool,
    /// The most reruns
    #[arg(long, value_name = "N", default_value_t = Options::default().reruns)]
    reruns: usize,
    /// Stop the cases at the first failure, and narrow that
    #[arg(long)]
    pub(crate) fail_fast: bool,
}

fn strategies() -> impl TypedValueParser<Value = Strategy> {
    let named = |name: String| {
        Strategy::NAMED.into_iter().find(|(known, _)| *known == name).unwrap_or_default().1
    };
    PossibleValuesParser::new(Strategy::NAMED.map(|(name, _)| name)).map(named)
}

impl NarrowArgs {
    pub(crate) fn options(&self, seed: u64) -> Options {
        Options {
            level: self.narrow,
            flaky: self.flaky,
            reruns: self.reruns,
            seed,
            strategy: self.strategy,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "The report")]
pub(crate) struct ReportArgs {
    /// Print one JSON report a line, and nothing else, on standard output
    #[arg(long)]
    pub(crate) json: bool,
}

/// Which packages to work on.
#[derive(Args)]
#[command(next_help_heading = "Packages")]
pub(crate) struct PackageArgs {
    /// The Cargo.toml to start from
    #[arg(long, value_name = "PATH")]
    pub(crate) manifest_path: Option<PathBuf>,
    /// A package of the workspace
    #[arg(short, long = "package", value_name = "NAME")]
    pub(crate) packages: Vec<String>,
    /// Every package of the workspace, one after the other
    #[arg(long, conflicts_with = "packages")]
    pub(crate) workspace: bool,
}

#[derive(Args)]
pub(crate) struct FeaturesArgs {
    /// Features that stay off, with those that imply them
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub(crate) skip: Vec<String>,
    /// The only features to vary. All others are off unless implied
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub(crate) only: Vec<String>,
    /// Do not build each feature alone
    #[arg(long)]
    pub(crate) no_singles: bool,
    /// Do not fail for the package's own `compile_error!` guards or its nightly-only features
    #[arg(long)]
    pub(crate) allow_guards: bool,
    /// Print the planned cargo commands, one a line, and run nothing
    #[arg(long)]
    pub(crate) list: bool,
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
    pub(crate) narrow: NarrowArgs,
    #[command(flatten)]
    pub(crate) report: ReportArgs,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum PlanFormat {
    /// A matrix for GitHub Actions
    Github,
}
