//! Where the history of a command is kept, and under which name.

use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, Package};
use ct_driver::HistoryFile;

use crate::cargo;
use crate::stable_hash::StableHash;

/// The history of the cargo command `words` on the features of `package`.
pub(crate) fn of_package(metadata: &Metadata, package: &Package, words: &[String]) -> HistoryFile {
    load(metadata.target_directory.as_ref(), package.manifest_path.as_ref(), words)
}

/// The history of `command` with the model at `path`.
pub(crate) fn of_model(path: &Path, command: &[String]) -> HistoryFile {
    load(&target_folder(), &path.canonicalize().unwrap_or_default(), command)
}

fn load(target_folder: &Path, file: &Path, command: &[String]) -> HistoryFile {
    let mut name = StableHash::new();
    name.text(&file.to_string_lossy());
    name.texts(command);
    HistoryFile::load(&target_folder.join("ct"), &name.finish())
}

/// The target folder of the workspace that this folder is in, or else one here.
fn target_folder() -> PathBuf {
    if let Some(folder) = std::env::var_os("CARGO_TARGET_DIR") {
        return folder.into();
    }
    // Cargo is slow to start, so it is asked only where it may have an answer.
    let here = std::env::current_dir().unwrap_or_default();
    let has_manifest = here.ancestors().any(|folder| folder.join("Cargo.toml").exists());
    if has_manifest && let Ok(metadata) = cargo::metadata(None) {
        return metadata.target_directory.into();
    }
    "target".into()
}
