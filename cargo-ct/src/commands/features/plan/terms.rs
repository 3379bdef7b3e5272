//! A condition as its terms: the combinations of features, any one of which meets it.

use ct_core::{Condition, Node, Schema};

use crate::commands::features::factors::{Factors, OFF, ON};

/// The most terms that are kept of one condition, the shortest first. Real ones have a few dozen.
const MAX_TERMS: usize = 256;

/// Writes conditions out.
pub(crate) struct Expander<'a> {
    factors: &'a Factors<'a>,
    /// Whether some condition has had too many terms.
    pub(super) has_dropped_terms: bool,
}

impl<'a> Expander<'a> {
    pub(crate) fn new(factors: &'a Factors) -> Self {
        Expander { factors, has_dropped_terms: false }
    }

    /// The terms under which `condition` has this `truth`, sorted. Each has all that it implies.
    pub(crate) fn terms(&mut self, condition: &Condition, truth: bool) -> Vec<Schema> {
        let nodes = condition.nodes();
        self.terms_of(&nodes, nodes.len() - 1, truth)
    }

    fn terms_of(&mut self, nodes: &[Node<usize>], node: usize, truth: bool) -> Vec<Schema> {
        match (&nodes[node], truth) {
            (Node::Not(part), _) => self.terms_of(nodes, *part, !truth),
            (Node::OneOf(factor, values), _) if values.contains(&ON) == truth => {
                vec![self.factors.with_implied([*factor])]
            }
            (Node::OneOf(factor, _), _) => vec![Schema::new([(*factor, OFF)])],
            (Node::Any(parts), true) | (Node::All(parts), false) => {
                let each = parts.iter().flat_map(|&part| self.terms_of(nodes, part, truth));
                let terms = each.collect();
                self.without_redundant(terms)
            }
            (Node::All(parts), true) | (Node::Any(parts), false) => {
                let mut terms = vec![Schema::default()];
                for &part in parts {
                    let mut longer = Vec::new();
                    for other in self.terms_of(nodes, part, truth) {
                        longer.extend(terms.iter().filter_map(|term| term.union(other.choices())));
                    }
                    terms = self.without_redundant(longer);
                }
                terms
            }
        }
    }

    /// `terms` without those that have another as a part.
    fn without_redundant(&mut self, mut terms: Vec<Schema>) -> Vec<Schema> {
        terms.sort_by(|a, b| a.degree().cmp(&b.degree()).then_with(|| a.cmp(b)));
        let mut kept: Vec<Schema> = Vec::new();
        for term in terms {
            if kept.iter().any(|shorter| shorter.is_part_of(&term)) {
                continue;
            }
            if kept.len() == MAX_TERMS {
                self.has_dropped_terms = true;
                break;
            }
            kept.push(term);
        }
        kept
    }
}
