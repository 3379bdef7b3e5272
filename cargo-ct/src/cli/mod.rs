//! The command line: a file for each subcommand, and one for each group of options that they share.
//!
//! The doc comments of fields and variants are the help that users read.

mod analyze;
mod array;
mod costly;
mod explore;
mod features;
mod generate;
mod minimize;
mod model;
mod narrow;
mod packages;
mod report;
mod run;
mod suspects;
mod test_selection;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

pub(crate) use analyze::AnalyzeArgs;
pub(crate) use array::RowsArgs;
pub(crate) use features::FeaturesArgs;
pub(crate) use generate::GenerateArgs;
pub(crate) use minimize::{Cost, MinimizeArgs};
pub(crate) use packages::PackageArgs;
pub(crate) use report::ReportArgs;
pub(crate) use run::RunArgs;
pub(crate) use suspects::SuspectsArgs;
pub(crate) use test_selection::TestArgs;

/// Combinatorial testing: few runs, and the cause of each failure.
///
/// The exit status is 0 if nothing failed, 1 if something did, and 2 if the input or the call is wrong.
#[derive(Parser)]
#[command(name = "cargo-ct", bin_name = "cargo ct", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// A subcommand, with its arguments.
#[derive(Subcommand)]
pub(crate) enum Command {
    /// Build or test combinations of a package's features, and name those that break
    Features(FeaturesArgs),
    /// Print the rows for a model file
    Generate(GenerateArgs),
    /// Run a command for each row of a model, and narrow its failures
    Run(RunArgs),
    /// Say what a table of results shows, with no reruns
    Analyze(AnalyzeArgs),
    /// Print the fewest rows that keep a table's coverage, or the fewest cases that keep the code's
    #[command(
        override_usage = "cargo ct minimize [OPTIONS] <MODEL> <ROWS>\n       cargo ct minimize --by-coverage [OPTIONS] [FILTER]"
    )]
    Minimize(MinimizeArgs),
    /// For each cause in `#[combinatorial]` tests, rank the lines of source that may be at fault
    Suspects(SuspectsArgs),
    /// Print a script that completes `cargo-ct` in a shell
    Completions {
        /// The shell that the script is for
        shell: Shell,
    },
}

/// Reads the arguments, or exits with a message.
pub(crate) fn parse() -> Command {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    // Cargo runs `cargo ct run` as `cargo-ct ct run`.
    if arguments.get(1).is_some_and(|argument| argument == "ct") {
        arguments.remove(1);
    }
    Cli::parse_from(arguments).command
}

/// A script that completes this command line in `shell`.
pub(crate) fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "cargo-ct", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
