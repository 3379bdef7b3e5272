//! What a package's report says beyond its causes.

use std::fmt::Display;

use cargo_metadata::{Dependency, DependencyKind};
use ct_core::{Cause, ValueId};
use ct_driver::Report;

use super::builder::Builder;
use super::declaration::{self, Combination};
use super::factors::{Factors, OFF, ON};
use super::subject::Subject;
use crate::kind;

/// What was not built, or may have been built otherwise than was asked for, and then how to
/// declare the guards that were met.
pub(super) fn all(report: &Report, builder: &Builder) -> Vec<String> {
    let notes = [
        skipped_too(&builder.subject.factors),
        unasked_features(builder),
        missing_features(builder),
        widened_dependencies(builder.subject),
        guard_declarations(report, &builder.subject.factors),
    ];
    notes.into_iter().flatten().collect()
}

/// Whether `cause` is a refusal of some features. One of every build is no guard, but a bug.
pub(super) fn is_guard(cause: &Cause) -> bool {
    kind::is_deliberate(cause.failure.kind) && !cause.when.is_empty()
}

fn skipped_too(factors: &Factors) -> Option<String> {
    if factors.skipped_too.is_empty() {
        return None;
    }
    Some(format!(
        "no build had {}, which would turn on a skipped feature; `--exclude-features` allows that",
        quoted_list(&factors.skipped_too)
    ))
}

fn unasked_features(builder: &Builder) -> Option<String> {
    let unasked = &builder.observations().unasked;
    if unasked.is_empty() {
        return None;
    }
    Some(format!(
        "cargo built {} although that was not asked for, so those builds did not test the package \
         without it; look for a dev-dependency that depends on this package",
        quoted_list(unasked)
    ))
}

fn missing_features(builder: &Builder) -> Option<String> {
    let missing = &builder.observations().missing;
    if missing.is_empty() {
        return None;
    }
    Some(format!(
        "cargo left {} off where the manifest implies it, so those builds count as skipped",
        quoted_list(missing)
    ))
}

fn widened_dependencies(subject: &Subject) -> Option<String> {
    let dependencies = &subject.package.dependencies;
    let mut widened = Vec::new();
    for dev in dependencies {
        if dependencies.iter().any(|normal| widens(dev, normal)) {
            widened.push(&dev.name);
        }
    }
    if widened.is_empty() {
        return None;
    }
    if !subject.invocation.builds_tests() && !subject.commands.has_resolver_1 {
        return None;
    }
    Some(format!(
        "the dev-dependencies turn on more features of {}, which can hide a broken library; \
         run plain `check` too",
        quoted_list(widened)
    ))
}

/// Whether `dev` is a dev-dependency that turns on more of the normal dependency `normal`.
fn widens(dev: &Dependency, normal: &Dependency) -> bool {
    let are_twins = dev.kind == DependencyKind::Development
        && normal.kind == DependencyKind::Normal
        && dev.name == normal.name;
    let adds_defaults = dev.uses_default_features && !normal.uses_default_features;
    let adds_features = dev.features.iter().any(|feature| !normal.features.contains(feature));
    are_twins && (adds_defaults || adds_features)
}

fn guard_declarations(report: &Report, factors: &Factors) -> Option<String> {
    let mut combinations = Vec::new();
    for guard in report.causes().iter().filter(|cause| is_guard(cause)) {
        let on = features_with(ON, guard, factors);
        let off = features_with(OFF, guard, factors);
        combinations.push(Combination { on, off });
    }
    if combinations.is_empty() {
        return None;
    }
    Some(format!(
        "to declare the guards and nightly-only features, add to [package.metadata.ct]:\n{}",
        declaration::lines(&combinations).join("\n")
    ))
}

/// The features that have `value` in `cause`.
fn features_with(value: ValueId, cause: &Cause, factors: &Factors) -> Vec<String> {
    let terms = cause.when.iter().filter(|term| term.failing == [value]);
    terms.map(|term| factors.feature_of(term.factor).to_owned()).collect()
}

fn quoted_list(names: impl IntoIterator<Item = impl Display>) -> String {
    let quoted: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    quoted.join(", ")
}
