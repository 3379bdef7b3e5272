//! A number for every t-way tuple of some factors, with no table of the factor sets.
//!
//! Tuples are ordered by their last factor, then its value, then the rest in the same way. A
//! tuple's number is then a sum with one term for each of its choices, so that the numbers of all
//! tuples in a row can be listed by additions alone.

use crate::bits::Bits;
use crate::{Choice, FactorId, ValueId};

/// Marks a cell that has no value yet.
pub(crate) const FREE: ValueId = ValueId::MAX;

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
    /// `terms[j][c]` is what choice `c` adds as the tuple's choice number `j`, counted from 0.
    terms: Box<[Box<[u32]>]>,
}

/// Buffers for listing tuples, kept between calls.
#[derive(Default, Clone)]
pub(crate) struct Scratch {
    cells: Vec<usize>,
    /// Sums over ever larger subsets: two that are being grown, and their predecessors.
    sums: [Vec<u32>; 4],
}

/// How many tuples of `strength` there are over factors with these numbers of values.
pub(crate) fn tuple_count(levels: impl IntoIterator<Item = usize>, strength: usize) -> u128 {
    let mut counts = vec![0u128; strength + 1];
    counts[0] = 1;
    for level in levels {
        for size in (1..=strength).rev() {
            counts[size] =
                counts[size].saturating_add(counts[size - 1].saturating_mul(level as u128));
        }
    }
    counts[strength]
}

impl Layer {
    /// The layer of `strength` (at most their number) over `factors`. Its size must fit 32 bits.
    pub(crate) fn new(factors: Vec<FactorId>, strength: usize, levels: &[usize]) -> Self {
        let (mut choices, mut starts) = (Vec::new(), Vec::new());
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
    pub(crate) fn block(&self, position: usize, value: ValueId) -> std::ops::Range<usize> {
        let (terms, at) = (&self.terms[self.strength - 1], self.starts[position] + value as usize);
        terms[at] as usize..terms.get(at + 1).map_or(self.size, |&end| end as usize)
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
        let (mut rest, mut place, mut high) = (number as u32, self.strength, self.choices.len());
        while place > 1 {
            place -= 1;
            let terms = &*self.terms[place];
            let mut low = 0;
            while high - low > 1 {
                let middle = (low + high) >> 1;
                if terms[middle] <= rest { low = middle } else { high = middle }
            }
            tuple[place] = self.choices[low];
            rest -= terms[low];
        }
        tuple[0] = self.choices[rest as usize];
    }

    /// Calls `visit` with each tuple whose number is not in `numbers`, while it returns true.
    pub(crate) fn each_absent(
        &self,
        numbers: &Bits,
        mut visit: impl FnMut(&[Choice]) -> bool,
    ) -> bool {
        let tuple = &mut vec![Choice { factor: 0, value: 0 }; self.strength][..];
        numbers.absent(self.size).all(|number| {
            self.decode(number, tuple);
            visit(tuple)
        })
    }

    /// The numbers of all tuples in `row`.
    pub(crate) fn tuples<'s>(&self, row: &[ValueId], scratch: &'s mut Scratch) -> &'s [u32] {
        self.sums(row, self.factors.len(), None, self.strength, scratch)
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
    /// The subsets come in colexicographic order, so those among the first cells are a prefix.
    fn sums<'s>(
        &self,
        row: &[ValueId],
        end: usize,
        pivot: Option<usize>,
        size: usize,
        scratch: &'s mut Scratch,
    ) -> &'s [u32] {
        let Scratch { cells, sums: [plain, joined, old_plain, old_joined] } = scratch;
        let cells = room(cells, end);
        let (mut count, mut below, mut pivot_cell) = (0, usize::MAX, 0);
        let skipped = pivot.unwrap_or(end);
        let mut position = 0;
        while position < end {
            let value = row[self.factors[position]];
            if position == skipped {
                (below, pivot_cell) = (count, self.starts[position] + value as usize);
            } else if value != FREE {
                cells[count] = self.starts[position] + value as usize;
                count += 1;
            }
            position += 1;
        }
        if count < size {
            return &[];
        }
        room(plain, 1)[0] = 0;
        room(joined, 1)[0] = pivot_cell as u32;
        let mut length = 1;
        for place in 0..size {
            std::mem::swap(plain, old_plain);
            std::mem::swap(joined, old_joined);
            // Later places need cells of their own above these.
            let last = count - (size - 1 - place);
            let (split, total) = (below.min(last), choose(last, place + 1));
            length = extend(
                room(plain, total),
                0,
                old_plain,
                &self.terms[place],
                &cells[..split],
                0,
                place,
            );
            if pivot.is_some() {
                let (terms, joined) = (&*self.terms[place + 1], room(joined, total));
                add(joined, 0, plain, length, terms[pivot_cell]);
                length = extend(joined, length, old_joined, terms, &cells[..last], split, place);
            }
        }
        if pivot.is_some() { &joined[..length] } else { &plain[..length] }
    }
}

/// Appends, for each cell from `from` on, the sums of `size` cells before it plus its own term.
fn extend(
    out: &mut [u32],
    mut length: usize,
    sums: &[u32],
    terms: &[u32],
    cells: &[usize],
    from: usize,
    size: usize,
) -> usize {
    let (mut at, end) = (from.max(size), cells.len());
    if size == 0 {
        while at < end {
            out[length] = sums[0] + terms[cells[at]];
            (at, length) = (at + 1, length + 1);
        }
        return length;
    }
    let mut prefix = choose(at, size);
    while at < end {
        add(out, length, sums, prefix, terms[cells[at]]);
        (at, length) = (at + 1, length + prefix);
        prefix = if size == 1 { at } else { choose(at, size) };
    }
    length
}

fn add(out: &mut [u32], start: usize, sums: &[u32], count: usize, term: u32) {
    let (out, sums) = (&mut out[start..start + count], &sums[..count]);
    let mut at = 0;
    while at < count {
        out[at] = sums[at] + term;
        at += 1;
    }
}

fn room<T: Default + Clone>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        buffer.resize(length, T::default());
    }
    buffer
}

/// The number of ways to pick `size` of `count` things.
pub(crate) fn choose(count: usize, size: usize) -> usize {
    const SMALL: usize = 64;
    static PASCAL: [[u32; 8]; SMALL] = {
        let mut table = [[0; 8]; SMALL];
        let mut cell = 0;
        while cell < SMALL * 8 {
            let (n, k) = (cell / 8, cell % 8);
            table[n][k] = if k == 0 {
                1
            } else if n == 0 {
                0
            } else {
                table[n - 1][k - 1] + table[n - 1][k]
            };
            cell += 1;
        }
        table
    };
    if count < SMALL && size < 8 {
        return PASCAL[count][size] as usize;
    }
    let Some(rest) = count.checked_sub(size) else { return 0 };
    (0..size.min(rest) as u64).fold(1, |ways, taken| ways * (count as u64 - taken) / (taken + 1))
        as usize
}
