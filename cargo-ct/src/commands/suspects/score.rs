//! Ranking source lines by how they separate failing runs from passing ones.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use crate::trace::{Counts, Region};

/// What it counts for when a passing run executes a region too, but another number of times.
const OTHER_COUNT: f64 = 0.4;

/// A wrong condition runs in every run, so it inherits this much from the branch that it decides.
const INHERITED: f64 = 0.95;

/// A failing run, and passing runs that differ from it as little as can be.
pub(super) struct Contrast {
    pub(super) failing: Counts,
    pub(super) passing: Vec<Counts>,
}

pub(super) type Scores = BTreeMap<Region, f64>;

/// The mean over `contrasts` of how far each region sets the failing run apart, from 0 to 1.
pub(super) fn by_contrast(contrasts: &[Contrast]) -> Scores {
    let mut total = Scores::new();
    for Contrast { failing, passing } in contrasts {
        let share = |apart: &dyn Fn(&Counts) -> f64| {
            passing.iter().map(apart).sum::<f64>() / passing.len() as f64
        };
        let mut scores: Scores = failing
            .iter()
            .map(|(region, count)| {
                (
                    region.clone(),
                    share(&|run| {
                        run.get(region)
                            .map_or(1.0, |other| if other == count { 0.0 } else { OTHER_COUNT })
                    }),
                )
            })
            .collect();
        let own = scores.clone();
        // Where the runs part ways, the last thing that the failing one did before is the decision.
        for region in
            failing.keys().chain(passing.iter().flat_map(Counts::keys)).collect::<BTreeSet<_>>()
        {
            let parting = own
                .get(region)
                .copied()
                .unwrap_or_else(|| share(&|run| f64::from(run.contains_key(region))));
            let Some((before, &score)) =
                own.range(..region).next_back().filter(|(before, _)| before.file == region.file)
            else {
                continue;
            };
            if score < parting && region.start.0 <= before.end.0 + 2 {
                scores
                    .entry(before.clone())
                    .and_modify(|score| *score = score.max(INHERITED * parting));
            }
        }
        scores.into_iter().for_each(|(region, score)| {
            *total.entry(region).or_default() += score / contrasts.len() as f64
        });
    }
    total
}

/// Ochiai's coefficient for each region, over any runs.
pub(super) fn by_ochiai(failing: &[&Counts], passing: &[&Counts]) -> Scores {
    let count = |runs: &[&Counts], region| {
        runs.iter().filter(|run| run.contains_key(region)).count() as f64
    };
    let score = |region| {
        count(failing, region)
            / (failing.len() as f64 * (count(failing, region) + count(passing, region))).sqrt()
    };
    failing
        .iter()
        .flat_map(|run| run.keys())
        .map(|region| (region.clone(), score(region)))
        .collect()
}

/// A line of source with its score.
pub(super) struct Suspect {
    pub(super) file: Arc<Path>,
    pub(super) line: usize,
    pub(super) score: f64,
    pub(super) text: String,
}

/// The best `count` lines that do something, each with the best score of the regions on it.
pub(super) fn lines(scores: &Scores, count: usize) -> Vec<Suspect> {
    let mut lines: BTreeMap<(&Arc<Path>, usize), f64> = BTreeMap::new();
    for (region, &score) in scores.iter().filter(|(_, score)| **score > 0.0) {
        for line in region.start.0..=region.end.0 {
            // A block starts on the line of the condition that leads into it.
            let score = if line == region.start.0 && line < region.end.0 {
                INHERITED * score
            } else {
                score
            };
            let best = lines.entry((&region.file, line)).or_default();
            *best = best.max(score);
        }
    }
    let mut lines = Vec::from_iter(lines);
    lines.sort_by(|a, b| b.1.total_cmp(&a.1));
    let read = |((file, line), score): ((&Arc<Path>, usize), f64)| {
        let text = std::fs::read_to_string(file).ok()?.lines().nth(line - 1)?.trim().to_owned();
        let is_code =
            text.replace("else", "").contains(char::is_alphanumeric) && !text.starts_with("//");
        let is_signature =
            text.split_whitespace().take(3).any(|word| word == "fn") && text.ends_with(['{', '(']);
        (is_code && !is_signature).then(|| Suspect { file: file.clone(), line, score, text })
    };
    lines.into_iter().filter_map(read).take(count).collect()
}
