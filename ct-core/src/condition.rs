//! The one form that every constraint syntax is translated to.

use std::collections::BTreeMap;
use std::ops::{BitAnd, BitOr, Not};
use std::sync::Arc;

use crate::{FactorId, Schema, ValueId};

/// A statement about a row, built from [`Condition::is`] with `!`, `&` and `|`.
///
/// Clones share their parts, and a shared part is evaluated once. A sum over thirty factors can
/// therefore be written as a decision diagram, where a table of its rows would never fit.
///
/// ```
/// use ct_core::Condition;
///
/// let rule = Condition::is(0, 2).implies(!Condition::is(1, 0));
/// assert!(rule.holds(&[2, 1]) && !rule.holds(&[2, 0]));
/// ```
#[derive(Clone, Debug)]
pub struct Condition(Arc<Node<Condition>>);

/// One operator of a [`Condition`], over parts of type `P`. See [`Condition::nodes`].
#[derive(Clone, Debug)]
pub enum Node<P> {
    /// The factor has one of these values.
    OneOf(FactorId, Vec<ValueId>),
    /// The part does not hold.
    Not(P),
    /// Every part holds.
    All(Vec<P>),
    /// Some part holds.
    Any(Vec<P>),
}

impl<P> Node<P> {
    pub(crate) fn map<Q>(&self, mut part: impl FnMut(&P) -> Q) -> Node<Q> {
        match self {
            Node::OneOf(factor, values) => Node::OneOf(*factor, values.clone()),
            Node::Not(inner) => Node::Not(part(inner)),
            Node::All(parts) => Node::All(parts.iter().map(part).collect()),
            Node::Any(parts) => Node::Any(parts.iter().map(part).collect()),
        }
    }
}

impl Condition {
    /// Always or never true.
    pub fn constant(truth: bool) -> Self {
        if truth { Self::all([]) } else { Self::any([]) }
    }

    /// `factor` has `value`.
    pub fn is(factor: FactorId, value: ValueId) -> Self {
        Self::one_of(factor, [value])
    }

    /// `factor` has one of `values`.
    pub fn one_of(factor: FactorId, values: impl IntoIterator<Item = ValueId>) -> Self {
        Self::of_node(Node::OneOf(factor, values.into_iter().collect()))
    }

    /// The row contains `schema`.
    pub fn contains(schema: &Schema) -> Self {
        Self::all(schema.choices().iter().map(|choice| Self::is(choice.factor, choice.value)))
    }

    /// Every one of `parts` holds.
    pub fn all(parts: impl IntoIterator<Item = Condition>) -> Self {
        Self::of_node(Node::All(parts.into_iter().collect()))
    }

    /// At least one of `parts` holds.
    pub fn any(parts: impl IntoIterator<Item = Condition>) -> Self {
        Self::of_node(Node::Any(parts.into_iter().collect()))
    }

    /// No two of `parts` hold. Its size is linear in theirs.
    pub fn at_most_one(parts: &[Condition]) -> Self {
        fn some_and_two(parts: &[Condition]) -> (Condition, Condition) {
            if parts.len() < 2 {
                return (Condition::any(parts.iter().cloned()), Condition::constant(false));
            }
            let (left, right) = parts.split_at(parts.len() / 2);
            let (left, right) = (some_and_two(left), some_and_two(right));
            (left.0.clone() | right.0.clone(), Condition::any([left.0 & right.0, left.1, right.1]))
        }
        !some_and_two(parts).1
    }

    /// Wherever this holds, so does `consequence`.
    #[must_use]
    pub fn implies(self, consequence: Condition) -> Self {
        !self | consequence
    }

    /// Whether this is true of `row`.
    pub fn holds(&self, row: &[ValueId]) -> bool {
        let mut truths: Vec<bool> = Vec::new();
        for node in self.nodes() {
            truths.push(match node {
                Node::OneOf(factor, values) => values.contains(&row[factor]),
                Node::Not(part) => !truths[part],
                Node::All(parts) => parts.iter().all(|&part| truths[part]),
                Node::Any(parts) => parts.iter().any(|&part| truths[part]),
            });
        }
        truths[truths.len() - 1]
    }

    pub(crate) fn of_node(node: Node<Condition>) -> Self {
        Self(Arc::new(node))
    }

    /// The distinct nodes, each after its parts, which it names by position. The last is the whole.
    pub fn nodes(&self) -> Vec<Node<usize>> {
        type Positions = BTreeMap<usize, usize>;
        fn visit(of: &Condition, nodes: &mut Vec<Node<usize>>, seen: &mut Positions) -> usize {
            let address = Arc::as_ptr(&of.0).addr();
            let shared = Arc::strong_count(&of.0) > 1;
            if shared && let Some(&position) = seen.get(&address) {
                return position;
            }
            let node = of.0.map(|part| visit(part, nodes, seen));
            nodes.push(node);
            if shared {
                seen.insert(address, nodes.len() - 1);
            }
            nodes.len() - 1
        }
        let mut nodes = Vec::new();
        visit(self, &mut nodes, &mut Positions::new());
        nodes
    }

    /// This condition with each test of a factor replaced by what `replace` makes of it.
    pub(crate) fn rewrite(&self, replace: impl Fn(FactorId, Vec<ValueId>) -> Condition) -> Self {
        let mut built: Vec<Condition> = Vec::new();
        for node in self.nodes() {
            built.push(match node {
                Node::OneOf(factor, values) => replace(factor, values),
                node => Self::of_node(node.map(|&part| built[part].clone())),
            });
        }
        built.swap_remove(built.len() - 1)
    }
}

impl Not for Condition {
    type Output = Condition;

    fn not(self) -> Condition {
        Condition::of_node(Node::Not(self))
    }
}

impl BitAnd for Condition {
    type Output = Condition;

    fn bitand(self, other: Condition) -> Condition {
        Condition::all([self, other])
    }
}

impl BitOr for Condition {
    type Output = Condition;

    fn bitor(self, other: Condition) -> Condition {
        Condition::any([self, other])
    }
}
