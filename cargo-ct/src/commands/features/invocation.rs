//! The cargo command for one combination of features.

use anyhow::{Result, bail};
use cargo_metadata::{Metadata, Package};

/// The subcommands that take `--message-format`.
const JSON_SUBCOMMANDS: [&str; 14] = [
    "b", "bench", "build", "c", "check", "clippy", "d", "doc", "r", "run", "rustc", "rustdoc", "t",
    "test",
];

/// The subcommands, and the flags of any subcommand, that build the dev-dependencies.
const TEST_SUBCOMMANDS: [&str; 6] = ["t", "test", "bench", "nextest", "miri", "insta"];
const TEST_FLAGS: [&str; 7] =
    ["--all-targets", "--tests", "--test", "--examples", "--example", "--benches", "--bench"];

/// The user's subcommand and arguments, aimed at one package.
pub(super) struct Invocation {
    /// One word, or two for `nextest run` and the like.
    subcommand: Vec<String>,
    /// The arguments that pick the package.
    selection: Vec<String>,
    arguments: Vec<String>,
}

impl Invocation {
    pub(super) fn new(words: &[String], metadata: &Metadata, package: &Package) -> Result<Self> {
        let (subcommand, arguments) = words.split_at(subcommand_length(words));
        let subcommand = match subcommand {
            [] => vec!["check".to_owned()],
            given => given.to_vec(),
        };
        // What follows `--` is not for cargo.
        for word in words.iter().take_while(|word| *word != "--") {
            check_word(word, &subcommand[0])?;
        }
        let selection = selection(metadata, package)?;
        Ok(Invocation { subcommand, selection, arguments: arguments.to_vec() })
    }

    /// Cargo's arguments for building with exactly `features`, as a person would type them.
    pub(super) fn words(&self, features: &[&str]) -> Vec<String> {
        self.words_with(features, None)
    }

    /// The same, with the messages as JSON if the subcommand can do that.
    pub(super) fn json_words(&self, features: &[&str]) -> Vec<String> {
        self.words_with(features, self.json_flag())
    }

    fn words_with(&self, features: &[&str], flag: Option<&str>) -> Vec<String> {
        let mut words = self.subcommand.clone();
        words.extend_from_slice(&self.selection);
        words.push("--no-default-features".into());
        if !features.is_empty() {
            words.extend(["--features".into(), features.join(",")]);
        }
        if let Some(flag) = flag {
            words.push(flag.into());
        }
        words.extend_from_slice(&self.arguments);
        words
    }

    /// Whether cargo can be asked for its messages as JSON.
    pub(super) fn has_json(&self) -> bool {
        self.json_flag().is_some()
    }

    fn json_flag(&self) -> Option<&'static str> {
        match self.subcommand[0].as_str() {
            "nextest" => Some("--cargo-message-format=json"),
            name if JSON_SUBCOMMANDS.contains(&name) => Some("--message-format=json"),
            _ => None,
        }
    }

    /// Whether it builds tests, examples or benchmarks, and so the dev-dependencies.
    pub(super) fn builds_tests(&self) -> bool {
        TEST_SUBCOMMANDS.contains(&self.subcommand[0].as_str())
            || self.arguments.iter().any(|word| TEST_FLAGS.contains(&word.as_str()))
    }
}

/// How many of `words` name the subcommand.
fn subcommand_length(words: &[String]) -> usize {
    match words.first().map(String::as_str) {
        Some("nextest" | "miri" | "insta") => words.len().min(2),
        Some(first) if !first.starts_with('-') => 1,
        _ => 0,
    }
}

/// Refuses a word that cannot be passed on to cargo.
fn check_word(word: &str, subcommand: &str) -> Result<()> {
    const REMEDY: &str = "use `--only`, `--skip`, or `always` in [package.metadata.ct]";
    const REWRITES: &str = "would rewrite the sources once for each combination of features";
    let flag = word.split_once('=').map_or(word, |(flag, _)| flag);
    match flag {
        "--features" | "-F" | "--all-features" | "--no-default-features" => {
            bail!("`{word}` would undo the plan; {REMEDY}")
        }
        "--message-format" => {
            bail!("`{word}` cannot be passed on, since the messages are read here; see `--json`")
        }
        "-p" | "--package" | "--workspace" | "--all" | "--manifest-path" => {
            bail!("put `{word}` before `{subcommand}`")
        }
        "--fix" => bail!("`--fix` {REWRITES}"),
        _ if subcommand == "fix" => bail!("`fix` {REWRITES}"),
        _ => Ok(()),
    }
}

/// The arguments that make cargo build `package` alone, from the current folder.
fn selection(metadata: &Metadata, package: &Package) -> Result<Vec<String>> {
    let mut selection = Vec::new();
    // Under resolver 1, feature flags apply to the manifest's package, whatever `-p` says.
    let manifest = package.manifest_path.as_std_path();
    let here = std::env::current_dir()?;
    let path = manifest.strip_prefix(&here).unwrap_or(manifest).to_string_lossy();
    if path != "Cargo.toml" {
        selection.extend(["--manifest-path".into(), path.into_owned()]);
    }
    // A root package's manifest may have other default members.
    let is_root = manifest.parent() == Some(metadata.workspace_root.as_std_path());
    if is_root && metadata.workspace_members.len() > 1 {
        selection.extend(["-p".into(), format!("{}@{}", package.name, package.version)]);
    }
    Ok(selection)
}
