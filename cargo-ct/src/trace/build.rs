//! Building tests with code coverage, in a target folder of their own.

use anyhow::{Context, Result};
use cargo_metadata::Metadata;

use super::launch::{self, Launch};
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

/// Builds the test binaries that `args` select.
pub(super) fn test_binaries(
    metadata: &Metadata,
    args: &TestArgs,
    scope: Scope,
) -> Result<Vec<Launch>> {
    // Cargo does not rebuild when a wrapper changes its mind, so each scope has a folder.
    let (wrapper_variable, folder_name) = match scope {
        Scope::Workspace => ("RUSTC_WORKSPACE_WRAPPER", "traced"),
        Scope::WithDependencies => ("RUSTC_WRAPPER", "traced-deps"),
    };
    let folder = metadata.target_directory.join("ct").join(folder_name);
    let mut command = cargo::command();
    command.arg("test").args(args.selection()).stdout(std::io::stderr());
    command.arg("--target-dir").arg(&folder);
    // With a `build.build-dir`, the user's own artifacts would otherwise be instrumented.
    command.env("CARGO_BUILD_BUILD_DIR", &folder);
    command.env(wrapper_variable, std::env::current_exe()?);
    command.env(WRAPPING, "1");
    // Instrumented code that runs during the build would leave profiles among the sources.
    command.env("LLVM_PROFILE_FILE", folder.join("build.profraw"));
    launch::launches(command)?.context("the tests do not build")
}
