//! Reading a file that a person has saved.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};

/// The largest model or table that is read.
const MAX_BYTES: u64 = 256 << 20;

/// The text of a file in UTF-8, or in whatever its byte order mark says, with `\n` for every line end.
pub(crate) fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let file =
        std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    if file.with_context(|| format!("cannot read {}", path.display()))? as u64 > MAX_BYTES {
        bail!("{} is larger than the limit of {} MiB", path.display(), MAX_BYTES >> 20);
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if is_malformed || text.contains('\0') {
        let line = text.lines().position(|line| line.contains(['\u{fffd}', '\0'])).unwrap_or(0) + 1;
        bail!("{}:{line}: this is not UTF-8; save the file as UTF-8", path.display());
    }
    Ok(text)
}

/// Refuses to write `output` if it is one of `inputs`.
pub(crate) fn check_distinct<'p>(
    output: Option<&Path>,
    inputs: impl IntoIterator<Item = &'p Path>,
) -> Result<()> {
    match output.and_then(|path| path.canonicalize().ok()) {
        Some(output)
            if inputs
                .into_iter()
                .any(|input| input.canonicalize().is_ok_and(|input| input == output)) =>
        {
            bail!("{} is an input, and would be overwritten", output.display())
        }
        _ => Ok(()),
    }
}
