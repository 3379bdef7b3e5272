//! The runs that passed or failed, as sets of bits.

use ct_core::{Choice, Model, Outcome};

use crate::executor::Record;

/// A set of runs, by their positions.
#[derive(Clone)]
pub(crate) struct Runs(Vec<u64>);

impl Runs {
    pub(crate) fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// How many are in `other` too.
    pub(crate) fn shared(&self, other: &Runs) -> usize {
        self.0.iter().zip(&other.0).map(|(own, other)| (own & other).count_ones() as usize).sum()
    }

    pub(crate) fn and(&self, other: &Runs) -> Runs {
        Runs(self.0.iter().zip(&other.0).map(|(own, other)| own & other).collect())
    }

    pub(crate) fn without(&self, other: &Runs) -> Runs {
        Runs(self.0.iter().zip(&other.0).map(|(own, other)| own & !other).collect())
    }
}

/// Which runs failed, and which had each value.
pub(crate) struct Sample {
    pub(crate) all: Runs,
    pub(crate) failing: Runs,
    /// Every choice of the model, in order.
    pub(crate) choices: Vec<(Choice, Runs)>,
}

impl Sample {
    pub(crate) fn new(model: &Model, records: &[Record]) -> Self {
        let resolved: Vec<&Record> =
            records.iter().filter(|record| record.outcome != Outcome::Unresolved).collect();
        let none = Runs(vec![0; resolved.len().div_ceil(64)]);
        let (mut choices, mut starts) = (Vec::new(), Vec::new());
        for (factor, count) in model.levels().into_iter().enumerate() {
            starts.push(choices.len());
            choices.extend((0..count as u16).map(|value| (Choice { factor, value }, none.clone())));
        }
        let (mut all, mut failing) = (none.clone(), none);
        for (at, record) in resolved.iter().enumerate() {
            let (word, bit) = (at / 64, 1 << (at % 64));
            all.0[word] |= bit;
            failing.0[word] |= if record.outcome == Outcome::Pass { 0 } else { bit };
            record
                .row
                .iter()
                .zip(&starts)
                .for_each(|(&value, start)| choices[start + usize::from(value)].1.0[word] |= bit);
        }
        Sample { all, failing, choices }
    }
}
