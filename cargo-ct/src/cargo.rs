//! Asking cargo about the workspace, and starting it.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, bail};
use cargo_metadata::{Edition, Metadata, MetadataCommand, Package};

use crate::cli::PackageArgs;
use crate::message::hint;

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
    if args.workspace {
        return Ok(metadata.workspace_packages());
    }
    if args.packages.is_empty() {
        return Ok(metadata.workspace_default_packages());
    }
    args.packages.iter().map(|spec| member(metadata, spec)).collect()
}

/// The member of the workspace that `name` or `name@version` means.
fn member<'m>(metadata: &'m Metadata, spec: &str) -> Result<&'m Package> {
    let name = spec.split_once('@').map_or(spec, |(name, _version)| name);
    let members = metadata.workspace_packages();
    if let Some(member) = members.iter().find(|member| member.name == name) {
        return Ok(member);
    }
    let names = members.iter().map(|member| member.name.as_str());
    bail!("the workspace has no package `{spec}`{}", hint(spec, names))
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
