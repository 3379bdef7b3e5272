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
        let mut sources = sorted_positions(self.len(), &|a, b| compare(&self[a], &self[b]));
        for start in 0..sources.len() {
            let mut at = start;
            while sources[at] != start {
                self.swap(at, sources[at]);
                at = std::mem::replace(&mut sources[at], at);
            }
            sources[at] = at;
        }
    }
}

fn sorted_positions(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    positions
}
