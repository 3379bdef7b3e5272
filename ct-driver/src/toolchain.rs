//! The toolchain and the variables that a replay has to name.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// The variables that change a build, and are often set for one command only.
pub const BUILD_VARIABLES: [&str; 7] = [
    "CARGO_BUILD_RUSTFLAGS",
    "CARGO_BUILD_TARGET",
    "CARGO_BUILD_WARNINGS",
    "CARGO_ENCODED_RUSTFLAGS",
    "RUSTC_BOOTSTRAP",
    "RUSTDOCFLAGS",
    "RUSTFLAGS",
];

/// `+name`, if rustup ran another toolchain than it would have chosen by itself. `folder` and
/// `variables` are those that this process began with.
pub fn chosen(folder: &Path, variables: &[(OsString, OsString)]) -> Option<String> {
    if cfg!(miri) {
        return None;
    }
    let (_, used) = variables.iter().find(|(name, _)| name == "RUSTUP_TOOLCHAIN")?;
    let used = used.to_str()?;
    let mut rustup = Command::new("rustup");
    rustup.args(["show", "active-toolchain"]).current_dir(folder);
    rustup.env_clear().envs(variables.iter().cloned());
    rustup.env_remove("RUSTUP_TOOLCHAIN").env("RUSTUP_AUTO_INSTALL", "0");
    // It prints the name, and then why that one is chosen.
    let answer = String::from_utf8(rustup.output().ok()?.stdout).ok()?;
    (answer.split_whitespace().next() != Some(used)).then(|| format!("+{used}"))
}
