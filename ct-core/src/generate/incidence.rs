//! Which rows have which values, 64 rows to a word.

use crate::Choice;
use crate::tuples::FREE;

/// Room is made for this many times the blocks needed, so that adding rows seldom moves the table.
const GROWTH: usize = 2;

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
        let mut starts = Vec::with_capacity(levels.len());
        for count in levels {
            starts.push(width);
            width += count + 1;
        }
        Self { starts: starts.into(), width, words: Box::default() }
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
            words.resize(GROWTH * ((row >> 6) + 1) * self.width, 0);
            self.words = words.into();
        }
        self.words[at] ^= 1 << (row & 63);
    }
}
