//! The first phase of BEN (Ghandehari et al.): rank the t-way tuples that only failing rows have,
//! test the best in the least suspicious surroundings, and repeat until none is cleared.

use super::{Answer, Asked, Judgement, Study, Trial};
use crate::rng::Rng;
use crate::tuples::Layer;
use crate::{Row, Schema, ValueId};

/// How many of the best tuples each round tests.
const TESTED: usize = 10;

/// How often a test is varied before its tuple is taken to have no new row.
const TRIES: usize = 50;

/// The rows that BEN has seen.
#[derive(Default)]
struct Suite {
    passing: Vec<Row>,
    failing: Vec<Row>,
}

/// The best-ranked tuples that are left, as many as it takes to explain the failing cases.
pub(super) fn rank(study: &mut Study, cases: &[&Trial]) -> Asked<Vec<Schema>> {
    let rows = |select: fn(&&&Trial) -> bool| {
        cases.iter().filter(select).map(|case| case.row.clone()).collect::<Vec<_>>()
    };
    let mut suite = Suite {
        passing: rows(|case| case.judgement == Judgement::Pass),
        failing: rows(|case| case.failing().is_some()),
    };
    let levels = study.known.model.levels();
    let mut unexplained = suite.failing.clone();
    let layer = Layer::new(
        (0..levels.len()).collect(),
        study.known.model.strength.min(levels.len()),
        &levels,
    );
    let mut suspicious = suite.suspicious(&layer);
    let rng = &mut Rng::new(0);
    loop {
        let suspicion = suite.suspicion(&levels, &suspicious);
        suspicious = suite.ranked(suspicious, &suspicion);
        let mut unrun = Vec::new();
        for tuple in suspicious.iter().take(TESTED) {
            let Some(row) =
                suite.new_test(study, tuple, &suspicion, rng).filter(|row| !unrun.contains(row))
            else {
                continue;
            };
            match study.run(row.clone()) {
                Ok(Answer::Pass) => suite.passing.push(row),
                Ok(Answer::Fail | Answer::FailOtherwise) => suite.failing.push(row),
                Ok(Answer::Unresolved) => {}
                Err(rows) => unrun.extend(rows),
            }
        }
        let before = suspicious.len();
        suspicious.retain(|tuple| !suite.passing.iter().any(|row| tuple.is_in(row)));
        if !unrun.is_empty() {
            return Err(unrun);
        } else if suspicious.len() == before {
            break;
        }
    }
    let mut found = Vec::new();
    for tuple in &suspicious {
        if unexplained.iter().any(|row| tuple.is_in(row)) {
            // A part stands for the tuple when no row that has the part has passed.
            let mut shortest = tuple.clone();
            for choice in tuple.choices() {
                let part = shortest.without(choice.factor);
                if !suite.passing.iter().any(|row| part.is_in(row)) {
                    shortest = part;
                }
            }
            unexplained.retain(|row| !shortest.is_in(row));
            found.push(shortest);
        }
    }
    Ok(found)
}

impl Suite {
    fn suspicious(&self, layer: &Layer) -> Vec<Schema> {
        let mut passed = layer.tuples_in(&self.passing);
        let failed = layer.tuples_in(&self.failing);
        for (passed, failed) in passed.words.iter_mut().zip(&failed.words) {
            *passed |= !failed;
        }
        let mut tuples = Vec::new();
        let _ = layer.visit_absent(&passed, |tuple| {
            tuples.push(tuple.iter().copied().collect());
            std::ops::ControlFlow::Continue(())
        });
        tuples
    }

    /// For each value, the mean of its shares of the failures, of its own rows that fail, and of
    /// the suspicious tuples.
    fn suspicion(&self, levels: &[usize], suspicious: &[Schema]) -> Vec<Vec<f64>> {
        let mut in_tuples: Vec<Vec<usize>> = levels.iter().map(|&count| vec![0; count]).collect();
        for choice in suspicious.iter().flat_map(Schema::choices) {
            in_tuples[choice.factor][usize::from(choice.value)] += 1;
        }
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        let of_value = |factor: usize, value: usize| {
            let count =
                |rows: &[Row]| rows.iter().filter(|row| usize::from(row[factor]) == value).count();
            let failing = count(&self.failing);
            let passing = count(&self.passing);
            (share(failing, self.failing.len())
                + share(failing, failing + passing)
                + share(in_tuples[factor][value], suspicious.len()))
                / 3.0
        };
        (0..levels.len())
            .map(|factor| (0..levels[factor]).map(|value| of_value(factor, value)).collect())
            .collect()
    }

    /// By the sum of two ranks: most suspicious itself, and least suspicious surroundings.
    fn ranked(&self, tuples: Vec<Schema>, suspicion: &[Vec<f64>]) -> Vec<Schema> {
        let total = |row: &Row| {
            row.iter()
                .zip(suspicion)
                .map(|(&value, values)| values[usize::from(value)])
                .sum::<f64>()
        };
        let totals: Vec<f64> = self.failing.iter().map(total).collect();
        let scores = |tuple: &Schema| {
            let own: f64 = tuple
                .choices()
                .iter()
                .map(|choice| suspicion[choice.factor][usize::from(choice.value)])
                .sum();
            let rows = self.failing.iter().zip(&totals).filter(|(row, _)| tuple.is_in(row));
            [-own, rows.map(|(_, total)| total - own).fold(f64::INFINITY, f64::min)]
        };
        let scores: Vec<[f64; 2]> = tuples.iter().map(scores).collect();
        let sorted = [0, 1].map(|which| {
            let mut sorted: Vec<f64> = scores.iter().map(|score| score[which]).collect();
            sorted.sort_by(f64::total_cmp);
            sorted
        });
        let rank = |score: &[f64; 2]| {
            (0..2)
                .map(|which| sorted[which].partition_point(|&other| other < score[which]))
                .sum::<usize>()
        };
        let mut ranked: Vec<(usize, Schema)> = scores.iter().map(rank).zip(tuples).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, tuple)| tuple).collect()
    }

    /// A valid row with `tuple` and the least suspicious other values, varied until it is new.
    fn new_test(
        &self,
        study: &mut Study,
        tuple: &Schema,
        suspicion: &[Vec<f64>],
        rng: &mut Rng,
    ) -> Option<Row> {
        let least = |values: &Vec<f64>| {
            (0..values.len()).min_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0)
                as ValueId
        };
        let mut preferred: Row = suspicion.iter().map(least).collect();
        // However many tries this takes, the next tuple gets the same random numbers.
        let mut own_rng = Rng::new(rng.word());
        for _ in 0..TRIES {
            let row = study.space.solver.nearest(&preferred, tuple.choices())?;
            if !self.passing.contains(&row) && !self.failing.contains(&row) {
                return Some(row);
            }
            let factor = own_rng.below(preferred.len());
            preferred[factor] = own_rng.below(suspicion[factor].len()) as ValueId;
        }
        None
    }
}
