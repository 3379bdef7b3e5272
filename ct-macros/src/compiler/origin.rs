//! Cargo's arguments for building this crate again, worked out from the compiler's.

use std::fs;
use std::path::Path;

use super::arguments::{self, values};

/// What `ct_runtime` calls by the same name.
pub(crate) struct Origin {
    pub(crate) package: String,
    pub(crate) package_dir: String,
    pub(crate) subcommand: &'static str,
    pub(crate) target: Vec<String>,
    pub(crate) build: Vec<String>,
}

impl Origin {
    pub(crate) fn of_this_crate() -> Origin {
        let package = variable("CARGO_PKG_NAME");
        let package_dir = variable("CARGO_MANIFEST_DIR");
        let manifest = read(&Path::new(&package_dir).join("Cargo.toml"));
        let mut build = Vec::new();
        // Such a manifest may stand for other packages than its own.
        if manifest.contains("default-members") {
            build.push(format!("--package={package}@{}", variable("CARGO_PKG_VERSION")));
        }
        build.extend(features());
        build.extend(profile());
        for platform in values("--target") {
            build.extend(["--target".into(), platform.into()]);
        }
        let is_test = arguments::has_harness() || arguments::lacks_harness();
        Origin {
            subcommand: if is_test { "test" } else { "run" },
            target: target(&package_dir, &manifest),
            package,
            package_dir,
            build,
        }
    }
}

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

fn target(package_dir: &str, manifest: &str) -> Vec<String> {
    let root = std::path::absolute(arguments::root_file().unwrap_or_default()).unwrap_or_default();
    let root = root.strip_prefix(package_dir).unwrap_or(&root);
    let is_of_kind = |kind: &str, folder: &str| match declared_kind(manifest, root) {
        Some(declared) => declared == kind,
        None => root.starts_with(folder),
    };
    // Cargo sets the first variable for programs, and the second for integration tests and benchmarks.
    if let Ok(name) = std::env::var("CARGO_BIN_NAME") {
        let flag = if is_of_kind("example", "examples") { "--example" } else { "--bin" };
        vec![flag.into(), name]
    } else if std::env::var_os("CARGO_TARGET_TMPDIR").is_some() {
        let flag = if is_of_kind("bench", "benches") { "--bench" } else { "--test" };
        vec![flag.into(), test_name(root)]
    } else {
        vec!["--lib".into()]
    }
}

/// The `kind` of the `[[kind]]` table that has `root` as its path. No user should have to compile a
/// TOML parser for this, and a table that is written another way only makes a replay miss its target.
fn declared_kind<'m>(manifest: &'m str, root: &Path) -> Option<&'m str> {
    let path = root.to_string_lossy().replace('\\', "/");
    for table in manifest.split("[[").skip(1) {
        let (kind, keys) = table.split_once("]]")?;
        if keys.split(['"', '\'']).any(|text| text.trim_start_matches("./") == path) {
            return Some(kind.trim());
        }
    }
    None
}

/// The crate's name has `_` where the target's may have `-`. Its file or folder nearly always tells which.
fn test_name(root: &Path) -> String {
    let name = variable("CARGO_CRATE_NAME");
    for part in root.with_extension("").iter().rev().take(2) {
        let part = part.to_string_lossy();
        if part.replace('-', "_") == name {
            return part.into_owned();
        }
    }
    name.replace('_', "[-_]")
}

fn features() -> Vec<String> {
    let mut enabled = Vec::new();
    for cfg in values("--cfg") {
        if let Some(quoted) = cfg.strip_prefix("feature=") {
            enabled.push(quoted.trim_matches('"'));
        }
    }
    let declares_defaults =
        |cfg: &&str| cfg.starts_with("cfg(feature") && cfg.contains("\"default\"");
    let mut arguments = Vec::new();
    if values("--check-cfg").iter().any(declares_defaults) && !enabled.contains(&"default") {
        arguments.push("--no-default-features".into());
    }
    enabled.retain(|&feature| feature != "default");
    if !enabled.is_empty() {
        arguments.extend(["--features".into(), enabled.join(",")]);
    }
    arguments
}

/// Each profile has a folder of its name, though cargo promises nothing of where that is.
fn profile() -> Vec<String> {
    // The compiler runs in the workspace's folder.
    let settings = read(Path::new("Cargo.toml")) + &read(Path::new(".cargo/config.toml"));
    let output = values("--out-dir").pop().unwrap_or_default();
    for folder in output.rsplit(std::path::is_separator) {
        match folder {
            "debug" => break,
            "release" => return vec!["--release".into()],
            name if settings.contains(&format!("[profile.{name}]")) => {
                return vec!["--profile".into(), name.into()];
            }
            _ => {}
        }
    }
    Vec::new()
}
