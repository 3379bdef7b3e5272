//! The rerun that tells most about a cause: one that holds half of the candidates, by probability.

use super::posterior::Candidate;
use crate::rng::Rng;
use crate::solve::Solver;
use crate::{Choice, Row, ValueId};

/// How many rows are drawn before the best is taken.
const TRIES: usize = 16;

/// Below this many effective candidates, the list is taken to be all of them and not a sample.
const FEW: f64 = 30.0;

/// Draws variations of a failing row.
pub(super) struct Splitter<'a> {
    pub(super) row: &'a [ValueId],
    pub(super) candidates: &'a [Candidate],
    /// Rows to take other values from. One try takes all its values from one of them.
    pub(super) donors: &'a [Row],
    pub(super) solver: &'a mut Solver,
    pub(super) rng: &'a mut Rng,
}

impl Splitter<'_> {
    /// The best row for which `is_new` holds, and the probability of its less likely outcome.
    pub(super) fn best(&mut self, is_new: impl Fn(&Row) -> bool) -> Option<(Row, f64)> {
        let mut holding = vec![Vec::new(); self.row.len()];
        for (at, candidate) in self.candidates.iter().enumerate() {
            candidate.factors.iter().for_each(|&factor| holding[factor].push(at));
        }
        let concentration: f64 =
            self.candidates.iter().map(|each| each.probability * each.probability).sum();
        let mut best: Option<(Row, f64)> = None;
        for attempt in 0..TRIES {
            let (row, lost) = self.draw(&holding, attempt, concentration * FEW > 1.0);
            let uncertainty = lost.min(1.0 - lost);
            if best.as_ref().is_none_or(|(_, most)| uncertainty > *most) && is_new(&row) {
                best = Some((row, uncertainty));
                if uncertainty > 0.47 {
                    break;
                }
            }
        }
        best
    }

    /// A valid row, and the probability of the candidates that it no longer holds.
    fn draw(&mut self, holding: &[Vec<usize>], attempt: usize, is_complete: bool) -> (Row, f64) {
        let donor = &self.donors[attempt % self.donors.len()];
        let (mut row, mut kept) = (self.row.to_vec(), vec![false; self.row.len()]);
        let mut is_lost = vec![false; self.candidates.len()];
        let (is_lost, candidates, mut lost) = (is_lost.as_mut_slice(), self.candidates, 0.0);
        let at_stake = |is_lost: &[bool], mut holders: &[usize]| {
            let mut probability = 0.0;
            while let [at, rest @ ..] = holders {
                probability += if is_lost[*at] { 0.0 } else { candidates[*at].probability };
                holders = rest;
            }
            probability
        };
        // Under constraints, one try in two holds on to a likely candidate whatever else changes.
        if attempt % 2 == 1 && is_complete {
            candidates[attempt / 2 % candidates.len()]
                .factors
                .iter()
                .for_each(|&factor| kept[factor] = true);
        }
        for factor in self.rng.permutation(row.len()) {
            let choice = Choice { factor, value: donor[factor] };
            if kept[factor] || row[factor] != self.row[factor] || choice.value == row[factor] {
                continue;
            }
            let stake = at_stake(is_lost, &holding[factor]);
            if lost + stake / 2.0 > 0.5 && stake > 0.01 {
                // Changing all that a sample does not mind would lose the candidates outside it.
                if is_complete || lost < 0.4 { continue } else { break }
            } else if lost > 0.5 && !is_complete {
                break;
            }
            let is_simple = self.solver.allows_change(&mut row, choice);
            if !self.solver.impose(&mut row, &[choice], &kept) {
                continue;
            }
            kept[factor] = true;
            for changed in if is_simple { factor..factor + 1 } else { 0..row.len() } {
                if row[changed] != self.row[changed] {
                    kept[changed] = true;
                    lost += at_stake(is_lost, &holding[changed]);
                    holding[changed].iter().for_each(|&at| is_lost[at] = true);
                }
            }
        }
        (row, lost)
    }
}
