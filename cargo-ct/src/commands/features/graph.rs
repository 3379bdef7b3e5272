//! A package's features as a model: which vary, and what each turns on.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use cargo_metadata::Package;
use ct_core::{Condition, Factor, FactorId, Model, Row, ValueId};

use super::config::Config;

pub(super) const ON: ValueId = 1;

pub(super) type Features<'p> = BTreeSet<&'p str>;

/// The features of one package.
pub(super) struct Graph<'p> {
    package: &'p Package,
    /// For each feature, those that it turns on, itself included.
    closures: BTreeMap<&'p str, Features<'p>>,
    /// For each factor, the features that it stands for: one, or a group.
    members: Vec<Features<'p>>,
    always: Features<'p>,
    pub(super) model: Model,
}

impl<'p> Graph<'p> {
    /// With `only`, just those features vary. All names must be features of some selected package.
    pub(super) fn new(
        package: &'p Package,
        config: &Config,
        skip: &[String],
        only: &[String],
    ) -> Result<Self> {
        let closures = package
            .features
            .keys()
            .map(|feature| (feature.as_str(), closure(package, feature)))
            .collect();
        let mut graph = Graph {
            package,
            closures,
            members: Vec::new(),
            always: Features::new(),
            model: Model::new(Vec::new()),
        };
        let named = |names: &[String]| -> Features<'p> {
            package.features.keys().filter(|key| names.contains(key)).map(String::as_str).collect()
        };
        let skipped = &named(&config.skip) | &named(skip);
        graph.always = named(&config.always);
        let constant = graph.enabled_by(&graph.always);
        if let Some(feature) = constant.intersection(&skipped).next() {
            bail!("`{feature}` of {} is both skipped and always on", package.name);
        }

        // The defaults are one more row and no factor, unless they also switch on parts of dependencies.
        let adds_nothing = |feature: &str| {
            feature == "default"
                && package.features[feature]
                    .iter()
                    .all(|entry| package.features.contains_key(entry))
        };
        let varies = |feature: &&str| {
            !constant.contains(feature)
                && if only.is_empty() {
                    !adds_nothing(feature)
                } else {
                    only.iter().any(|name| name == feature)
                }
        };
        let mut members: Vec<Features> = graph
            .closures
            .keys()
            .copied()
            .filter(varies)
            .map(|feature| Features::from([feature]))
            .collect();
        for group in config.groups.iter().map(|group| named(group)) {
            let (joined, apart): (Vec<_>, Vec<_>) =
                members.into_iter().partition(|set| !set.is_disjoint(&group));
            members = apart;
            members.extend((!joined.is_empty()).then(|| joined.into_iter().flatten().collect()));
        }
        members.retain(|set| graph.enabled_by(set).is_disjoint(&skipped));
        members.sort();
        graph.model = Model::new(
            members
                .iter()
                .map(|set| {
                    Factor::new(Vec::from_iter(set.iter().copied()).join("+"), ["off", "on"])
                })
                .collect(),
        );
        graph.members = members;
        graph.model.constraints =
            graph.implications().into_iter().chain(graph.declared(config)).collect();
        if graph
            .model
            .space()
            .is_err_and(|error| matches!(error, ct_core::Error::Unsatisfiable { .. }))
        {
            bail!(
                "no combination of the features of {} that may vary satisfies its `metadata.ct`",
                package.name
            );
        }
        Ok(graph)
    }

    fn implications(&self) -> Vec<Condition> {
        let mut implications = Vec::new();
        for (id, enabled) in self.members.iter().map(|set| self.enabled_by(set)).enumerate() {
            let implied = (0..self.members.len())
                .filter(|&other| other != id && !self.members[other].is_disjoint(&enabled));
            implications.extend(
                implied.map(|other| Condition::is(id, ON).implies(Condition::is(other, ON))),
            );
        }
        implications
    }

    fn declared(&self, config: &Config) -> Vec<Condition> {
        let each = |names: &[String]| names.iter().map(|name| self.is_on(name)).collect::<Vec<_>>();
        let literal = |name: &String| {
            name.strip_prefix('!').map_or_else(|| self.is_on(name), |name| !self.is_on(name))
        };
        let exactly = |names: &Vec<String>| {
            let enabled = self.enabled_by(
                &names.iter().map(String::as_str).chain(self.always.iter().copied()).collect(),
            );
            let varying = self
                .members
                .iter()
                .enumerate()
                .map(|(id, set)| Condition::is(id, set.is_subset(&enabled).into()));
            Condition::all(varying.chain(each(names)))
        };
        (config.mutually_exclusive.iter().map(|set| Condition::at_most_one(&each(set))))
            .chain(config.at_least_one_of.iter().map(|set| Condition::any(each(set))))
            .chain(
                config
                    .requires
                    .iter()
                    .map(|list| self.is_on(&list[0]).implies(Condition::all(each(&list[1..])))),
            )
            .chain(config.exclude.iter().map(|set| !exactly(set)))
            .chain(config.forbid.iter().map(|set| !Condition::all(set.iter().map(literal))))
            .collect()
    }

    /// That `feature` is on, whether it is a factor or only implied by some.
    pub(super) fn is_on(&self, feature: &str) -> Condition {
        if let Some(id) = self.factor_of(feature) {
            return Condition::is(id, ON);
        } else if self.enabled_by(&self.always).contains(feature) {
            return Condition::constant(true);
        }
        let implying = (0..self.members.len()).filter(|&id| {
            self.members[id].iter().any(|member| self.closures[member].contains(feature))
        });
        Condition::any(implying.map(|id| Condition::is(id, ON)))
    }

    pub(super) fn factor_of(&self, feature: &str) -> Option<FactorId> {
        self.members.iter().position(|set| set.contains(feature))
    }

    /// One of the features that a factor stands for.
    pub(super) fn feature_of(&self, factor: FactorId) -> &'p str {
        self.members[factor].first().expect("a factor has a feature")
    }

    fn enabled_by(&self, features: &Features) -> Features<'p> {
        features
            .iter()
            .filter_map(|feature| self.closures.get(*feature))
            .flatten()
            .copied()
            .collect()
    }

    /// Every feature that is on in `row`.
    pub(super) fn enabled(&self, row: &[ValueId]) -> Features<'p> {
        let on = self
            .members
            .iter()
            .zip(row)
            .filter(|(_, value)| **value == ON)
            .flat_map(|(set, _)| set);
        self.enabled_by(&on.chain(&self.always).copied().collect())
    }

    /// The fewest features to ask cargo for to get `row`.
    pub(super) fn requested(&self, row: &[ValueId]) -> Vec<&'p str> {
        let mut requested = Vec::from_iter(self.enabled(row));
        for at in (0..requested.len()).rev() {
            let feature = requested[at];
            if requested
                .iter()
                .any(|other| *other != feature && self.closures[other].contains(feature))
            {
                requested.remove(at);
            }
        }
        requested
    }

    /// The row in which the factors of `features` are on.
    pub(super) fn row_of(&self, features: &Features) -> Row {
        self.members.iter().map(|set| ValueId::from(!set.is_disjoint(features))).collect()
    }

    /// What `cargo build` turns on.
    pub(super) fn defaults(&self) -> Features<'p> {
        self.enabled_by(&Features::from(["default"]))
    }

    /// What `row` asks of the dependencies.
    pub(super) fn dependency_settings(&self, row: &[ValueId]) -> Features<'p> {
        let entries =
            self.enabled(row).into_iter().flat_map(|feature| &self.package.features[feature]);
        entries.map(String::as_str).filter(|entry| entry.contains([':', '/'])).collect()
    }
}

fn closure<'p>(package: &'p Package, feature: &'p str) -> Features<'p> {
    let is_optional = |name: &str| {
        package
            .dependencies
            .iter()
            .any(|each| each.optional && each.rename.as_ref().unwrap_or(&each.name) == name)
    };
    let (mut found, mut pending) = (Features::new(), vec![feature]);
    while let Some(entry) = pending.pop() {
        // `x/f` also turns on a feature named after an optional `x`. `dep:x` and `x?/f` name no feature.
        let name = entry
            .split_once('/')
            .map_or(Some(entry), |(dependency, _)| is_optional(dependency).then_some(dependency));
        if let Some((name, entries)) = name.and_then(|name| package.features.get_key_value(name))
            && found.insert(name)
        {
            pending.extend(entries.iter().map(String::as_str));
        }
    }
    found
}
