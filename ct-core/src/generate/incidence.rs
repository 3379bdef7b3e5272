//! Which rows have which values, 64 rows to a word.

use crate::Choice;
use crate::tuples::FREE;

/// For each choice, the set of rows that have it. [`FREE`] counts as a value.
pub(super) struct Incidence {
    /// Where each factor's sets start within a block. Its first set is that of `FREE`.
    starts: Box<[usize]>,
    width: usize,
    /// One block of `width` words for each 64 rows.
    words: Box<[u64]>,
}

impl Incidence {
    pub(super) fn new(levels: &[usize]) -> Self {
        let mut width = 0;
        let starts = levels.iter().map(|count| {
            width += count + 1;
            width - count - 1
        });
        Self { starts: starts.collect(), width, words: Box::default() }
    }

    #[inline(always)]
    fn at(&self, block: usize, choice: Choice) -> usize {
        let slot = if choice.value == FREE { 0 } else { choice.value as usize + 1 };
        block * self.width + self.starts[choice.factor] + slot
    }

    /// Those of the rows `64 * block..` that have `choice`.
    #[inline(always)]
    pub(super) fn rows(&self, block: usize, choice: Choice) -> u64 {
        self.words[self.at(block, choice)]
    }

    /// Adds `choice` to `row`, or removes it if it is there.
    pub(super) fn toggle(&mut self, row: usize, choice: Choice) {
        let at = self.at(row >> 6, choice);
        if at >= self.words.len() {
            let mut words = std::mem::take(&mut self.words).into_vec();
            words.resize(2 * ((row >> 6) + 1) * self.width, 0);
            self.words = words.into();
        }
        self.words[at] ^= 1 << (row & 63);
    }
}
