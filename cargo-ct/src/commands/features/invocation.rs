//! The cargo command for one combination of features.

use anyhow::{Result, bail};
use cargo_metadata::{Metadata, Package};

/// The subcommands that take `--message-format`.
const SPEAK_JSON: [&str; 14] = [
    "b", "bench", "build", "c", "check", "clippy", "d", "doc", "r", "run", "rustc", "rustdoc", "t",
    "test",
];

/// The user's subcommand and arguments, aimed at one package.
pub(super) struct Invocation {
    /// One word, or two for `nextest run` and the like.
    subcommand: Vec<String>,
    selection: Vec<String>,
    arguments: Vec<String>,
}

impl Invocation {
    pub(super) fn new(words: &[String], metadata: &Metadata, package: &Package) -> Result<Self> {
        let length = match words.first().map(String::as_str) {
            Some("nextest" | "miri" | "insta") => 2.min(words.len()),
            Some(first) if !first.starts_with('-') => 1,
            _ => 0,
        };
        let (subcommand, arguments) = words.split_at(length);
        let subcommand = if length == 0 { vec!["check".into()] } else { subcommand.to_vec() };
        for word in words.iter().take_while(|word| *word != "--") {
            match word.split('=').next().unwrap_or(word) {
                "--features" | "-F" | "--all-features" | "--no-default-features" => {
                    bail!(
                        "`{word}` would undo the plan; use `--only`, `--skip`, or `always` in [package.metadata.ct]"
                    );
                }
                "--message-format" => bail!(
                    "`{word}` cannot be passed on, since the messages are read here; see `--json`"
                ),
                "-p" | "--package" | "--workspace" | "--all" | "--manifest-path" => {
                    bail!("put `{word}` before `{}`", subcommand[0])
                }
                "--fix" => {
                    bail!("`--fix` would rewrite the sources once for each combination of features")
                }
                _ if subcommand[0] == "fix" => {
                    bail!("`fix` would rewrite the sources once for each combination of features")
                }
                _ => {}
            }
        }
        // Under resolver 1, feature flags apply to the manifest's package, whatever `-p` says.
        let (here, manifest) = (std::env::current_dir()?, package.manifest_path.as_std_path());
        let path = manifest.strip_prefix(&here).unwrap_or(manifest).to_string_lossy().into_owned();
        let mut selection =
            if path == "Cargo.toml" { vec![] } else { vec!["--manifest-path".into(), path] };
        // A root package's manifest may have other default members.
        if metadata.workspace_members.len() > 1
            && manifest.parent() == Some(metadata.workspace_root.as_std_path())
        {
            selection.extend(["-p".into(), format!("{}@{}", package.name, package.version)]);
        }
        Ok(Invocation { subcommand, selection, arguments: arguments.to_vec() })
    }

    /// Cargo's arguments for building with exactly `features`, and for messages as JSON if `for_us`.
    pub(super) fn words(&self, features: &[&str], for_us: bool) -> Vec<String> {
        let mut words =
            [&self.subcommand[..], &self.selection, &["--no-default-features".into()]].concat();
        if !features.is_empty() {
            words.extend(["--features".into(), features.join(",")]);
        }
        words.extend(self.json_flag().filter(|_| for_us).map(String::from));
        [words, self.arguments.clone()].concat()
    }

    pub(super) fn json_flag(&self) -> Option<&'static str> {
        match self.subcommand[0].as_str() {
            "nextest" => Some("--cargo-message-format=json"),
            name => SPEAK_JSON.contains(&name).then_some("--message-format=json"),
        }
    }

    /// Whether it builds tests, examples or benchmarks, and so the dev-dependencies.
    pub(super) fn builds_tests(&self) -> bool {
        let flags = [
            "--all-targets",
            "--tests",
            "--test",
            "--examples",
            "--example",
            "--benches",
            "--bench",
        ];
        ["t", "test", "bench", "nextest", "miri", "insta"].contains(&&*self.subcommand[0])
            || self.arguments.iter().any(|word| flags.contains(&&**word))
    }
}
