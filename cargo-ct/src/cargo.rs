//! Asking cargo about the workspace, and starting it.

use std::collections::HashSet;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, bail};
use cargo_metadata::{Edition, Metadata, MetadataCommand, Package};
use wildmatch::WildMatch;

use crate::cli::PackageArgs;
use crate::message::{hint, warn};

/// The cargo that started this program, so that a toolchain override holds.
pub(crate) fn command() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.stdin(Stdio::null());
    command
}

/// The workspace's own packages. That needs no network and writes no lock file.
pub(crate) fn metadata(manifest: Option<&Path>) -> Result<Metadata> {
    let mut command = MetadataCommand::new();
    if let Some(manifest) = manifest {
        command.manifest_path(manifest);
    }
    match command.no_deps().exec() {
        Ok(metadata) => Ok(metadata),
        Err(cargo_metadata::Error::CargoMetadata { stderr }) => {
            bail!("{}", stderr.trim().trim_start_matches("error: "))
        }
        Err(error) => Err(error.into()),
    }
}

/// The packages that `args` select, as cargo would.
pub(crate) fn selected<'m>(metadata: &'m Metadata, args: &PackageArgs) -> Result<Vec<&'m Package>> {
    let mut packages = Vec::new();
    for spec in &args.packages {
        packages.extend(members(metadata, spec)?);
    }
    if args.workspace {
        packages = metadata.workspace_packages();
    } else if packages.is_empty() {
        packages = metadata.workspace_default_packages();
    }
    let mut left_out = HashSet::new();
    for spec in &args.exclude {
        match members(metadata, spec) {
            Ok(excluded) => left_out.extend(excluded.iter().map(|package| &package.id)),
            Err(why) => warn(format!("--exclude: {why}")),
        }
    }
    packages.retain(|package| !left_out.contains(&package.id));
    // Each is taken once, however many patterns it matches.
    let mut seen = HashSet::new();
    packages.retain(|package| seen.insert(&package.id));
    if args.ignore_private {
        packages.retain(|package| package.publish.as_deref() != Some(&[]));
    }
    if packages.is_empty() {
        bail!("every selected package is left out");
    }
    Ok(packages)
}

/// The members of the workspace that `name`, `name@version` or a pattern means.
fn members<'m>(metadata: &'m Metadata, spec: &str) -> Result<Vec<&'m Package>> {
    let pattern = WildMatch::new(spec.split_once('@').map_or(spec, |(name, _version)| name));
    let mut members = metadata.workspace_packages();
    let hint = hint(spec, members.iter().map(|member| member.name.as_str()));
    members.retain(|member| pattern.matches(&member.name));
    if members.is_empty() {
        bail!("the workspace has no package `{spec}`{hint}");
    }
    Ok(members)
}

/// Whether the workspace unifies the features of dev-dependencies into every build.
pub(crate) fn has_resolver_1(metadata: &Metadata) -> bool {
    match declared_resolver(metadata) {
        Some(resolver) => resolver == "1",
        None => metadata.root_package().is_none_or(|root| root.edition < Edition::E2021),
    }
}

/// The `resolver` in the root manifest, which the metadata leaves out.
fn declared_resolver(metadata: &Metadata) -> Option<String> {
    let text = std::fs::read_to_string(metadata.workspace_root.join("Cargo.toml")).ok()?;
    let manifest: toml::Table = text.parse().ok()?;
    let resolver_in = |table: &str| manifest.get(table)?.get("resolver")?.as_str();
    let resolver = resolver_in("workspace").or(resolver_in("package"))?;
    Some(resolver.to_owned())
}
