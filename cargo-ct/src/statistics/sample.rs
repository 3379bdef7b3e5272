//! The runs that passed or failed, as sets of bits.

use ct_core::{Choice, Model, Outcome};

use ct_driver::Record;

/// A set of runs, by their positions.
#[derive(Clone)]
pub(crate) struct Runs(Vec<u64>);

/// How many runs one word of the set holds.
const WORD_BITS: usize = u64::BITS as usize;

impl Runs {
    /// None out of `capacity` runs.
    fn empty(capacity: usize) -> Self {
        Runs(vec![0; capacity.div_ceil(WORD_BITS)])
    }

    fn insert(&mut self, position: usize) {
        self.0[position / WORD_BITS] |= 1 << (position % WORD_BITS);
    }

    /// How many there are.
    pub(crate) fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// How many are in `other` too.
    pub(crate) fn shared(&self, other: &Runs) -> usize {
        self.0.iter().zip(&other.0).map(|(own, other)| (own & other).count_ones() as usize).sum()
    }

    /// Those that are in `other` too.
    pub(crate) fn and(&self, other: &Runs) -> Runs {
        Runs(self.0.iter().zip(&other.0).map(|(own, other)| own & other).collect())
    }

    /// Those that are not in `other`.
    pub(crate) fn without(&self, other: &Runs) -> Runs {
        Runs(self.0.iter().zip(&other.0).map(|(own, other)| own & !other).collect())
    }
}

/// Which runs failed, and which had each value.
pub(crate) struct Sample {
    pub(crate) all: Runs,
    pub(crate) failing: Runs,
    /// Every choice of the model, in order, with the runs that have it.
    pub(crate) choices: Vec<(Choice, Runs)>,
}

impl Sample {
    /// Leaves out the runs that neither passed nor failed.
    pub(crate) fn new(model: &Model, records: &[Record]) -> Self {
        let resolved: Vec<&Record> =
            records.iter().filter(|record| record.outcome != Outcome::Unresolved).collect();
        let none = Runs::empty(resolved.len());
        let mut all = none.clone();
        let mut failing = none.clone();
        let mut by_value: Vec<Vec<Runs>> =
            model.levels().into_iter().map(|count| vec![none.clone(); count]).collect();
        for (position, record) in resolved.into_iter().enumerate() {
            all.insert(position);
            if !record.has_passed() {
                failing.insert(position);
            }
            for (factor, &value) in record.row.iter().enumerate() {
                by_value[factor][usize::from(value)].insert(position);
            }
        }

        let mut choices = Vec::new();
        for (factor, values) in by_value.into_iter().enumerate() {
            for (value, runs) in (0..).zip(values) {
                choices.push((Choice { factor, value }, runs));
            }
        }
        Sample { all, failing, choices }
    }
}
