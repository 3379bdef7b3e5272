//! A table of bits, and the operations on its lines that the searches spend their time in.

use crate::bits::ones;

/// A set of numbers, as bits.
pub(super) type Line = [u64];

/// Many sets with one bound, side by side in memory.
#[derive(Clone)]
pub(super) struct Matrix {
    words: Vec<u64>,
    /// How many words a line has.
    pub(super) stride: usize,
}

impl Matrix {
    /// So many empty lines, each with room for the numbers below `bound`.
    pub(super) fn new(lines: usize, bound: usize) -> Self {
        let stride = bound.div_ceil(64);
        Matrix { words: vec![0; lines * stride], stride }
    }

    pub(super) fn line(&self, at: usize) -> &Line {
        &self.words[at * self.stride..][..self.stride]
    }

    pub(super) fn line_mut(&mut self, at: usize) -> &mut Line {
        &mut self.words[at * self.stride..][..self.stride]
    }

    pub(super) fn has(&self, at: usize, number: usize) -> bool {
        has(self.line(at), number)
    }

    /// Makes each of two numbers a member of the other's line.
    pub(super) fn link(&mut self, first: usize, second: usize) {
        insert(self.line_mut(first), second);
        insert(self.line_mut(second), first);
    }

    /// Undoes that.
    pub(super) fn unlink(&mut self, first: usize, second: usize) {
        remove(self.line_mut(first), second);
        remove(self.line_mut(second), first);
    }

    /// Adds the members of the line `source` to the line `target`, which is another.
    pub(super) fn add_line(&mut self, target: usize, source: usize) {
        let [target, source] = [target, source].map(|at| at * self.stride..(at + 1) * self.stride);
        let [target, source] =
            self.words.get_disjoint_mut([target, source]).expect("the lines differ");
        add_all(target, source);
    }

    /// Unlinks every two of `numbers`.
    pub(super) fn unlink_all(&mut self, numbers: impl Iterator<Item = usize>) {
        let mut set = vec![0; self.stride];
        for number in numbers {
            insert(&mut set, number);
        }
        for number in members(&set) {
            remove_all(self.line_mut(number), &set);
        }
    }

    /// Links every two numbers of which one is in the other's line. The matrix must be square.
    pub(super) fn make_symmetric(&mut self) {
        for at in 0..self.words.len() / self.stride {
            for word in 0..self.stride {
                for bit in ones(self.line(at)[word]) {
                    insert(self.line_mut(word * 64 + bit), at);
                }
            }
        }
    }
}

pub(super) fn has(line: &Line, number: usize) -> bool {
    line[number / 64] >> (number % 64) & 1 == 1
}

pub(super) fn insert(line: &mut Line, number: usize) {
    line[number / 64] |= 1 << (number % 64);
}

pub(super) fn remove(line: &mut Line, number: usize) {
    line[number / 64] &= !(1 << (number % 64));
}

pub(super) fn add_all(line: &mut Line, other: &Line) {
    for (word, other) in line.iter_mut().zip(other) {
        *word |= other;
    }
}

pub(super) fn remove_all(line: &mut Line, other: &Line) {
    for (word, other) in line.iter_mut().zip(other) {
        *word &= !other;
    }
}

pub(super) fn count(line: &Line) -> usize {
    count_common(line, line)
}

pub(super) fn count_common(line: &Line, other: &Line) -> usize {
    line.iter().zip(other).map(|(a, b)| (a & b).count_ones() as usize).sum()
}

/// The numbers whose bits are set in `words`, ascending.
pub(super) fn numbers(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    let words = words.enumerate().filter(|&(_, word)| word != 0);
    words.flat_map(|(at, word)| ones(word).map(move |bit| at * 64 + bit))
}

pub(super) fn members(line: &Line) -> impl Iterator<Item = usize> {
    numbers(line.iter().copied())
}

pub(super) fn common(line: &Line, other: &Line) -> impl Iterator<Item = usize> {
    numbers(line.iter().zip(other).map(|(a, b)| a & b))
}

pub(super) fn difference(line: &Line, other: &Line) -> impl Iterator<Item = usize> {
    numbers(line.iter().zip(other).map(|(a, b)| a & !b))
}
