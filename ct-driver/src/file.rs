//! Writing a file that another run may be writing too.

use std::path::Path;
use std::{fs, io};

/// Writes `text` by way of another name, so that two runs at once leave one whole file.
///
/// # Errors
/// When the file or its folder cannot be written.
pub fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    fs::write(&draft, text)?;
    fs::rename(&draft, path)
}
