//! Where a run panicked, from what it printed.

use std::path::Path;
use std::sync::Arc;

use ct_core::{Failure, Kind};

use crate::trace::Position;

/// A place in the source that a panic came from or went through.
#[derive(PartialEq)]
pub(super) struct Frame {
    pub(super) file: Arc<Path>,
    pub(super) position: Position,
}

/// The place of the panic behind `failure`, and then the calls that led there, as far as `output` has them.
pub(super) fn of_panic(output: &str, failure: &Failure, workspace: &Path) -> Vec<Frame> {
    let mut panics = output.split("panicked").skip(1);
    let panic = match failure.kind {
        // The test may have caught others.
        Kind::Panic => panics.find(|panic| panic.starts_with(&failure.signature)),
        // A second panic while the first unwinds ends the process.
        Kind::Crash => panics.next(),
        _ => None,
    };
    let lines = panic.unwrap_or_default().lines();
    let mut frames = Vec::from_iter(lines.filter_map(|line| frame(line, workspace)));
    frames.dedup();
    frames
}

/// Reads a line such as `at src/lib.rs:12:5`.
fn frame(line: &str, workspace: &Path) -> Option<Frame> {
    let place = line.trim().strip_prefix("at ")?.trim_end_matches(':');
    let mut parts = place.rsplitn(3, ':');
    let column = parts.next()?.parse().ok()?;
    let line = parts.next()?.parse().ok()?;
    Some(Frame { file: workspace.join(parts.next()?).into(), position: Position { line, column } })
}
