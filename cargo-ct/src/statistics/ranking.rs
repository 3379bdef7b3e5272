//! Suspicious schemas, ranked in a way that a few wrong outcomes do not upset.

use ct_core::Schema;

use super::sample::{Runs, Sample};

/// How many schemas of each degree are grown further, and how many in all are listed.
const BEAM: usize = 100;
const LISTED: usize = 10;

/// A schema, and how the runs that have it went.
pub(crate) struct Suspect {
    pub(crate) schema: Schema,
    pub(crate) failed: usize,
    pub(crate) passed: usize,
    /// Ochiai's coefficient: 1 if the schema is in all failures and in nothing else.
    pub(crate) score: f64,
}

/// The best schemas of up to `degree` values. Each is better than its parts, and none only
/// lengthens a better one.
pub(crate) fn suspects(sample: &Sample, degree: usize) -> Vec<Suspect> {
    let failures = sample.failing.len() as f64;
    let (mut beam, mut found): (Vec<(Schema, Runs)>, Vec<Suspect>) =
        (vec![(Schema::default(), sample.all.clone())], Vec::new());
    for _ in 0..degree {
        let mut grown = Vec::new();
        for (parent, (schema, runs)) in beam.iter().enumerate() {
            let (failing, before) = (runs.and(&sample.failing), runs.len());
            for (at, (choice, having)) in sample.choices.iter().enumerate() {
                let (failed, total) = (failing.shared(having), runs.shared(having));
                // A longer schema is of interest only if it leaves out passes.
                if failed > 0
                    && total - failed < before - failing.len()
                    && schema.value(choice.factor).is_none()
                {
                    grown.push((
                        failed as f64 / (failures * total as f64).sqrt(),
                        failed,
                        total,
                        parent,
                        at,
                    ));
                }
            }
        }
        grown.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut next: Vec<(Schema, Runs)> = Vec::new();
        for (score, failed, total, parent, at) in grown {
            let (choice, having) = &sample.choices[at];
            let schema = beam[parent].0.with(*choice);
            if next.len() == BEAM {
                break;
            } else if next.iter().all(|(other, _)| *other != schema) {
                next.push((schema.clone(), beam[parent].1.and(having)));
                found.push(Suspect { schema, failed, passed: total - failed, score });
            }
        }
        beam = next;
    }
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut listed: Vec<Suspect> = Vec::new();
    for suspect in found {
        if listed.len() < LISTED
            && !listed.iter().any(|better| {
                better.schema.is_part_of(&suspect.schema)
                    || suspect.schema.is_part_of(&better.schema)
            })
        {
            listed.push(suspect);
        }
    }
    listed
}
