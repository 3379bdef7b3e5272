//! What each feature of a package turns on, by Cargo's rules.

use std::collections::{BTreeMap, BTreeSet};

use cargo_metadata::Package;

/// A set of features, by their names.
pub(super) type Features<'p> = BTreeSet<&'p str>;

/// The `[features]` table of one package.
pub(super) struct Graph<'p> {
    package: &'p Package,
    /// For each feature, those that it turns on, itself included.
    closures: BTreeMap<&'p str, Features<'p>>,
}

impl<'p> Graph<'p> {
    pub(super) fn new(package: &'p Package) -> Self {
        let mut closures = BTreeMap::new();
        for feature in package.features.keys() {
            closures.insert(feature.as_str(), closure(package, feature));
        }
        Graph { package, closures }
    }

    /// Every feature, sorted.
    pub(super) fn features(&self) -> impl Iterator<Item = &'p str> {
        self.closures.keys().copied()
    }

    /// Those of `names` that are features of this package.
    pub(super) fn named(&self, names: &[String]) -> Features<'p> {
        self.features().filter(|feature| names.iter().any(|name| name == feature)).collect()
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
}

fn closure<'p>(package: &'p Package, feature: &'p str) -> Features<'p> {
    let mut found = Features::new();
    let mut pending = vec![feature];
    while let Some(entry) = pending.pop() {
        let Some(feature) = feature_named_by(package, entry) else { continue };
        let is_new = found.insert(feature);
        if is_new {
            pending.extend(package.features[feature].iter().map(String::as_str));
        }
    }
    found
}

/// The feature that an entry of a feature's list turns on. `x/f` turns on a feature named after an
/// optional dependency `x`, while `dep:x` and `x?/f` name no feature.
fn feature_named_by<'p>(package: &Package, entry: &'p str) -> Option<&'p str> {
    let name = match entry.split_once('/') {
        None => entry,
        Some((dependency, _)) if is_optional_dependency(package, dependency) => dependency,
        Some(_) => return None,
    };
    package.features.contains_key(name).then_some(name)
}

fn is_optional_dependency(package: &Package, name: &str) -> bool {
    let mut optional = package.dependencies.iter().filter(|dependency| dependency.optional);
    optional.any(|dependency| dependency.rename.as_ref().unwrap_or(&dependency.name) == name)
}
