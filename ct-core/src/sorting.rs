//! Sorting that is compiled once.
//!
//! Every user builds this crate, and the standard library compiles its whole sort again for each
//! closure that it is given. That was a fifth of the code in a debug build.

use std::cmp::Ordering;

/// Stable sorts that share one instance of the standard library's.
pub(crate) trait SortOnce<T> {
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
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    positions
}
