//! The user's cargo command, and what it builds.

mod refusals;

use anyhow::Result;
use cargo_metadata::Target;
use refusals::flag_name;

/// The subcommands that take `--message-format`.
const JSON_SUBCOMMANDS: [&str; 14] = [
    "b", "bench", "build", "c", "check", "clippy", "d", "doc", "r", "run", "rustc", "rustdoc", "t",
    "test",
];

/// The subcommands, and the flags of any subcommand, that build the dev-dependencies.
const TEST_SUBCOMMANDS: [&str; 6] = ["t", "test", "bench", "nextest", "miri", "insta"];
const TEST_FLAGS: [&str; 7] =
    ["--all-targets", "--tests", "--test", "--examples", "--example", "--benches", "--bench"];

/// The flags of `cargo test` and of libtest that the next word is a value of.
const FLAGS_WITH_VALUES: [&str; 17] = [
    "--bench",
    "--bin",
    "--color",
    "--config",
    "--example",
    "--format",
    "--jobs",
    "--lockfile-path",
    "--logfile",
    "--profile",
    "--shuffle-seed",
    "--target",
    "--target-dir",
    "--test",
    "--test-threads",
    "-Z",
    "-j",
];

/// A subcommand and its arguments.
pub(super) struct Invocation {
    /// One word, or two for `nextest run` and the like.
    pub(super) subcommand: Vec<String>,
    pub(super) arguments: Vec<String>,
}

impl Invocation {
    pub(super) fn new(words: &[String]) -> Result<Self> {
        let (subcommand, arguments) = words.split_at(subcommand_length(words));
        refusals::check(subcommand.first(), for_cargo(arguments))?;
        let subcommand = match subcommand {
            [] => vec!["check".to_owned()],
            given => given.to_vec(),
        };
        Ok(Invocation { subcommand, arguments: arguments.to_vec() })
    }

    /// Whether the subcommand is one of these.
    pub(super) fn is(&self, names: &[&str]) -> bool {
        names.contains(&self.subcommand[0].as_str())
    }

    /// Whether cargo is given one of these flags.
    pub(super) fn has_flag(&self, flags: &[&str]) -> bool {
        for_cargo(&self.arguments).iter().any(|word| flags.contains(&flag_name(word)))
    }

    /// The value of each `flag value` and `flag=value`.
    pub(super) fn values_of(&self, flag: &str) -> Vec<&str> {
        let words = for_cargo(&self.arguments);
        let mut values = Vec::new();
        for (position, word) in words.iter().enumerate().filter(|(_, word)| flag_name(word) == flag)
        {
            let attached = word.split_once('=').map(|(_, value)| value);
            values.extend(attached.or(words.get(position + 1).map(String::as_str)));
        }
        values
    }

    /// The flag that has cargo print its messages as JSON, if the subcommand has one.
    pub(super) fn json_flag(&self) -> Option<&'static str> {
        if self.is(&["nextest"]) {
            return Some("--cargo-message-format=json");
        }
        self.is(&JSON_SUBCOMMANDS).then_some("--message-format=json")
    }

    /// Whether it builds tests, examples or benchmarks, and so the dev-dependencies.
    pub(super) fn builds_tests(&self) -> bool {
        self.is(&TEST_SUBCOMMANDS) || self.has_flag(&TEST_FLAGS)
    }

    /// Whether it is sure or likely to build `target`.
    pub(super) fn may_build(&self, target: &Target) -> bool {
        let is_for_tests = target.is_test() || target.is_example() || target.is_bench();
        if !is_for_tests {
            return !target.is_custom_build();
        }
        let picks_others = self.has_flag(&["--lib", "--doc", "--bins", "--bin"]);
        self.has_flag(&TEST_FLAGS) || (self.builds_tests() && !picks_others)
    }

    /// Whether it is to run the tests that some filter picks.
    pub(super) fn filters_tests(&self) -> bool {
        let mut previous = "";
        let mut has_filter = false;
        for word in &self.arguments {
            has_filter |= !word.starts_with('-') && !FLAGS_WITH_VALUES.contains(&previous);
            has_filter |= word == "--ignored";
            previous = word;
        }
        has_filter && self.is(&["t", "test"])
    }

    /// The `cfg` that the subcommand sets.
    pub(super) fn own_cfg(&self) -> Option<&'static str> {
        match self.subcommand[0].as_str() {
            "clippy" => Some("clippy"),
            "d" | "doc" | "rustdoc" => Some("doc"),
            "miri" => Some("miri"),
            _ => None,
        }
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

/// What follows `--` is not for cargo.
fn for_cargo(arguments: &[String]) -> &[String] {
    arguments.split(|word| word == "--").next().unwrap_or_default()
}
