//! Which rows share which values with one failing row, as bit sets.

use crate::{FactorId, ValueId};

/// How many of the other failing rows are weighed: as many as fit a word.
const MAX_FAILING: usize = 64;

/// Other faults are taken to fail one row in so many, until the rows say otherwise.
const ROWS_PER_OTHER_FAILURE: f64 = 5.0;

/// The evidence about one failing row.
pub(super) struct Agreement<'a> {
    /// Those that differ least from the failing row first.
    passing: Vec<&'a [ValueId]>,
    failing_count: usize,
    /// One for each factor.
    pub(super) columns: Vec<Column>,
    /// By how many of the failing rows a cause is in, the likelihood that it gives the evidence.
    likelihoods: [f64; MAX_FAILING + 1],
}

/// The rows that have the failing row's value of one factor, a bit for each.
pub(super) struct Column {
    /// There is always a first word, which has the nearest rows.
    pub(super) passing: Box<[u64]>,
    pub(super) failing: u64,
}

impl<'a> Agreement<'a> {
    pub(super) fn new(row: &[ValueId], passing: &[&'a [ValueId]], failing: &[&[ValueId]]) -> Self {
        let passing = by_distance(row, passing);
        // The latest failing rows are reruns near this row, which tell most.
        let failing = &failing[failing.len().saturating_sub(MAX_FAILING)..];
        let mut columns = Vec::new();
        for (factor, &value) in row.iter().enumerate() {
            let failing = rows_with(failing, factor, value)[0];
            columns.push(Column { passing: rows_with(&passing, factor, value), failing });
        }
        let likelihoods = likelihoods(failing.len(), passing.len());
        Agreement { passing, failing_count: failing.len(), columns, likelihoods }
    }

    /// The nearest passing row that has the failing row's values for `factors`.
    pub(super) fn nearest_passing(&self, factors: &[FactorId]) -> Option<&'a [ValueId]> {
        let columns = &self.columns[..];
        let count = self.passing.len();
        let mut word = 0;
        while word * 64 < count {
            let mut rows = u64::MAX;
            let mut rest = factors;
            while let [factor, tail @ ..] = rest {
                rows &= columns[*factor].passing[word];
                rest = tail;
            }
            if rows != 0 {
                return Some(self.passing[word * 64 + rows.trailing_zeros() as usize]);
            }
            word += 1;
        }
        None
    }

    /// The other failing rows that have this one's values for `factors`.
    pub(super) fn failing_with(&self, factors: &[FactorId]) -> u64 {
        let mut rows = u64::MAX.unbounded_shr((MAX_FAILING - self.failing_count) as u32);
        for &factor in factors {
            rows &= self.columns[factor].failing;
        }
        rows
    }

    /// How likely the evidence is, given a cause that is in just these `failing` rows.
    #[inline(always)]
    pub(super) fn likelihood(&self, failing: u64) -> f64 {
        self.likelihoods[failing.count_ones() as usize]
    }
}

/// `others`, by the number of factors on which they differ from `row`.
fn by_distance<'a>(row: &[ValueId], mut others: &[&'a [ValueId]]) -> Vec<&'a [ValueId]> {
    let mut at_distance = vec![Vec::new(); row.len() + 1];
    while let [other, rest @ ..] = others {
        let mut distance = 0;
        let mut factor = 0;
        while factor < row.len() {
            distance += (other[factor] != row[factor]) as usize;
            factor += 1;
        }
        at_distance[distance].push(*other);
        others = rest;
    }
    at_distance.concat()
}

/// A bit for each of `rows`, which is set if it has `value` for `factor`.
fn rows_with(rows: &[&[ValueId]], factor: FactorId, value: ValueId) -> Box<[u64]> {
    let mut words: Box<[u64]> = vec![0; rows.len() / 64 + 1].into();
    let mut at = 0;
    while at < rows.len() {
        words[at >> 6] |= ((rows[at][factor] == value) as u64) << (at & 63);
        at += 1;
    }
    words
}

/// Either a cause explains every failure, or other faults fail rows at a rate that has a beta prior.
fn likelihoods(failing: usize, passing: usize) -> [f64; MAX_FAILING + 1] {
    let prior_passes = ROWS_PER_OTHER_FAILURE - 1.0;
    let passes = passing as f64 + prior_passes;
    let mut likelihoods = [0.0; MAX_FAILING + 1];
    let mut by_other_faults = prior_passes / passes;
    for left_over in 0..=failing {
        likelihoods[failing - left_over] = by_other_faults + f64::from(left_over == 0);
        let failures = left_over as f64 + 1.0;
        by_other_faults *= failures / (failures + passes);
    }
    likelihoods
}
