//! Comparing long sums, such as `3 * a + 5 * b + 7 * c <= 20`.
//!
//! Such a sum has hundreds of outcomes, of which the comparison needs few. This builds a decision
//! diagram instead: each node says that the terms from some position on fit in what is left of the
//! limit. One node serves all limits that give the same answers (Abío and others, "A New Look at
//! BDDs for Pseudo-Boolean Constraints", 2012).

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::Branch;
use crate::{Condition, SortOnce};

/// A comparison with no more terms than this is better computed like any other expression.
pub const MAX_LISTED_TERMS: usize = 4;

/// The most branches of all the nodes of one diagram, which take about a second to make.
const MAX_BRANCHES: usize = 1_000_000;

/// A number that a term can be, and where.
type Amount = Branch<i128>;

/// Where the order of the sum of `terms` against zero is one that the comparison `accepts`. `None` if
/// a number has more than 64 bits, or the diagram would be too large.
pub fn compare_sum(
    mut terms: Vec<Vec<Branch<i128>>>,
    accepts: fn(Ordering) -> bool,
) -> Option<Condition> {
    for term in &mut terms {
        term.order_by_key(|amount| amount.value);
        // No sum of such numbers overflows.
        u64::try_from(least(term).unsigned_abs().max(greatest(term).unsigned_abs())).ok()?;
    }
    // The widest terms settle the most.
    terms.order_by_key(|term| least(term) - greatest(term));
    let mut diagram = Diagram::new(&terms);
    let mut at_most = |limit| Some(diagram.node(0, limit)?.condition);
    match [Ordering::Less, Ordering::Equal, Ordering::Greater].map(accepts) {
        [true, true, false] => at_most(0),
        [true, false, false] => at_most(-1),
        [false, false, true] => Some(!at_most(0)?),
        [false, true, true] => Some(!at_most(-1)?),
        [false, true, false] => Some(at_most(0)? & !at_most(-1)?),
        [true, false, true] => Some(!at_most(0)? | at_most(-1)?),
        [always, ..] => Some(Condition::constant(always)),
    }
}

fn least(term: &[Amount]) -> i128 {
    term.first().map_or(0, |amount| amount.value)
}

fn greatest(term: &[Amount]) -> i128 {
    term.last().map_or(0, |amount| amount.value)
}

/// That some last terms add up to at most a limit, for any limit from `lowest` to `highest`.
#[derive(Clone)]
struct Node {
    lowest: i128,
    highest: i128,
    condition: Condition,
}

struct Diagram<'t> {
    terms: &'t [Vec<Amount>],
    /// For each position, the nodes that start there, by their `lowest`.
    levels: Vec<BTreeMap<i128, Node>>,
    size: usize,
}

impl<'t> Diagram<'t> {
    /// A diagram with the nodes that are never and always true.
    fn new(terms: &'t [Vec<Amount>]) -> Self {
        let mut levels = Vec::new();
        for position in 0..=terms.len() {
            let least: i128 = terms[position..].iter().map(|term| least(term)).sum();
            let greatest: i128 = terms[position..].iter().map(|term| greatest(term)).sum();
            let never = Node {
                lowest: i128::MIN,
                highest: least - 1,
                condition: Condition::constant(false),
            };
            let always =
                Node { lowest: greatest, highest: i128::MAX, condition: Condition::constant(true) };
            levels.push(BTreeMap::from([(never.lowest, never), (always.lowest, always)]));
        }
        Diagram { terms, levels, size: 0 }
    }

    fn node(&mut self, position: usize, limit: i128) -> Option<Node> {
        let (_, nearest) = self.levels[position].range(..=limit).next_back()?;
        if limit <= nearest.highest {
            return Some(nearest.clone());
        }
        self.size += self.terms[position].len();
        if self.size > MAX_BRANCHES {
            return None;
        }
        let mut lowest = i128::MIN;
        let mut highest = i128::MAX;
        let mut branches = Vec::new();
        for Amount { value: number, when } in &self.terms[position] {
            let rest = self.node(position + 1, limit - number)?;
            lowest = lowest.max(rest.lowest.saturating_add(*number));
            highest = highest.min(rest.highest.saturating_add(*number));
            let always_fits = rest.highest == i128::MAX;
            if !always_fits {
                branches.push(when.clone().implies(rest.condition));
            }
        }
        let node = Node { lowest, highest, condition: Condition::all(branches) };
        self.levels[position].insert(lowest, node.clone());
        Some(node)
    }
}
