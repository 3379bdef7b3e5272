//! Comparing long sums, such as `3 * a + 5 * b + 7 * c <= 20`.
//!
//! Such a sum has hundreds of outcomes, of which the comparison needs few. This builds a decision
//! diagram instead: each node says that the terms from some position on fit in what is left of the
//! limit. One node serves all limits that give the same answers (Abío and others, "A New Look at
//! BDDs for Pseudo-Boolean Constraints", 2012).

use std::collections::BTreeMap;

use ct_core::Condition;
use syn::{BinOp, Expr, ExprBinary};

use crate::parse::constant::bare;

/// The most nodes of one diagram. Each takes time at every build.
const MAX_NODES: usize = 100_000;

/// A term, as it is written.
pub(super) struct Written<'e> {
    pub(super) expression: &'e Expr,
    pub(super) is_subtracted: bool,
}

/// The terms of `left - right`, for a comparison of the two.
pub(super) fn terms_of(comparison: &ExprBinary) -> Vec<Written<'_>> {
    let mut terms = Vec::new();
    add_terms(&comparison.left, false, &mut terms);
    add_terms(&comparison.right, true, &mut terms);
    terms
}

fn add_terms<'e>(expression: &'e Expr, is_subtracted: bool, terms: &mut Vec<Written<'e>>) {
    match bare(expression) {
        Expr::Binary(both) if matches!(both.op, BinOp::Add(_) | BinOp::Sub(_)) => {
            add_terms(&both.left, is_subtracted, terms);
            add_terms(&both.right, is_subtracted ^ matches!(both.op, BinOp::Sub(_)), terms);
        }
        _ => terms.push(Written { expression, is_subtracted }),
    }
}

/// A number that a term can be, and where. No sum of such numbers overflows an `i128`.
pub(super) struct Amount {
    pub(super) number: i128,
    pub(super) when: Condition,
}

/// Where the sum of `terms` compares with zero as `operator` says. `None` if that is no comparison,
/// or the diagram would be too large.
pub(super) fn compare(mut terms: Vec<Vec<Amount>>, operator: &BinOp) -> Option<Condition> {
    for term in &mut terms {
        term.sort_by_key(|amount| amount.number);
    }
    // The widest terms settle the most.
    terms.sort_by_key(|term| least(term) - greatest(term));
    let mut diagram = Diagram::new(&terms);
    let mut at_most = |limit| Some(diagram.node(0, limit)?.condition);
    match operator {
        BinOp::Le(_) => at_most(0),
        BinOp::Lt(_) => at_most(-1),
        BinOp::Gt(_) => Some(!at_most(0)?),
        BinOp::Ge(_) => Some(!at_most(-1)?),
        BinOp::Eq(_) => Some(at_most(0)? & !at_most(-1)?),
        BinOp::Ne(_) => Some(!at_most(0)? | at_most(-1)?),
        _ => None,
    }
}

fn least(term: &[Amount]) -> i128 {
    term.first().map_or(0, |amount| amount.number)
}

fn greatest(term: &[Amount]) -> i128 {
    term.last().map_or(0, |amount| amount.number)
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
        self.size += 1;
        if self.size > MAX_NODES {
            return None;
        }
        let (mut lowest, mut highest) = (i128::MIN, i128::MAX);
        let mut branches = Vec::new();
        for Amount { number, when } in &self.terms[position] {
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
