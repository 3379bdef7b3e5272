//! ct's own folder within the target folder, and the locks that are kept there.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::suite::Suite;

/// `ct` in the target folder, or beside a test binary that was copied out of one.
pub(crate) fn path() -> Option<PathBuf> {
    let binary = std::env::current_exe().ok()?;
    let beside = binary.parent()?;
    let is_built_here = beside.ends_with("deps") || beside.ends_with("examples");
    let target = beside.ancestors().nth(2).filter(|_| is_built_here);
    Some(target.unwrap_or(beside).join("ct"))
}

/// Opens a file that several processes read, add to and lock. It is made if need be.
pub(crate) fn open_shared(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::options().read(true).append(true).create(true).open(path)
}

/// If `suite` is `serial`, waits for its turn, and holds that until the result is dropped.
pub(crate) fn take_turn(suite: &Suite) -> Option<File> {
    if !suite.settings.serial {
        return None;
    }
    match lock(&format!("{}.lock", suite.file_stem())) {
        Ok(file) => Some(file),
        Err(error) => panic!("`serial` needs a lock file: {error}"),
    }
}

fn lock(name: &str) -> io::Result<File> {
    let in_target = path().and_then(|folder| open_shared(&folder.join("serial").join(name)).ok());
    let file = match in_target {
        Some(file) => file,
        // The target folder may be read-only.
        None => open_shared(&std::env::temp_dir().join(format!("ct-{name}")))?,
    };
    file.lock()?;
    Ok(file)
}
