//! Reading a file that a person has saved, and writing one without overwriting that.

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

/// Whether the name of `path` ends in a point and `extension`, in any case.
pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Makes the folder that a file at `path` needs.
pub(super) fn create_folder_of(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)
}

/// Writes a whole file, and any folder that it needs.
pub(crate) fn write(path: &Path, contents: &[u8]) -> Result<()> {
    match create_folder_of(path).and_then(|()| std::fs::write(path, contents)) {
        // It may be standard output, whose reader has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.with_context(|| format!("cannot write {}", path.display())),
    }
}

/// Refuses to write `output` if it is one of `inputs`.
pub(crate) fn check_distinct<'p>(
    output: Option<&Path>,
    inputs: impl IntoIterator<Item = &'p Path>,
) -> Result<()> {
    let Some(output) = output else { return Ok(()) };
    if inputs.into_iter().any(|input| is_same(input, output)) {
        bail!("{} is an input, and would be overwritten", output.display());
    }
    Ok(())
}

/// Whether two paths lead to one file that exists.
pub(crate) fn is_same(first: &Path, second: &Path) -> bool {
    first
        .canonicalize()
        .is_ok_and(|first| second.canonicalize().is_ok_and(|second| first == second))
}
