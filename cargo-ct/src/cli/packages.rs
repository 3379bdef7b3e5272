//! The options that select packages of a workspace.

use std::path::PathBuf;

use clap::Args;

/// Which packages to work on.
#[derive(Args)]
#[command(next_help_heading = "Packages")]
pub(crate) struct PackageArgs {
    /// The Cargo.toml to start from
    #[arg(long, value_name = "PATH")]
    pub(crate) manifest_path: Option<PathBuf>,
    /// A package of the workspace, or a pattern with `*` and `?`
    #[arg(short, long = "package", value_name = "NAME")]
    pub(crate) packages: Vec<String>,
    /// Every package of the workspace, one after the other
    #[arg(long, visible_alias = "all", conflicts_with = "packages")]
    pub(crate) workspace: bool,
    /// A package to leave out, or a pattern
    #[arg(long, value_name = "NAME")]
    pub(crate) exclude: Vec<String>,
    /// Leave out the packages with `publish = false`
    #[arg(long)]
    pub(crate) ignore_private: bool,
}
