//! What builds were made from, so that `--resume` takes no result for that of other code.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use cargo_metadata::Metadata;
use walkdir::{DirEntry, WalkDir};

use super::command;
use super::platform::Platform;
use crate::cargo;
use crate::formats::table::Inputs;
use crate::stable_hash::StableHash;

/// The extensions of logs and reports. Those may also have none.
const LOGS: [&str; 9] = ["csv", "err", "html", "json", "log", "out", "tsv", "txt", "xml"];

/// The workspace's files, the compiler and its flags. `outputs` are files that this run writes.
pub(super) fn of_workspace(
    metadata: &Metadata,
    platform: &Platform,
    foreign_features: &[String],
    outputs: &[&Path],
) -> Result<Inputs> {
    let root = metadata.workspace_root.as_std_path();
    let lock = root.join("Cargo.lock");
    let is_locked = lock.exists();
    if !is_locked {
        // The first build would write it, and so change the fingerprint. It will also say what fails.
        cargo::command().arg("generate-lockfile").current_dir(root).output()?;
    }
    let mut hash = StableHash::new();
    hash.text(&platform.description);
    hash.texts(foreign_features);
    for (name, value) in command::variables() {
        hash.text(&format!("{name}={value}"));
    }

    let outputs: Vec<PathBuf> =
        outputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut modified = SystemTime::UNIX_EPOCH;
    for file in files(metadata) {
        if file.canonicalize().is_ok_and(|file| outputs.contains(&file)) {
            continue;
        }
        let contents =
            std::fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
        hash.text(&file.strip_prefix(root).unwrap_or(&file).to_string_lossy());
        hash.length(contents.len());
        hash.bytes(&contents);
        if is_locked || file != lock {
            modified = modified.max(file.metadata()?.modified()?);
        }
    }
    Ok(Inputs { hash: hash.finish(), modified })
}

/// The files of the members and of their path dependencies.
fn files(metadata: &Metadata) -> BTreeSet<PathBuf> {
    let mut folders = BTreeSet::from([metadata.workspace_root.as_path()]);
    for package in &metadata.packages {
        folders.extend(package.manifest_path.parent());
        folders.extend(package.dependencies.iter().filter_map(|each| each.path.as_deref()));
    }
    let mut files = BTreeSet::new();
    for folder in &folders {
        // Each of `folders` gets a walk of its own.
        let is_entered = |entry: &DirEntry| {
            let path = entry.path();
            let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
            let is_built = path == metadata.target_directory || path.join("CACHEDIR.TAG").exists();
            !is_hidden && !is_built && !folders.iter().any(|other| *other == path)
        };
        for entry in
            WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_entered).flatten()
        {
            // Beside the manifest is also where logs and reports land.
            let may_be_log =
                entry.path().extension().is_none_or(|end| LOGS.iter().any(|log| end == *log));
            let is_input = entry.depth() > 1 || !may_be_log;
            if is_input && entry.path().is_file() {
                files.insert(entry.into_path());
            }
        }
    }
    files
}
