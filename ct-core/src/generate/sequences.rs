//! Sequences of steps that may repeat, which between them have every few steps in order.
//!
//! Each begins with something that is still missing, and goes on with whichever step adds most.

use std::ops::RangeInclusive;

use crate::ValueId;
use crate::lean::CollectVec;
use crate::rng::Rng;

/// Two steps side by side count for so many in order. A sequence has room for far fewer of them.
const NEIGHBOURS_WEIGHT: usize = 3;

/// Sequences with `lengths`, of so many kinds of `steps`. Any three steps occur in order in one of
/// them, and any two side by side, as far as the lengths allow. The first is as short as may be, and the
/// second as long.
///
/// ```
/// let sequences = ct_core::covering_sequences(3, 0..=8, 0);
/// assert!(sequences.len() <= 5);
/// assert!(sequences.iter().any(|sequence| sequence.windows(2).any(|pair| pair == [2, 2])));
/// ```
pub fn covering_sequences(
    steps: usize,
    lengths: RangeInclusive<usize>,
    seed: u64,
) -> Vec<Vec<ValueId>> {
    let rng = &mut Rng::new(seed);
    let longest = *lengths.end();
    let mut missing = Missing::new(steps, longest);
    let mut sequences = vec![missing.sequence(&[], *lengths.start()..=*lengths.start(), rng)];
    if lengths.start() < lengths.end() {
        sequences.push(missing.sequence(&[], longest..=longest, rng));
    }
    while let Some(start) = missing.first() {
        sequences.push(missing.sequence(&start, lengths.clone(), rng));
    }
    sequences
}

/// What no sequence has yet. The tables are by the steps as digits.
struct Missing {
    steps: usize,
    singles: Box<[bool]>,
    neighbours: Box<[bool]>,
    triples: Box<[bool]>,
    /// No triple before this one is missing.
    first_triple: usize,
}

impl Missing {
    fn new(steps: usize, longest: usize) -> Self {
        let table = |size: usize| vec![longest >= size; steps.pow(size as u32)].into();
        Missing {
            steps,
            singles: table(1),
            neighbours: table(2),
            triples: table(3),
            first_triple: 0,
        }
    }

    fn first(&mut self) -> Option<Vec<usize>> {
        let steps = self.steps;
        while let Some(&is_missing) = self.triples.get(self.first_triple) {
            let number = self.first_triple;
            if is_missing {
                return Some(vec![number / steps / steps, number / steps % steps, number % steps]);
            }
            self.first_triple += 1;
        }
        if let Some(number) = self.neighbours.iter().position(|&is_missing| is_missing) {
            return Some(vec![number / steps, number % steps]);
        }
        self.singles.iter().position(|&is_missing| is_missing).map(|step| vec![step])
    }

    /// One that begins with `start`. Within `lengths`, it ends when no step adds anything.
    fn sequence(
        &mut self,
        start: &[usize],
        lengths: RangeInclusive<usize>,
        rng: &mut Rng,
    ) -> Vec<ValueId> {
        let mut sequence: Vec<usize> = Vec::new();
        // The distinct steps so far, and the numbers of the pairs that they have in order.
        let mut distinct = Vec::new();
        let mut pairs = Vec::new();
        while sequence.len() < *lengths.end() {
            let last = sequence.last().copied();
            let step = match start.get(sequence.len()) {
                Some(&step) => step,
                None => match self.best_step(last, &pairs, rng) {
                    Some(step) => step,
                    None if sequence.len() < *lengths.start() => rng.below(self.steps),
                    None => break,
                },
            };
            self.singles[step] = false;
            if let Some(last) = last {
                self.neighbours[last * self.steps + step] = false;
            }
            for pair in &pairs {
                self.triples[pair * self.steps + step] = false;
            }
            for earlier in &distinct {
                let pair = earlier * self.steps + step;
                if !pairs.contains(&pair) {
                    pairs.push(pair);
                }
            }
            if !distinct.contains(&step) {
                distinct.push(step);
            }
            sequence.push(step);
        }
        sequence.into_iter().map(|step| step as ValueId).collect_vec()
    }

    /// The step that would add most after the `last` one and these `pairs`, if any adds something.
    fn best_step(&self, last: Option<usize>, pairs: &[usize], rng: &mut Rng) -> Option<usize> {
        let mut best = None;
        let mut most = 0;
        for step in rng.permutation(self.steps) {
            let mut gain = usize::from(self.singles[step]);
            if last.is_some_and(|last| self.neighbours[last * self.steps + step]) {
                gain += NEIGHBOURS_WEIGHT;
            }
            let mut pairs = pairs;
            while let [pair, rest @ ..] = pairs {
                gain += self.triples[*pair * self.steps + step] as usize;
                pairs = rest;
            }
            if gain > most {
                best = Some(step);
                most = gain;
            }
        }
        best
    }
}
