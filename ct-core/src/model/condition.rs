//! The one form that every constraint syntax is translated to.

use std::collections::BTreeMap;
use std::ops::{BitAnd, BitOr, Not};
use std::sync::Arc;

use super::schema::{FactorId, Schema, ValueId};
use crate::lean::CollectVec;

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
    /// What the operator applies to. A test of a factor has no parts.
    pub(crate) fn parts(&self) -> &[P] {
        match self {
            Node::OneOf(..) => &[],
            Node::Not(inner) => std::slice::from_ref(inner),
            Node::All(parts) | Node::Any(parts) => parts,
        }
    }

    /// The same operator, over what `part` makes of each part.
    fn map<Q>(&self, mut part: impl FnMut(&P) -> Q) -> Node<Q> {
        match self {
            Node::OneOf(factor, values) => Node::OneOf(*factor, values.clone()),
            Node::Not(inner) => Node::Not(part(inner)),
            Node::All(parts) => Node::All(parts.iter().map(part).collect_vec()),
            Node::Any(parts) => Node::Any(parts.iter().map(part).collect_vec()),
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
        Self::of_node(Node::OneOf(factor, values.into_iter().collect_vec()))
    }

    /// The row contains `schema`.
    pub fn contains(schema: &Schema) -> Self {
        Self::all(schema.choices().iter().map(|choice| Self::is(choice.factor, choice.value)))
    }

    /// The row contains one of `schemas`.
    pub fn contains_any(schemas: &[Schema]) -> Self {
        Self::any(schemas.iter().map(Self::contains))
    }

    /// Every one of `parts` holds.
    pub fn all(parts: impl IntoIterator<Item = Condition>) -> Self {
        Self::of_node(Node::All(parts.into_iter().collect_vec()))
    }

    /// At least one of `parts` holds.
    pub fn any(parts: impl IntoIterator<Item = Condition>) -> Self {
        Self::of_node(Node::Any(parts.into_iter().collect_vec()))
    }

    /// No two of `parts` hold. Its size is linear in theirs.
    pub fn at_most_one(parts: &[Condition]) -> Self {
        !AtLeast::of(parts).two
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
            let truth = match node {
                Node::OneOf(factor, values) => values.contains(&row[factor]),
                Node::Not(part) => !truths[part],
                Node::All(parts) => parts.iter().all(|&part| truths[part]),
                Node::Any(parts) => parts.iter().any(|&part| truths[part]),
            };
            truths.push(truth);
        }
        truths[truths.len() - 1]
    }

    fn of_node(node: Node<Condition>) -> Self {
        Self(Arc::new(node))
    }

    /// The distinct nodes, each after its parts, which it names by position. The last is the whole.
    pub fn nodes(&self) -> Vec<Node<usize>> {
        let mut nodes = Vec::new();
        self.flatten(&mut nodes, &mut BTreeMap::new());
        nodes
    }

    /// Appends this condition's nodes to `nodes`, and returns the position of its own. `positions`
    /// has those of the shared conditions that were met before, by their addresses.
    fn flatten(
        &self,
        nodes: &mut Vec<Node<usize>>,
        positions: &mut BTreeMap<usize, usize>,
    ) -> usize {
        let address = Arc::as_ptr(&self.0).addr();
        let is_shared = Arc::strong_count(&self.0) > 1;
        if is_shared && let Some(&position) = positions.get(&address) {
            return position;
        }
        let node = self.0.map(|part| part.flatten(nodes, positions));
        let position = nodes.len();
        nodes.push(node);
        if is_shared {
            positions.insert(address, position);
        }
        position
    }

    /// This condition with each test of a factor replaced by what `replace` makes of it.
    #[must_use]
    pub fn rewrite(&self, replace: impl Fn(FactorId, Vec<ValueId>) -> Condition) -> Self {
        let mut built: Vec<Condition> = Vec::new();
        for node in self.nodes() {
            let rewritten = match node {
                Node::OneOf(factor, values) => replace(factor, values),
                node => Self::of_node(node.map(|&part| built[part].clone())),
            };
            built.push(rewritten);
        }
        built.pop().expect("a condition has at least one node")
    }
}

/// That at least one, and that at least two, of some conditions hold.
struct AtLeast {
    one: Condition,
    two: Condition,
}

impl AtLeast {
    /// Built from those of the two halves of `parts`, so that no pair has to be listed.
    fn of(parts: &[Condition]) -> Self {
        if parts.len() < 2 {
            let one = Condition::any(parts.iter().cloned());
            return AtLeast { one, two: Condition::constant(false) };
        }
        let middle = parts.len() / 2;
        let left = AtLeast::of(&parts[..middle]);
        let right = AtLeast::of(&parts[middle..]);
        let one = left.one.clone() | right.one.clone();
        let two = Condition::any([left.one & right.one, left.two, right.two]);
        AtLeast { one, two }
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
