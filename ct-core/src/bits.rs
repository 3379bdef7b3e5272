//! Sets of small numbers, packed in words.

/// A set of numbers below a fixed bound.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bits {
    /// Number `n` is bit `n % 64` of word `n / 64`.
    pub(crate) words: Box<[u64]>,
}

impl Bits {
    /// The empty set, with room for the numbers below `bound`.
    pub(crate) fn new(bound: usize) -> Self {
        Self { words: vec![0; bound.div_ceil(64)].into() }
    }

    /// The numbers below `count`, with room for those below `bound`.
    pub(crate) fn below(count: usize, bound: usize) -> Self {
        let mut words = vec![u64::MAX; count / 64];
        words.push((1 << (count % 64)) - 1);
        words.resize(bound.div_ceil(64), 0);
        Self { words: words.into() }
    }

    #[inline(always)]
    pub(crate) fn has(&self, number: usize) -> bool {
        self.words[number >> 6] & (1 << (number & 63)) != 0
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, number: usize) {
        self.words[number >> 6] |= 1 << (number & 63);
    }

    pub(crate) fn insert_all(&mut self, numbers: &[u32]) {
        let mut rest = numbers;
        while let [number, tail @ ..] = rest {
            self.insert(*number as usize);
            rest = tail;
        }
    }

    /// Adds the members of `other`, which has the same bound.
    pub(crate) fn add_all(&mut self, other: &Bits) {
        let mut at = 0;
        while at < self.words.len() {
            self.words[at] |= other.words[at];
            at += 1;
        }
    }

    /// Removes the members of `other`, which has the same bound.
    pub(crate) fn remove_all(&mut self, other: &Bits) {
        let mut at = 0;
        while at < self.words.len() {
            self.words[at] &= !other.words[at];
            at += 1;
        }
    }

    /// Removes all but the members of `other`, which has the same bound.
    pub(crate) fn keep_only(&mut self, other: &Bits) {
        let mut at = 0;
        while at < self.words.len() {
            self.words[at] &= other.words[at];
            at += 1;
        }
    }

    /// Whether it shares a member with `other`, which has the same bound.
    pub(crate) fn meets(&self, other: &Bits) -> bool {
        let mut at = 0;
        while at < self.words.len() {
            if self.words[at] & other.words[at] != 0 {
                return true;
            }
            at += 1;
        }
        false
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.meets(self)
    }

    /// How many members there are.
    pub(crate) fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The members, ascending.
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        self.words
            .iter()
            .enumerate()
            .flat_map(|(at, &word)| ones(word).map(move |bit| at * 64 + bit))
    }

    /// The numbers below `bound` that are not members, ascending.
    pub(crate) fn absent(&self, bound: usize) -> impl Iterator<Item = usize> {
        let words = self.words.iter().enumerate();
        words
            .flat_map(|(at, &word)| ones(!word).map(move |bit| at * 64 + bit))
            .take_while(move |&n| n < bound)
    }
}

/// The positions of the bits that are set in `word`, ascending.
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let bit = word.trailing_zeros() as usize;
        // Clears the lowest bit that is set.
        word &= word - 1;
        Some(bit)
    })
}
