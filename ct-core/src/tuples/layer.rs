//! A number for every t-way tuple of some factors, with no table of the factor sets.
//!
//! Tuples are ordered by their last factor, then its value, then the rest in the same way. Take
//! pairs over the factors `a`, `b` and `c`, of two values each:
//!
//! ```text
//! ends in     b0      b1      c0                c1
//! number      0   1   2   3   4   5   6   7     8   9   10  11
//! starts with a0  a1  a0  a1  a0  a1  b0  b1    a0  a1  b0  b1
//! ```
//!
//! A tuple's number is then a sum with one *term* for each of its choices. The term of a choice in
//! the second place is the count of pairs that end before it, and in the first place, the count of
//! single choices before it:
//!
//! ```text
//! choice        a0  a1  b0  b1  c0  c1
//! first place   0   1   2   3   4   5
//! second place  0   0   0   2   4   8
//! ```
//!
//! So `(b1, c0)` is 3 + 4 = 7. To decode 7, take the last choice whose second term is at most 7,
//! which is `c0`, and what is left, 3, is `b1`. The tuples of a row need only additions: the row
//! `a1 b0 c1` has 1 + 0, 1 + 8 and 2 + 8.

use std::ops::{ControlFlow, Range};

use crate::bits::Bits;
use crate::combinatorics::choose;
use crate::lean::CollectVec;
use crate::{Choice, FactorId, Row, ValueId};

/// Marks a cell that has no value yet.
pub(crate) const FREE: ValueId = ValueId::MAX;

/// Where rows have each pair this many times on average, it is quicker to look each pair up.
const LISTINGS_PER_PAIR: usize = 16;

/// All tuples of one strength over some factors.
#[derive(Clone)]
pub(crate) struct Layer {
    /// The factors, in the order that numbers the tuples.
    pub(crate) factors: Box<[FactorId]>,
    pub(crate) strength: usize,
    /// How many tuples there are.
    pub(crate) size: usize,
    /// Every choice, by factor and then by value.
    choices: Box<[Choice]>,
    /// Where each factor's choices start.
    starts: Box<[usize]>,
    /// `terms[place][at]` is what `choices[at]` adds to the number of a tuple that has it at `place`.
    terms: Box<[Box<[u32]>]>,
}

/// Buffers for listing tuples, kept between calls.
#[derive(Default, Clone)]
pub(crate) struct Scratch {
    /// The row's cells, as positions in `Layer::choices`.
    cells: Vec<usize>,
    /// The sums of the subsets of cells that leave out the pivot.
    plain: Vec<u32>,
    /// The sums of those that have it.
    joined: Vec<u32>,
    /// The same two for subsets that are one cell smaller.
    shorter_plain: Vec<u32>,
    shorter_joined: Vec<u32>,
}

impl Layer {
    /// The layer of `strength` (at most their number) over `factors`. Its size must fit 32 bits.
    pub(crate) fn new(factors: Vec<FactorId>, strength: usize, levels: &[usize]) -> Self {
        let mut choices = Vec::new();
        let mut starts = Vec::new();
        let mut terms = vec![Vec::new(); strength];
        // Tuples of each size among the factors so far. Only counts that no tuple uses can saturate.
        let mut counts = vec![0u32; strength + 1];
        counts[0] = 1;
        for &factor in &factors {
            starts.push(choices.len());
            choices.extend((0..levels[factor] as ValueId).map(|value| Choice { factor, value }));
            for place in (0..strength).rev() {
                for _ in 0..levels[factor] {
                    terms[place].push(counts[place + 1]);
                    counts[place + 1] = counts[place + 1].saturating_add(counts[place]);
                }
            }
        }
        Layer {
            factors: factors.into(),
            strength,
            size: counts[strength] as usize,
            choices: choices.into(),
            starts: starts.into(),
            terms: terms.into_iter().map(Vec::into_boxed_slice).collect(),
        }
    }

    /// The numbers of the tuples whose last factor is at `position` and has `value`. Their offsets
    /// within that range are the numbers of what is left of them, as [`Layer::stems`] lists them.
    pub(crate) fn block(&self, position: usize, value: ValueId) -> Range<usize> {
        let terms = &*self.terms[self.strength - 1];
        let at = self.starts[position] + value as usize;
        let end = if at + 1 < terms.len() { terms[at + 1] as usize } else { self.size };
        terms[at] as usize..end
    }

    /// How many tuples of a row one cell is in.
    pub(crate) fn tuples_per_cell(&self) -> usize {
        choose(self.factors.len() - 1, self.strength - 1)
    }

    /// What a value of the factor at `position` adds to a number, as the choice at `place`.
    pub(crate) fn term(&self, place: usize, position: usize, value: ValueId) -> u32 {
        self.terms[place][self.starts[position] + value as usize]
    }

    /// Writes the tuple that has `number` to the start of `tuple`.
    pub(crate) fn decode(&self, number: usize, tuple: &mut [Choice]) {
        let mut rest = number as u32;
        let mut place = self.strength;
        // Each choice comes before the one at the next place, so this bound only falls.
        let mut high = self.choices.len();
        while place > 1 {
            place -= 1;
            let terms = &*self.terms[place];
            // Bisect for the last choice whose term is at most what is left.
            let mut low = 0;
            while high - low > 1 {
                let middle = (low + high) >> 1;
                if terms[middle] <= rest {
                    low = middle;
                } else {
                    high = middle;
                }
            }
            tuple[place] = self.choices[low];
            rest -= terms[low];
        }
        tuple[0] = self.choices[rest as usize];
    }

    /// Calls `visit` with each tuple whose number is not in `numbers`, until it breaks.
    pub(crate) fn visit_absent(
        &self,
        numbers: &Bits,
        mut visit: impl FnMut(&[Choice]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let tuple = &mut vec![Choice { factor: 0, value: 0 }; self.strength][..];
        numbers.absent(self.size).try_for_each(|number| {
            self.decode(number, tuple);
            visit(tuple)
        })
    }

    /// The numbers of all tuples in `row`.
    pub(crate) fn tuples<'s>(&self, row: &[ValueId], scratch: &'s mut Scratch) -> &'s [u32] {
        self.sums(row, self.factors.len(), None, self.strength, scratch)
    }

    /// The numbers of the tuples that any of `rows` has.
    pub(crate) fn tuples_in<'r>(&self, rows: impl IntoIterator<Item = &'r Row>) -> Bits {
        let rows: Vec<&Row> = rows.into_iter().collect_vec();
        if self.strength == 2
            && rows.len().saturating_mul(choose(self.factors.len(), 2)) / LISTINGS_PER_PAIR
                > self.size
        {
            return self.pairs_in(&rows);
        }
        let mut numbers = Bits::new(self.size);
        let scratch = &mut Scratch::default();
        for row in rows {
            numbers.insert_all(self.tuples(row, scratch));
        }
        numbers
    }

    /// The same for pairs, by asking of each whether its two values share a row.
    fn pairs_in(&self, rows: &[&Row]) -> Bits {
        let mut holders = vec![Bits::new(rows.len()); self.choices.len()];
        for (at, row) in rows.iter().enumerate() {
            for (start, &factor) in self.starts.iter().zip(&self.factors) {
                holders[start + usize::from(row[factor])].insert(at);
            }
        }
        let mut numbers = Bits::new(self.size);
        for (position, &start) in self.starts.iter().enumerate() {
            let end = self.starts.get(position + 1).map_or(self.choices.len(), |&next| next);
            for second in start..end {
                let block = self.terms[1][second] as usize;
                for first in (0..start).filter(|&first| holders[first].meets(&holders[second])) {
                    numbers.insert(block + first);
                }
            }
        }
        numbers
    }

    /// The numbers of the tuples, one choice short, that `row` has before `position`.
    pub(crate) fn stems<'s>(
        &self,
        row: &[ValueId],
        position: usize,
        scratch: &'s mut Scratch,
    ) -> &'s [u32] {
        self.sums(row, position, None, self.strength - 1, scratch)
    }

    /// The numbers of the tuples in `row` that have the factor at `position`.
    pub(crate) fn through<'s>(
        &self,
        row: &[ValueId],
        position: usize,
        scratch: &'s mut Scratch,
    ) -> &'s [u32] {
        self.sums(row, self.factors.len(), Some(position), self.strength - 1, scratch)
    }

    /// Numbers every subset of `size` cells before `end`, with the cell at `pivot` added to each.
    ///
    /// The subsets grow by one cell in each round. They come in colexicographic order, so those
    /// among the first cells are a prefix of the list, and a cell extends just such a prefix.
    fn sums<'s>(
        &self,
        row: &[ValueId],
        end: usize,
        pivot: Option<usize>,
        size: usize,
        scratch: &'s mut Scratch,
    ) -> &'s [u32] {
        let Scratch { cells, plain, joined, shorter_plain, shorter_joined } = scratch;
        let cells = at_least(cells, end);
        let mut cell_count = 0;
        let mut before_pivot = usize::MAX;
        let mut pivot_cell = 0;
        let pivot_position = pivot.unwrap_or(end);
        let mut position = 0;
        while position < end {
            let value = row[self.factors[position]];
            if position == pivot_position {
                before_pivot = cell_count;
                pivot_cell = self.starts[position] + value as usize;
            } else if value != FREE {
                cells[cell_count] = self.starts[position] + value as usize;
                cell_count += 1;
            }
            position += 1;
        }
        if cell_count < size {
            return &[];
        }

        // The empty subset, without and with the pivot. A choice's first term is its position.
        at_least(plain, 1)[0] = 0;
        at_least(joined, 1)[0] = pivot_cell as u32;
        let mut length = 1;
        for place in 0..size {
            std::mem::swap(plain, shorter_plain);
            std::mem::swap(joined, shorter_joined);
            // Later places need cells of their own above these.
            let usable = cell_count - (size - 1 - place);
            let below = before_pivot.min(usable);
            let total = choose(usable, place + 1);

            let plain = at_least(plain, total);
            let terms = &*self.terms[place];
            length = grow(plain, shorter_plain, place, terms, &cells[..below], 0);
            if pivot.is_some() {
                // Such a subset ends in the pivot, or in a cell above it.
                let joined = at_least(joined, total);
                let terms = &*self.terms[place + 1];
                add_term(joined, &plain[..length], terms[pivot_cell]);
                let above = &mut joined[length..];
                length += grow(above, shorter_joined, place, terms, &cells[..usable], below);
            }
        }
        if pivot.is_some() { &joined[..length] } else { &plain[..length] }
    }
}

/// Given the `sums` of the subsets of `size` cells, writes to `out` those of the subsets that have
/// one more, and that end in one of `cells[from..]`. Returns how many it wrote.
fn grow(
    out: &mut [u32],
    sums: &[u32],
    size: usize,
    terms: &[u32],
    cells: &[usize],
    from: usize,
) -> usize {
    let end = cells.len();
    let mut at = from.max(size);
    let mut length = 0;
    // Pairs are the usual case, and each cell has only the empty subset before it.
    if size == 0 {
        while at < end {
            out[length] = sums[0] + terms[cells[at]];
            length += 1;
            at += 1;
        }
        return length;
    }
    while at < end {
        let subsets_before = if size == 1 { at } else { choose(at, size) };
        add_term(&mut out[length..], &sums[..subsets_before], terms[cells[at]]);
        length += subsets_before;
        at += 1;
    }
    length
}

/// Writes each of `sums`, plus `term`, to the start of `out`.
fn add_term(out: &mut [u32], sums: &[u32], term: u32) {
    let count = sums.len();
    // With equal lengths, an optimised build drops the bounds checks.
    let out = &mut out[..count];
    let mut at = 0;
    while at < count {
        out[at] = sums[at] + term;
        at += 1;
    }
}

/// `buffer`, grown to `length` if it is shorter.
fn at_least<T: Default + Clone>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        buffer.resize(length, T::default());
    }
    buffer
}
