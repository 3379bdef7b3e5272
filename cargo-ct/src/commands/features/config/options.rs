//! The options that add to a package's configuration for one run.

use anyhow::{Context, Result, bail};
use cargo_metadata::Package;

use super::{Config, check_feature};
use crate::cli::FeaturesArgs;
use crate::commands::features::graph;

/// What an entry of `--features` is to one package.
enum Wanted<'e> {
    Own(&'e str),
    /// A feature of a dependency.
    Foreign,
    Unknown,
}

impl<'e> Wanted<'e> {
    fn of(entry: &'e str, package: &Package) -> Self {
        let feature = match entry.split_once('/') {
            None => entry,
            Some((name, _)) if has_dependency(package, name.trim_end_matches('?')) => {
                return Wanted::Foreign;
            }
            Some((name, feature)) if package.name == name => feature,
            Some(_) => return Wanted::Unknown,
        };
        if package.features.contains_key(feature) { Wanted::Own(feature) } else { Wanted::Unknown }
    }
}

fn has_dependency(package: &Package, name: &str) -> bool {
    package.dependencies.iter().any(|each| graph::key(each) == name)
}

/// The names in the values of an option, which commas or spaces separate.
fn names(values: &[String]) -> impl Iterator<Item = &str> {
    values.iter().flat_map(|value| value.split([',', ' '])).filter(|name| !name.is_empty())
}

/// Refuses a name that none of `packages` has. Each takes only the names that it does have.
pub(crate) fn check(args: &FeaturesArgs, packages: &[&Package]) -> Result<()> {
    for name in names(&args.skip) {
        check_feature(name, packages).context("--skip")?;
    }
    for name in names(&args.exclude_features) {
        check_feature(name, packages).context("--exclude-features")?;
    }
    for name in names(&args.only) {
        check_feature(name, packages).context("--only")?;
    }
    for entry in names(&args.features) {
        if packages.iter().all(|package| matches!(Wanted::of(entry, package), Wanted::Unknown)) {
            check_feature(entry, packages).context("--features")?;
        }
        if names(&args.skip).any(|skipped| skipped == entry) {
            bail!("`{entry}` is given to both `--features` and `--skip`");
        }
    }
    Ok(())
}

pub(super) fn add(config: &mut Config, args: &FeaturesArgs, package: &Package) {
    config.only = names(&args.only).map(String::from).collect();
    config.never_asked.extend(names(&args.exclude_features).map(String::from));
    config.skipped_in_this_run = names(&args.skip).map(String::from).collect();
    for entry in names(&args.features) {
        match Wanted::of(entry, package) {
            Wanted::Own(feature) => config.on_in_this_run.push(feature.into()),
            Wanted::Foreign => config.foreign.push(entry.into()),
            Wanted::Unknown => {}
        }
    }
}
