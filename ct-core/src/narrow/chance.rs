//! Whether the failures in a cube could be a coincidence.
//!
//! A test that fails at random has some cube in which every row happened to fail. But if a third of
//! all rows fail, forty in one cube do so only once in 2^63 times, and there are far fewer cubes.

use super::cover;
use super::knowledge::Knowledge;
use super::theory::Hypothesis;

/// By how many bits the odds against the failures must exceed the number of cubes to choose from.
const MARGIN: f64 = 10.0;

/// Whether so many rows have failed in the cube of `fault` that chance is ruled out.
pub(super) fn is_beyond_chance(known: &Knowledge, fault: &Hypothesis) -> bool {
    let failing = known.evidence.failing();
    let inside = failing.iter().filter(|trial| fault.cube.contains(&trial.row));
    let failures_inside = inside.filter(|trial| fault.fails_like(trial)).count();
    let resolved = failing.len() + known.evidence.passing().len();
    let bits_per_failure = (resolved as f64 / failing.len() as f64).log2();
    let bits_of_cube = cover::length(known, std::slice::from_ref(&fault.cube));
    failures_inside as f64 * bits_per_failure >= bits_of_cube + MARGIN
}
