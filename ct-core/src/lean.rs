//! Collecting and sorting that compile to little. The crates of ct share them; they are no API.
//!
//! Every user builds those crates unoptimised, where the standard library compiles ten functions for
//! each `collect`, and its whole sort for each closure. Together that was a third of their code.

use std::cmp::Ordering;

/// `collect` for a `Vec`, as one loop.
pub trait CollectVec: IntoIterator + Sized {
    /// The items, in their order.
    fn collect_vec(self) -> Vec<Self::Item> {
        let mut items = Vec::new();
        for item in self {
            items.push(item);
        }
        items
    }
}

impl<I: IntoIterator> CollectVec for I {}

/// Stable sorts that share one instance of the standard library's.
pub trait SortOnce<T> {
    /// Like `sort_by`.
    fn order_by(&mut self, compare: &dyn Fn(&T, &T) -> Ordering);

    /// Like `sort_by_key`.
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(&|a, b| key(a).cmp(&key(b)));
    }

    /// Like `sort`.
    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(&T::cmp);
    }
}

impl<T> SortOnce<T> for [T] {
    fn order_by(&mut self, compare: &dyn Fn(&T, &T) -> Ordering) {
        // The item that belongs at position `at` is now at `sources[at]`.
        let mut sources = sorted_positions(self.len(), &|a, b| compare(&self[a], &self[b]));
        // Follow each cycle of that permutation, and mark what is in place as its own source.
        for start in 0..sources.len() {
            let mut at = start;
            while sources[at] != start {
                let source = sources[at];
                self.swap(at, source);
                sources[at] = at;
                at = source;
            }
            sources[at] = at;
        }
    }
}

/// `0..count` in the order of `compare`. Ties go by position, which makes the sort stable.
fn sorted_positions(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..count).collect_vec();
    positions.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    positions
}
