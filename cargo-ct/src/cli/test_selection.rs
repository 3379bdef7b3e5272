//! The options that select tests.

use clap::Args;

use super::packages::PackageArgs;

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
        let names_targets = self.lib
            || self.all_targets
            || [&self.bin, &self.test, &self.example].iter().any(|names| !names.is_empty());
        let flags = [
            ("lib", self.lib),
            // Without any target, cargo would run the doctests.
            ("tests", self.tests || !names_targets),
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
            ("exclude", &self.packages.exclude),
            ("manifest-path", manifest.as_slice()),
        ];

        let mut arguments = Vec::new();
        for (name, is_set) in flags {
            if is_set {
                arguments.push(format!("--{name}"));
            }
        }
        for (name, values) in options {
            for value in values {
                arguments.push(format!("--{name}={value}"));
            }
        }
        arguments
    }
}
