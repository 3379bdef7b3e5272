//! Tuples written out, for when few are left to cover.

use crate::model::agrees;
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

    /// Removes the last tuple.
    pub(crate) fn pop(&mut self) {
        self.ends.pop();
        self.choices.truncate(self.ends.last().copied().unwrap_or(0));
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub(crate) fn get(&self, at: usize) -> &[Choice] {
        let start = if at == 0 { 0 } else { self.ends[at - 1] };
        &self.choices[start..self.ends[at]]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[Choice]> {
        (0..self.len()).map(|at| self.get(at))
    }

    /// Removes the tuples that `keep` rejects, and moves the rest together.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&[Choice]) -> bool) {
        let choices = self.choices.as_mut_slice();
        let ends = self.ends.as_mut_slice();
        let mut kept_tuples = 0;
        let mut kept_choices = 0;
        let mut start = 0;
        let mut at = 0;
        while at < ends.len() {
            let end = ends[at];
            if keep(&choices[start..end]) {
                while start < end {
                    choices[kept_choices] = choices[start];
                    kept_choices += 1;
                    start += 1;
                }
                ends[kept_tuples] = kept_choices;
                kept_tuples += 1;
            }
            start = end;
            at += 1;
        }
        self.choices.truncate(kept_choices);
        self.ends.truncate(kept_tuples);
    }

    /// Removes the tuples that `row` covers.
    pub(crate) fn remove_covered(&mut self, row: &[ValueId]) {
        self.retain(|tuple| !agrees(tuple, row));
    }
}
