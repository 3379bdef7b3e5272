//! The features that vary, as factors, and the way between a row and a set of features.

use anyhow::{Result, bail};
use cargo_metadata::Package;
use ct_core::{Condition, FactorId, Row, ValueId};

use super::config::Config;
use super::graph::{Features, Graph};

/// The two values of every factor.
pub(super) const OFF: ValueId = 0;
pub(super) const ON: ValueId = 1;

/// The factors of one package.
pub(super) struct Factors<'p> {
    pub(super) graph: Graph<'p>,
    /// For each factor, the features that it stands for: one, or a group.
    pub(super) members: Vec<Features<'p>>,
    /// The features that are asked for in every build.
    pub(super) always: Features<'p>,
}

impl<'p> Factors<'p> {
    /// With `only`, just those features vary. Names that the package lacks are ignored.
    pub(super) fn new(
        package: &'p Package,
        config: &Config,
        skip: &[String],
        only: &[String],
    ) -> Result<Self> {
        let graph = Graph::new(package);
        let skipped = &graph.named(&config.skip) | &graph.named(skip);
        let always = graph.named(&config.always);
        let constant = graph.enabled_by(&always);
        if let Some(feature) = constant.intersection(&skipped).next() {
            bail!("`{feature}` of {} is both skipped and always on", package.name);
        }

        let varying = &candidates(&graph, only) - &constant;
        let mut members: Vec<Features> =
            varying.into_iter().map(|feature| Features::from([feature])).collect();
        for group in &config.groups {
            join(&mut members, &graph.named(group));
        }
        members.retain(|features| graph.enabled_by(features).is_disjoint(&skipped));
        members.sort();
        Ok(Factors { graph, members, always })
    }

    /// That `feature` is on, whether it is a factor or only implied by some.
    pub(super) fn is_on(&self, feature: &str) -> Condition {
        if let Some(factor) = self.factor_of(feature) {
            return Condition::is(factor, ON);
        }
        if self.graph.enabled_by(&self.always).contains(feature) {
            return Condition::constant(true);
        }
        let mut implying = Vec::new();
        for (factor, members) in self.members.iter().enumerate() {
            if members.iter().any(|member| self.graph.implies(member, feature)) {
                implying.push(Condition::is(factor, ON));
            }
        }
        Condition::any(implying)
    }

    pub(super) fn factor_of(&self, feature: &str) -> Option<FactorId> {
        self.members.iter().position(|members| members.contains(feature))
    }

    /// One of the features that a factor stands for.
    pub(super) fn feature_of(&self, factor: FactorId) -> &'p str {
        self.members[factor].first().expect("a factor has a feature")
    }

    /// Every feature that is on in `row`.
    pub(super) fn enabled(&self, row: &[ValueId]) -> Features<'p> {
        let mut asked = self.always.clone();
        for (members, &value) in self.members.iter().zip(row) {
            if value == ON {
                asked.extend(members);
            }
        }
        self.graph.enabled_by(&asked)
    }

    /// The fewest features to ask cargo for to get `row`.
    pub(super) fn requested(&self, row: &[ValueId]) -> Vec<&'p str> {
        let mut requested = Vec::from_iter(self.enabled(row));
        // One at a time, so that one is left of features that imply each other.
        for at in (0..requested.len()).rev() {
            let feature = requested[at];
            let mut others = requested.iter().filter(|other| **other != feature);
            if others.any(|other| self.graph.implies(other, feature)) {
                requested.remove(at);
            }
        }
        requested
    }

    /// The row in which the factors of the default features are on. It may not be valid.
    pub(super) fn default_row(&self) -> Row {
        let defaults = self.graph.defaults();
        let value = |members: &Features| if members.is_disjoint(&defaults) { OFF } else { ON };
        self.members.iter().map(value).collect()
    }
}

/// The features that vary unless the configuration fixes them.
fn candidates<'p>(graph: &Graph<'p>, only: &[String]) -> Features<'p> {
    if !only.is_empty() {
        return graph.named(only);
    }
    let mut features: Features = graph.features().collect();
    // The defaults are one more row and no factor, unless they also switch on parts of dependencies.
    if features.contains("default") && graph.lists_only_features("default") {
        features.remove("default");
    }
    features
}

/// Makes one factor of all that have a feature of `group`.
fn join<'p>(members: &mut Vec<Features<'p>>, group: &Features) {
    let in_group = members.extract_if(.., |features| !features.is_disjoint(group));
    let joined: Features = in_group.flatten().collect();
    if !joined.is_empty() {
        members.push(joined);
    }
}
