//! Suspicious schemas, ranked in a way that a few wrong outcomes do not upset.
//!
//! There are too many schemas to score them all, so this is a beam search: the best single values
//! are extended to pairs, the best pairs to triples, and so on.
//!
//! Say that 4 runs failed. `a = 1` is in all 4 and in 12 that passed, so it scores 4 / √(4 · 16) =
//! 0.5. Extended by `b = 2`, it is in the 4 and in only 1 that passed, and scores 4 / √(4 · 5) =
//! 0.89. The pair is listed, and `a = 1`, which is a part of it, is not.

use ct_core::{Choice, Schema};

use super::sample::{Runs, Sample};

/// How many schemas of each degree are extended: ten for each that can be listed, since a part of
/// a cause may score poorly alone.
const BEAM_WIDTH: usize = 100;

/// How many schemas are listed, which is as many as anyone reads.
const MAX_LISTED: usize = 10;

/// A schema, and how the runs that have it went.
pub(crate) struct Suspect {
    pub(crate) schema: Schema,
    pub(crate) failed: usize,
    pub(crate) passed: usize,
    /// Ochiai's coefficient: 1 if the schema is in all failures and in nothing else.
    pub(crate) score: f64,
}

/// A schema in the beam, and the runs that have it.
struct Branch {
    schema: Schema,
    runs: Runs,
}

/// A branch with one more value, scored but not yet built.
struct Extension<'s> {
    parent: &'s Branch,
    choice: Choice,
    runs_with_choice: &'s Runs,
    failed: usize,
    passed: usize,
    score: f64,
}

/// The best schemas of up to `degree` values. Each is better than its parts, and none only
/// lengthens a better one.
pub(crate) fn suspects(sample: &Sample, degree: usize) -> Vec<Suspect> {
    let mut beam = vec![Branch { schema: Schema::default(), runs: sample.all.clone() }];
    let mut found = Vec::new();
    for _ in 0..degree {
        let mut next_beam: Vec<Branch> = Vec::new();
        for extension in ranked_extensions(&beam, sample) {
            if next_beam.len() == BEAM_WIDTH {
                break;
            }
            let Extension { parent, choice, runs_with_choice, failed, passed, score } = extension;
            let schema = parent.schema.with(choice);
            // A schema can be reached from each of its parts.
            if next_beam.iter().all(|branch| branch.schema != schema) {
                found.push(Suspect { schema: schema.clone(), failed, passed, score });
                next_beam.push(Branch { schema, runs: parent.runs.and(runs_with_choice) });
            }
        }
        beam = next_beam;
    }
    best_unrelated(found)
}

/// The ways to add a value that keep some failure and leave out some pass, the best first.
fn ranked_extensions<'s>(beam: &'s [Branch], sample: &'s Sample) -> Vec<Extension<'s>> {
    let all_failed = sample.failing.len();
    let mut extensions = Vec::new();
    for parent in beam {
        let parent_failing = parent.runs.and(&sample.failing);
        let parent_passed = parent.runs.len() - parent_failing.len();
        for &(choice, ref runs_with_choice) in &sample.choices {
            let failed = parent_failing.shared(runs_with_choice);
            let passed = parent.runs.shared(runs_with_choice) - failed;
            let is_new_factor = parent.schema.value(choice.factor).is_none();
            if is_new_factor && failed > 0 && passed < parent_passed {
                let score = ochiai(failed, passed, all_failed);
                let extension =
                    Extension { parent, choice, runs_with_choice, failed, passed, score };
                extensions.push(extension);
            }
        }
    }
    extensions.sort_by(|a, b| b.score.total_cmp(&a.score));
    extensions
}

fn ochiai(failed: usize, passed: usize, all_failed: usize) -> f64 {
    failed as f64 / (all_failed as f64 * (failed + passed) as f64).sqrt()
}

/// The best of `found`, less any that contains a better one or is contained in it.
fn best_unrelated(mut found: Vec<Suspect>) -> Vec<Suspect> {
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut listed: Vec<Suspect> = Vec::new();
    for suspect in found {
        let is_related = |better: &Suspect| {
            better.schema.is_part_of(&suspect.schema) || suspect.schema.is_part_of(&better.schema)
        };
        if listed.len() < MAX_LISTED && !listed.iter().any(is_related) {
            listed.push(suspect);
        }
    }
    listed
}
