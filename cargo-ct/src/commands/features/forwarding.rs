//! When a package's features turn on a dependency, and that dependency's features.

use cargo_metadata::{Dependency, DependencyKind, Package};
use ct_core::Condition;

use super::factors::Factors;
use super::graph;

/// One direct dependency of a package.
pub(super) struct Forwarding<'a> {
    pub(super) package: &'a Package,
    pub(super) factors: &'a Factors<'a>,
    pub(super) dependency: &'a Dependency,
}

impl<'a> Forwarding<'a> {
    /// `None` unless just one normal dependency of `package` is the crate with this name.
    pub(super) fn to(crate_name: &str, package: &'a Package, factors: &'a Factors) -> Option<Self> {
        let mut dependencies: Vec<&Dependency> = package.dependencies.iter().collect();
        dependencies.retain(|dependency| {
            dependency.kind == DependencyKind::Normal
                && dependency.name.replace('-', "_") == crate_name
        });
        let [dependency] = dependencies[..] else { return None };
        Some(Forwarding { package, factors, dependency })
    }

    /// The package's features that list anything of the dependency.
    pub(super) fn features(&self) -> Vec<&'a str> {
        let key = graph::key(self.dependency);
        self.listing(&|entry| entry != key && graph::dependency_of(entry) == key)
    }

    /// That the dependency is built.
    pub(super) fn is_built(&self) -> Condition {
        if !self.dependency.optional {
            return Condition::constant(true);
        }
        let key = graph::key(self.dependency);
        let strong = format!("{key}/");
        self.any_is_on(self.listing(&|entry| {
            entry.strip_prefix("dep:") == Some(key) || entry.starts_with(&strong)
        }))
    }

    /// That the package asks for this `feature` of it. Other things may turn that on too.
    pub(super) fn asks_for(&self, feature: &str) -> Condition {
        if self.dependency.features.iter().any(|always| always == feature) {
            return Condition::constant(true);
        }
        let wanted = format!("{}/{feature}", graph::key(self.dependency));
        self.any_is_on(self.listing(&|entry| entry.replace("?/", "/") == wanted))
    }

    fn listing(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<&'a str> {
        let mut features = Vec::new();
        for (feature, entries) in &self.package.features {
            if entries.iter().any(|entry| is_wanted(entry)) {
                features.push(feature.as_str());
            }
        }
        features
    }

    fn any_is_on(&self, features: Vec<&str>) -> Condition {
        Condition::any(features.iter().map(|feature| self.factors.is_on(feature)))
    }
}
