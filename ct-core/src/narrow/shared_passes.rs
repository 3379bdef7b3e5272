//! Rows that passed while exploring, in a process that they shared.
//!
//! One of them may have set a flag for all the rest, so they are no evidence. But a cause is not to
//! be claimed against them either. Those that lie in one are run again, alone.

use super::evidence::REPRODUCTIONS;
use super::knowledge::Knowledge;
use crate::Row;

/// The rows among `passed` that lie in a fault and have yet to be run alone. There are none once
/// several have failed there, since the shared process was then at fault.
pub(super) fn rows_to_recheck<'p>(known: &Knowledge, passed: &'p [Row]) -> Vec<&'p Row> {
    let faults = known.theory.faults();
    let mut rows = Vec::new();
    let mut overruled = 0;
    for row in passed {
        if !faults.iter().any(|fault| fault.cube.contains(row)) {
            continue;
        }
        match known.evidence.get(row) {
            None => rows.push(row),
            Some(trial) if trial.failures > 0 => overruled += 1,
            Some(_) => {}
        }
    }
    if overruled >= REPRODUCTIONS { Vec::new() } else { rows }
}
