//! ct's own folder within the target folder, and the locks that are kept there.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::launch::LAUNCH;
use crate::suite::Suite;

/// Files that cargo keeps at the top of a target folder, whatever the layout below. The second is
/// also in the folder of each cross-compiled target, and so comes later.
const MARKS: [&str; 2] = [".rustc_info.json", "CACHEDIR.TAG"];

/// `ct` in the folder that cargo built this binary in, or beside one that was copied out of it.
pub(crate) fn path() -> Option<PathBuf> {
    let beside = LAUNCH.binary.as_ref()?.path.parent()?;
    let marked = |mark: &str| beside.ancestors().find(|folder| folder.join(mark).exists());
    let top = MARKS.into_iter().find_map(marked);
    Some(top.unwrap_or(beside).join("ct"))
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
