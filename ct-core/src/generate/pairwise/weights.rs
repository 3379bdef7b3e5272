//! How much each pair counts for in the search. Nearly all weigh 1.

use super::exclusions::Pair;
use super::matrix::Matrix;
use crate::solve::Symbol;

/// The weights of all pairs.
pub(super) struct Weights {
    /// Which pairs weigh more than 1.
    is_heavy: Matrix,
    /// For each symbol, those of its heavy pairs with a greater one, in the order of that.
    heavy: Vec<Vec<(Symbol, i64)>>,
}

impl Weights {
    pub(super) fn new(symbols: usize) -> Self {
        Weights { is_heavy: Matrix::new(symbols, symbols), heavy: vec![Vec::new(); symbols] }
    }

    pub(super) fn of(&self, [first, second]: Pair) -> i64 {
        if !self.is_heavy.has(first, second) {
            return 1;
        }
        let list = &self.heavy[first.min(second)];
        list[position(list, first.max(second))].1
    }

    pub(super) fn increase(&mut self, [first, second]: Pair) {
        let list = &mut self.heavy[first.min(second)];
        let at = position(list, first.max(second));
        if !self.is_heavy.has(first, second) {
            self.is_heavy.link(first, second);
            list.insert(at, (first.max(second), 1));
        }
        list[at].1 += 1;
    }

    /// The pairs that have gained weight.
    pub(super) fn heavy_pairs(&self) -> Vec<Pair> {
        let lists = self.heavy.iter().enumerate();
        lists
            .flat_map(|(first, list)| list.iter().map(move |&(second, _)| [first, second]))
            .collect()
    }
}

fn position(list: &[(Symbol, i64)], symbol: Symbol) -> usize {
    list.partition_point(|&(other, _)| other < symbol)
}
