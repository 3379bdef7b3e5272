//! The rerun that tells most about a cause: one that holds half of the candidates, by probability.
//!
//! It starts as the failing row, and takes other values one factor at a time. Each change loses the
//! candidates that have that factor. If the row then fails, the cause is among those that it kept.

use super::posterior::Candidate;
use crate::rng::Rng;
use crate::solve::Solver;
use crate::{Choice, Row, ValueId};

/// How many rows are drawn before the best is taken.
const TRIES: usize = 16;

/// A row whose less likely outcome has this probability is as good as any.
const NEARLY_EVEN: f64 = 0.47;

/// Below this many effective candidates, the list is taken to be all of them and not a sample.
const FEW: f64 = 30.0;

/// A change that loses no more probability than this is always made.
const TRIFLE: f64 = 0.01;

/// A row for a sample of the candidates is done once it has lost this much and would overshoot.
const ENOUGH_LOST: f64 = 0.4;

/// Draws variations of a failing row.
pub(super) struct Splitter<'a> {
    pub(super) row: &'a [ValueId],
    pub(super) candidates: &'a [Candidate],
    /// Rows to take other values from. One try takes all its values from one of them.
    pub(super) donors: &'a [Row],
    pub(super) solver: &'a mut Solver,
    pub(super) rng: &'a mut Rng,
}

/// A valid variation of the failing row.
pub(super) struct Split {
    pub(super) row: Row,
    /// For each candidate, whether the row no longer holds it.
    is_lost: Vec<bool>,
    /// The probability of those.
    lost: f64,
}

impl Split {
    /// The probability of its less likely outcome.
    pub(super) fn uncertainty(&self) -> f64 {
        self.lost.min(1.0 - self.lost)
    }

    /// The probability of those `candidates` at `positions` that the row still holds.
    fn at_stake(&self, candidates: &[Candidate], mut positions: &[usize]) -> f64 {
        let is_lost = &self.is_lost[..];
        let mut probability = 0.0;
        while let [at, rest @ ..] = positions {
            if !is_lost[*at] {
                probability += candidates[*at].probability;
            }
            positions = rest;
        }
        probability
    }

    fn lose(&mut self, candidates: &[Candidate], positions: &[usize]) {
        self.lost += self.at_stake(candidates, positions);
        for &at in positions {
            self.is_lost[at] = true;
        }
    }
}

impl Splitter<'_> {
    /// The most uncertain row for which `is_new` holds.
    pub(super) fn best(&mut self, is_new: &dyn Fn(&Row) -> bool) -> Option<Split> {
        let mut holders = vec![Vec::new(); self.row.len()];
        let mut concentration = 0.0;
        for (at, candidate) in self.candidates.iter().enumerate() {
            concentration += candidate.probability * candidate.probability;
            for &factor in &candidate.factors {
                holders[factor].push(at);
            }
        }
        let is_sample = concentration * FEW <= 1.0;
        let mut best: Option<Split> = None;
        for attempt in 0..TRIES {
            let split = self.draw(&holders, attempt, is_sample);
            let uncertainty = split.uncertainty();
            let is_better = best.as_ref().is_none_or(|best| uncertainty > best.uncertainty());
            if is_better && is_new(&split.row) {
                best = Some(split);
                if uncertainty > NEARLY_EVEN {
                    break;
                }
            }
        }
        best
    }

    /// One variation. `holders` has, for each factor, the positions of the candidates that have it.
    fn draw(&mut self, holders: &[Vec<usize>], attempt: usize, is_sample: bool) -> Split {
        let candidates = self.candidates;
        let width = self.row.len();
        let donor = &self.donors[attempt % self.donors.len()];
        let is_lost = vec![false; candidates.len()];
        let mut split = Split { row: self.row.to_vec(), is_lost, lost: 0.0 };
        let mut is_kept = vec![false; width];
        // One try in two holds on to a likely candidate, whatever the constraints make of the rest.
        if attempt % 2 == 1 && !is_sample {
            for &factor in &candidates[attempt / 2 % candidates.len()].factors {
                is_kept[factor] = true;
            }
        }
        for factor in self.rng.permutation(width) {
            let choice = Choice { factor, value: donor[factor] };
            if is_kept[factor] || choice.value == self.row[factor] {
                continue;
            }
            let stake = split.at_stake(candidates, &holders[factor]);
            let overshoots = stake > TRIFLE && split.lost + stake / 2.0 > 0.5;
            // A sample stands for candidates that it does not list. Further changes would look free,
            // but would lose those.
            let has_lost_enough = split.lost > 0.5 || (overshoots && split.lost >= ENOUGH_LOST);
            if is_sample && has_lost_enough {
                break;
            }
            if overshoots {
                continue;
            }
            let is_simple = self.solver.allows_change(&mut split.row, choice);
            if !self.solver.impose(&mut split.row, &[choice], &is_kept) {
                continue;
            }
            let touched = if is_simple { factor..factor + 1 } else { 0..width };
            for factor in touched {
                if split.row[factor] != self.row[factor] {
                    is_kept[factor] = true;
                    split.lose(candidates, &holders[factor]);
                }
            }
        }
        split
    }
}
