//! A package's factors as a model, with what Cargo and the configuration rule out.
//!
//! `--resume` hashes the model, so a change to the form or the order of its constraints makes it
//! refuse the results of earlier releases.

use ct_core::{Condition, Factor, Model};

use super::config::Config;
use super::factors::{Factors, OFF, ON};

pub(super) fn build(factors: &Factors, config: &Config) -> Model {
    let mut model = Model::new(Vec::new());
    for members in &factors.members {
        let name = Vec::from_iter(members.iter().copied()).join("+");
        model.factors.push(Factor::new(name, ["off", "on"]));
    }
    model.constraints = implications(factors);
    model.constraints.extend(declared(factors, config));
    model
}

/// A feature cannot be on without those that it turns on.
fn implications(factors: &Factors) -> Vec<Condition> {
    let mut constraints = Vec::new();
    for factor in 0..factors.members.len() {
        for &other in factors.implied_by(factor) {
            if other != factor {
                constraints.push(Condition::is(factor, ON).implies(Condition::is(other, ON)));
            }
        }
    }
    constraints
}

fn declared(factors: &Factors, config: &Config) -> Vec<Condition> {
    let mut constraints = Vec::new();
    for set in &config.mutually_exclusive {
        constraints.push(Condition::at_most_one(&each_is_on(factors, set)));
    }
    for set in &config.at_least_one_of {
        constraints.push(Condition::any(each_is_on(factors, set)));
    }
    for list in &config.requires {
        let needed = Condition::all(each_is_on(factors, &list[1..]));
        constraints.push(factors.is_on(&list[0]).implies(needed));
    }
    for set in &config.exclude {
        constraints.push(!is_exactly(factors, set));
    }
    for entries in &config.forbid {
        let literals = entries.iter().map(|entry| literal(factors, entry));
        constraints.push(!Condition::all(literals));
    }
    for set in &config.never_asked_together {
        let is_implied =
            |feature: &&str| set.iter().all(|each| factors.graph.implies(feature, each));
        let implying = factors.graph.features().filter(is_implied);
        let is_allowed = Condition::any(implying.map(|feature| factors.is_on(feature)));
        if !set.is_empty() {
            constraints.push(Condition::all(each_is_on(factors, set)).implies(is_allowed));
        }
    }
    constraints
}

fn each_is_on(factors: &Factors, features: &[String]) -> Vec<Condition> {
    features.iter().map(|feature| factors.is_on(feature)).collect()
}

/// That the row is the one that asking for just `features` gives.
fn is_exactly(factors: &Factors, features: &[String]) -> Condition {
    let asked = &factors.graph.named(features) | &factors.always;
    let enabled = factors.graph.enabled_by(&asked);
    let mut conditions = Vec::new();
    for (factor, members) in factors.members.iter().enumerate() {
        let value = if members.is_subset(&enabled) { ON } else { OFF };
        conditions.push(Condition::is(factor, value));
    }
    conditions.extend(each_is_on(factors, features));
    Condition::all(conditions)
}

/// That `name` is on, or that `!name` is off.
fn literal(factors: &Factors, entry: &str) -> Condition {
    match entry.strip_prefix('!') {
        Some(feature) => !factors.is_on(feature),
        None => factors.is_on(entry),
    }
}
