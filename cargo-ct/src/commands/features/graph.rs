//! What each feature of a package turns on, by Cargo's rules.

use std::collections::{BTreeMap, BTreeSet};

use cargo_metadata::{Dependency, Package};

use super::platform::Platform;

/// A set of features, by their names.
pub(super) type Features<'p> = BTreeSet<&'p str>;

/// The `[features]` table of one package.
pub(super) struct Graph<'p> {
    package: &'p Package,
    /// The names of the optional dependencies that cargo would use.
    optional: BTreeSet<&'p str>,
    /// For each feature, those that it turns on, itself included.
    closures: BTreeMap<&'p str, Features<'p>>,
}

impl<'p> Graph<'p> {
    /// Without a `platform`, the dependencies of every target count, as they do for resolver 1.
    pub(super) fn new(package: &'p Package, platform: Option<&Platform>) -> Self {
        let mut optional = BTreeSet::new();
        for dependency in &package.dependencies {
            if dependency.optional && platform.is_none_or(|platform| platform.uses(dependency)) {
                optional.insert(key(dependency));
            }
        }
        let mut graph = Graph { package, optional, closures: BTreeMap::new() };
        for feature in package.features.keys() {
            graph.closures.insert(feature.as_str(), graph.closure(feature));
        }
        graph
    }

    /// Every feature, sorted.
    pub(super) fn features(&self) -> impl Iterator<Item = &'p str> {
        self.closures.keys().copied()
    }

    /// The features of this package that `entries` turn on directly.
    pub(super) fn named(&self, entries: &[String]) -> Features<'p> {
        entries.iter().filter_map(|entry| self.feature_named_by(entry)).collect()
    }

    /// Whether `feature` turns `other` on.
    pub(super) fn implies(&self, feature: &str, other: &str) -> bool {
        self.closures[feature].contains(other)
    }

    /// `features`, and all that they turn on.
    pub(super) fn enabled_by(&self, features: &Features) -> Features<'p> {
        let closures = features.iter().filter_map(|feature| self.closures.get(*feature));
        closures.flatten().copied().collect()
    }

    /// The fewest of `features` that turn on all of them. Of those that imply each other, the first.
    pub(super) fn roots(&self, features: &Features<'p>) -> Vec<&'p str> {
        let mut roots = features.clone();
        for &feature in features {
            for &implied in &self.closures[feature] {
                if feature < implied || !self.implies(implied, feature) {
                    roots.remove(implied);
                }
            }
        }
        roots.into_iter().collect()
    }

    /// What a plain `cargo build` turns on.
    pub(super) fn defaults(&self) -> Features<'p> {
        self.enabled_by(&Features::from(["default"]))
    }

    /// Whether `feature` lists only other features, and so nothing of a dependency.
    pub(super) fn lists_only_features(&self, feature: &str) -> bool {
        let table = &self.package.features;
        table[feature].iter().all(|entry| table.contains_key(entry))
    }

    /// What `features` ask of the dependencies: their `dep:x` and `x/f` entries.
    pub(super) fn dependency_settings(&self, features: &Features) -> BTreeSet<&'p str> {
        let entries = features.iter().flat_map(|feature| &self.package.features[*feature]);
        entries.map(String::as_str).filter(|entry| entry.contains([':', '/'])).collect()
    }

    fn closure(&self, feature: &str) -> Features<'p> {
        let mut found = Features::new();
        let mut pending = vec![feature];
        while let Some(entry) = pending.pop() {
            let Some(feature) = self.feature_named_by(entry) else { continue };
            let is_new = found.insert(feature);
            if is_new {
                pending.extend(self.package.features[feature].iter().map(String::as_str));
            }
        }
        found
    }

    /// The feature that an entry of a feature's list turns on. `x/f` turns on a feature named after an
    /// optional dependency `x`, while `dep:x` and `x?/f` name no feature.
    fn feature_named_by(&self, entry: &str) -> Option<&'p str> {
        let name = match entry.split_once('/') {
            None => entry,
            Some((dependency, _)) if self.optional.contains(dependency) => dependency,
            Some(_) => return None,
        };
        self.package.features.get_key_value(name).map(|(name, _)| name.as_str())
    }
}

/// The name under which the manifest has `dependency`.
pub(super) fn key(dependency: &Dependency) -> &str {
    dependency.rename.as_ref().unwrap_or(&dependency.name)
}

/// The `x` of an entry `dep:x`, `x/f` or `x?/f`.
pub(super) fn dependency_of(entry: &str) -> &str {
    entry.trim_start_matches("dep:").split(['?', '/']).next().unwrap_or_default()
}
