//! How exactly the causes describe bugs that take sets of values, by brute force on rows.

use std::ops::Range;

use ct_core::{Certainty, Level, Options};

use crate::flags::{flag, is_selected};
use crate::play::{all_rows, array, outcome, play};
use crate::relations::Relation;

/// Sums over the runs in which some case failed.
#[derive(Default)]
struct Score {
    runs: usize,
    blind: usize,
    reruns: usize,
    most_reruns: usize,
    exact: usize,
    /// Exact, and with at most one box more than the least.
    short: usize,
    boxes: usize,
    /// The shares of rows in a box that pass, and of failing rows in no box.
    wrongly_blamed: f64,
    missed: f64,
    false_confirmed: usize,
}

pub(crate) fn run(seeds: Range<u64>) {
    let mut suites = Vec::new();
    if is_selected("window") {
        suites.push(("window", seeds.clone().map(|seed| (Relation::window(), seed)).collect()));
    }
    if is_selected("relations") {
        let seeds = seeds.start..seeds.start + 8 * (seeds.end - seeds.start);
        let members: Vec<_> = seeds.map(|seed| (Relation::random(seed), seed)).collect();
        suites.push(("relations", members));
    }
    if !suites.is_empty() {
        println!(
            "\n| Suite | Level | Blind | Reruns | Most | Exact | And short | Boxes | Blamed but pass \
             | Fail but missed | False confirmed |\n|---|---|---|---|---|---|---|---|---|---|---|"
        );
    }
    for (suite, members) in suites {
        for (name, level) in [("normal", Level::Normal), ("thorough", Level::Thorough)] {
            let mut score = Score::default();
            for (relation, seed) in &members {
                score.add(relation, Options { level, seed: *seed, ..Options::default() });
            }
            score.print(suite, name);
        }
    }
}

impl Score {
    fn add(&mut self, relation: &Relation, options: Options) {
        let model = &relation.model;
        let cases = array(model, options.seed);
        let Some(played) = play(model, &cases, options, &mut |row| outcome(relation.fails(row)))
        else {
            self.blind += 1;
            return;
        };
        let causes = &played.diagnosis.causes;
        let (failing, passing): (Vec<_>, Vec<_>) =
            all_rows(&model.levels()).into_iter().partition(|row| relation.fails(row));
        let is_blamed = |row: &&Vec<u16>| causes.iter().any(|cause| cause.is_in(row));
        let rightly_blamed = failing.iter().filter(is_blamed).count();
        let wrongly_blamed = passing.iter().filter(is_blamed).count();
        let is_exact = wrongly_blamed == 0 && rightly_blamed == failing.len();
        let least = relation.least_boxes();
        let reruns = played.diagnosis.reruns;

        self.runs += 1;
        self.reruns += reruns;
        self.most_reruns = self.most_reruns.max(reruns);
        self.exact += usize::from(is_exact);
        self.short += usize::from(is_exact && causes.len() <= least + 1);
        self.boxes += causes.len();
        self.wrongly_blamed +=
            wrongly_blamed as f64 / (wrongly_blamed + rightly_blamed).max(1) as f64;
        self.missed += 1.0 - rightly_blamed as f64 / failing.len() as f64;
        for cause in causes.iter().filter(|cause| cause.certainty >= Certainty::Confirmed) {
            self.false_confirmed += usize::from(passing.iter().any(|row| cause.is_in(row)));
        }
        if flag("each") == Some(true) {
            println!(
                "{}: {reruns} reruns, {} boxes for {least}, {wrongly_blamed} wrong, {} missed, {:?}",
                relation.name,
                causes.len(),
                failing.len() - rightly_blamed,
                played.time
            );
        }
    }

    fn print(&self, suite: &str, level: &str) {
        let runs = self.runs as f64;
        println!(
            "| {suite} | {level} | {:.0}% | {:.1} | {} | {:.1}% | {:.1}% | {:.1} | {:.4} | {:.4} | {} |",
            100.0 * self.blind as f64 / (self.blind + self.runs) as f64,
            self.reruns as f64 / runs,
            self.most_reruns,
            100.0 * self.exact as f64 / runs,
            100.0 * self.short as f64 / runs,
            self.boxes as f64 / runs,
            self.wrongly_blamed / runs,
            self.missed / runs,
            self.false_confirmed,
        );
    }
}
