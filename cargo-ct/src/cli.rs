//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;
use ct_core::{Generator, Level, Options, Strategy};

use crate::formats::table::Format;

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
    Completions { shell: Shell },
}

pub(crate) fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "cargo-ct", &mut script);
    String::from_utf8_lossy(&script).into_owned()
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
    /// Also write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    pub(crate) html: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "The report")]
pub(crate) struct ResultsArgs {
    /// Write each run to this .csv or .tsv file as it ends
    #[arg(long, value_name = "FILE")]
    pub(crate) results: Option<PathBuf>,
    /// Replace the results file if it exists
    #[arg(long, requires = "results")]
    pub(crate) overwrite: bool,
    /// Go on from the runs in the results file
    #[arg(long, requires = "results", conflicts_with = "overwrite")]
    pub(crate) resume: bool,
}

#[derive(Args)]
pub(crate) struct ModelArgs {
    /// A model file in PICT's format
    pub(crate) model: PathBuf,
    #[command(flatten)]
    pub(crate) syntax: SyntaxArgs,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "The model's syntax")]
pub(crate) struct SyntaxArgs {
    /// Separates values; `tab` and `space` name those
    #[arg(long, value_name = "CHAR", default_value = ",", value_parser = character)]
    pub(crate) separator: char,
    /// Separates a value's aliases
    #[arg(long, value_name = "CHAR", default_value = "|", value_parser = character)]
    pub(crate) alias_separator: char,
    /// Marks an invalid value
    #[arg(long, value_name = "CHAR", default_value = "~", value_parser = character)]
    pub(crate) invalid_prefix: char,
    /// Tell upper from lower case
    #[arg(long)]
    case_sensitive: bool,
}

fn character(text: &str) -> Result<char, std::char::ParseCharError> {
    match text {
        "tab" => Ok('\t'),
        "space" => Ok(' '),
        _ => text.parse(),
    }
}

impl SyntaxArgs {
    /// `name` in the form in which names are compared.
    pub(crate) fn key(&self, name: &str) -> String {
        if self.case_sensitive { name.into() } else { name.to_uppercase() }
    }
}

#[derive(Args)]
#[command(next_help_heading = "The array")]
pub(crate) struct RowsArgs {
    /// Keep the whole or partial rows of this table, and complete them
    #[arg(long, value_name = "ROWS")]
    pub(crate) extend: Option<PathBuf>,
    /// A larger array whose outcomes single out one faulty interaction
    #[arg(long, conflicts_with = "detecting")]
    pub(crate) locating: bool,
    /// A still larger one, whose outcomes also show when there are several
    #[arg(long)]
    pub(crate) detecting: bool,
}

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
}

#[derive(Args)]
pub(crate) struct RunArgs {
    /// How many rows run at once
    #[arg(short, long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub(crate) jobs: u16,
    /// Fail a run that takes longer, such as 30s
    #[arg(long, value_name = "TIME", value_parser = ct_text::parse_duration)]
    pub(crate) timeout: Option<Duration>,
    /// An exit status that means "skipped"
    #[arg(long, value_name = "N", value_delimiter = ',')]
    pub(crate) skip_status: Vec<i32>,
    /// Skip the array and narrow this failure, given as `Name=value,…`
    #[arg(long, value_name = "ROW", conflicts_with_all = ["shard", "extend", "locating", "detecting"])]
    pub(crate) failing: Option<String>,
    /// A row that is known to pass, and that has the values which `--failing` leaves out
    #[arg(long, value_name = "ROW", requires = "failing")]
    pub(crate) passing: Option<String>,
    /// Run the rows of this table in the place of the array
    #[arg(long = "rows", value_name = "FILE", conflicts_with_all = ["failing", "extend", "locating", "detecting"])]
    pub(crate) only_rows: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) model: ModelArgs,
    /// The command. `{Name}` in an argument is a factor's value, as is the variable CT_VALUE_Name
    #[arg(last = true, required = true, help_heading = "Arguments")]
    pub(crate) command: Vec<String>,
    #[command(flatten)]
    pub(crate) array: ArrayArgs,
    #[command(flatten)]
    pub(crate) rows: RowsArgs,
    #[command(flatten)]
    pub(crate) narrow: NarrowArgs,
    #[command(flatten)]
    pub(crate) report: ReportArgs,
    #[command(flatten)]
    pub(crate) results: ResultsArgs,
}

#[derive(Args)]
pub(crate) struct AnalyzeArgs {
    /// Measure the coverage of every combination of so many factors [default: 2]
    #[arg(short = 't', long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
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
    pub(crate) report: ReportArgs,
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
    #[command(flatten)]
    pub(crate) results: ResultsArgs,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum PlanFormat {
    /// A matrix for GitHub Actions
    Github,
}

/// Which tests to build, in the words of `cargo test`.
#[derive(Args)]
#[command(next_help_heading = "Tests, as for cargo test")]
pub(crate) struct TestArgs {
    /// Only the functions whose names contain this
    #[arg(help_heading = "Arguments")]
    pub(crate) filter: Option<String>,
    /// Also those with `#[ignore]`
    #[arg(long)]
    pub(crate) include_ignored: bool,
    /// The library's unit tests
    #[arg(long)]
    lib: bool,
    /// The unit tests of this binary
    #[arg(long, value_name = "NAME")]
    bin: Vec<String>,
    /// This integration test
    #[arg(long, value_name = "NAME")]
    test: Vec<String>,
    /// All targets that are tested by default
    #[arg(long)]
    tests: bool,
    /// This example
    #[arg(long, value_name = "NAME")]
    example: Vec<String>,
    /// All targets
    #[arg(long)]
    all_targets: bool,
    /// Features to turn on
    #[arg(short = 'F', long, value_name = "A,B")]
    features: Vec<String>,
    /// Turn on every feature
    #[arg(long)]
    all_features: bool,
    /// Leave the default features off
    #[arg(long)]
    no_default_features: bool,
    /// Build with the release profile
    #[arg(long)]
    release: bool,
    /// Build with this profile
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Do not change the lock file
    #[arg(long)]
    locked: bool,
    /// Do not use the network
    #[arg(long)]
    offline: bool,
    #[command(flatten)]
    pub(crate) packages: PackageArgs,
}

impl TestArgs {
    /// The arguments for `cargo test`.
    pub(crate) fn selection(&self) -> Vec<String> {
        let flags = [
            ("lib", self.lib),
            ("tests", self.tests),
            ("all-targets", self.all_targets),
            ("all-features", self.all_features),
            ("no-default-features", self.no_default_features),
            ("release", self.release),
            ("locked", self.locked),
            ("offline", self.offline),
            ("workspace", self.packages.workspace),
        ];
        let manifest = self.packages.manifest_path.as_ref().map(|path| path.display().to_string());
        let options = [
            ("bin", &self.bin[..]),
            ("test", &self.test),
            ("example", &self.example),
            ("features", &self.features),
            ("profile", self.profile.as_slice()),
            ("package", &self.packages.packages),
            ("manifest-path", manifest.as_slice()),
        ];
        let options = options
            .into_iter()
            .flat_map(|(name, values)| values.iter().map(move |value| format!("--{name}={value}")));
        flags
            .into_iter()
            .filter(|(_, is_set)| *is_set)
            .map(|(name, _)| format!("--{name}"))
            .chain(options)
            .collect()
    }
}

#[derive(Args)]
pub(crate) struct SuspectsArgs {
    /// Rank the lines of dependencies too
    #[arg(long)]
    pub(crate) deps: bool,
    /// Trace every case and rank by Ochiai's coefficient, in the place of a few neighbouring rows
    #[arg(long)]
    pub(crate) all_cases: bool,
    /// Print one JSON report a line, and nothing else, on standard output
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) tests: TestArgs,
    #[command(flatten)]
    pub(crate) narrow: NarrowArgs,
}

#[derive(Args)]
pub(crate) struct MinimizeArgs {
    /// Keep the combinations of so many factors [default: 2]
    #[arg(short = 't', long, value_name = "N", conflicts_with = "by_coverage", value_parser = clap::value_parser!(u16).range(1..))]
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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Cost {
    /// The number of cases
    Count,
    /// The time that they take
    Time,
}
