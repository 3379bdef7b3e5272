//! `[package.metadata.cargo-all-features]`, for those who come from that tool.

use anyhow::{Context, Result};
use cargo_metadata::Package;
use serde::Deserialize;
use serde_json::Value;

use super::Config;

/// The table's name under `metadata`.
pub(super) const NAME: &str = "cargo-all-features";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Table {
    allowlist: Vec<String>,
    denylist: Vec<String>,
    always_include_features: Vec<String>,
    skip_feature_sets: Vec<Vec<String>>,
    skip_optional_dependencies: bool,
    extra_features: Vec<String>,
    max_combination_size: Option<u16>,
    skip_package: bool,
}

/// Adds what `table` says about `package`. As in that tool, names that are no features do no harm.
pub(super) fn add(config: &mut Config, table: &Value, package: &Package) -> Result<()> {
    if table.is_null() {
        return Ok(());
    }
    let table = Table::deserialize(table).with_context(|| format!("in `metadata.{NAME}`"))?;
    for (feature, entries) in &package.features {
        let is_implicit = entries[..] == [format!("dep:{feature}")];
        let is_passed_over = feature.starts_with("__")
            || (is_implicit && table.skip_optional_dependencies)
            || !table.allowlist.is_empty();
        let is_named = table.allowlist.contains(feature) || table.extra_features.contains(feature);
        if table.denylist.contains(feature) || (is_passed_over && !is_named) {
            config.never_asked.push(feature.clone());
        }
    }
    // That tool never builds the defaults, which may have what it is told to leave out.
    if !config.never_asked.is_empty() {
        config.never_asked.push("default".into());
    }
    config.always.extend(table.always_include_features);
    config.never_asked_together.extend(table.skip_feature_sets);
    config.greatest_strength = table.max_combination_size.or(config.greatest_strength);
    config.is_left_out |= table.skip_package;
    Ok(())
}
