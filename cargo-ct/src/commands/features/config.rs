//! `[package.metadata.ct]` and `[workspace.metadata.ct]`.

use anyhow::{Context, Result, bail};
use cargo_metadata::{Metadata, Package};
use serde_json::Value;

use crate::message::hint;

/// What a package has declared about its features. In `forbid`, a name after `!` is a feature that is off.
#[derive(Default)]
pub(super) struct Config {
    pub(super) skip: Vec<String>,
    pub(super) always: Vec<String>,
    pub(super) groups: Vec<Vec<String>>,
    pub(super) mutually_exclusive: Vec<Vec<String>>,
    pub(super) at_least_one_of: Vec<Vec<String>>,
    pub(super) requires: Vec<Vec<String>>,
    pub(super) exclude: Vec<Vec<String>>,
    pub(super) forbid: Vec<Vec<String>>,
}

const KEYS: [&str; 8] = [
    "skip",
    "always",
    "groups",
    "mutually-exclusive",
    "at-least-one-of",
    "requires",
    "exclude",
    "forbid",
];

impl Config {
    /// The workspace's table, as far as it is about this package's features, plus the package's own.
    pub(super) fn read(metadata: &Metadata, package: &Package) -> Result<Self> {
        let mut config = Config::default();
        config
            .add(&metadata.workspace_metadata["ct"], package, &metadata.workspace_packages())
            .context("in [workspace.metadata.ct]")?;
        config
            .add(&package.metadata["ct"], package, &[package])
            .with_context(|| format!("in [package.metadata.ct] of {}", package.name))?;
        Ok(config)
    }

    /// Adds `table`, whose names must be features of one of `owners`.
    fn add(&mut self, table: &Value, package: &Package, owners: &[&Package]) -> Result<()> {
        let entries = match table {
            Value::Null => return Ok(()),
            Value::Object(entries) => entries,
            _ => bail!("`ct` must be a table"),
        };
        for (typed, value) in entries {
            let key = typed.replace('_', "-");
            if !KEYS.contains(&&*key) {
                bail!(
                    "`{typed}` is no key{}",
                    Some(hint(&key, KEYS))
                        .filter(|hint| !hint.is_empty())
                        .unwrap_or(format!("; the keys are {}", KEYS.join(", ")))
                );
            }
            for list in lists(value).with_context(|| {
                format!("`{typed}` must be a list of features, or a list of such lists")
            })? {
                let bare = |name: &String| {
                    if key == "forbid" {
                        name.trim_start_matches('!').to_owned()
                    } else {
                        name.clone()
                    }
                };
                check_features(&list.iter().map(bare).collect::<Vec<_>>(), owners)
                    .with_context(|| format!("`{typed}`"))?;
                if list.len() < 2 && ["mutually-exclusive", "requires"].contains(&&*key) {
                    bail!("each list in `{typed}` needs at least two features");
                }
                let is_own = |name: &String| package.features.contains_key(&bare(name));
                let own: Vec<String> = list.iter().filter(|name| is_own(name)).cloned().collect();
                match &*key {
                    "skip" => self.skip.extend(own),
                    "always" => self.always.extend(own),
                    // A rule of the workspace is not about a package that lacks its subject.
                    "exclude" if own.len() == list.len() => self.exclude.push(own),
                    _ if own.is_empty() => {}
                    "groups" => self.groups.push(own),
                    "mutually-exclusive" => self.mutually_exclusive.push(own),
                    "at-least-one-of" => self.at_least_one_of.push(own),
                    "requires" if is_own(&list[0]) => self.requires.push(own),
                    "forbid" if list.iter().all(|name| is_own(name) || name.starts_with('!')) => {
                        self.forbid.push(own)
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

/// A list of lists of names. A plain list is one such.
fn lists(value: &Value) -> Option<Vec<Vec<String>>> {
    let nested = serde_json::from_value(value.clone()).ok();
    nested.or_else(|| serde_json::from_value(value.clone()).ok().map(|list| vec![list]))
}

/// Refuses a name that is no feature of any of `owners`.
pub(super) fn check_features(names: &[String], owners: &[&Package]) -> Result<()> {
    let known = || owners.iter().flat_map(|owner| owner.features.keys().map(String::as_str));
    match names.iter().find(|name| !known().any(|feature| feature == *name)) {
        Some(name) => bail!("there is no feature `{name}`{}", hint(name, known())),
        None => Ok(()),
    }
}

/// The lines of `[package.metadata.ct]` that would declare these combinations of features, each
/// given as those that are on and those that are off.
pub(super) fn declaration(combinations: &[(Vec<String>, Vec<String>)]) -> Vec<String> {
    let mut config = Config::default();
    let excludes = |a: &String, b: &String| {
        combinations
            .iter()
            .any(|(on, off)| off.is_empty() && on.len() == 2 && on.contains(a) && on.contains(b))
    };
    for (on, off) in combinations {
        match (&on[..], &off[..]) {
            ([feature], []) => config.skip.push(feature.clone()),
            ([], [feature]) => config.always.push(feature.clone()),
            ([], _) => config.at_least_one_of.push(off.clone()),
            ([feature], [needed]) => config.requires.push(vec![feature.clone(), needed.clone()]),
            ([a, b], [])
                if config
                    .mutually_exclusive
                    .iter()
                    .any(|set| set.contains(a) && set.contains(b)) => {}
            ([_, _], []) => {
                let mut set = on.clone();
                for other in combinations.iter().flat_map(|(on, _)| on) {
                    set.extend(
                        (!set.contains(other) && set.iter().all(|member| excludes(member, other)))
                            .then(|| other.clone()),
                    );
                }
                config.mutually_exclusive.push(set);
            }
            _ => config.forbid.push(
                on.iter().cloned().chain(off.iter().map(|name| format!("!{name}"))).collect(),
            ),
        }
    }
    let Config { skip, always, mutually_exclusive, at_least_one_of, requires, forbid, .. } = config;
    let flat = [("skip", skip), ("always", always)].map(|(key, list)| format!("{key} = {list:?}"));
    let nested = [
        ("mutually-exclusive", mutually_exclusive),
        ("at-least-one-of", at_least_one_of),
        ("requires", requires),
        ("forbid", forbid),
    ];
    flat.into_iter()
        .chain(nested.map(|(key, lists)| format!("{key} = {lists:?}")))
        .filter(|line| !line.ends_with("= []"))
        .collect()
}
