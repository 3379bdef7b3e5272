//! Arithmetic on the values of factors, for whoever translates constraints to [`Condition`]s.
//!
//! An expression is computed for all rows at once, as a list of [`Branch`]es. With `a` and `b` each
//! 1 or 2, the expression `a + b` has three:
//!
//! ```text
//! 2  where a = 1 and b = 1
//! 3  where a = 1 and b = 2, or a = 2 and b = 1
//! 4  where a = 2 and b = 2
//! ```
//!
//! Equal values merge, so the list stays short. `a + b < 4` then has the branches `true` and
//! `false`, and the condition of `true` is the constraint.
//!
//! ```
//! use ct_core::Condition;
//! use ct_core::arithmetic::{Branch, combine};
//!
//! let factor = |id| [1, 2].map(|value| Branch { value, when: Condition::is(id, value - 1) });
//! let sums = combine(&factor(0), &factor(1), &u16::cmp, &mut |a, b| Some(a.value + b.value));
//! assert_eq!(sums[1].value, 3);
//! assert!(sums[1].when.holds(&[0, 1]) && !sums[1].when.holds(&[1, 1]));
//! ```

mod sum;

use std::cmp::Ordering;

use crate::{Condition, SortOnce};
pub use sum::{MAX_LISTED_TERMS, compare_sum};

/// A value that an expression can have, and where. The branches of one expression exclude each other.
#[derive(Clone, Debug)]
pub struct Branch<V> {
    /// What the expression comes to.
    pub value: V,
    /// The rows in which it does.
    pub when: Condition,
}

/// What an operator makes of two branches, if it has a result for them.
pub type Operator<'o, V, R> = &'o mut dyn FnMut(&Branch<V>, &Branch<V>) -> Option<R>;

/// `branches` with one for each value, in this `order`.
pub fn merge<V: Clone>(
    mut branches: Vec<Branch<V>>,
    order: &dyn Fn(&V, &V) -> Ordering,
) -> Vec<Branch<V>> {
    branches.order_by(&|a, b| order(&a.value, &b.value));
    let mut merged = Vec::new();
    for equal in branches.chunk_by(|a, b| order(&a.value, &b.value).is_eq()) {
        let when = Condition::any(equal.iter().map(|branch| branch.when.clone()));
        merged.push(Branch { value: equal[0].value.clone(), when });
    }
    merged
}

/// The merged branches of `left operator right`.
pub fn combine<V, R: Clone>(
    lefts: &[Branch<V>],
    rights: &[Branch<V>],
    order: &dyn Fn(&R, &R) -> Ordering,
    operator: Operator<V, R>,
) -> Vec<Branch<R>> {
    let mut combined = Vec::new();
    for left in lefts {
        let mut results = Vec::new();
        for right in rights {
            if let Some(value) = operator(left, right) {
                results.push(Branch { value, when: right.when.clone() });
            }
        }
        // Merging here too says `left.when` once for each result, and not once for each pair.
        for Branch { value, when } in merge(results, order) {
            combined.push(Branch { value, when: left.when.clone() & when });
        }
    }
    merge(combined, order)
}
