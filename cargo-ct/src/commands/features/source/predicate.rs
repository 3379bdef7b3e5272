//! What stands inside a `cfg(..)`.

use proc_macro2::{Delimiter, TokenTree};

use super::tokens::{inside, is_punct, split_at_commas, string_of};

/// A `cfg` predicate, as it is written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Predicate {
    Feature(String),
    /// Any other `name` or `name = "value"`.
    Setting(String, Option<String>),
    /// One with a macro's variable in it, for example.
    Unreadable,
    Not(Box<Predicate>),
    All(Vec<Predicate>),
    Any(Vec<Predicate>),
}

impl Predicate {
    pub(super) const ALWAYS: Predicate = Predicate::All(Vec::new());

    pub(super) fn parse(tokens: &[TokenTree]) -> Predicate {
        match tokens {
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => {
                Predicate::parse(&inside(group))
            }
            [only @ .., comma] if is_punct(comma, ',') => Predicate::parse(only),
            [TokenTree::Ident(name)] if name == "true" => Predicate::ALWAYS,
            [TokenTree::Ident(name)] if name == "false" => Predicate::Any(Vec::new()),
            [TokenTree::Ident(name)] => Predicate::Setting(name.to_string(), None),
            [TokenTree::Ident(name), equals, value] if is_punct(equals, '=') => {
                match string_of(value) {
                    Some(feature) if name == "feature" => Predicate::Feature(feature),
                    Some(value) => Predicate::Setting(name.to_string(), Some(value)),
                    None => Predicate::Unreadable,
                }
            }
            [TokenTree::Ident(operator), TokenTree::Group(operands)] => {
                let operands = inside(operands);
                let operands = split_at_commas(&operands).map(Predicate::parse).collect();
                match operator.to_string().as_str() {
                    "all" => Predicate::All(operands),
                    "any" => Predicate::Any(operands),
                    "not" => Predicate::All(operands).negated(),
                    _ => Predicate::Unreadable,
                }
            }
            _ => Predicate::Unreadable,
        }
    }

    pub(super) fn has_feature(&self) -> bool {
        match self {
            Predicate::Feature(_) => true,
            Predicate::Setting(..) | Predicate::Unreadable => false,
            Predicate::Not(inner) => inner.has_feature(),
            Predicate::All(parts) | Predicate::Any(parts) => {
                parts.iter().any(Predicate::has_feature)
            }
        }
    }

    pub(super) fn negated(self) -> Predicate {
        Predicate::Not(Box::new(self))
    }

    /// Both, in one form whatever their order, so that equal conditions are kept once.
    pub(super) fn and(&self, other: &Predicate) -> Predicate {
        let mut parts = [self.conjuncts(), other.conjuncts()].concat();
        parts.sort();
        parts.dedup();
        Predicate::All(parts)
    }

    fn conjuncts(&self) -> &[Predicate] {
        match self {
            Predicate::All(parts) => parts,
            other => std::slice::from_ref(other),
        }
    }
}
