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

/// The history of `command` with the model at `path`, if there is a place to keep it.
pub(crate) fn of_model(path: &Path, command: &[String]) -> Option<HistoryFile> {
    let folder = target_folder().or_else(dirs::cache_dir)?;
    Some(load(&folder, &path.canonicalize().unwrap_or_default(), command))
}

fn load(folder: &Path, file: &Path, command: &[String]) -> HistoryFile {
    let mut name = StableHash::new();
    name.text(&file.to_string_lossy());
    name.texts(command);
    HistoryFile::load(&folder.join("ct"), &name.finish())
}

/// The target folder of the workspace that this folder is in, if it is in one.
fn target_folder() -> Option<PathBuf> {
    if let Some(folder) = std::env::var_os("CARGO_TARGET_DIR") {
        return Some(folder.into());
    }
    // Cargo is slow to start, so it is asked only where it may have an answer.
    let here = std::env::current_dir().ok()?;
    here.ancestors().find(|folder| folder.join("Cargo.toml").exists())?;
    Some(cargo::metadata(None).ok()?.target_directory.into())
}
