//! Scoring regions of source by how they separate failing runs from passing ones.
//!
//! ```text
//!                       failing   passing   score
//! if size > 5 {           ran       ran     0.95   inherited from the branch
//!     cost = 0;           ran        -      1
//! }
//! cost *= 2;              ran       ran     0
//! ```

use std::collections::{BTreeMap, BTreeSet};

use crate::trace::{Counts, Region};

/// What it counts for when a passing run executes a region too, but another number of times. That
/// is weaker evidence than not executing it at all.
const OTHER_COUNT: f64 = 0.4;

/// A wrong condition runs in every run, so it inherits this much from the branch that it decides:
/// enough to rank right after that branch.
pub(super) const INHERITED: f64 = 0.95;

/// A branch starts at most this many lines after its condition, as when `{` has a line of its own.
const MAX_LINES_TO_BRANCH: usize = 2;

/// A failing run, and passing runs that differ from it as little as can be.
pub(super) struct Contrast {
    pub(super) failing: Counts,
    pub(super) passing: Vec<Counts>,
}

/// How suspicious each region is, from 0 to 1.
pub(super) type Scores = BTreeMap<Region, f64>;

/// The mean over `contrasts` of how far each region sets the failing run apart.
pub(super) fn by_contrast(contrasts: &[Contrast]) -> Scores {
    let mut means = Scores::new();
    for contrast in contrasts {
        for (region, score) in contrast.scores() {
            *means.entry(region).or_default() += score / contrasts.len() as f64;
        }
    }
    means
}

impl Contrast {
    /// The scores of the regions that the failing run executed.
    fn scores(&self) -> Scores {
        let mut own = Scores::new();
        for region in self.failing.keys() {
            own.insert(region.clone(), self.difference(region));
        }
        let mut regions: BTreeSet<&Region> = self.failing.keys().collect();
        regions.extend(self.passing.iter().flat_map(Counts::keys));

        // Where the runs part ways, the last thing that the failing one did before is the decision.
        let mut scores = own.clone();
        for branch in regions {
            let Some((decision, &own_score)) = own.range(..branch).next_back() else { continue };
            let is_adjacent = decision.file == branch.file
                && branch.start.line <= decision.end.line + MAX_LINES_TO_BRANCH;
            let difference = self.difference(branch);
            if is_adjacent && own_score < difference {
                let score = scores[decision].max(INHERITED * difference);
                scores.insert(decision.clone(), score);
            }
        }
        scores
    }

    /// How far the passing runs differ from the failing one in `region`, on average.
    fn difference(&self, region: &Region) -> f64 {
        let in_failing = self.failing.get(region);
        let mut total = 0.0;
        for run in &self.passing {
            let in_passing = run.get(region);
            if in_passing.is_some() != in_failing.is_some() {
                total += 1.0;
            } else if in_passing != in_failing {
                total += OTHER_COUNT;
            }
        }
        total / self.passing.len() as f64
    }
}

/// Ochiai's coefficient for each region, over any runs.
pub(super) fn by_ochiai(failing: &[&Counts], passing: &[&Counts]) -> Scores {
    let regions: BTreeSet<&Region> = failing.iter().flat_map(|run| run.keys()).collect();
    let mut scores = Scores::new();
    for region in regions {
        let failed = runs_through(region, failing);
        let passed = runs_through(region, passing);
        let score = failed / (failing.len() as f64 * (failed + passed)).sqrt();
        scores.insert(region.clone(), score);
    }
    scores
}

fn runs_through(region: &Region, runs: &[&Counts]) -> f64 {
    runs.iter().filter(|run| run.contains_key(region)).count() as f64
}
