//! Reading a file that a person has saved, and keeping it from being overwritten.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};

/// The largest model or table that is read. Without a limit, a wrong path could fill the memory.
const MAX_MEBIBYTES: u64 = 256;
const MAX_BYTES: u64 = MAX_MEBIBYTES << 20;

/// The text of a file in UTF-8, or in what its byte order mark says, with `\n` for every line end.
pub(super) fn read(path: &Path) -> Result<String> {
    let name = path.display();
    let bytes = read_start(path, MAX_BYTES + 1).with_context(|| format!("cannot read {name}"))?;
    if bytes.len() as u64 > MAX_BYTES {
        bail!("{name} is larger than the limit of {MAX_MEBIBYTES} MiB");
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // UTF-16 with no byte order mark can be valid UTF-8, but is full of zeros.
    if is_malformed || text.contains('\0') {
        let is_damaged = |line: &str| line.contains([char::REPLACEMENT_CHARACTER, '\0']);
        let line = text.lines().position(is_damaged).unwrap_or(0) + 1;
        bail!("{name}:{line}: this is not UTF-8; save the file as UTF-8");
    }
    Ok(text)
}

fn read_start(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Refuses to write `output` if it is one of `inputs`.
pub(crate) fn check_distinct<'p>(
    output: Option<&Path>,
    inputs: impl IntoIterator<Item = &'p Path>,
) -> Result<()> {
    // A file that does not exist yet is no input.
    let Some(Ok(output)) = output.map(Path::canonicalize) else { return Ok(()) };
    for input in inputs {
        if input.canonicalize().is_ok_and(|input| input == output) {
            bail!("{} is an input, and would be overwritten", output.display());
        }
    }
    Ok(())
}
