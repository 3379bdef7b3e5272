//! The words that cannot be passed on to cargo, and what to write in their place.

use anyhow::{Result, bail};
use clap::Args;

use crate::cli::FeaturesArgs;
use crate::message::hint;

const REWRITES: &str = "would rewrite the sources once for each combination of features";

/// The subcommands that show, when they come late, that the words before them were meant for ct.
const USUAL_SUBCOMMANDS: [&str; 7] =
    ["bench", "build", "check", "clippy", "doc", "nextest", "test"];

/// ct's own options that some subcommands have too.
const SHARED: [&str; 4] = ["--fail-fast", "--help", "--html", "--json"];

/// Checks the words for cargo that follow `subcommand`.
pub(super) fn check(subcommand: Option<&String>, words: &[String]) -> Result<()> {
    match subcommand.map(String::as_str) {
        Some("fix") => bail!("`fix` {REWRITES}"),
        Some(toolchain) if toolchain.starts_with('+') => {
            bail!("put the toolchain first, as in `cargo {toolchain} ct features`")
        }
        _ => {}
    }
    let command = FeaturesArgs::augment_args(clap::Command::new(""));
    let mut own = vec!["-p".to_owned()];
    for argument in command.get_arguments() {
        let names =
            argument.get_long().into_iter().chain(argument.get_all_aliases().unwrap_or_default());
        own.extend(names.map(|name| format!("--{name}")));
    }

    let late_subcommand = words.iter().find(|word| USUAL_SUBCOMMANDS.contains(&word.as_str()));
    let name = subcommand.or(late_subcommand).map_or("check", String::as_str);
    // Only cargo's own subcommands are known to have no such options themselves.
    let is_usual = USUAL_SUBCOMMANDS.contains(&name) && name != "nextest";
    for word in words {
        let flag = flag_name(word);
        check_flag(flag, name)?;
        let selects =
            ["-p", "--package", "--workspace", "--all", "--manifest-path"].contains(&flag);
        let is_own = own.iter().any(|own| own == flag) && !SHARED.contains(&flag);
        if selects || (is_usual && is_own) || (is_usual && flag == "--json") {
            bail!("put `{flag}` right after `cargo ct features`, before `{name}` and its options");
        }
        if is_usual && let Some(advice) = for_cargo_hack(flag) {
            bail!("`{flag}` is an option of cargo-hack; {advice}");
        }
    }
    if let (None, Some(late), [first, ..]) = (subcommand, late_subcommand, words) {
        let hint = hint(first, own.iter().map(String::as_str));
        let advice = if hint.is_empty() {
            format!("; if it is cargo's, put it after `{late}`")
        } else {
            hint
        };
        bail!("`cargo ct features` has no option `{first}`{advice}");
    }
    Ok(())
}

/// `word` without its `=value`.
pub(super) fn flag_name(word: &str) -> &str {
    word.split_once('=').map_or(word, |(flag, _)| flag)
}

fn check_flag(flag: &str, subcommand: &str) -> Result<()> {
    match flag {
        "--features" | "-F" => bail!(
            "`{flag}` would undo the plan here; put it before `{subcommand}` to have those features \
             in every build"
        ),
        "--all-features" | "--no-default-features" => {
            bail!("`{flag}` would undo the plan; use `--only`, `--skip` or `--features`")
        }
        "--message-format" => {
            bail!("`{flag}` cannot be passed on, since the messages are read here; see `--json`")
        }
        "--fix" => bail!("`--fix` {REWRITES}"),
        _ => Ok(()),
    }
}

/// What ct has in the place of one of cargo-hack's options.
fn for_cargo_hack(flag: &str) -> Option<&'static str> {
    Some(match flag {
        "--each-feature" => "leave it out, since each feature is built alone, or give `-t 1`",
        "--feature-powerset" => {
            "leave it out for the default plan, or give `--depth N` for every set of up to N"
        }
        "--optional-deps" => "leave it out, since optional dependencies always count",
        "--no-dev-deps" | "--remove-dev-deps" => {
            "leave it out, since `check` and `build` never see the dev-dependencies"
        }
        "--ignore-unknown-features" => {
            "leave it out, since `--features` applies to the packages that have them"
        }
        "--include-features" => "use `--only`",
        "--no-private" => "use `--ignore-private`",
        "--partition" => "use `--shard`",
        "--print-command-list" => "use `--list`",
        "--group-features" => "use `groups` in [package.metadata.ct]",
        "--mutually-exclusive-features" => "use `mutually-exclusive` in [package.metadata.ct]",
        "--at-least-one-of" => "use `at-least-one-of` in [package.metadata.ct]",
        "--exclude-no-default-features" => "use `exclude = [[]]` in [package.metadata.ct]",
        "--exclude-all-features" => "say what cannot be on together in [package.metadata.ct]",
        "--rust-version" | "--version-range" | "--version-step" => {
            "ct cannot do that; run it once for each toolchain, as in `cargo +1.89 ct features`"
        }
        "--clean-per-run" | "--clean-per-version" | "--log-group" | "--no-manifest-path" => {
            "ct has nothing like it"
        }
        _ => return None,
    })
}
