//! What a constraint had to assume, because tokens cannot show it.
//!
//! With `n = [1, 4, DEFAULT]`, the constraint `n == 4` is taken to be false of `DEFAULT`. Each case
//! checks that on its own arguments, and fails before its body if Rust says otherwise.

use ct_core::{FactorId, ValueId};
use proc_macro2::TokenStream;

/// A claim about one factor's argument.
pub(crate) struct Assumption {
    pub(crate) factor: FactorId,
    pub(crate) claim: Claim,
    /// The part of the constraint that rests on it.
    pub(crate) written: String,
}

pub(crate) enum Claim {
    /// No other value than these is equal to `operand`.
    EqualsOnly { operand: TokenStream, values: Vec<ValueId> },
    /// Just these values match `pattern`.
    Matches { pattern: TokenStream, values: Vec<ValueId> },
    /// The flags contain `item` just where this one is on.
    ContainsIfOn { item: TokenStream },
    /// No two variants are equal.
    EqualByRank,
    /// The variants are in the order of their discriminants.
    OrderedByRank,
}

impl Assumption {
    /// What a case says if the claim is false. `factor` is the factor's name.
    pub(crate) fn message(&self, factor: &str) -> String {
        let advice = match self.claim {
            Claim::EqualsOnly { .. } | Claim::Matches { .. } => format!(
                "this value of `{factor}` is not what its tokens suggest; write it out as the \
                 constraint does, or give the values labels and compare with those"
            ),
            Claim::ContainsIfOn { .. } => {
                "the flags overlap; list flags that do not, or name the flag alone".into()
            }
            Claim::EqualByRank | Claim::OrderedByRank => format!(
                "the variants of `{factor}` do not compare in the order of their discriminants, or \
                 of the list in `values!`; say which ones are meant with `matches!`"
            ),
        };
        format!("the rows were chosen with a wrong answer to `{}`: {advice}", self.written)
    }
}
