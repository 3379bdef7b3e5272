//! Building tests with `-C instrument-coverage`, in a target folder of their own.
//!
//! This program stands in as the compiler's wrapper. `RUSTFLAGS` would replace the user's own flags,
//! and slow down the macros and the narrowing.

use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, bail};
use cargo_metadata::Message;

use crate::cargo;
use crate::cli::TestArgs;

/// Set for cargo, so that this program knows when it is started as the wrapper.
const WRAPPING: &str = "CT_WRAPS_RUSTC";

#[derive(Clone)]
pub(super) struct Binary {
    pub(super) path: PathBuf,
    pub(super) package_folder: PathBuf,
}

/// The workspace's folder, and the selected test binaries.
pub(super) fn tests(args: &TestArgs, with_dependencies: bool) -> Result<(PathBuf, Vec<Binary>)> {
    let metadata = cargo::metadata(args.packages.manifest_path.as_deref())?;
    // Cargo does not rebuild when a wrapper changes its mind, so each choice has a folder.
    let (wrapper, name) = if with_dependencies {
        ("RUSTC_WRAPPER", "coverage-deps")
    } else {
        ("RUSTC_WORKSPACE_WRAPPER", "coverage")
    };
    let folder = metadata.target_directory.join("ct").join(name);
    let mut command = cargo::command();
    command
        .args([
            "test",
            "--no-run",
            "--message-format=json-render-diagnostics",
            "--target-dir",
            folder.as_str(),
        ])
        .args(args.selection());
    command
        .env(wrapper, std::env::current_exe()?)
        .env(WRAPPING, "1")
        .env("LLVM_PROFILE_FILE", folder.join("build.profraw"));
    let output = command.stderr(Stdio::inherit()).output().context("cannot start cargo")?;
    if !output.status.success() {
        bail!("the tests do not build");
    }
    let binary = |message| match message {
        Message::CompilerArtifact(artifact) if artifact.profile.test => Some(Binary {
            path: artifact.executable?.into(),
            package_folder: artifact.manifest_path.parent()?.into(),
        }),
        _ => None,
    };
    let mut binaries: Vec<Binary> =
        Message::parse_stream(&output.stdout[..]).flatten().filter_map(binary).collect();
    binaries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok((metadata.workspace_root.into(), binaries))
}

/// If cargo has started this program in the place of the compiler, runs that and returns its status.
pub(crate) fn wrap_rustc() -> Option<ExitCode> {
    std::env::var_os(WRAPPING)?;
    let mut arguments = std::env::args_os().skip(1);
    let mut command = Command::new(arguments.next()?);
    let is_ours = |name: &str| {
        ["ct_core", "ct_macros", "ct_runtime"].contains(&name) || name.starts_with("build_script_")
    };
    let is_traced = std::env::var("CARGO_CRATE_NAME").is_ok_and(|name| !is_ours(&name))
        && !std::env::args_os().any(|argument| argument == "proc-macro");
    let status =
        command.args(arguments).args(is_traced.then_some("-Cinstrument-coverage")).status();
    Some(if status.is_ok_and(|status| status.success()) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
