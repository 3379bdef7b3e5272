//! Tuples written out, for when few are left to cover.

use crate::schema::agrees;
use crate::{Choice, ValueId};

/// A list of tuples of any lengths, in one allocation.
#[derive(Clone, Default)]
pub(crate) struct TupleList {
    pub(crate) choices: Vec<Choice>,
    /// Where each tuple ends in `choices`.
    pub(crate) ends: Vec<usize>,
}

impl TupleList {
    pub(crate) fn push(&mut self, tuple: &[Choice]) {
        self.choices.extend_from_slice(tuple);
        self.ends.push(self.choices.len());
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub(crate) fn get(&self, at: usize) -> &[Choice] {
        &self.choices[if at == 0 { 0 } else { self.ends[at - 1] }..self.ends[at]]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[Choice]> {
        (0..self.len()).map(|at| self.get(at))
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&[Choice]) -> bool) {
        let (choices, ends) = (self.choices.as_mut_slice(), self.ends.as_mut_slice());
        let (mut at, mut start, mut kept, mut length) = (0, 0, 0, 0);
        while at < ends.len() {
            let end = ends[at];
            if keep(&choices[start..end]) {
                while start < end {
                    choices[length] = choices[start];
                    (start, length) = (start + 1, length + 1);
                }
                ends[kept] = length;
                kept += 1;
            }
            (at, start) = (at + 1, end);
        }
        self.choices.truncate(length);
        self.ends.truncate(kept);
    }

    /// Removes the tuples that `row` covers.
    pub(crate) fn strike(&mut self, row: &[ValueId]) {
        self.retain(|tuple| !agrees(tuple, row));
    }
}
