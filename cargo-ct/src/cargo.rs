//! Asking cargo about the workspace, and starting it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, anyhow, bail};
use cargo_metadata::{Metadata, MetadataCommand, Package};
use ct_runtime::__shared::Memory;

use crate::cli::PackageArgs;
use crate::message::hint;
use crate::stable_hash::StableHash;

/// The cargo that started this program, so that a toolchain override holds.
pub(crate) fn command() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.stdin(Stdio::null());
    command
}

/// The workspace's own packages. That needs no network and writes no lock file.
pub(crate) fn metadata(manifest: Option<&Path>) -> Result<Metadata> {
    let mut command = MetadataCommand::new();
    manifest.map(|manifest| command.manifest_path(manifest));
    command.no_deps().exec().map_err(|error| match error {
        cargo_metadata::Error::CargoMetadata { stderr } => {
            anyhow!("{}", stderr.trim().trim_start_matches("error: "))
        }
        error => error.into(),
    })
}

/// The packages that `args` select, as cargo would.
pub(crate) fn selected<'m>(metadata: &'m Metadata, args: &PackageArgs) -> Result<Vec<&'m Package>> {
    let members = metadata.workspace_packages();
    let named = |name: &String| match members
        .iter()
        .find(|member| member.name == name.split('@').next().unwrap_or(name))
    {
        Some(&member) => Ok(member),
        None => bail!(
            "the workspace has no package `{name}`{}",
            hint(name, members.iter().map(|member| member.name.as_str()))
        ),
    };
    match &args.packages[..] {
        _ if args.workspace => Ok(members.clone()),
        [] => Ok(metadata.workspace_default_packages()),
        names => names.iter().map(named).collect(),
    }
}

/// Whether the workspace unifies the features of dev-dependencies into every build.
pub(crate) fn has_resolver_1(metadata: &Metadata) -> bool {
    // The metadata does not say, so the root manifest is asked.
    let manifest = std::fs::read_to_string(metadata.workspace_root.join("Cargo.toml"))
        .ok()
        .and_then(|text| text.parse::<toml::Table>().ok());
    let declared = ["workspace", "package"]
        .iter()
        .find_map(|table| manifest.as_ref()?.get(*table)?.get("resolver")?.as_str());
    declared.map_or_else(
        || metadata.root_package().is_none_or(|root| root.edition < cargo_metadata::Edition::E2021),
        |resolver| resolver == "1",
    )
}

/// The history of `command` with the model or manifest `file`, in the target folder of the workspace
/// or of this folder.
pub(crate) fn memory(metadata: Option<&Metadata>, file: &Path, command: &[String]) -> Memory {
    let is_in_workspace = || {
        std::env::current_dir()
            .is_ok_and(|here| here.ancestors().any(|folder| folder.join("Cargo.toml").exists()))
    };
    let of_workspace = || {
        metadata
            .cloned()
            .or_else(|| is_in_workspace().then(|| self::metadata(None).ok())?)
            .map(|found| found.target_directory.into())
    };
    let target: PathBuf = std::env::var_os("CARGO_TARGET_DIR")
        .map(Into::into)
        .or_else(of_workspace)
        .unwrap_or("target".into());
    let mut name = StableHash::new();
    name.text(&file.to_string_lossy());
    name.texts(command);
    Memory::load(&target.join("ct"), &name.finish())
}
