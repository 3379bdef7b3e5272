//! The features that vary, as factors, and the way between a row and a set of features.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use ct_core::{Condition, FactorId, Row, Schema, ValueId};

use super::config::Config;
use super::graph::{Features, Graph};

/// The two values of every factor.
pub(super) const OFF: ValueId = 0;
pub(super) const ON: ValueId = 1;

/// The factors of one package.
pub(crate) struct Factors<'p> {
    pub(super) graph: Graph<'p>,
    /// For each factor, the features that it stands for: one, or a group. Groups may overlap.
    pub(super) members: Vec<Features<'p>>,
    /// The features that are on in every build.
    pub(super) always: Features<'p>,
    /// The features that are never on, only because they would turn on one that is skipped.
    pub(super) skipped_too: Features<'p>,
    /// For each factor, those whose features it turns on, itself included.
    implied: Vec<Vec<FactorId>>,
    /// For each feature, the factors that turn it on.
    enablers: BTreeMap<&'p str, Vec<FactorId>>,
}

impl<'p> Factors<'p> {
    pub(super) fn new(graph: Graph<'p>, config: &Config) -> Result<Self> {
        let skipped = &graph.named(&config.skip) | &graph.named(&config.skipped_in_this_run);
        let always = constant_features(&graph, config);
        if let Some(feature) = always.intersection(&skipped).next() {
            bail!("`{feature}` is both skipped and always on");
        }
        let mut members = grouped(&graph, config, &(&candidates(&graph, config) - &always));
        // The defaults are one more row and no factor, unless no row of the others has just those.
        if is_default_needed(&graph, config, &members, &always) {
            members.push(Features::from(["default"]));
        }
        let dropped =
            members.extract_if(.., |features| !graph.enabled_by(features).is_disjoint(&skipped));
        let mut skipped_too = &dropped.flatten().collect() - &skipped;
        skipped_too.remove("default");
        members.sort();
        members.dedup();

        let mut enablers: BTreeMap<&str, Vec<FactorId>> = BTreeMap::new();
        let mut implied = Vec::new();
        for (factor, features) in members.iter().enumerate() {
            let enabled = graph.enabled_by(features);
            implied
                .push((0..members.len()).filter(|&at| members[at].is_subset(&enabled)).collect());
            for feature in enabled {
                enablers.entry(feature).or_default().push(factor);
            }
        }
        Ok(Factors { graph, members, always, skipped_too, implied, enablers })
    }

    /// That `feature` is on, whether it is a factor or only implied by some.
    pub(super) fn is_on(&self, feature: &str) -> Condition {
        if self.always.contains(feature) {
            return Condition::constant(true);
        }
        if let Some(factor) = self.factor_of(feature) {
            return Condition::is(factor, ON);
        }
        let enablers = self.enablers.get(feature).into_iter().flatten();
        Condition::any(enablers.map(|&factor| Condition::is(factor, ON)))
    }

    /// The factor that is on just where `feature` is, if there is one.
    pub(super) fn factor_of(&self, feature: &str) -> Option<FactorId> {
        let enablers = self.enablers.get(feature)?;
        let is_in_all = |factor: &FactorId| {
            self.members[*factor].contains(feature)
                && enablers.iter().all(|&other| self.implied[other].binary_search(factor).is_ok())
        };
        enablers.iter().copied().find(is_in_all)
    }

    /// One of the features that a factor stands for.
    pub(super) fn feature_of(&self, factor: FactorId) -> &'p str {
        let members = &self.members[factor];
        let own = members.iter().find(|feature| self.factor_of(feature) == Some(factor));
        own.or(members.first()).expect("a factor has a feature")
    }

    /// The factors that `factor` turns on, itself included.
    pub(super) fn implied_by(&self, factor: FactorId) -> &[FactorId] {
        &self.implied[factor]
    }

    /// That `factors` are on, and all that they turn on.
    pub(super) fn with_implied(&self, factors: impl IntoIterator<Item = FactorId>) -> Schema {
        let implied = factors.into_iter().flat_map(|factor| &self.implied[factor]);
        Schema::new(implied.map(|&factor| (factor, ON)))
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
        self.graph.roots(&self.enabled(row))
    }

    /// The row in which the factors of the default features are on. It may not be valid.
    pub(super) fn default_row(&self) -> Row {
        let defaults = self.graph.defaults();
        let value = |members: &Features| if members.is_subset(&defaults) { ON } else { OFF };
        self.members.iter().map(value).collect()
    }
}

/// The features that are on in every build. `--skip` wins over the manifest.
fn constant_features<'p>(graph: &Graph<'p>, config: &Config) -> Features<'p> {
    let skipped = graph.named(&config.skipped_in_this_run);
    let mut asked = graph.named(&config.always);
    asked.retain(|feature| skipped.iter().all(|other| !graph.implies(feature, other)));
    asked.extend(graph.named(&config.on_in_this_run));
    asked.extend(graph.named(&config.foreign));
    graph.enabled_by(&asked)
}

/// The features that vary unless the configuration fixes them.
fn candidates<'p>(graph: &Graph<'p>, config: &Config) -> Features<'p> {
    if !config.only.is_empty() {
        return graph.named(&config.only);
    }
    let mut features = &graph.features().collect() - &graph.named(&config.never_asked);
    features.remove("default");
    features
}

/// One factor for each group, and one for each of `varying` that is in none.
fn grouped<'p>(graph: &Graph<'p>, config: &Config, varying: &Features<'p>) -> Vec<Features<'p>> {
    let mut members: Vec<Features> =
        config.groups.iter().map(|group| &graph.named(group) & varying).collect();
    members.retain(|group| !group.is_empty());
    let in_groups: Features = members.iter().flatten().copied().collect();
    members.extend(varying.difference(&in_groups).map(|&feature| Features::from([feature])));
    members
}

fn is_default_needed(
    graph: &Graph,
    config: &Config,
    members: &[Features],
    always: &Features,
) -> bool {
    let defaults = graph.defaults();
    let is_ruled_out =
        !config.only.is_empty() || graph.named(&config.never_asked).contains("default");
    if defaults.is_empty() || always.contains("default") || is_ruled_out {
        return false;
    }
    let mut reached = always.clone();
    reached.extend(members.iter().filter(|features| features.is_subset(&defaults)).flatten());
    let mut reached = graph.enabled_by(&reached);
    reached.insert("default");
    !graph.lists_only_features("default") || !defaults.is_subset(&reached)
}
