//! Building tests with code coverage, in a target folder of their own.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use cargo_metadata::{Message, Metadata};

use super::wrapper::WRAPPING;
use crate::cargo;
use crate::cli::TestArgs;

/// Which code is traced.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    Workspace,
    WithDependencies,
}

impl Scope {
    /// The scope that `--deps` asks for, given or not.
    pub(crate) fn from_flag(deps: bool) -> Self {
        if deps { Scope::WithDependencies } else { Scope::Workspace }
    }
}

/// An instrumented test binary.
#[derive(Clone)]
pub(super) struct Binary {
    pub(super) path: PathBuf,
    package_folder: PathBuf,
}

impl Binary {
    /// Starts the binary as cargo would, with its profile going to `profile`.
    pub(super) fn command(&self, profile: &Path) -> Command {
        let mut command = Command::new(&self.path);
        command.current_dir(&self.package_folder);
        command.env("CARGO_MANIFEST_DIR", &self.package_folder);
        command.env("LLVM_PROFILE_FILE", profile);
        command
    }
}

/// Builds the test binaries that `args` select.
pub(super) fn test_binaries(
    metadata: &Metadata,
    args: &TestArgs,
    scope: Scope,
) -> Result<Vec<Binary>> {
    // Cargo does not rebuild when a wrapper changes its mind, so each scope has a folder.
    let (wrapper_variable, folder_name) = match scope {
        Scope::Workspace => ("RUSTC_WORKSPACE_WRAPPER", "coverage"),
        Scope::WithDependencies => ("RUSTC_WRAPPER", "coverage-deps"),
    };
    let folder = metadata.target_directory.join("ct").join(folder_name);
    let mut command = cargo::command();
    command.args(["test", "--no-run", "--message-format=json-render-diagnostics"]);
    command.arg("--target-dir").arg(&folder);
    command.args(args.selection());
    command.env(wrapper_variable, std::env::current_exe()?);
    command.env(WRAPPING, "1");
    // Instrumented code that runs during the build would leave profiles among the sources.
    command.env("LLVM_PROFILE_FILE", folder.join("build.profraw"));
    let output = command.stderr(Stdio::inherit()).output().context("cannot start cargo")?;
    if !output.status.success() {
        bail!("the tests do not build");
    }
    let messages = Message::parse_stream(&output.stdout[..]).flatten();
    let mut binaries: Vec<Binary> = messages.filter_map(test_binary).collect();
    binaries.sort_by(|first, second| first.path.cmp(&second.path));
    Ok(binaries)
}

fn test_binary(message: Message) -> Option<Binary> {
    match message {
        Message::CompilerArtifact(artifact) if artifact.profile.test => Some(Binary {
            path: artifact.executable?.into(),
            package_folder: artifact.manifest_path.parent()?.into(),
        }),
        _ => None,
    }
}
