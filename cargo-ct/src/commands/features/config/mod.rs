//! `[package.metadata.ct]` and `[workspace.metadata.ct]`, and what else shapes a package's factors.

mod all_features;
mod options;

use anyhow::{Context, Result, bail};
use cargo_metadata::{Metadata, Package};
use serde_json::Value;

use crate::cli::FeaturesArgs;
use crate::message::hint;
pub(super) use options::check as check_options;

/// What a package has declared about its features.
#[derive(Default)]
pub(super) struct Config {
    /// Features that are never on.
    pub(super) skip: Vec<String>,
    /// Features that are never off.
    pub(super) always: Vec<String>,
    /// Sets of features that are asked for together. They may overlap.
    pub(super) groups: Vec<Vec<String>>,
    pub(super) mutually_exclusive: Vec<Vec<String>>,
    pub(super) at_least_one_of: Vec<Vec<String>>,
    /// The first feature of each list needs the others.
    pub(super) requires: Vec<Vec<String>>,
    /// Exact sets of features that are not built.
    pub(super) exclude: Vec<Vec<String>>,
    /// Combinations that no build has. A name after `!` is a feature that is off.
    pub(super) forbid: Vec<Vec<String>>,

    /// Features that are on only where others imply them.
    pub(super) never_asked: Vec<String>,
    /// Sets of features that are all on only where one feature implies them.
    pub(super) never_asked_together: Vec<Vec<String>>,
    pub(super) greatest_strength: Option<u16>,
    /// Whether the package is not to be built at all.
    pub(super) is_left_out: bool,

    /// If there are any, the only features that vary.
    pub(super) only: Vec<String>,
    pub(super) skipped_in_this_run: Vec<String>,
    pub(super) on_in_this_run: Vec<String>,
    /// The features of dependencies that every build asks for, each as `dependency/feature`.
    pub(super) foreign: Vec<String>,
}

/// A key of the table.
#[derive(Clone, Copy, PartialEq)]
enum Key {
    Skip,
    Always,
    Groups,
    MutuallyExclusive,
    AtLeastOneOf,
    Requires,
    Exclude,
    Forbid,
}

const KEYS: [(&str, Key); 8] = [
    ("skip", Key::Skip),
    ("always", Key::Always),
    ("groups", Key::Groups),
    ("mutually-exclusive", Key::MutuallyExclusive),
    ("at-least-one-of", Key::AtLeastOneOf),
    ("requires", Key::Requires),
    ("exclude", Key::Exclude),
    ("forbid", Key::Forbid),
];

impl Key {
    fn parse(typed: &str) -> Result<Key> {
        let name = typed.replace('_', "-");
        if let Some(&(_, key)) = KEYS.iter().find(|(known, _)| *known == name) {
            return Ok(key);
        }
        let names = KEYS.map(|(name, _)| name);
        let hint = hint(&name, names);
        if hint.is_empty() {
            bail!("`{typed}` is no key; the keys are {}", names.join(", "));
        }
        bail!("`{typed}` is no key{hint}")
    }

    /// The feature that an entry of this key's lists is about.
    fn feature(self, entry: &str) -> &str {
        if self == Key::Forbid { entry.trim_start_matches('!') } else { entry }
    }
}

impl Config {
    /// The workspace's table, as far as it is about this package's features, plus the package's own
    /// and the options.
    pub(super) fn read(
        metadata: &Metadata,
        package: &Package,
        args: &FeaturesArgs,
    ) -> Result<Self> {
        let mut config = Config::default();
        config
            .add_table(&metadata.workspace_metadata["ct"], package, &metadata.workspace_packages())
            .context("in [workspace.metadata.ct]")?;
        config
            .add_table(&package.metadata["ct"], package, &[package])
            .with_context(|| format!("in [package.metadata.ct] of {}", package.name))?;
        for tables in [&metadata.workspace_metadata, &package.metadata] {
            all_features::add(&mut config, &tables[all_features::NAME], package)?;
        }
        options::add(&mut config, args, package);
        Ok(config)
    }

    /// Adds `table`, whose names must be features of one of `owners`.
    fn add_table(&mut self, table: &Value, package: &Package, owners: &[&Package]) -> Result<()> {
        let entries = match table {
            Value::Null => return Ok(()),
            Value::Object(entries) => entries,
            _ => bail!("`ct` must be a table"),
        };
        for (typed, value) in entries {
            let key = Key::parse(typed)?;
            let Some(lists) = lists(value) else {
                bail!("`{typed}` must be a list of features, or a list of such lists");
            };
            for list in lists {
                for entry in &list {
                    check_feature(key.feature(entry), owners)
                        .with_context(|| format!("`{typed}`"))?;
                }
                if list.len() < 2 && matches!(key, Key::MutuallyExclusive | Key::Requires) {
                    bail!("each list in `{typed}` needs at least two features");
                }
                self.add_list(key, &list, package);
            }
        }
        Ok(())
    }

    /// Adds what `list` says about `package`. A workspace's list may name features that it lacks,
    /// and those count as off.
    fn add_list(&mut self, key: Key, list: &[String], package: &Package) {
        let is_own = |entry: &String| package.features.contains_key(key.feature(entry));
        let own: Vec<String> = list.iter().filter(|entry| is_own(entry)).cloned().collect();
        let applies = match key {
            Key::Exclude => own.len() == list.len(),
            Key::Requires => is_own(&list[0]),
            Key::Forbid => {
                let can_hold = list.iter().all(|entry| is_own(entry) || entry.starts_with('!'));
                can_hold && !own.is_empty()
            }
            _ => !own.is_empty(),
        };
        if !applies {
            return;
        }
        match key {
            Key::Skip => self.skip.extend(own),
            Key::Always => self.always.extend(own),
            Key::Groups => self.groups.push(own),
            Key::MutuallyExclusive => self.mutually_exclusive.push(own),
            Key::AtLeastOneOf => self.at_least_one_of.push(own),
            Key::Requires => self.requires.push(own),
            Key::Exclude => self.exclude.push(own),
            Key::Forbid => self.forbid.push(own),
        }
    }
}

/// A list of lists of names. A plain list counts as one such.
fn lists(value: &Value) -> Option<Vec<Vec<String>>> {
    if let Ok(nested) = serde_json::from_value(value.clone()) {
        return Some(nested);
    }
    let plain = serde_json::from_value(value.clone()).ok()?;
    Some(vec![plain])
}

/// Refuses a name that is no feature of any of `owners`.
fn check_feature(name: &str, owners: &[&Package]) -> Result<()> {
    if owners.iter().any(|owner| owner.features.contains_key(name)) {
        return Ok(());
    }
    let known = owners.iter().flat_map(|owner| owner.features.keys()).map(String::as_str);
    bail!("there is no feature `{name}`{}", hint(name, known))
}
