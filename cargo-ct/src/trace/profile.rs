//! How often one run executed each region of the source.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use llvm_profparser::CoverageMapping;

/// A stretch of source that is executed as one. Regions sort in the order of the source.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Region {
    pub(crate) file: Arc<Path>,
    /// A line and a column, from 1.
    pub(crate) start: (usize, usize),
    pub(crate) end: (usize, usize),
}

/// The regions that a run executed, and how often.
pub(crate) type Counts = BTreeMap<Region, usize>;

pub(super) fn read(profile: &Path, binary: &Path, workspace: &Path) -> Result<Counts> {
    let parse = || {
        CoverageMapping::new(&[binary.to_owned()], &llvm_profparser::parse(profile)?, false)?
            .generate_report()
    };
    // The parser panics on some input that it does not know.
    let report =
        std::panic::catch_unwind(parse).unwrap_or_else(|_| Err(anyhow!("the parser gave up")));
    let report = report.and_then(|report| {
        if report.files.is_empty() { Err(anyhow!("it names no source")) } else { Ok(report) }
    });
    let report = report.map_err(|error| {
        let why: String = error.to_string().chars().take(200).collect();
        anyhow!("cannot read the coverage of {} ({why}); its format is LLVM's, so this Rust may need a newer cargo-ct", binary.display())
    })?;
    let mut counts = Counts::new();
    for (file, result) in report.files {
        let file: Arc<Path> = workspace.join(file).into();
        for (at, count) in result.hits.into_iter().filter(|&(_, count)| count > 0) {
            counts.insert(
                Region {
                    file: file.clone(),
                    start: (at.line_start, at.column_start),
                    end: (at.line_end, at.column_end),
                },
                count,
            );
        }
    }
    Ok(counts)
}

#[test]
fn a_profile_of_an_unknown_format_gets_a_clear_message() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, b"\x81rforpl\xff\x63\0\0\0\0\0\0\0 and so on").unwrap();
    let error = read(file.path(), &std::env::current_exe().unwrap(), Path::new("")).err().unwrap();
    assert!(error.to_string().contains("this Rust may need a newer cargo-ct"), "{error}");
}
