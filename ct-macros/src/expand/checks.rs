//! The statements that check, before the body runs, what the constraints assumed about the values.

use ct_core::ValueId;
use proc_macro2::TokenStream;
use quote::quote;

use crate::parse::constant::Constant;
use crate::plan::assumption::{Assumption, Claim};
use crate::resolve::factor::Factor;

/// The argument that an assumption is about.
pub(super) struct Subject<'a> {
    pub(super) factor: &'a Factor,
    /// The variable or constant that holds it.
    pub(super) variable: TokenStream,
    pub(super) ty: TokenStream,
}

pub(super) fn check(
    assumption: &Assumption,
    subject: &Subject,
    private: &TokenStream,
) -> TokenStream {
    let Subject { factor, variable, ty } = subject;
    let id = assumption.factor;
    let value = quote!(#private::Value(&#variable));
    let is_among = |values: &[ValueId]| quote!(<[u16]>::contains(&[#(#values),*], &__ct_row[#id]));
    let is_wrong = match &assumption.claim {
        Claim::EqualsOnly { operand, values } => {
            let is_among = is_among(values);
            quote!(!#is_among && #value.has_equality() && {
                let __ct_operand: #ty = #operand;
                #value.equals(&__ct_operand)
            })
        }
        Claim::Matches { pattern, values } => {
            let is_among = is_among(values);
            quote!(#is_among != ::core::matches!(#variable, #pattern))
        }
        Claim::ContainsIfOn { item } => quote!((__ct_row[#id] == 1) != #variable.contains(#item)),
        Claim::EqualByRank => {
            let ranked = ranked(factor);
            quote!(!#value.is_equal_by_rank(#ranked))
        }
        Claim::OrderedByRank => {
            let ranked = ranked(factor);
            quote!(!#value.is_ordered_by_rank(#ranked))
        }
    };
    let message = assumption.message(&factor.label);
    quote!(if #is_wrong { #private::misread(#message); })
}

/// Each value of an enum with its rank.
fn ranked(factor: &Factor) -> TokenStream {
    let mut pairs = Vec::new();
    for (_, value) in factor.present() {
        if let Some(Constant::Variant(ordinal)) = value.structure.constant() {
            let tokens = &value.tokens;
            let rank = ordinal.rank;
            pairs.push(quote!((#tokens, #rank)));
        }
    }
    quote!(&[#(#pairs),*])
}
