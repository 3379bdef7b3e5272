//! An empty folder for each run. All are removed, but those that a report names.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use ct_core::{Row, ValueId};
use walkdir::WalkDir;

/// The folder of one run. Dropping it removes it.
pub(super) struct Folder {
    path: PathBuf,
    is_kept: bool,
}

impl Folder {
    pub(super) fn new() -> Result<Self> {
        let parent = std::path::absolute(std::env::temp_dir())?;
        let folder = tempfile::Builder::new().prefix("ct-").tempdir_in(parent);
        let path = folder.context("cannot make a folder for the run")?.keep();
        Ok(Folder { path, is_kept: false })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    fn is_empty(&self) -> bool {
        !fs::read_dir(self.path()).is_ok_and(|mut entries| entries.next().is_some())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self.is_kept || fs::remove_dir_all(&self.path).is_ok() {
            return;
        }
        // Unpacked archives and caches of modules often have read-only folders.
        let Ok(writable) = fs::metadata(&self.path).map(|own| own.permissions()) else { return };
        for entry in WalkDir::new(&self.path).follow_root_links(false).into_iter().flatten() {
            if entry.file_type().is_dir() {
                let _ = fs::set_permissions(entry.path(), writable.clone());
            }
        }
        let _ = fs::remove_dir_all(&self.path);
    }
}

/// The folders of the runs that failed. Which of them the report names is known only at the end.
#[derive(Default)]
pub(super) struct FailedFolders(Mutex<HashMap<Row, Folder>>);

impl FailedFolders {
    /// Holds on to the `folder` in which `row` failed, if it is the first and has anything in it.
    pub(super) fn add(&self, row: &[ValueId], folder: Folder) {
        if !folder.is_empty() {
            self.lock().entry(row.to_vec()).or_insert(folder);
        }
    }

    /// Leaves that of `row` for good, and returns its path.
    pub(super) fn keep(&self, row: &[ValueId]) -> Option<String> {
        let mut folders = self.lock();
        let folder = folders.get_mut(row)?;
        folder.is_kept = true;
        Some(folder.path().display().to_string())
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Row, Folder>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
