//! The cargo command for one combination of one package's features.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use cargo_metadata::{DependencyKind, Metadata, Package};
use ct_driver::{shell, toolchain};

use super::invocation::Invocation;
use super::scratch::Scratch;
use crate::cargo;

static TOOLCHAIN: LazyLock<Option<String>> =
    LazyLock::new(|| toolchain::chosen(Path::new("."), &Vec::from_iter(std::env::vars_os())));

/// Writes the commands for one package.
pub(super) struct Commands<'a> {
    metadata: &'a Metadata,
    package: &'a Package,
    invocation: &'a Invocation,
    /// The features of dependencies that every build asks for.
    foreign: Vec<String>,
    /// The package to build it through, if dev-dependencies would otherwise count.
    scratch: Option<Scratch>,
    /// Whether resolver 1 decides the features of its builds.
    pub(super) has_resolver_1: bool,
}

impl<'a> Commands<'a> {
    pub(super) fn new(
        metadata: &'a Metadata,
        package: &'a Package,
        invocation: &'a Invocation,
        foreign: Vec<String>,
    ) -> Self {
        let is_resolver_1 = cargo::has_resolver_1(metadata);
        let mut dependencies = package.dependencies.iter();
        let needs_scratch = dependencies.any(|each| each.kind == DependencyKind::Development)
            && invocation.is(&["b", "build", "c", "check"])
            && !invocation.builds_tests()
            && is_resolver_1;
        // A dependent cannot name the features of its dependency's dependencies.
        let scratch = (needs_scratch && foreign.is_empty()).then(|| Scratch::of(metadata, package));
        let has_resolver_1 = is_resolver_1 && scratch.is_none();
        Commands { metadata, package, invocation, foreign, scratch, has_resolver_1 }
    }

    /// Gets ready for the first build.
    pub(super) fn prepare(&self) -> Result<()> {
        let Some(scratch) = &self.scratch else { return Ok(()) };
        // The scratch package has to add itself to its lock file, so the user's is checked here.
        if self.invocation.has_flag(&["--locked", "--frozen"]) {
            let mut check = cargo::command();
            check.args(["update", "--workspace", "--locked", "--manifest-path"]);
            check.arg(&self.package.manifest_path);
            check.args(self.invocation.has_flag(&["--offline", "--frozen"]).then_some("--offline"));
            let output = check.output()?;
            if !output.status.success() {
                bail!("{}", String::from_utf8_lossy(&output.stderr).trim());
            }
        }
        scratch.write(self.metadata, self.package)
    }

    /// The command that builds with exactly `features`. `flag` is one more of cargo's.
    pub(super) fn to_run(&self, features: &[&str], flag: Option<&str>, lane: usize) -> Command {
        let mut command = cargo::command();
        command.args(self.words(self.scratch.as_ref(), features, flag));
        command.env("CARGO_TERM_COLOR", "never");
        command.env("CARGO_TERM_PROGRESS_WHEN", "never");
        if lane > 0 {
            let folder = self.metadata.target_directory.join(format!("ct/lanes/{lane}"));
            command.env("CARGO_TARGET_DIR", &folder).env("CARGO_BUILD_BUILD_DIR", &folder);
        } else if self.scratch.is_some() {
            command.env("CARGO_TARGET_DIR", &self.metadata.target_directory);
        }
        // Each set of features gets incremental state of its own, which no later build would use.
        if std::env::var_os("CARGO_INCREMENTAL").is_none() {
            command.env("CARGO_INCREMENTAL", "0");
        }
        command
    }

    /// Whether `features` fail to compile only through the scratch package. That takes a build.
    pub(super) fn needs_scratch_to_fail(&self, features: &[&str]) -> bool {
        if self.scratch.is_none() {
            return false;
        }
        let mut plain = cargo::command();
        plain.args(self.words(None, features, None));
        let said = plain.output().map(|output| output.stderr).unwrap_or_default();
        !String::from_utf8_lossy(&said).contains("could not compile")
    }

    /// The command to paste into a shell here, with this run's toolchain and flags.
    pub(super) fn to_replay(&self, features: &[&str], needs_scratch: bool) -> String {
        let mut words = vec!["cargo".to_owned()];
        words.extend(TOOLCHAIN.clone());
        words.extend(self.words(self.scratch.as_ref().filter(|_| needs_scratch), features, None));
        let variables = variables();
        let variables: Vec<_> = variables.iter().map(|(name, value)| (*name, &**value)).collect();
        shell::with_variables(&variables, &shell::command_line(words))
    }

    /// The plain command, which needs nothing that ct has written.
    pub(super) fn to_list(&self, features: &[&str]) -> String {
        format!("cargo {}", shell::command_line(self.words(None, features, None)))
    }

    fn words(
        &self,
        scratch: Option<&Scratch>,
        features: &[&str],
        flag: Option<&str>,
    ) -> Vec<String> {
        let mut words = self.invocation.subcommand.clone();
        words.extend(scratch.map_or_else(|| self.selection(), |scratch| self.through(scratch)));
        words.push("--no-default-features".into());
        let mut features = features.to_vec();
        features.extend(self.foreign.iter().map(String::as_str));
        if !features.is_empty() {
            words.extend(["--features".into(), features.join(",")]);
        }
        words.extend(flag.map(String::from));
        for argument in &self.invocation.arguments {
            match argument.as_str() {
                "--locked" if scratch.is_some() => {}
                "--frozen" if scratch.is_some() => words.push("--offline".into()),
                _ => words.push(argument.clone()),
            }
        }
        words
    }

    /// The arguments that make cargo build the package alone, from the current folder.
    fn selection(&self) -> Vec<String> {
        let Commands { metadata, package, .. } = self;
        // Under resolver 1, feature flags apply to the manifest's package, whatever `-p` says.
        let mut selection = manifest_flag(package.manifest_path.as_ref());
        // A root package's manifest may have other default members.
        let is_root = package.manifest_path.parent() == Some(&metadata.workspace_root);
        if is_root && metadata.workspace_members.len() > 1 {
            selection.extend(["-p".into(), format!("{}@{}", package.name, package.version)]);
        }
        selection
    }

    fn through(&self, scratch: &Scratch) -> Vec<String> {
        let mut selection = manifest_flag(&scratch.manifest);
        // Of a dependency, cargo builds only the library unless it is selected too.
        if self.package.targets.iter().any(|target| target.is_bin()) {
            for spec in [&scratch.name, &self.package.id.repr] {
                selection.extend(["-p".into(), spec.clone()]);
            }
        }
        selection
    }
}

/// Those of the variables that change a build which are set.
pub(super) fn variables() -> Vec<(&'static str, String)> {
    toolchain::BUILD_VARIABLES
        .iter()
        .filter_map(|&name| Some((name, std::env::var(name).ok()?)))
        .collect()
}

fn manifest_flag(manifest: &Path) -> Vec<String> {
    let here = std::env::current_dir().unwrap_or_default();
    let path = manifest.strip_prefix(&here).unwrap_or(manifest).to_string_lossy();
    if path == "Cargo.toml" {
        Vec::new()
    } else {
        vec!["--manifest-path".into(), path.into_owned()]
    }
}
