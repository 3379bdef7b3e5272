//! How often one run executed each region of the source.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Error, Result, anyhow, bail};
use llvm_profparser::{CoverageMapping, CoverageReport};

/// The parser's errors may quote the whole of their input, so only this many characters are shown.
const MAX_REASON: usize = 200;

/// A place in a file. Both numbers count from 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Position {
    pub(crate) line: usize,
    pub(crate) column: usize,
}

/// A stretch of source that is executed as one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Region {
    pub(crate) start: Position,
    pub(crate) end: Position,
    /// It comes last, since paths are slow to compare.
    pub(crate) file: Arc<Path>,
}

/// The regions that a run executed, and how often.
pub(crate) type Counts = BTreeMap<Region, usize>;

/// Reads the profile that a run of `binary` wrote.
pub(super) fn read(profile: &Path, binary: &Path, workspace: &Path) -> Result<Counts> {
    // The parser panics on some input that it does not know.
    let parsed = std::panic::catch_unwind(|| parse(profile, binary));
    let parsed = parsed.unwrap_or_else(|_| Err(anyhow!("the parser gave up")));
    let report = parsed.map_err(|error| unreadable(binary, &error))?;
    let mut counts = Counts::new();
    for (file, coverage) in report.files {
        let file: Arc<Path> = workspace.join(file).into();
        for (span, count) in coverage.hits {
            // Most counts are differences of others, which a panic can leave below zero.
            if count.cast_signed() > 0 {
                let start = Position { line: span.line_start, column: span.column_start };
                let end = Position { line: span.line_end, column: span.column_end };
                counts.insert(Region { file: file.clone(), start, end }, count);
            }
        }
    }
    Ok(counts)
}

fn parse(profile: &Path, binary: &Path) -> Result<CoverageReport> {
    let counters = llvm_profparser::parse(profile)?;
    let binaries = [binary.to_owned()];
    let mapping = CoverageMapping::new(&binaries, &counters, false)?;
    let report = mapping.generate_report()?;
    if report.files.is_empty() {
        bail!("it names no source");
    }
    Ok(report)
}

fn unreadable(binary: &Path, error: &Error) -> Error {
    let reason: String = error.to_string().chars().take(MAX_REASON).collect();
    anyhow!(
        "cannot read the coverage of {} ({reason}); its format is LLVM's, so this Rust may need a \
         newer cargo-ct",
        binary.display()
    )
}

#[test]
fn a_profile_of_an_unknown_format_gets_a_clear_message() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, b"\x81rforpl\xff\x63\0\0\0\0\0\0\0 and so on").unwrap();
    let error = read(file.path(), &std::env::current_exe().unwrap(), Path::new("")).err().unwrap();
    assert!(error.to_string().contains("this Rust may need a newer cargo-ct"), "{error}");
}
